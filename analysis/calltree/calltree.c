/* "tree": the call paths in order, and those of them that the options keep.
 * A path's inclusive amount is its exclusive one plus its children's inclusive, unless the input has no paths. */
#include "analysis/calltree/merged.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a node stands in the table: depth first, with the costliest siblings first. */
typedef struct {
    uint32_t descendants, position, next_child_position, depth;
    CTI_Location_kind kind;
    bool passes;    /* "include" and "exclude" */
    bool is_wanted; /* it passes, or calls a path that does */
    bool is_shown;
    CTI_Amount weight; /* the exclusive amounts of the paths that pass, from here down */
    CTI_Amount hidden; /* the weight of the children that are not shown */
} Place;

typedef struct {
    size_t depth, top, max_paths;
    double threshold, always;
    const Run *run;
    const TrieNode *nodes;
    const CallTotals *totals;
    const MergedTree *merged;
    size_t node_count;
    Place *places; /* by node */
    size_t *rows;  /* nodes */
} CallTree;

static const char *name_of(const CallTree *tree, size_t node)
{
    return pathtree_name(&tree->merged->paths, tree->run, node);
}

static int compare_by_parent_then_cost(const void *left, const void *right, void *arg)
{
    const CallTree *tree = arg;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    int order = ORDER(tree->nodes[a].parent, tree->nodes[b].parent);
    if (!order) order = CTI_Amount_compare(tree->totals[b].inclusive, tree->totals[a].inclusive);
    return order ? order : strcmp(name_of(tree, a), name_of(tree, b));
}

static int weigh(CallTree *tree)
{
    const cti_names *names = &tree->merged->paths.names;
    bool *passes = calloc(names->texts.count + 1, sizeof *passes);
    if (!passes) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < names->texts.count; i++) passes[i] = run_shows(tree->run, names->texts.items[i]);
    for (size_t node = tree->node_count; node-- > FIRST_PATH;) {
        Place *place = &tree->places[node];
        Place *parent = &tree->places[tree->nodes[node].parent];
        place->passes = passes[tree->nodes[node].label - FIRST_NAMED_LABEL];
        place->is_wanted |= place->passes;
        if (place->passes) place->weight = CTI_Amount_add(place->weight, tree->totals[node].exclusive);
        parent->descendants += place->descendants + 1;
        parent->is_wanted |= place->is_wanted;
        parent->weight = CTI_Amount_add(parent->weight, place->weight);
    }
    free(passes);
    return CTI_SUCCESS;
}

/* Returns the greatest depth. */
static size_t place_depth_first(CallTree *tree)
{
    uint32_t position = 0;
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        Place *root = &tree->places[FIRST_KIND_ROOT + kind];
        root->kind = kind;
        root->next_child_position = position;
        position += root->descendants;
    }
    const size_t count = tree->node_count - FIRST_PATH;
    for (size_t i = 0; i < count; i++) tree->rows[i] = FIRST_PATH + i;
    qsort_r(tree->rows, count, sizeof *tree->rows, compare_by_parent_then_cost, tree);
    size_t deepest = 0;
    for (size_t i = 0; i < count; i++) {
        const TrieNode *node = &tree->nodes[tree->rows[i]];
        Place *place = &tree->places[tree->rows[i]];
        Place *parent = &tree->places[node->parent];
        place->kind = parent->kind;
        place->position = parent->next_child_position;
        place->next_child_position = place->position + 1;
        place->depth = node->parent < FIRST_PATH ? 0 : parent->depth + 1;
        parent->next_child_position += place->descendants + 1;
        deepest = cti_size_max(deepest, place->depth);
    }
    return deepest;
}

static int compare_by_position(const void *left, const void *right, void *arg)
{
    const CallTree *tree = arg;
    return ORDER(tree->places[*(const size_t *)left].position, tree->places[*(const size_t *)right].position);
}

/* In this order and the next, callers come before their callees. */
static int compare_by_weight(const void *left, const void *right, void *arg)
{
    const Place *places = ((const CallTree *)arg)->places;
    const int order = CTI_Amount_compare(places[*(const size_t *)right].weight, places[*(const size_t *)left].weight);
    return order ? order : compare_by_position(left, right, arg);
}

static int compare_by_max(const void *left, const void *right, void *arg)
{
    const CallTotals *totals = ((const CallTree *)arg)->totals;
    const int order = CTI_Amount_compare(totals[*(const size_t *)right].max, totals[*(const size_t *)left].max);
    return order ? order : compare_by_position(left, right, arg);
}

