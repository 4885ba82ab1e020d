/* "tree": the ranks' call trees, merged by name. A node's inclusive value is its exclusive one plus its children's
 * inclusive. Regions that are filtered out cost nothing, and appear only as callers of those that are kept. */
#include "analysis/calltree/callcount.h"
#include "cti/base/names.h"

#include <stdlib.h>
#include <string.h>

/* A tree whose labels are indices of names. */
typedef struct {
    Trie trie;
    cti_names names;
    CTI_ARRAY(CallTotals) totals; /* by node */
} NamedTree;

/* Where a node stands in the table: depth first, with the costliest siblings first. */
typedef struct {
    size_t descendants, position, next_child_position, depth;
    bool shown;
    CTI_Amount hidden; /* the inclusive value of the children that are not shown */
} Place;

typedef struct {
    size_t depth, top;
    double threshold, always;
    const Run *run;
    NamedTree named;
    Place *places; /* by node */
    size_t *rows;  /* nodes */
    double total;
} CallTree;

/* A blob lists all nodes but the root, in order. */
static void write_node(cti_writer *blob, size_t parent, const char *name, const CallTotals *totals)
{
    cti_write_u64(blob, parent);
    cti_write_string(blob, name);
    cti_write(blob, totals, sizeof *totals);
}

static int add_node(NamedTree *tree, size_t *node, const char *name, const CallTotals *totals)
{
    size_t label = 0;
    CTI_TRY(cti_names_intern(&tree->names, name, &label));
    CTI_TRY(trie_descend(&tree->trie, node, (uint32_t)label));
    CTI_TRY(CTI_ARRAY_RESERVE(&tree->totals, *node + 1));
    call_totals_add(&tree->totals.items[*node], totals);
    return CTI_SUCCESS;
}

/* Nodes that the filter left with no location are dropped here. */
static int add_blob(NamedTree *tree, const void *blob, size_t size)
{
    CTI_ARRAY(size_t) nodes = {0}; /* the tree's, by the blob's */
    int result = CTI_ARRAY_PUSH(&nodes, TRIE_ROOT);
    for (cti_cursor cursor = {blob, size, false}; cursor.left && result == CTI_SUCCESS;) {
        size_t node = nodes.items[cti_read_u64(&cursor)];
        const char *name = cti_read_string(&cursor);
        CallTotals totals;
        cti_read(&cursor, &totals, sizeof totals);
        if (totals.locations) result = add_node(tree, &node, name, &totals);
        if (result == CTI_SUCCESS) result = CTI_ARRAY_PUSH(&nodes, node);
    }
    free(nodes.items);
    return result;
}

static const char *name_of(const NamedTree *tree, size_t node)
{
    return tree->names.texts.items[tree->trie.nodes.items[node].label];
}

static void free_named(NamedTree *tree)
{
    trie_free(&tree->trie);
    cti_names_free(&tree->names);
    free(tree->totals.items);
}

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    (void)arg;
    NamedTree tree = {0};
    cti_writer blob = {.status = add_blob(&tree, lower, lower_size)};
    if (blob.status == CTI_SUCCESS) blob.status = add_blob(&tree, upper, upper_size);
    for (size_t node = 1; node < tree.trie.nodes.count && blob.status == CTI_SUCCESS; node++)
        write_node(&blob, tree.trie.nodes.items[node].parent, name_of(&tree, node), &tree.totals.items[node]);
    free_named(&tree);
    if (blob.status != CTI_SUCCESS) {
        free(blob.bytes.items);
        return blob.status;
    }
    *merged = blob.bytes.items;
    *merged_size = blob.bytes.count;
    return CTI_SUCCESS;
}

static int compare_by_parent_then_cost(const void *left, const void *right, void *arg)
{
    const NamedTree *tree = arg;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    int order = ORDER(tree->trie.nodes.items[a].parent, tree->trie.nodes.items[b].parent);
    if (!order) order = CTI_Amount_compare(tree->totals.items[b].inclusive, tree->totals.items[a].inclusive);
    return order ? order : strcmp(name_of(tree, a), name_of(tree, b));
}

static int merge(Run *run, void *state)
{
    CallCounter *counter = run_state(run, &callcount_module);
    cti_writer own = {0};
    for (size_t node = 1; node < counter->sums.count; node++) {
        const TrieNode *path = &counter->trie.nodes.items[node];
        write_node(&own, path->parent, callcount_name(counter, path->label), &counter->sums.items[node].totals);
    }
    callcount_module.free(counter);

    void *whole = NULL;
    size_t size = 0;
    int result = run_reduce(run, own, merge_blobs, &whole, &size);
    if (whole) result = add_blob(&((CallTree *)state)->named, whole, size);
    free(whole);
    return result;
}

static void place_depth_first(CallTree *tree, size_t count)
{
    const TrieNode *paths = tree->named.trie.nodes.items;
    Place *places = tree->places;
    for (size_t node = count; node > 0; node--) {
        places[paths[node].parent].descendants += places[node].descendants + 1;
        tree->rows[node - 1] = node;
    }
    qsort_r(tree->rows, count, sizeof *tree->rows, compare_by_parent_then_cost, &tree->named);
    CTI_Amount total = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t node = tree->rows[i];
        Place *place = &places[node];
        Place *parent = &places[paths[node].parent];
        place->position = parent->next_child_position;
        place->next_child_position = place->position + 1;
        place->depth = parent == places ? 0 : parent->depth + 1;
        parent->next_child_position += place->descendants + 1;
        if (!place->depth) total = CTI_Amount_add(total, tree->named.totals.items[node].inclusive);
    }
    tree->total = CTI_Amount_to_double(total);
}

