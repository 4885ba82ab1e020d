#include "tools/analysis/calltree.h"
#include "tools/analysis/flat.h"
#include "tools/analysis/order.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/print/text.h"
#include "tools/verbs/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Left to itself, a table shows this many paths, and all that have this share. */
enum { TABLE_PATHS = 18 };
static const double table_share = 0.05;

/* Past these depths, a table indents by one column in place of two, and then also says the depth. */
enum { DEEP = 6, VERY_DEEP = 20 };

static struct {
    double threshold; /* below 0 if it was not given */
    size_t depth;
    bool folded;
} settings = {.threshold = -1, .depth = SIZE_MAX};

static const Option options[] = {
    {"threshold", 0, "PERCENT", "hide paths that cost less than this share of all", option_percent,
     .target = &settings.threshold},
    {"depth", 0, "N", "show only the first N levels", option_count, &settings.depth, .least = 1},
    {"folded", .help = "write folded stacks for flame-graph tools, in ns unless --unit is given", option_flag,
     &settings.folded},
    {0},
};

static const Column columns[] = {
    {"id", .meaning = AS_ID},
    {"parent", .meaning = AS_ID},
    {"depth", .meaning = AS_ID},
    {"region", "Call path", .meaning = AS_NAME},
    {NULL, "Inclusive", .meaning = AS_AMOUNT},
    {NULL, "Share", .meaning = AS_SHARE},
    {NULL, "", AS_BAR, .spare = 6},
    {NULL, "Exclusive", AS_AMOUNT, .spare = 1},
    {NULL, "Calls", AS_COUNT, .spare = 3},
    {"locations", "Locations", AS_COUNT, .spare = 5},
    {"calls", .meaning = AS_COUNT},
    {"inclusive", .meaning = AS_AMOUNT},
    {"exclusive", .meaning = AS_AMOUNT},
    {"mean", .meaning = AS_AMOUNT},
    {"max", "Max", AS_AMOUNT, .spare = 4},
    {NULL, "Imbalance", .meaning = AS_NUMBER},
    {"max_location", "Slowest", .meaning = AS_ID},
    {"imbalance", .meaning = AS_NUMBER},
    {0},
};
enum { COLUMN_DEPTH = 2 };

static double share_of(const CallTree *tree, const CallNode *node)
{
    return CTI_Amount_to_double(node->totals.inclusive) / CTI_Amount_to_double(tree->total);
}

/* Callers come before their callees. */
static int compare_by_cost(const void *left, const void *right)
{
    const CallNode *a = *(const CallNode *const *)left;
    const CallNode *b = *(const CallNode *const *)right;
    const int order = CTI_Amount_compare(b->totals.inclusive, a->totals.inclusive);
    return order ? order : ORDER(a, b);
}

/* Marks the nodes to show, by index. A node's callers are shown with it. */
static int prune(const CallTree *tree, bool shown[])
{
    const CallNode **ranked = calloc(tree->node_count + 1, sizeof(CallNode *));
    if (!ranked) return CTI_OUT_OF_MEMORY();
    size_t count = 0;
    for (size_t i = 0; i < tree->node_count; i++) {
        const CallNode *node = &tree->nodes[i];
        if (node->depth < settings.depth && !(share_of(tree, node) < settings.threshold)) ranked[count++] = node;
    }
    qsort(ranked, count, sizeof(CallNode *), compare_by_cost);

    size_t screenful = settings.folded || settings.threshold >= 0 ? SIZE_MAX : TABLE_PATHS;
    while (screenful < count && share_of(tree, ranked[screenful]) >= table_share) screenful++;
    for (size_t i = 0; i < cti_size_min(count, shared_row_limit(screenful)); i++) shown[ranked[i] - tree->nodes] = true;
    free(ranked);
    return CTI_SUCCESS;
}

static void print_node(Document *document, const CallTree *tree, size_t index, size_t indent_step)
{
    const CallNode *node = &tree->nodes[index];
    const CallTotals *totals = &node->totals;
    Cell name = cell_text(node->name);
    name.indent = (unsigned)(indent_step * node->depth);
    const Cell inclusive = cell_amount(totals->inclusive);
    const Cell exclusive = cell_amount(totals->exclusive);
    const Cell calls = cell_integer(totals->calls);
    const Cell share = cell_real(share_of(tree, node));
    const Cell imbalance = cell_real(call_imbalance(totals));
    document_row(document, (Cell[]){cell_integer(index), node->depth ? cell_integer(node->parent) : (Cell){0},
                                    cell_integer(node->depth), name, inclusive, share, share, exclusive, calls,
                                    cell_integer(totals->locations), calls, inclusive, exclusive,
                                    cell_real(CTI_Amount_to_double(totals->inclusive) / (double)totals->locations),
                                    cell_amount(totals->max), imbalance,
                                    cell_location(tree->input, totals->max_location), imbalance});
}