static double share_of(const CallTree *tree, size_t node, CTI_Amount amount)
{
    return CTI_Amount_to_double(amount) /
           CTI_Amount_to_double(tree->totals[FIRST_KIND_ROOT + tree->places[node].kind].inclusive);
}

static double run_length(const CallTree *tree)
{
    if (tree->run->measures_clock) return (double)run_duration(tree->run).integer;
    double longest = 0;
    for (size_t root = FIRST_KIND_ROOT; root < FIRST_PATH; root++)
        longest = fmax(longest, CTI_Amount_to_double(tree->totals[root].max));
    return longest;
}

/* Keeps the top rows, then all whose share reaches `always`, and then, as a profile does, up to `top` more that take
 * that share of the run on one location. */
static size_t keep_top(CallTree *tree, size_t count)
{
    size_t *rows = tree->rows;
    qsort_r(rows, count, sizeof *rows, compare_by_weight, tree);
    size_t kept = tree->top;
    for (size_t i = kept; i < count; i++) {
        const size_t node = rows[i];
        if (!(share_of(tree, node, tree->places[node].weight) >= tree->always)) continue;
        rows[i] = rows[kept];
        rows[kept++] = node;
    }
    if (isinf(tree->always)) return kept;
    qsort_r(rows + kept, count - kept, sizeof *rows, compare_by_max, tree);
    const double least = tree->always * run_length(tree);
    const size_t most = kept + cti_size_min(tree->top, count - kept);
    while (kept < most && CTI_Amount_to_double(tree->totals[rows[kept]].max) > least) kept++;
    return kept;
}

/* A path's callers are kept with it. */
static void choose_rows(CallTree *tree, CTI_Table table, RowMaker *make_row)
{
    size_t wanted = 0;
    size_t kept = 0;
    for (size_t node = FIRST_PATH; node < tree->node_count; node++) {
        const Place *place = &tree->places[node];
        wanted += place->is_wanted;
        if (place->is_wanted && (!tree->depth || place->depth < tree->depth) &&
            !(share_of(tree, node, tree->totals[node].inclusive) < tree->threshold))
            tree->rows[kept++] = node;
    }
    if (tree->top && kept > tree->top) kept = keep_top(tree, kept);
    qsort_r(tree->rows, kept, sizeof *tree->rows, compare_by_position, tree);
    for (size_t i = 0; i < kept; i++) tree->places[tree->rows[i]].is_shown = true;
    for (size_t node = FIRST_PATH; node < tree->node_count; node++) {
        Place *parent = &tree->places[tree->nodes[node].parent];
        if (!tree->places[node].is_shown) parent->hidden = CTI_Amount_add(parent->hidden, tree->places[node].weight);
    }
    table_compute(table, kept, make_row, tree);
    table->omitted_count = wanted - kept;
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const CallTree *tree = state;
    const Run *run = tree->run;
    const size_t node = tree->rows[row];
    const Place *place = &tree->places[node];
    const CallTotals *totals = &tree->totals[node];
    const char *name = name_of(tree, node);
    const double sum = CTI_Amount_to_double(totals->inclusive);
    const double imbalance = sum > 0 ? CTI_Amount_to_double(totals->max) * (double)totals->locations / sum : 1;
    const bool is_path = totals->locations > 0; /* and not several, folded */
    const Cell none = {0};
    TABLE_ROW(table, cell_integer(place->position),
              place->depth ? cell_integer(tree->places[tree->nodes[node].parent].position) : none,
              cell_integer(place->depth), cell_text(name), is_path ? cell_integer(totals->locations) : none,
              cell_integer(totals->calls), cell_amount(totals->inclusive), cell_amount(totals->exclusive),
              cell_real(sum / (double)totals->locations), is_path ? cell_amount(totals->max) : none,
              is_path ? cell_location(run, totals->max_location) : none, is_path ? cell_real(imbalance) : none,
              cell_kind(place->kind), cell_class((CTI_Class)totals->time_class),
              cell_real(share_of(tree, node, totals->inclusive)),
              is_path ? cell_label(run, totals->max_location) : none, cell_estimate(run, name), cell_file(run, name),
              cell_line(run, name), cell_source(run, name), cell_amount(place->hidden),
              cell_amount(place->passes ? CTI_Amount_add(totals->exclusive, place->hidden) : place->hidden));
}

