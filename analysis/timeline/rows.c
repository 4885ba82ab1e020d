#include "analysis/timeline/rows.h"

#include "analysis/pass/module.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int rank;
    uint32_t number;
    size_t location;
} Member;

typedef CTI_ARRAY(Member) Members;

static int compare_members(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    if (a->rank != b->rank) return ORDER(a->rank, b->rank);
    return a->number != b->number ? ORDER(a->number, b->number) : ORDER(a->location, b->location);
}

static int list_members(const Run *run, CTI_Location_kind kind, Members *members)
{
    members->count = 0;
    for (size_t i = 0; i < run->input->location_count; i++) {
        const CTI_Location *location = run_location(run, i);
        if (location->selected && location->kind == kind)
            CTI_TRY(CTI_ARRAY_PUSH(members, (Member){location->rank, location->number_in_process, i}));
    }
    if (members->count) qsort(members->items, members->count, sizeof(Member), compare_members);
    return CTI_SUCCESS;
}

static bool starts_rank(const Members *members, size_t index)
{
    return index == 0 || members->items[index].rank != members->items[index - 1].rank;
}

/* A row has whole ranks, or else some threads of one rank, so that a short label says what it holds. */
static int divide(MapRows *map, CTI_Location_kind kind, const Members *members, size_t wanted)
{
    size_t ranks = 0;
    for (size_t i = 0; i < members->count; i++) ranks += starts_rank(members, i);
    const size_t per_row = (members->count + wanted - 1) / wanted;
    const bool splits_ranks = per_row == 1 || 2 * ranks <= wanted;
    MapRow *row = NULL;
    for (size_t i = 0; i < members->count; i++) {
        const size_t location = members->items[i].location;
        const bool is_full = row && row->count >= per_row;
        if (!row || (splits_ranks ? is_full || starts_rank(members, i) : is_full && starts_rank(members, i))) {
            CTI_TRY(CTI_ARRAY_PUSH(&map->rows[kind], (MapRow){.first = location}));
            row = &map->rows[kind].items[map->rows[kind].count - 1];
        }
        row->last = location;
        row->count++;
        map->by_location.items[location] = (uint32_t)(map->rows[kind].count - 1);
    }
    return CTI_SUCCESS;
}

int map_rows_init(MapRows *rows, const Run *run, size_t wanted)
{
    Members members = {0};
    int result = CTI_ARRAY_RESERVE(&rows->by_location, run->input->location_count);
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER && result == CTI_SUCCESS; kind++) {
        result = list_members(run, kind, &members);
        if (result == CTI_SUCCESS) result = divide(rows, kind, &members, wanted);
    }
    free(members.items);
    return result;
}

void map_rows_free(MapRows *rows)
{
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) free(rows->rows[kind].items);
    free(rows->by_location.items);
}

Cell cell_row_label(const Run *run, const MapRow *row)
{
    const CTI_Location *first = run_location(run, row->first);
    const CTI_Location *last = run_location(run, row->last);
    if (row->count == 1) return cell_label(run, row->first);
    if (first->rank != last->rank) return cell_text(run_format(run, "rank %d-%d", first->rank, last->rank));
    return cell_text(run_format(run, "%s-%" PRIu32, run_label(run, row->first), last->number_in_process));
}
