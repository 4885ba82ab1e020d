#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

static const cti_span nothing = {0};

/* Dissemination: after each step a rank has heard, through others, from twice as many. */
static int disseminate(const cti_team *team)
{
    for (int64_t distance = 1; distance < team->size; distance *= 2)
        CTI_TRY(
            cti_step_exchange(team, cti_team_ahead(team, distance), nothing, cti_team_ahead(team, -distance), nothing));
    return CTI_SUCCESS;
}

static int collect(const cti_team *team, int root)
{
    return cti_gather(team, &(cti_parts){0}, &nothing, &nothing, root);
}

static int synchronise(CTI_Group group)
{
    const cti_topology *topology = group->topology;
    const cti_team *everyone = &topology->everyone;
    if (!topology->tiered && !everyone->flat) return disseminate(everyone);
    if (cti_team_is_mesh(everyone)) {
        CTI_TRY(cti_step_send_to_all(everyone, nothing));
        return collect(everyone, everyone->rank);
    }
    const cti_team *near = topology->tiered ? &topology->node : everyone;
    CTI_TRY(collect(near, 0));
    if (topology->tiered && near->rank == 0) CTI_TRY(disseminate(&topology->leaders));
    return cti_bcast_in_team(near, &nothing, 0);
}

static int barrier(CTI_Group group)
{
    CTI_TRY(cti_call_enter(group, &group));
    cti_call_begin(group, CTI_CALL_Barrier, CTI_NO_ROOT, CTI_SIZE_VARIES);
    return cti_call_end(group, synchronise(group));
}

int CTI_Barrier(CTI_Group group)
{
    return cti_return(__func__, group, barrier(group));
}