static int compare_by_position(const void *left, const void *right, void *arg)
{
    const CallTree *tree = arg;
    return ORDER(tree->places[*(const size_t *)left].position, tree->places[*(const size_t *)right].position);
}

/* Callers come before their callees. */
static int compare_by_cost(const void *left, const void *right, void *arg)
{
    const CallTotals *totals = ((const CallTree *)arg)->named.totals.items;
    const int order =
        CTI_Amount_compare(totals[*(const size_t *)right].inclusive, totals[*(const size_t *)left].inclusive);
    return order ? order : compare_by_position(left, right, arg);
}

static double share_of(const CallTree *tree, size_t node)
{
    return CTI_Amount_to_double(tree->named.totals.items[node].inclusive) / tree->total;
}

/* Lists the nodes that the options keep, and returns their number. A node's callers are kept with it. */
static size_t choose_rows(CallTree *tree, size_t count)
{
    size_t kept = 0;
    for (size_t node = 1; node <= count; node++)
        if ((!tree->depth || tree->places[node].depth < tree->depth) && !(share_of(tree, node) < tree->threshold))
            tree->rows[kept++] = node;
    if (tree->top && kept > tree->top) {
        qsort_r(tree->rows, kept, sizeof *tree->rows, compare_by_cost, tree);
        size_t top = tree->top;
        while (top < kept && share_of(tree, tree->rows[top]) >= tree->always) top++;
        kept = top;
    }
    qsort_r(tree->rows, kept, sizeof *tree->rows, compare_by_position, tree);
    for (size_t i = 0; i < kept; i++) tree->places[tree->rows[i]].shown = true;
    for (size_t node = 1; node <= count; node++) {
        Place *parent = &tree->places[tree->named.trie.nodes.items[node].parent];
        if (!tree->places[node].shown)
            parent->hidden = CTI_Amount_add(parent->hidden, tree->named.totals.items[node].inclusive);
    }
    return kept;
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const CallTree *tree = state;
    const size_t node = tree->rows[row];
    const Place *place = &tree->places[node];
    const CallTotals *totals = &tree->named.totals.items[node];
    const double sum = CTI_Amount_to_double(totals->inclusive);
    TABLE_ROW(table, cell_integer(place->position),
              place->depth ? cell_integer(tree->places[tree->named.trie.nodes.items[node].parent].position) : (Cell){0},
              cell_integer(place->depth), cell_text(name_of(&tree->named, node)), cell_integer(totals->locations),
              cell_integer(totals->calls), cell_amount(totals->inclusive), cell_amount(totals->exclusive),
              cell_real(sum / (double)totals->locations), cell_amount(totals->max),
              cell_location(tree->run, totals->max_location),
              cell_real(sum > 0 ? CTI_Amount_to_double(totals->max) * (double)totals->locations / sum : 1),
              cell_real(share_of(tree, node)), cell_amount(CTI_Amount_add(totals->exclusive, place->hidden)),
              cell_class((CTI_Class)totals->time_class));
}

static int publish(Run *run, void *state)
{
    CallTree *tree = state;
    const size_t count = cti_size_max(tree->named.trie.nodes.count, 1) - 1;
    tree->run = run;
    tree->places = calloc(count + 1, sizeof *tree->places);
    tree->rows = calloc(count + 1, sizeof *tree->rows);
    CTI_Table table =
        RUN_TABLE(run, "tree", INDEX("id"), INDEX("parent"), INDEX("depth"), TEXT("region"), COUNT("locations"),
                  COUNT("calls"), AMOUNT("inclusive"), AMOUNT("exclusive"), AMOUNT("mean"), AMOUNT("max"),
                  LOCATION("max_location"), NUMBER("imbalance"), SHARE("share"), AMOUNT("folded"), CLASS("class"));
    if (!tree->places || !tree->rows || !table) return CTI_OUT_OF_MEMORY();
    place_depth_first(tree, count);
    table_compute(table, choose_rows(tree, count), make_row, tree);
    table->omitted_count = count - table->row_count;
    TABLE_ROW(RUN_TABLE(run, "tree.summary", AMOUNT("total")), cell_real(tree->total));
    return CTI_SUCCESS;
}

static void free_tree(void *state)
{
    CallTree *tree = state;
    free_named(&tree->named);
    free(tree->places);
    free(tree->rows);
}

static const Setting settings[] = {{"depth", SETTING_COUNT, .offset = offsetof(CallTree, depth)},
                                   {"threshold", SETTING_NUMBER, .offset = offsetof(CallTree, threshold)},
                                   {"top", SETTING_COUNT, .offset = offsetof(CallTree, top)},
                                   {"always", SETTING_NUMBER, offsetof(CallTree, always), .initial = "inf"},
                                   {0}};

MODULE(tree_module, "tree", .state_size = sizeof(CallTree), .settings = settings, .needs = {&callcount_module},
       .merge = merge, .publish = publish, .free = free_tree);
