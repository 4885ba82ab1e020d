/* A call tree from a profile's rows.
 *
 * TAU keeps only the last few frames of a call path, so a row says who its nearest callers were, and other rows must
 * say who called those. Where just one row ends in those callers, the row hangs under it. Where several do, it hangs
 * under "..." below the last caller that they share. What no path accounts for of a flat row is a root. */
#include "analysis/calltree/callcount.h"
#include "analysis/flat/flat.h"
#include "cti/base/checked.h"

#include <stdlib.h>

/* The frames that a row names as its callers. */
typedef struct {
    size_t awaited; /* rows that end in these frames, and are not placed yet */
    size_t placed;  /* likewise, but placed */
    size_t node;    /* the common ancestor of those */
    size_t waiting; /* the last of the paths that have these callers and are not placed yet, from 1; or 0 */
} Context;

typedef struct {
    const CTI_Path_row *row;
    size_t callers, ending; /* contexts: all frames but the last, and as many of the last as rows give as callers */
    size_t next_waiting;    /* the path before it with the same callers, from 1; or 0 */
    CTI_Amount exclusive;
} Path;

/* What the paths leave of a flat row. */
typedef struct {
    double calls;
    cti_uint128 exclusive; /* with 64 bits of fraction */
    size_t last_path;      /* CTI_ABSENT if none ends in it */
} Remainder;

typedef struct {
    CallCounter *counter;
    const CTI_Location_summary *summary;
    Trie frames;
    cti_map flat_rows;           /* by region */
    CTI_ARRAY(Context) contexts; /* by node of frames */
    CTI_ARRAY(Remainder) remainders;
    CTI_ARRAY(Path) paths;
    CTI_ARRAY(size_t) ready;   /* contexts that await no rows */
    CTI_ARRAY(size_t) reached; /* a heap, largest first, of `waiting` as it was when each context got its first row */
} Placing;

static cti_uint128 fixed_point(long double value)
{
    const CTI_Amount amount = amount_from_reader(value);
    return (cti_uint128)amount.whole << 64 | amount.fraction;
}

static CTI_Amount amount_of(cti_uint128 fixed)
{
    return (CTI_Amount){.whole = (uint64_t)(fixed >> 64), .fraction = (uint64_t)fixed};
}

static int find_context(Placing *placing, const size_t *regions, size_t count, size_t *context)
{
    *context = TRIE_ROOT;
    for (size_t i = 0; i < count; i++) CTI_TRY(trie_descend(&placing->frames, context, (uint32_t)regions[i]));
    return CTI_ARRAY_RESERVE(&placing->contexts, *context + 1);
}

static int list_flat_rows(Placing *placing)
{
    for (size_t i = 0; i < placing->summary->row_count; i++) {
        const CTI_Profile_row *row = &placing->summary->rows[i];
        CTI_TRY(cti_map_put(&placing->flat_rows, row->region, i));
        CTI_TRY(CTI_ARRAY_PUSH(&placing->remainders, (Remainder){row->calls, fixed_point(row->exclusive), CTI_ABSENT}));
    }
    return CTI_SUCCESS;
}

/* A path takes no more than its flat row has left, so that the tree adds up to the flat profile despite rounding. */
static int list_path(Placing *placing, const CTI_Path_row *row, size_t most_callers)
{
    const size_t flat_row = cti_map_get(&placing->flat_rows, row->regions[row->depth - 1]);
    if (flat_row == CTI_ABSENT) return CTI_SUCCESS;
    Path path = {.row = row};
    const size_t kept = cti_size_min(row->depth, most_callers);
    CTI_TRY(find_context(placing, row->regions, row->depth - 1, &path.callers));
    CTI_TRY(find_context(placing, row->regions + row->depth - kept, kept, &path.ending));
    placing->contexts.items[path.ending].awaited += path.ending != path.callers;
    path.next_waiting = placing->contexts.items[path.callers].waiting;
    placing->contexts.items[path.callers].waiting = placing->paths.count + 1;

    Remainder *remainder = &placing->remainders.items[flat_row];
    const cti_uint128 wanted = fixed_point(row->exclusive);
    const cti_uint128 taken = wanted < remainder->exclusive ? wanted : remainder->exclusive;
    path.exclusive = amount_of(taken);
    *remainder = (Remainder){remainder->calls - row->calls, remainder->exclusive - taken, placing->paths.count};
    return CTI_ARRAY_PUSH(&placing->paths, path);
}

static int list_paths(Placing *placing)
{
    const CTI_Location_summary *summary = placing->summary;
    size_t deepest = 0;
    for (size_t i = 0; i < summary->path_count; i++) deepest = cti_size_max(deepest, summary->paths[i].depth);
    for (size_t i = 0; i < summary->path_count; i++)
        if (summary->paths[i].depth > 1) CTI_TRY(list_path(placing, &summary->paths[i], deepest - 1));
    return CTI_SUCCESS;
}

