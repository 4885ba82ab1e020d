#include "readers/core/faults/repairs.h"

#include <stdlib.h>

static int find_or_add(cti_repairs *repairs, uint32_t region, cti_region_repairs **found)
{
    size_t index = cti_map_get(&repairs->by_region, region);
    if (index == CTI_ABSENT) {
        index = repairs->regions.count;
        CTI_TRY(CTI_ARRAY_PUSH(&repairs->regions, (cti_region_repairs){.region = region}));
        CTI_TRY(cti_map_put(&repairs->by_region, region, index));
    }
    *found = &repairs->regions.items[index];
    return CTI_SUCCESS;
}

int cti_repairs_note_unended(cti_repairs *repairs, const cti_call *call, uint64_t value)
{
    cti_region_repairs *repaired = NULL;
    CTI_TRY(find_or_add(repairs, call->tally->region, &repaired));
    repaired->awaits_leave = true;
    repaired->closed_at = value;
    repaired->cost = value - call->start;
    repaired->unended += repaired->cost;
    return CTI_SUCCESS;
}

int cti_repairs_note_stray(cti_repairs *repairs, uint32_t region, uint64_t previous, uint64_t value)
{
    cti_region_repairs *repaired = NULL;
    CTI_TRY(find_or_add(repairs, region, &repaired));
    /* If timers overlapped, this is the leave of a call that was closed early, and shows how much that call lost. */
    repaired->misplaced += value - (repaired->awaits_leave ? repaired->closed_at : previous);
    if (repaired->awaits_leave) repaired->unended -= repaired->cost;
    repaired->awaits_leave = false;
    return CTI_SUCCESS;
}

int cti_repairs_note_backward(cti_repairs *repairs, uint32_t region, uint64_t value, uint64_t held)
{
    /* After one step back, all events are early until the clock has caught up. The step counts once. */
    if (value >= held || held == repairs->held_value) return CTI_SUCCESS;
    repairs->held_value = held;
    cti_region_repairs *repaired = NULL;
    CTI_TRY(find_or_add(repairs, region, &repaired));
    repaired->misplaced += held - value;
    return CTI_SUCCESS;
}

void cti_repairs_restart(cti_repairs *repairs, uint64_t value)
{
    for (size_t i = 0; i < repairs->regions.count; i++) {
        cti_region_repairs *repaired = &repairs->regions.items[i];
        *repaired = (cti_region_repairs){repaired->region, .awaits_leave = repaired->awaits_leave, .closed_at = value};
    }
}

uint64_t cti_repairs_time(const cti_region_repairs *repaired, const cti_stack *stack)
{
    /* The children of a call without a leave have their own times, so only its exclusive time is in doubt. */
    const cti_tally *tally = cti_stack_find(stack, repaired->region);
    const uint64_t exclusive = tally ? tally->total - tally->children : 0;
    return repaired->misplaced + (repaired->unended < exclusive ? repaired->unended : exclusive);
}

void cti_repairs_free(cti_repairs *repairs)
{
    free(repairs->regions.items);
    cti_map_free(&repairs->by_region);
}
