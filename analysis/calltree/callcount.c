#include "analysis/calltree/callcount.h"

#include <stdlib.h>

const char *callcount_name(const CallCounter *counter, uint32_t label)
{
    return label == LABEL_UNKNOWN_CALLERS ? "..." : counter->run->regions.items[label].name;
}

static int make_room_for(CallCounter *counter, size_t node)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&counter->visits, node + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&counter->sums, node + 1));
    const TrieNode *path = &counter->trie.nodes.items[node];
    counter->visits.count = counter->sums.count = node + 1;
    counter->visits.items[node].parent = path->parent;
    counter->sums.items[node].kept =
        path->label != LABEL_UNKNOWN_CALLERS && counter->run->regions.items[path->label].shown;
    return CTI_SUCCESS;
}

int callcount_descend(CallCounter *counter, size_t *node, uint32_t label)
{
    CTI_TRY(trie_descend(&counter->trie, node, label));
    if (*node >= counter->visits.count) CTI_TRY(make_room_for(counter, *node));
    if (counter->visits.items[*node].visited) return CTI_SUCCESS;
    counter->visits.items[*node].visited = true;
    return CTI_ARRAY_PUSH(&counter->visited, (uint32_t)*node);
}

static int begin(Run *run, void *state)
{
    CallCounter *counter = state;
    counter->run = run;
    run->reads |= run->input->has_records ? CTI_READ_CALLS : CTI_READ_PROFILE;
    CTI_TRY(CTI_ARRAY_PUSH(&counter->visits, (CallVisit){0}));
    return CTI_ARRAY_PUSH(&counter->sums, (CallSums){0});
}

/* The hot loop. It calls nothing, and returns the first enter of a path that this location has not visited, or end. */
static const CTI_Record *follow_visited_paths(CallCounter *counter, const CTI_Record *record, const CTI_Record *end)
{
    const Trie trie = counter->trie;
    CallVisit *const visits = counter->visits.items;
    size_t node = counter->current;
    for (; record < end; record++) {
        if (record->kind == CTI_RECORD_ENTER) {
            const size_t child = trie_find(&trie, node, record->region);
            if (CTI_UNLIKELY(child == CTI_ABSENT || !visits[child].visited)) break;
            visits[child].calls += !record->clipped;
            /* Staying at the caller for a call that makes no other lets the next search start before this one ends. */
            if (record + 1 < end && record[1].kind == CTI_RECORD_LEAVE)
                visits[child].ticks += (++record)->inclusive;
            else
                node = child;
        } else if (record->kind == CTI_RECORD_LEAVE) {
            visits[node].ticks += record->inclusive;
            node = visits[node].parent;
        }
    }
    counter->current = node;
    return record;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    (void)run, (void)location;
    CallCounter *counter = state;
    const CTI_Record *const end = records + count;
    for (const CTI_Record *next = records; (next = follow_visited_paths(counter, next, end)) < end;) {
        size_t node = counter->current;
        CTI_TRY(callcount_descend(counter, &node, next->region));
    }
    return CTI_SUCCESS;
}

static void derive_exclusive_from_ticks(CallCounter *counter)
{
    CallVisit *visits = counter->visits.items;
    const uint32_t *visited = counter->visited.items;
    for (size_t i = 0; i < counter->visited.count; i++)
        visits[visits[visited[i]].parent].ticks -= visits[visited[i]].ticks;
    for (size_t i = 0; i < counter->visited.count; i++)
        counter->sums.items[visited[i]].exclusive = (CTI_Amount){.whole = visits[visited[i]].ticks};
}

void call_totals_add(CallTotals *sum, const CallTotals *added)
{
    if (!sum->locations || CTI_Amount_compare(added->max, sum->max) > 0) {
        sum->max = added->max;
        sum->max_location = added->max_location;
        sum->time_class = added->time_class;
    }
    sum->locations += added->locations;
    sum->calls += added->calls;
    sum->inclusive = CTI_Amount_add(sum->inclusive, added->inclusive);
    sum->exclusive = CTI_Amount_add(sum->exclusive, added->exclusive);
}

/* Its children have been settled. */
static void settle_node(CallCounter *counter, size_t node, size_t location)
{
    CallVisit *visit = &counter->visits.items[node];
    CallSums *sums = &counter->sums.items[node];
    if (sums->kept || sums->leads_to_kept) {
        const CTI_Amount exclusive = sums->kept ? sums->exclusive : (CTI_Amount){0};
        const CTI_Amount inclusive = CTI_Amount_add(sums->inclusive, exclusive);
        const uint32_t label = counter->trie.nodes.items[node].label;
        const CTI_Class time_class =
            label == LABEL_UNKNOWN_CALLERS ? CTI_CLASS_COMPUTATION : counter->run->regions.items[label].time_class;
        call_totals_add(&sums->totals, &(CallTotals){1, visit->calls, inclusive, exclusive, inclusive, location,
                                                     (uint64_t)time_class});
        CallSums *parent = &counter->sums.items[visit->parent];
        parent->inclusive = CTI_Amount_add(parent->inclusive, inclusive);
        parent->leads_to_kept = true;
    }
    sums->exclusive = sums->inclusive = (CTI_Amount){0};
    sums->leads_to_kept = false;
    *visit = (CallVisit){.parent = visit->parent};
}

static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    CallCounter *counter = state;
    if (run->input->has_records)
        derive_exclusive_from_ticks(counter);
    else
        CTI_TRY(callpaths_place(counter, summary));
    while (counter->visited.count) settle_node(counter, counter->visited.items[--counter->visited.count], location);
    return CTI_SUCCESS;
}

static void free_counter(void *state)
{
    CallCounter *counter = state;
    trie_free(&counter->trie);
    free(counter->visits.items);
    free(counter->sums.items);
    free(counter->visited.items);
    *counter = (CallCounter){0};
}

MODULE(callcount_module, "callcount", .state_size = sizeof(CallCounter), .begin = begin, .add_records = add_records,
       .end_location = end_location, .free = free_counter);