static int push_reached(Placing *placing, size_t waiting)
{
    CTI_TRY(CTI_ARRAY_PUSH(&placing->reached, waiting));
    size_t *heap = placing->reached.items;
    size_t at = placing->reached.count - 1;
    for (; at > 0 && heap[(at - 1) / 2] < waiting; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = waiting;
    return CTI_SUCCESS;
}

static size_t pop_reached(Placing *placing)
{
    size_t *heap = placing->reached.items;
    const size_t largest = heap[0];
    const size_t count = --placing->reached.count;
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] < heap[count]) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = heap[count];
    return largest;
}

static int note_placed(Placing *placing, size_t ending, size_t node)
{
    CallCounter *counter = placing->counter;
    Context *context = &placing->contexts.items[ending];
    if (context->placed++) return ancestry_find_common(&counter->ancestry, &counter->tree.trie, &context->node, node);
    context->node = node;
    return context->awaited && context->waiting ? push_reached(placing, context->waiting) : CTI_SUCCESS;
}

static int place_roots(Placing *placing)
{
    for (size_t i = 0; i < placing->remainders.count; i++) {
        const Remainder *remainder = &placing->remainders.items[i];
        if (remainder->last_path != CTI_ABSENT && remainder->calls < 1) {
            Path *path = &placing->paths.items[remainder->last_path];
            path->exclusive = CTI_Amount_add(path->exclusive, amount_of(remainder->exclusive));
            continue;
        }
        const size_t *region = &placing->summary->rows[i].region;
        size_t node = placing->counter->root;
        size_t context = 0;
        CTI_TRY(callcount_descend(placing->counter, &node, (uint32_t)*region));
        CTI_TRY(find_context(placing, region, 1, &context));
        callcount_charge(placing->counter, node, remainder->calls, amount_of(remainder->exclusive));
        CTI_TRY(note_placed(placing, context, node));
    }
    return CTI_SUCCESS;
}

static int place_path(Placing *placing, const Path *path)
{
    const Context *callers = &placing->contexts.items[path->callers];
    size_t node = callers->placed ? callers->node : placing->counter->root;
    if (callers->placed > 1) CTI_TRY(callcount_descend(placing->counter, &node, LABEL_UNKNOWN_CALLERS));
    for (size_t i = callers->placed == 1 ? path->row->depth - 1 : 0; i < path->row->depth; i++)
        CTI_TRY(callcount_descend(placing->counter, &node, (uint32_t)path->row->regions[i]));
    callcount_charge(placing->counter, node, path->row->calls, path->exclusive);

    /* Recursion comes back to callers whose place is decided, and leaves that as it is. */
    Context *ending = &placing->contexts.items[path->ending];
    if (path->ending == path->callers || !ending->awaited) return CTI_SUCCESS;
    if (--ending->awaited == 0) CTI_TRY(CTI_ARRAY_PUSH(&placing->ready, path->ending));
    return note_placed(placing, path->ending, node);
}

/* A context's place is final once it awaits nothing, so the order among the ready ones makes no difference. */
static int place_ready_paths(Placing *placing)
{
    while (placing->ready.count) {
        Context *callers = &placing->contexts.items[placing->ready.items[--placing->ready.count]];
        while (callers->waiting) {
            const Path *path = &placing->paths.items[callers->waiting - 1];
            callers->waiting = path->next_waiting;
            CTI_TRY(place_path(placing, path));
        }
    }
    return CTI_SUCCESS;
}

/* Makes a path's callers stop waiting for rows, unless the path has been placed. */
static int break_cycle(Placing *placing, size_t path)
{
    const size_t callers = placing->paths.items[path].callers;
    placing->contexts.items[callers].awaited = 0;
    CTI_TRY(CTI_ARRAY_PUSH(&placing->ready, callers));
    return place_ready_paths(placing);
}

/* When all paths wait for each other, the last one whose callers have been reached goes on, or else the first. */
static int place_paths(Placing *placing)
{
    for (size_t i = 0; i < placing->frames.nodes.count; i++)
        if (!placing->contexts.items[i].awaited) CTI_TRY(CTI_ARRAY_PUSH(&placing->ready, i));
    CTI_TRY(place_ready_paths(placing));
    for (size_t first = 0; first < placing->paths.count;)
        CTI_TRY(break_cycle(placing, placing->reached.count ? pop_reached(placing) - 1 : first++));
    return CTI_SUCCESS;
}

int callpaths_place(CallCounter *counter, const CTI_Location_summary *summary)
{
    Placing placing = {.counter = counter, .summary = summary};
    int result = list_flat_rows(&placing);
    if (result == CTI_SUCCESS) result = list_paths(&placing);
    if (result == CTI_SUCCESS) result = place_roots(&placing);
    if (result == CTI_SUCCESS) result = place_paths(&placing);
    trie_free(&placing.frames);
    cti_map_free(&placing.flat_rows);
    free(placing.contexts.items);
    free(placing.remainders.items);
    free(placing.paths.items);
    free(placing.ready.items);
    free(placing.reached.items);
    return result;
}
