/* "per-rank" and "per-node": rank 0 sums the rows of each group of locations, with each kind apart. A rank's rows go to
 * the table as soon as it and those before it are whole. */
#include "analysis/flat/flat.h"
#include "analysis/flat/measures.h"
#include "analysis/flat/row_relay.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *region;
    CTI_Location_kind kind;
    size_t locations;
    CTI_Amount calls;
    size_t values; /* where its own start among the group's */
} Sum;

typedef struct {
    cti_map sum_of_region[CTI_LOCATION_KIND_COUNT]; /* by the address of its name */
    double totals[CTI_LOCATION_KIND_COUNT];
    CTI_ARRAY(Sum) sums;
    CTI_ARRAY(Combined) values; /* each sum has one for each selected metric */
    const char *node;
} Group;

typedef struct {
    int rank;
    size_t awaited;   /* selected locations that have not come yet */
    const char *node; /* that of the first location that names one */
} Process;

typedef struct {
    SortKey key;
    size_t top;
    bool by_node;
    const Run *run;
    RowRelay relay;
    CTI_ARRAY(size_t) shown; /* indices of one location's rows */

    /* On rank 0. */
    CTI_ARRAY(Process) processes; /* by ascending rank */
    cti_names nodes;              /* in the order of their first locations */
    CTI_ARRAY(Group *) groups;    /* beside one of those two. NULL before its first location, and once it is listed */
    size_t listed;
    CTI_Table table;
} Grouping;

static int compare_processes(const void *a, const void *b)
{
    return ORDER(((const Process *)a)->rank, ((const Process *)b)->rank);
}

static int list_processes(Grouping *grouping)
{
    const Run *run = grouping->run;
    CTI_TRY(CTI_ARRAY_RESERVE(&grouping->processes, run->selected_count + 1));
    Process *processes = grouping->processes.items;
    size_t count = 0;
    for (size_t i = 0; i < run->input->location_count; i++)
        if (run_location(run, i)->selected) processes[count++] = (Process){.rank = run_location(run, i)->rank};
    qsort(processes, count, sizeof *processes, compare_processes);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || processes[distinct - 1].rank != processes[i].rank) processes[distinct++] = processes[i];
        processes[distinct - 1].awaited++;
    }
    grouping->processes.count = distinct;
    return CTI_SUCCESS;
}

static void free_group(Group *group)
{
    if (!group) return;
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) cti_map_free(&group->sum_of_region[kind]);
    free(group->sums.items);
    free(group->values.items);
    free(group);
}

static int add_row(const Run *run, Group *group, CTI_Location_kind kind, const RelayedRow *row)
{
    const size_t metrics = run->input->selected_metric_count;
    size_t index = cti_map_get(&group->sum_of_region[kind], (uintptr_t)row->region);
    if (index == CTI_ABSENT) {
        index = group->sums.count;
        CTI_TRY(CTI_ARRAY_RESERVE(&group->values, (index + 1) * metrics));
        CTI_TRY(CTI_ARRAY_PUSH(&group->sums, (Sum){row->region, kind, .values = index * metrics}));
        CTI_TRY(cti_map_put(&group->sum_of_region[kind], (uintptr_t)row->region, index));
    }
    Sum *sum = &group->sums.items[index];
    sum->locations++;
    sum->calls = CTI_Amount_add(sum->calls, (CTI_Amount){.whole = row->calls});
    measures_add(run, &group->values.items[sum->values], row->values);
    return CTI_SUCCESS;
}

typedef struct {
    const Group *group;
    SortKey key;
} Order;

static CTI_Amount key_of(const Sum *sum, const Order *order)
{
    switch (order->key) {
    case SORT_EXCLUSIVE: return order->group->values.items[sum->values].exclusive;
    case SORT_INCLUSIVE: return order->group->values.items[sum->values].inclusive;
    case SORT_CALLS: return sum->calls;
    default: return (CTI_Amount){0};
    }
}

static int compare_sums(const void *left, const void *right, void *arg)
{
    const Sum *a = left;
    const Sum *b = right;
    if (a->kind != b->kind) return ORDER(a->kind, b->kind);
    const int order = CTI_Amount_compare(key_of(b, arg), key_of(a, arg));
    return order ? order : strcmp(a->region, b->region);
}

static void list_sum(const Grouping *grouping, size_t index, const Sum *sum)
{
    const Group *group = grouping->groups.items[index];
    const Combined *values = &group->values.items[sum->values];
    const Cell name = grouping->by_node ? cell_text(group->node) : cell_integer(grouping->processes.items[index].rank);
    TABLE_ROW(grouping->table, name, cell_text(sum->region), cell_amount(sum->calls), cell_amount(values->inclusive),
              cell_amount(values->exclusive), cell_kind(sum->kind), cell_integer(sum->locations),
              cell_real(CTI_Amount_to_double(values->exclusive) / group->totals[sum->kind]));
    measures_fill(grouping->run, grouping->table, values);
}

static int list_next_group(Grouping *grouping)
{
    const size_t index = grouping->listed++;
    Group *group = grouping->groups.items[index];
    if (!group) return CTI_SUCCESS;
    if (group->sums.count)
        qsort_r(group->sums.items, group->sums.count, sizeof(Sum), compare_sums, &(Order){group, grouping->key});
    size_t of_kind[CTI_LOCATION_KIND_COUNT] = {0};
    for (size_t i = 0; i < group->sums.count; i++) {
        const Sum *sum = &group->sums.items[i];
        if (grouping->top && of_kind[sum->kind]++ >= grouping->top)
            grouping->table->omitted_count++;
        else
            list_sum(grouping, index, sum);
    }
    free_group(group);
    grouping->groups.items[index] = NULL;
    return run_flush(grouping->run, grouping->table);
}

