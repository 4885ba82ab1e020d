#include "cti/coll/algorithms.h"

static const cti_span nothing = {0};

/* Dissemination: after each step a rank has heard, through others, from twice as many. */
static void disseminate(cti_task *task, const cti_subset *subset)
{
    for (int64_t distance = 1; distance < subset->size; distance *= 2)
        cti_step_exchange(task, subset, cti_subset_ahead(subset, distance), nothing,
                          cti_subset_ahead(subset, -distance), nothing);
}

static void collect(cti_task *task, const cti_subset *subset, int root)
{
    cti_gather(task, subset, &(cti_parts){0}, &nothing, &nothing, root);
}

static void synchronise(cti_task *task)
{
    const cti_topology *topology = task->group->topology;
    const cti_subset *everyone = &topology->everyone;
    if (!topology->hierarchical && !everyone->flat) {
        disseminate(task, everyone);
    } else if (cti_subset_is_all_pairs(everyone)) {
        cti_step_post_send_to_all(task, everyone, nothing);
        collect(task, everyone, everyone->rank);
    } else {
        const cti_subset *near = topology->hierarchical ? &topology->node : everyone;
        collect(task, near, 0);
        if (topology->hierarchical && near->rank == 0) disseminate(task, &topology->leaders);
        cti_bcast_in_subset(task, near, &nothing, 0);
    }
}

static int barrier(CTI_Group group, CTI_Request *request)
{
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Barrier, CTI_NO_ROOT, CTI_SIZE_VARIES), request));
    synchronise(&task);
    return cti_task_end(&task, CTI_SUCCESS);
}

int CTI_Barrier(CTI_Group group)
{
    return cti_return(__func__, group, barrier(group, CTI_BLOCKING));
}

int CTI_Ibarrier(CTI_Group group, CTI_Request *request)
{
    return cti_return(__func__, group, barrier(group, request));
}
