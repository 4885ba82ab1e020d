#include "tools/export/flows.h"

#include "cti/base/checked.h"
#include "cti/collective.h"
#include "tools/print/table.h"

#include <stdlib.h>

int flows_collect(CTI_Table messages, void *flows)
{
    Flows *all = flows;
    const size_t kept = cti_size_min(CTI_Table_row_count(messages), all->most - all->ends.count / 2);
    all->left_out += CTI_Table_row_count(messages) - kept;
    for (size_t row = 0; row < kept; row++) {
        const uint64_t flow = all->ends.count / 2 + 1;
        CTI_TRY(
            CTI_ARRAY_PUSH(&all->ends, (FlowEnd){table_size(messages, row, "send_time"), flow,
                                                 (uint32_t)table_number(messages, row, "sender"), CTI_RECORD_SEND}));
        CTI_TRY(CTI_ARRAY_PUSH(&all->ends,
                               (FlowEnd){table_size(messages, row, "receive_time"), flow,
                                         (uint32_t)table_number(messages, row, "receiver"), CTI_RECORD_RECEIVE}));
    }
    return CTI_SUCCESS;
}

static int compare_records(const FlowEnd *a, const FlowEnd *b)
{
    if (a->location != b->location) return a->location < b->location ? -1 : 1;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static int compare_ends(const void *left, const void *right)
{
    const FlowEnd *a = left;
    const FlowEnd *b = right;
    const int order = compare_records(a, b);
    return order ? order : (a->flow > b->flow) - (a->flow < b->flow);
}

/* Sorts the ends, and turns each rank's limit on its locations into the bytes of its ends. */
static void divide(Flows *flows, size_t limits[], size_t ranks)
{
    if (flows->ends.count) qsort(flows->ends.items, flows->ends.count, sizeof(FlowEnd), compare_ends);
    for (size_t rank = 0, next = 0; rank < ranks; rank++) {
        const size_t first = next;
        while (next < flows->ends.count && flows->ends.items[next].location < limits[rank]) next++;
        limits[rank] = (next - first) * sizeof(FlowEnd);
    }
}

int flows_scatter(Flows *flows, const size_t share[], size_t share_count)
{
    const size_t limit = share_count ? share[share_count - 1] + 1 : 0;
    void *sizes = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Gatherv_alloc(CTI_GROUP_WORLD, &limit, sizeof limit, 0, &sizes, &size));
    if (sizes) divide(flows, sizes, size / sizeof limit);
    void *mine = NULL;
    const int result = CTI_Scatterv_alloc(CTI_GROUP_WORLD, flows->ends.items, sizes, 0, &mine, &size);
    free(sizes);
    CTI_TRY(result);
    free(flows->ends.items);
    *flows = (Flows){.ends = {.items = mine, .count = size / sizeof(FlowEnd)}};
    return CTI_SUCCESS;
}

uint64_t flows_take(Flows *flows, size_t location, const CTI_Record *record)
{
    if (record->kind != CTI_RECORD_SEND && record->kind != CTI_RECORD_RECEIVE) return 0;
    const FlowEnd wanted = {.time = record->time, .location = (uint32_t)location, .kind = record->kind};
    FlowEnd *const ends = flows->ends.items;
    /* Among the ends that fit the record, those that are used up come first. */
    size_t low = 0;
    for (size_t high = flows->ends.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_ends(&ends[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == flows->ends.count || compare_records(&ends[low], &wanted) != 0) return 0;
    const uint64_t flow = ends[low].flow;
    ends[low].flow = 0;
    return flow;
}