/* Gives the index of the location's node. TAU may name it on a process's first thread alone. */
static int find_node(Grouping *grouping, Process *process, const char *node, size_t *index)
{
    if (!*node) node = process->node;
    if (!node)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                        "%s does not name the host on which rank %d ran, so it has no sums by node; --per-rank works",
                        grouping->run->input->path, process->rank);
    CTI_TRY(cti_names_intern(&grouping->nodes, node, index));
    if (!process->node) process->node = grouping->nodes.texts.items[*index];
    return CTI_SUCCESS;
}

static int add_to_group(Grouping *grouping, Process *process, const RelayedLocation *location)
{
    size_t index = (size_t)(process - grouping->processes.items);
    if (grouping->by_node) CTI_TRY(find_node(grouping, process, location->node, &index));
    CTI_TRY(CTI_ARRAY_RESERVE(&grouping->groups, index + 1));
    grouping->groups.count = cti_size_max(grouping->groups.count, index + 1);
    if (!grouping->groups.items[index]) grouping->groups.items[index] = calloc(1, sizeof(Group));
    Group *group = grouping->groups.items[index];
    if (!group) return CTI_OUT_OF_MEMORY();
    if (grouping->by_node) group->node = grouping->nodes.texts.items[index];

    const CTI_Location_kind kind = run_location(grouping->run, location->location)->kind;
    group->totals[kind] += location->total;
    for (size_t i = 0; i < location->row_count; i++) CTI_TRY(add_row(grouping->run, group, kind, &location->rows[i]));
    return CTI_SUCCESS;
}

static int add_location(const RelayedLocation *location, void *arg)
{
    Grouping *grouping = arg;
    const Process wanted = {.rank = run_location(grouping->run, location->location)->rank};
    Process *process =
        bsearch(&wanted, grouping->processes.items, grouping->processes.count, sizeof wanted, compare_processes);
    process->awaited--;
    /* A metric source runs nothing, and need not be on any node. */
    if (location->row_count || location->total > 0 || *location->node)
        CTI_TRY(add_to_group(grouping, process, location));
    while (!grouping->by_node && grouping->listed < grouping->groups.count &&
           grouping->processes.items[grouping->listed].awaited == 0)
        CTI_TRY(list_next_group(grouping));
    return CTI_SUCCESS;
}

static int send_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Grouping *grouping = state;
    grouping->shown.count = 0;
    for (size_t i = 0; i < summary->row_count; i++)
        if (run->regions.items[summary->rows[i].region].shown) CTI_TRY(CTI_ARRAY_PUSH(&grouping->shown, i));
    return row_relay_send(&grouping->relay, location, summary, grouping->shown.items, grouping->shown.count, 0);
}

static int begin(const Run *run, Grouping *grouping, const char *name, CTI_Column first)
{
    grouping->run = run;
    CTI_TRY(row_relay_begin(&grouping->relay, run, add_location, grouping));
    if (run->rank != 0) return CTI_SUCCESS;
    grouping->table = RUN_TABLE(run, name, first, TEXT("region"), COUNT("calls"), AMOUNT("inclusive"),
                                AMOUNT("exclusive"), TEXT("kind"), COUNT("locations"), SHARE("share"));
    measures_add_columns(run, grouping->table);
    return grouping->table ? list_processes(grouping) : CTI_OUT_OF_MEMORY();
}

static int begin_ranks(Run *run, void *state)
{
    return begin(run, state, "per-rank", (CTI_Column)INDEX("rank"));
}

static int begin_nodes(Run *run, void *state)
{
    ((Grouping *)state)->by_node = true;
    return begin(run, state, "per-node", (CTI_Column)TEXT("node"));
}

static int end_pass(Run *run, void *state, int result)
{
    (void)run;
    Grouping *grouping = state;
    result = row_relay_finish(&grouping->relay, result);
    while (result == CTI_SUCCESS && grouping->listed < grouping->groups.count) result = list_next_group(grouping);
    return result;
}

static void free_grouping(void *state)
{
    Grouping *grouping = state;
    for (size_t i = 0; i < grouping->groups.count; i++) free_group(grouping->groups.items[i]);
    free((void *)grouping->groups.items);
    free(grouping->processes.items);
    free(grouping->shown.items);
    cti_names_free(&grouping->nodes);
}

static const Setting settings[] = {{"sort", SETTING_CHOICE, offsetof(Grouping, key), .choices = row_sort_names},
                                   {"top", SETTING_COUNT, .offset = offsetof(Grouping, top)},
                                   {0}};

MODULE(per_rank_module, "per-rank", .state_size = sizeof(Grouping), .settings = settings, .reads = CTI_READ_PROFILE,
       .takes_any_metric = true, .takes_measures = true, .begin = begin_ranks, .end_location = send_location,
       .end_pass = end_pass, .free = free_grouping);

MODULE(per_node_module, "per-node", .state_size = sizeof(Grouping), .settings = settings, .reads = CTI_READ_PROFILE,
       .takes_any_metric = true, .takes_measures = true, .begin = begin_nodes, .end_location = send_location,
       .end_pass = end_pass, .free = free_grouping);
