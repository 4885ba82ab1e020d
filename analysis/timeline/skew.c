#include "analysis/timeline/skew.h"

#include "analysis/pass/module.h"
#include "analysis/waits/base/patterns.h"
#include "analysis/waits/base/wait.h"
#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

/* Limits on the sends, and on the receives, that are looked at. */
enum { MOST_ON_ALL_LOCATIONS = 1 << 15, MOST_ON_ONE = 64, LEAST_ON_ONE = 2 };

static void add_collective(Skew *skew, const CTI_Record *record)
{
    const bool is_blocking = skew->seen.in_collective;
    skew->seen.in_collective = false;
    if (!is_blocking || skew->seen.meetings == SKEW_MEETINGS) return;
    const Pattern pattern = pattern_of_operation(CTI_Collective_name(record->operation));
    if (pattern != WAIT_AT_BARRIER && pattern != WAIT_AT_NXN) return;
    const size_t meeting = skew->seen.meetings++;
    skew->latest_begins[meeting] = later_of(skew->latest_begins[meeting], skew->seen.begin);
    skew->earliest_ends[meeting] = later_of(skew->earliest_ends[meeting], ~record->time);
}

int skew_add_records(Skew *skew, const Run *run, size_t location, const CTI_Record *records, size_t count)
{
    const uint32_t rank = (uint32_t)run_location(run, location)->rank;
    const size_t most =
        cti_size_max(LEAST_ON_ONE, cti_size_min(MOST_ON_ONE, MOST_ON_ALL_LOCATIONS / run->input->location_count));
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_SEND && skew->seen.sends++ < most)
            CTI_TRY(CTI_ARRAY_PUSH(&skew->sends, (SkewEnd){record->time, rank, record->message.peer}));
        if (record->kind == CTI_RECORD_RECEIVE && skew->seen.receives++ < most)
            CTI_TRY(CTI_ARRAY_PUSH(&skew->receives, (SkewEnd){record->time, record->message.peer, rank}));
        if (record->kind == CTI_RECORD_COLLECTIVE) add_collective(skew, record);
        if (record->kind == CTI_RECORD_COLLECTIVE_BEGIN) {
            skew->seen.in_collective = true;
            skew->seen.begin = record->time;
        }
    }
    return CTI_SUCCESS;
}

void skew_end_location(Skew *skew)
{
    memset(&skew->seen, 0, sizeof skew->seen);
}

static int compare_pairs(const SkewEnd *a, const SkewEnd *b)
{
    return a->sender != b->sender ? ORDER(a->sender, b->sender) : ORDER(a->receiver, b->receiver);
}

static int compare_ends(const void *left, const void *right)
{
    const SkewEnd *a = left;
    const SkewEnd *b = right;
    const int order = compare_pairs(a, b);
    return order ? order : ORDER(a->time, b->time);
}

/* Collective. Leaves rank 0 with the ends of all ranks, sorted, and the others with none. */
static int gather_ends(SkewEnds *ends, CTI_Group group)
{
    void *all = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Gatherv_alloc(group, ends->items, ends->count * sizeof(SkewEnd), 0, &all, &size));
    free(ends->items);
    *ends = (SkewEnds){.items = all, .count = all ? size / sizeof(SkewEnd) : 0};
    if (ends->count) qsort(ends->items, ends->count, sizeof(SkewEnd), compare_ends);
    return CTI_SUCCESS;
}

/* However two ranks' messages match, their Nth receive cannot come before their Nth send. */
static bool has_early_receive(const Skew *skew)
{
    for (size_t send = 0, receive = 0; send < skew->sends.count && receive < skew->receives.count;) {
        const int order = compare_pairs(&skew->sends.items[send], &skew->receives.items[receive]);
        if (order == 0 && skew->receives.items[receive].time < skew->sends.items[send].time) return true;
        send += order <= 0;
        receive += order >= 0;
    }
    return false;
}

int skew_is_suspected(Skew *skew, CTI_Group group, bool *suspected)
{
    CTI_TRY(gather_ends(&skew->sends, group));
    CTI_TRY(gather_ends(&skew->receives, group));
    *suspected = has_early_receive(skew);
    CTI_TRY(CTI_Bcast(group, suspected, sizeof *suspected, 0));
    CTI_TRY(CTI_Allreduce(group, skew->latest_begins, skew->latest_begins, SKEW_MEETINGS, CTI_UINT64, CTI_MAX));
    CTI_TRY(CTI_Allreduce(group, skew->earliest_ends, skew->earliest_ends, SKEW_MEETINGS, CTI_UINT64, CTI_MAX));
    for (size_t i = 0; i < SKEW_MEETINGS; i++) *suspected |= ~skew->earliest_ends[i] < skew->latest_begins[i];
    return CTI_SUCCESS;
}

void skew_free(Skew *skew)
{
    free(skew->sends.items);
    free(skew->receives.items);
}