static void publish_totals(const CallTree *tree, bool has_paths)
{
    CTI_Table table = RUN_TABLE(tree->run, "tree.totals", TEXT("kind"), AMOUNT("total"), AMOUNT("outside"),
                                DISPLAY("hidden", CTI_COLUMN_AMOUNT));
    for (size_t root = FIRST_KIND_ROOT; root < FIRST_PATH; root++)
        if (tree->places[root].descendants)
            TABLE_ROW(table, cell_kind(tree->places[root].kind), cell_amount(tree->totals[root].inclusive),
                      cell_amount(tree->totals[root].exclusive), cell_amount(tree->places[root].hidden));
    TABLE_ROW(RUN_TABLE(tree->run, "tree.summary", FLAG("has_paths"), AMOUNT("folded_below")), cell_bool(has_paths),
              tree->merged->folded_below > 0 ? cell_value(tree->merged->folded_below) : (Cell){0});
}

static int begin(Run *run, void *state)
{
    const CallTree *tree = state;
    if (tree->max_paths > GREATEST_MOST_PATHS)
        return CTI_FAIL(CTI_ERR_LIMIT, "a tree can hold at most %d call paths, not %zu", GREATEST_MOST_PATHS,
                        tree->max_paths);
    ((MergedTree *)run_state(run, &merged_tree_module))->most_paths = tree->max_paths;
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    CallTree *tree = state;
    tree->run = run;
    tree->merged = run_state(run, &merged_tree_module);
    tree->nodes = tree->merged->paths.trie.nodes.items;
    tree->totals = pathtree_value(&tree->merged->paths, TRIE_ROOT);
    tree->node_count = tree->merged->paths.trie.nodes.count;
    tree->places = calloc(tree->node_count, sizeof *tree->places);
    tree->rows = calloc(tree->node_count, sizeof *tree->rows);
    CTI_Table table = RUN_TABLE(run, "tree", INDEX("id"), INDEX("parent"), INDEX("depth"), TEXT("region"),
                                COUNT("locations"), COUNT("calls"), AMOUNT("inclusive"), AMOUNT("exclusive"),
                                AMOUNT("mean"), AMOUNT("max"), LOCATION("max_location"), NUMBER("imbalance"),
                                TEXT("kind"), CLASS("class"), SHARE("share"), TEXT("max_location_label"),
                                TEXT("estimate"), TEXT("file"), INDEX("line"), DISPLAY("source", CTI_COLUMN_TEXT),
                                DISPLAY("hidden", CTI_COLUMN_AMOUNT), DISPLAY("folded", CTI_COLUMN_AMOUNT));
    if (!tree->places || !tree->rows || !table) return CTI_OUT_OF_MEMORY();
    CTI_TRY(weigh(tree));
    const bool has_paths = place_depth_first(tree) > 0 || run->input->has_records;
    choose_rows(tree, table, make_row);
    publish_totals(tree, has_paths);
    if (!has_paths)
        run_note(run, "flat",
                 "This profile has no call paths, so its regions form a list and not a tree; their inclusive amounts "
                 "overlap");
    if (tree->merged->folded_below > 0)
        run_note(run, "folded",
                 run_format(run,
                            "There are over %s, so those that cost less than %s are folded into one row '%s' under "
                            "each caller. The other rows and the totals are exact",
                            counted(tree->merged->most_paths, "call path").text,
                            amount_text(run, tree->merged->folded_below).text, FOLDED_PATHS));
    return CTI_SUCCESS;
}

static void free_tree(void *state)
{
    CallTree *tree = state;
    free(tree->places);
    free(tree->rows);
}

static const Setting settings[] = {{"depth", SETTING_COUNT, .offset = offsetof(CallTree, depth)},
                                   {"threshold", SETTING_NUMBER, .offset = offsetof(CallTree, threshold)},
                                   {"top", SETTING_COUNT, .offset = offsetof(CallTree, top)},
                                   {"always", SETTING_NUMBER, offsetof(CallTree, always), .initial = "inf"},
                                   {"max-paths", SETTING_COUNT, .offset = offsetof(CallTree, max_paths)},
                                   {0}};

MODULE(tree_module, "tree", .state_size = sizeof(CallTree), .settings = settings, .needs = {&merged_tree_module},
       .begin = begin, .publish = publish, .free = free_tree);