static int print_tree(const CallTree *tree, const bool shown[])
{
    size_t deepest = 0;
    for (size_t i = 0; i < tree->node_count; i++)
        if (shown[i]) deepest = cti_size_max(deepest, tree->nodes[i].depth);
    Column adapted[CTI_LENGTH(columns)];
    memcpy(adapted, columns, sizeof columns);
    if (deepest > VERY_DEEP) adapted[COLUMN_DEPTH].title = "Depth";

    Document document = result_open(tree->input);
    document_table(&document, "nodes", adapted);
    size_t count = 0;
    for (size_t i = 0; i < tree->node_count; i++) {
        if (shown[i]) print_node(&document, tree, i, deepest > DEEP ? 1 : 2);
        count += shown[i];
    }
    if (!tree->node_count) result_note_no_regions(&document);
    if (settings.threshold < 0 && settings.depth == SIZE_MAX)
        result_note_cut(&document, count, tree->node_count, "call path");
    else if (count < tree->node_count)
        document_say(&document, "%zu of %s.", count, counted(tree->node_count, "call path").text);
    return result_close(tree->input, &document);
}

/* A semicolon would end the frame. */
static int print_frame(FILE *out, const char *name)
{
    char *frame = strdup(name);
    if (!frame) return CTI_OUT_OF_MEMORY();
    for (char *at = frame; (at = strchr(at, ';'));) *at = ':';
    text_print(out, frame, SIZE_MAX);
    free(frame);
    return CTI_SUCCESS;
}

/* Hidden callees count as their caller's own, so that its width stays true. */
static CTI_Amount folded_value(const CallTree *tree, const bool shown[], size_t index)
{
    const CallNode *node = &tree->nodes[index];
    CTI_Amount value = node->totals.exclusive;
    for (const CallNode *child = node + 1; child <= node + node->descendants; child += child->descendants + 1)
        if (!shown[child - tree->nodes]) value = CTI_Amount_add(value, child->totals.inclusive);
    return value;
}

static Number folded_count(CTI_Amount value, Scale scale)
{
    if (scale.unit != UNIT_DEFAULT) return number_exact(cell_amount(value), AS_AMOUNT, scale);
    const double per_tick = scale.ticks_per_second ? 1e9 / (double)scale.ticks_per_second : 1;
    return number_exact(cell_integer((cti_int128)round(CTI_Amount_to_double(value) * per_tick)), AS_COUNT, scale);
}

static int print_stack(const CallTree *tree, const size_t stack[], size_t depth, CTI_Amount value)
{
    FILE *out = tree->input->command->out;
    const Number count = folded_count(value, tree->input->scale);
    if (strcmp(count.text, "0") == 0) return CTI_SUCCESS;
    for (size_t i = 0; i <= depth; i++) {
        CTI_TRY(print_frame(out, tree->nodes[stack[i]].name));
        fputc(i < depth ? ';' : ' ', out);
    }
    fprintf(out, "%s\n", count.text);
    return CTI_SUCCESS;
}

static int print_folded(const CallTree *tree, const bool shown[])
{
    size_t *stack = calloc(tree->node_count + 1, sizeof *stack);
    int result = stack ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < tree->node_count && result == CTI_SUCCESS; i++) {
        const CallNode *node = &tree->nodes[i];
        stack[node->depth] = i;
        if (shown[i]) result = print_stack(tree, stack, node->depth, folded_value(tree, shown, i));
    }
    free(stack);
    return result;
}

static int print(const CallTree *tree)
{
    bool *shown = calloc(tree->node_count + 1, sizeof *shown);
    int result = shown ? prune(tree, shown) : CTI_OUT_OF_MEMORY();
    if (result == CTI_SUCCESS) result = settings.folded ? print_folded(tree, shown) : print_tree(tree, shown);
    free(shown);
    return result;
}

static int analyse(Input *input)
{
    CallTree tree = {.input = input};
    int result = input_read(input, (Accumulator[]){calltree_accumulator(&tree)}, 1);
    if (result == CTI_SUCCESS) result = calltree_merge(&tree);
    if (result == CTI_SUCCESS && input->command->rank == 0) result = print(&tree);
    calltree_free(&tree);
    return result;
}

static int run(Command *command)
{
    if (settings.folded && shared->format != FORMAT_TABLE)
        return CTI_FAIL(ERR_USAGE, "--folded is a format of its own, and cannot go with --format");
    return input_with(command, analyse);
}

const Verb verb_tree = {
    .name = "tree",
    .operands = "PATH",
    .summary = "the call tree, merged across locations",
    .description = "Shows the cost of each call path, summed over locations, with the costliest callees first. "
                   "Imbalance is the maximum inclusive time over the mean, among the locations that ran the path. With "
                   "--include or --exclude only the regions kept have a cost, and others remain as their callers.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"run/", "Show the costliest paths."},
                                  {"--include ^MPI_ run/", "Find where the time in MPI is called from."},
                                  {"--folded run/ | flamegraph.pl > flame.svg", "Draw a flame graph."},
                                  {0}},
    .run = run,
};
