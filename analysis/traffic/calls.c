/* "comm-calls": the traffic of "comm" by the call path that was open at each record, with that path's time in "tree".
 */
#include "analysis/traffic/calls.h"

#include "analysis/calltree/merged.h"
#include "analysis/traffic/traffic.h"
#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

/* An open call. Most lead to no traffic, so its node is looked up only when a record needs it. */
typedef struct {
    uint32_t region;
    uint32_t node; /* TRIE_ROOT until then */
} OpenCall;

typedef struct {
    uint32_t node;
    TrafficType type;
} CallRow;

typedef struct {
    size_t top;
    PathTree tree;            /* of PathTraffic */
    CTI_ARRAY(OpenCall) open; /* the first stands for the location. Empty between locations */

    /* On rank 0. */
    const Run *run;
    CTI_ARRAY(CallRow) rows;
    cti_uint128 bytes[TRAFFIC_TYPE_COUNT];
    const PathTree *call_tree;
    size_t *call_tree_nodes; /* by node: the same path there, or CTI_ABSENT */
} CallTraffic;

static const char *const type_names[TRAFFIC_TYPE_COUNT] = {"point-to-point", "collective", "one-sided", "copy"};

static void add_traffic(void *to, const void *from)
{
    PathTraffic *sum = to;
    const PathTraffic *added = from;
    for (TrafficType type = 0; type < TRAFFIC_TYPE_COUNT; type++) {
        sum->by_type[type].messages += added->by_type[type].messages;
        sum->by_type[type].bytes += added->by_type[type].bytes;
        sum->by_type[type].received += added->by_type[type].received;
    }
    sum->calls += added->calls;
    sum->exclusive = CTI_Amount_add(sum->exclusive, added->exclusive);
}

static const PathValueType traffic_type = {sizeof(PathTraffic), add_traffic};

/* Reading */

static bool has_format(const Run *run, const char *format)
{
    return strcmp(run->input->format, format) == 0;
}

static int begin(Run *run, void *state)
{
    (void)run;
    return pathtree_init(&((CallTraffic *)state)->tree, &traffic_type);
}

/* Of the open call at that depth. */
static int find_node(CallTraffic *traffic, size_t depth, size_t *node)
{
    OpenCall *open = traffic->open.items;
    size_t known = depth;
    while (open[known].node == TRIE_ROOT) known--;
    *node = open[known].node;
    while (known++ < depth) {
        CTI_TRY(pathtree_descend(&traffic->tree, node, open[known].region));
        open[known].node = (uint32_t)*node;
    }
    return CTI_SUCCESS;
}

/* TRAFFIC_TYPE_COUNT for a record that is none. */
static TrafficType type_of(const CTI_Record *record)
{
    switch (record->kind) {
    case CTI_RECORD_SEND:
    case CTI_RECORD_REMOTE_SEND: return TRAFFIC_POINT_TO_POINT;
    case CTI_RECORD_COLLECTIVE: return TRAFFIC_COLLECTIVE;
    case CTI_RECORD_PUT:
    case CTI_RECORD_GET: return TRAFFIC_ONE_SIDED;
    case CTI_RECORD_COPY: return TRAFFIC_COPY;
    default: return TRAFFIC_TYPE_COUNT;
    }
}

static int add_record(CallTraffic *traffic, size_t depth, const CTI_Record *record)
{
    const TrafficType type = type_of(record);
    size_t node = TRIE_ROOT;
    if (type == TRAFFIC_TYPE_COUNT) return CTI_SUCCESS;
    CTI_TRY(find_node(traffic, depth, &node));
    TrafficSum *sum = &((PathTraffic *)pathtree_value(&traffic->tree, node))->by_type[type];
    sum->messages++;
    sum->bytes += type == TRAFFIC_COLLECTIVE ? record->collective.sent : record->message.bytes;
    if (type == TRAFFIC_COLLECTIVE) sum->received += record->collective.received;
    return CTI_SUCCESS;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    CallTraffic *traffic = state;
    if (!traffic->open.count)
        CTI_TRY(
            CTI_ARRAY_PUSH(&traffic->open, (OpenCall){.node = FIRST_KIND_ROOT + run_location(run, location)->kind}));
    CTI_TRY(CTI_ARRAY_RESERVE(&traffic->open, traffic->open.count + count));
    OpenCall *const open = traffic->open.items;
    size_t depth = traffic->open.count - 1;
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_ENTER)
            open[++depth] = (OpenCall){record->region, TRIE_ROOT};
        else if (record->kind == CTI_RECORD_LEAVE)
            depth--;
        else
            CTI_TRY(add_record(traffic, depth, record));
    }
    traffic->open.count = depth + 1;
    return CTI_SUCCESS;
}

