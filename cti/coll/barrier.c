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

static int collect(const cti_team *team)
{
    return cti_gather(team, &(cti_parts){0}, &nothing, &nothing, 0);
}

int cti_barrier(CTI_Group group)
{
    const cti_topology *topology = group->topology;
    if (!topology->tiered && !topology->everyone.flat) return disseminate(&topology->everyone);
    const cti_team *near = topology->tiered ? &topology->node : &topology->everyone;
    CTI_TRY(collect(near));
    if (topology->tiered && near->rank == 0) CTI_TRY(disseminate(&topology->leaders));
    return cti_bcast_in_team(near, &nothing, 0);
}

static int barrier(CTI_Group group)
{
    CTI_TRY(cti_call_enter(group, &group));
    cti_call_begin(group, CTI_CALL_Barrier, CTI_NO_ROOT, CTI_SIZE_VARIES);
    return cti_call_end(group, cti_barrier(group));
}

int CTI_Barrier(CTI_Group group)
{
    return cti_return(__func__, group, barrier(group));
}
