#include "analysis/calltree/callcount.h"

#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>

static void add_totals(void *sum, const void *added)
{
    call_totals_add(sum, added);
}

const PathValueType call_totals_type = {sizeof(CallTotals), add_totals};

void callcount_charge(CallCounter *counter, size_t node, double calls, CTI_Amount exclusive)
{
    counter->visits.items[node].calls += (uint64_t)fmax(calls, 0);
    counter->sums.items[node].exclusive = CTI_Amount_add(counter->sums.items[node].exclusive, exclusive);
}

static int make_room_for(CallCounter *counter, size_t node)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&counter->visits, node + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&counter->sums, node + 1));
    counter->visits.count = counter->sums.count = node + 1;
    counter->visits.items[node].parent = counter->tree.trie.nodes.items[node].parent;
    return CTI_SUCCESS;
}

int callcount_descend(CallCounter *counter, size_t *node, uint32_t label)
{
    CTI_TRY(pathtree_descend(&counter->tree, node, label));
    if (*node >= counter->visits.count) CTI_TRY(make_room_for(counter, *node));
    if (counter->visits.items[*node].visited) return CTI_SUCCESS;
    counter->visits.items[*node].visited = true;
    return CTI_ARRAY_PUSH(&counter->visited, (uint32_t)*node);
}

int callcount_init(CallCounter *counter, const Run *run)
{
    *counter = (CallCounter){.run = run};
    CTI_TRY(pathtree_init(&counter->tree, &call_totals_type));
    return make_room_for(counter, FIRST_PATH - 1);
}

/* The hot loop. It calls nothing, and returns the first enter of a path that this location has not visited, or end. */
static const CTI_Record *follow_visited_paths(CallCounter *counter, const CTI_Record *record, const CTI_Record *end)
{
    const Trie trie = counter->tree.trie;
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

int callcount_add_records(CallCounter *counter, size_t location, const CTI_Record *records, size_t count)
{
    if (counter->root == TRIE_ROOT)
        counter->root = counter->current = FIRST_KIND_ROOT + run_location(counter->run, location)->kind;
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
    if (!added->locations) return;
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
static void settle_node(CallCounter *counter, size_t node, size_t location, CTI_Class time_class)
{
    CallVisit *visit = &counter->visits.items[node];
    CallSums *sums = &counter->sums.items[node];
    const CTI_Amount inclusive = CTI_Amount_add(sums->inclusive, sums->exclusive);
    call_totals_add(pathtree_value(&counter->tree, node), &(CallTotals){1, visit->calls, inclusive, sums->exclusive,
                                                                        inclusive, location, (uint64_t)time_class});
    if (visit->parent >= FIRST_PATH) {
        CallSums *parent = &counter->sums.items[visit->parent];
        parent->inclusive = CTI_Amount_add(parent->inclusive, inclusive);
    }
    *sums = (CallSums){0};
    *visit = (CallVisit){.parent = visit->parent};
}

static int place_tree(CallCounter *counter, const CTI_Location_summary *summary)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&counter->placed, summary->tree_count));
    for (size_t i = 0; i < summary->tree_count; i++) {
        const CTI_Tree_row *row = &summary->tree[i];
        size_t *node = &counter->placed.items[i];
        *node = row->parent == SIZE_MAX ? counter->root : counter->placed.items[row->parent];
        CTI_TRY(callcount_descend(counter, node, (uint32_t)row->region));
        callcount_charge(counter, *node, row->calls, amount_from_reader(row->exclusive));
    }
    return CTI_SUCCESS;
}

/* With no call paths, each region stands at the top. Its callees are unknown, but what they cost is not. */
static int place_list(CallCounter *counter, const CTI_Location_summary *summary)
{
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        size_t node = counter->root;
        CTI_TRY(callcount_descend(counter, &node, (uint32_t)row->region));
        callcount_charge(counter, node, row->calls, amount_from_reader(row->exclusive));
        counter->sums.items[node].inclusive = amount_from_reader(fmaxl(row->inclusive - row->exclusive, 0));
    }
    return CTI_SUCCESS;
}

static int place_profile(CallCounter *counter, const CTI_Location_summary *summary)
{
    if (summary->tree_count) return place_tree(counter, summary);
    for (size_t i = 0; i < summary->path_count; i++)
        if (summary->paths[i].depth > 1) return callpaths_place(counter, summary);
    return place_list(counter, summary);
}

int callcount_end_location(CallCounter *counter, size_t index, const CTI_Location_summary *summary)
{
    const Run *run = counter->run;
    const CTI_Location *location = run_location(run, index);
    counter->root = FIRST_KIND_ROOT + location->kind;
    if (run->input->has_records)
        derive_exclusive_from_ticks(counter);
    else
        CTI_TRY(place_profile(counter, summary));

    CTI_Amount total = {0};
    while (counter->visited.count) {
        const size_t node = counter->visited.items[--counter->visited.count];
        const uint32_t label = counter->tree.trie.nodes.items[node].label;
        total = CTI_Amount_add(total, counter->sums.items[node].exclusive);
        settle_node(counter, node, index,
                    label >= FIRST_NAMED_LABEL ? CTI_CLASS_COMPUTATION
                                               : region_class(&run->regions.items[label], is_main_thread(location)));
    }
    counter->sums.items[counter->root].inclusive = total;
    if (is_main_thread(location))
        counter->sums.items[counter->root].exclusive = amount_from_reader(run_outside(run, summary, total.whole));
    settle_node(counter, counter->root, index, CTI_CLASS_COMPUTATION);
    counter->root = TRIE_ROOT;
    return CTI_SUCCESS;
}

void callcount_free(CallCounter *counter)
{
    pathtree_free(&counter->tree);
    free(counter->visits.items);
    free(counter->sums.items);
    free(counter->visited.items);
    free(counter->placed.items);
    free(counter->ancestry.items);
    *counter = (CallCounter){0};
}