static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    CallTraffic *traffic = state;
    traffic->open.count = 0;
    return has_format(run, "tau-profile") ? calls_add_tau_profile(&traffic->tree, run, location, summary) : CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    CallTraffic *traffic = state;
    if (has_format(run, "cube")) CTI_TRY(CTI_Agree(run->group, calls_add_cube_profile(&traffic->tree, run)));
    return pathtree_merge(&traffic->tree, run, TRIE_MOST_NODES);
}

/* Publishing */

static const TrafficSum *sum_of(const CallTraffic *traffic, CallRow row)
{
    return &((const PathTraffic *)pathtree_value(&traffic->tree, row.node))->by_type[row.type];
}

static size_t caller_of(const CallTraffic *traffic, size_t node)
{
    return traffic->tree.trie.nodes.items[node].parent;
}

static const char *name_of(const CallTraffic *traffic, size_t node)
{
    return node < FIRST_PATH ? RUN_OUTSIDE : pathtree_name(&traffic->tree, traffic->run, node);
}

/* By their names from the last to the first, and then by kind. */
static int compare_paths(const CallTraffic *traffic, size_t a, size_t b)
{
    for (; a >= FIRST_PATH && b >= FIRST_PATH; a = caller_of(traffic, a), b = caller_of(traffic, b)) {
        const int order = strcmp(name_of(traffic, a), name_of(traffic, b));
        if (order) return order;
    }
    return ORDER(a, b);
}

static int compare_rows(const void *left, const void *right, void *arg)
{
    const CallRow *a = left;
    const CallRow *b = right;
    const TrafficSum *of_a = sum_of(arg, *a);
    const TrafficSum *of_b = sum_of(arg, *b);
    if (of_a->bytes != of_b->bytes) return ORDER(of_b->bytes, of_a->bytes);
    if (of_a->messages != of_b->messages) return ORDER(of_b->messages, of_a->messages);
    return a->type != b->type ? ORDER(a->type, b->type) : compare_paths(arg, a->node, b->node);
}

static int list_rows(CallTraffic *traffic)
{
    for (uint32_t node = FIRST_KIND_ROOT; node < traffic->tree.trie.nodes.count; node++) {
        for (TrafficType type = 0; type < TRAFFIC_TYPE_COUNT; type++) {
            const TrafficSum *sum = sum_of(traffic, (CallRow){node, type});
            traffic->bytes[type] += sum->bytes;
            if ((sum->messages || sum->bytes || sum->received) && run_shows(traffic->run, name_of(traffic, node)))
                CTI_TRY(CTI_ARRAY_PUSH(&traffic->rows, (CallRow){node, type}));
        }
    }
    if (traffic->rows.count) qsort_r(traffic->rows.items, traffic->rows.count, sizeof(CallRow), compare_rows, traffic);
    return CTI_SUCCESS;
}

static int find_in_call_tree(CallTraffic *traffic)
{
    size_t *nodes = traffic->call_tree_nodes = calloc(traffic->tree.trie.nodes.count, sizeof *nodes);
    if (!nodes) return CTI_OUT_OF_MEMORY();
    for (size_t node = FIRST_KIND_ROOT; node < FIRST_PATH; node++) nodes[node] = node;
    for (size_t node = FIRST_PATH; node < traffic->tree.trie.nodes.count; node++) {
        const size_t caller = nodes[caller_of(traffic, node)];
        nodes[node] = caller == CTI_ABSENT ? caller : pathtree_find(traffic->call_tree, caller, name_of(traffic, node));
    }
    return CTI_SUCCESS;
}

/* Has 0 locations if the path's time is not known. */
static CallTotals totals_of(const CallTraffic *traffic, size_t node)
{
    if (has_format(traffic->run, "tau-profile")) {
        const PathTraffic *own = pathtree_value(&traffic->tree, node);
        return (CallTotals){own->calls > 0, own->calls, .exclusive = own->exclusive};
    }
    const size_t found = traffic->call_tree_nodes[node];
    if (node < FIRST_PATH || found == CTI_ABSENT) return (CallTotals){0};
    return *(const CallTotals *)pathtree_value(traffic->call_tree, found);
}

