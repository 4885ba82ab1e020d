#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/coll/step.h"
#include "cti/collective.h"

static const cti_span nothing = {0};

/* Dissemination: after each step a rank has heard, through others, from twice as many. */
static int disseminate(const cti_subset *subset)
{
    for (int64_t distance = 1; distance < subset->size; distance *= 2)
        CTI_TRY(cti_step_exchange(subset, cti_subset_ahead(subset, distance), nothing,
                                  cti_subset_ahead(subset, -distance), nothing));
    return CTI_SUCCESS;
}

static int collect(const cti_subset *subset, int root)
{
    return cti_gather(subset, &(cti_parts){0}, &nothing, &nothing, root);
}

static int synchronise(CTI_Group group)
{
    const cti_topology *topology = group->topology;
    const cti_subset *everyone = &topology->everyone;
    if (!topology->hierarchical && !everyone->flat) return disseminate(everyone);
    if (cti_subset_is_all_pairs(everyone)) {
        CTI_TRY(cti_step_send_to_all(everyone, nothing));
        return collect(everyone, everyone->rank);
    }
    const cti_subset *near = topology->hierarchical ? &topology->node : everyone;
    CTI_TRY(collect(near, 0));
    if (topology->hierarchical && near->rank == 0) CTI_TRY(disseminate(&topology->leaders));
    return cti_bcast_in_subset(near, &nothing, 0);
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