/* Such as "main > solve > MPI_Send". */
static const char *path_text(const CallTraffic *traffic, size_t node)
{
    static const char separator[] = {' ', '>', ' '};
    if (node < FIRST_PATH) return RUN_OUTSIDE;
    size_t size = 1;
    for (size_t at = node; at >= FIRST_PATH; at = caller_of(traffic, at))
        size += sizeof separator + strlen(name_of(traffic, at));
    char *text = calloc(size, 1);
    char *start = text ? text + size - 1 : NULL;
    for (size_t at = node; text && at >= FIRST_PATH; at = caller_of(traffic, at)) {
        const size_t length = strlen(name_of(traffic, at));
        start = memcpy(start - length, name_of(traffic, at), length);
        start = memcpy(start - sizeof separator, separator, sizeof separator);
    }
    const char *kept = run_keep(traffic->run, text ? start + sizeof separator : NULL);
    free(text);
    return kept;
}

/* Such as "solve < main". The nearest come first, so that a text which is cut short keeps them. */
static const char *callers_text(const CallTraffic *traffic, size_t node)
{
    enum { MOST_CALLERS = 8 };
    const Run *run = traffic->run;
    size_t at = caller_of(traffic, node);
    if (at < FIRST_PATH) return NULL;
    const char *text = run_short_name(run, name_of(traffic, at));
    for (size_t count = 1; (at = caller_of(traffic, at)) >= FIRST_PATH && count <= MOST_CALLERS; count++)
        text =
            run_format(run, "%s < %s", text, count < MOST_CALLERS ? run_short_name(run, name_of(traffic, at)) : "...");
    return text;
}

static void make_row(CTI_Table table, const void *state, size_t index)
{
    const CallTraffic *traffic = state;
    const CallRow row = traffic->rows.items[index];
    const TrafficSum *sum = sum_of(traffic, row);
    const CallTotals totals = totals_of(traffic, row.node);
    const Cell none = {0};
    size_t root = row.node;
    while (root >= FIRST_PATH) root = caller_of(traffic, root);
    TABLE_ROW(table, cell_text(path_text(traffic, row.node)), cell_text(type_names[row.type]),
              sum->messages ? cell_integer(sum->messages) : none, cell_bytes(sum->bytes),
              totals.locations ? cell_amount(totals.exclusive) : none,
              totals.locations ? cell_integer(totals.calls) : none,
              row.type == TRAFFIC_COLLECTIVE ? cell_bytes(sum->received) : none,
              cell_real((double)sum->bytes / (double)traffic->bytes[row.type]), cell_text(name_of(traffic, row.node)),
              cell_kind((CTI_Location_kind)(root - FIRST_KIND_ROOT)), cell_text(callers_text(traffic, row.node)));
}

static int publish(Run *run, void *state)
{
    CallTraffic *traffic = state;
    traffic->run = run;
    traffic->call_tree = &((const MergedTree *)run_state(run, &merged_tree_module))->paths;
    CTI_TRY(list_rows(traffic));
    CTI_TRY(find_in_call_tree(traffic));
    CTI_Table table = RUN_TABLE(run, "comm-calls", TEXT("call_path"), TEXT("traffic"), COUNT("messages"),
                                BYTES("bytes"), AMOUNT("time"), COUNT("calls"), BYTES("bytes_received"), SHARE("share"),
                                TEXT("region"), TEXT("kind"), DISPLAY("callers", CTI_COLUMN_TEXT));
    table_compute(table, traffic->rows.count, make_row, traffic);
    table_keep_top(table, traffic->top);
    return CTI_SUCCESS;
}

static void free_traffic(void *state)
{
    CallTraffic *traffic = state;
    pathtree_free(&traffic->tree);
    free(traffic->open.items);
    free(traffic->rows.items);
    free(traffic->call_tree_nodes);
}

static const Setting settings[] = {{"top", SETTING_COUNT, .offset = offsetof(CallTraffic, top)}, {0}};

MODULE(comm_calls_module, "comm-calls", .state_size = sizeof(CallTraffic), .settings = settings,
       .needs = {&merged_tree_module}, .reads = TRAFFIC_READS, .begin = begin, .add_records = add_records,
       .end_location = end_location, .merge = merge, .publish = publish, .free = free_traffic);
