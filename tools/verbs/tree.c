#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/print/text.h"
#include "tools/verbs/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Left to itself, a table shows this many paths, and those that shared_always adds. */
enum { TABLE_PATHS = 18 };

/* Past these depths, a table indents by one column in place of two, and then also says the depth. */
enum { DEEP = 6, VERY_DEEP = 20 };

static struct {
    double threshold; /* below 0 if it was not given */
    size_t depth;     /* 0 if it was not given */
    size_t max_paths; /* likewise */
    bool folded;
} settings = {.threshold = -1};

static const Option options[] = {
    {"threshold", 0, "PERCENT", "hide paths that cost less than this share of all", option_percent,
     .target = &settings.threshold},
    {"depth", 0, "N", "show only the first N levels", option_count, &settings.depth, .least = 1},
    {"max-paths", 0, "N", "past N paths, fold the cheapest to save memory (default: 4194304)", option_count,
     &settings.max_paths, .least = 1},
    {"folded", .help = "write folded stacks for flame-graph tools, in ns unless --unit is given", option_flag,
     &settings.folded},
    {0},
};

static bool indent(CTI_Table table, size_t row, Cell cells[], void *step)
{
    cells[1].indent = (unsigned)(*(const size_t *)step * table_size(table, row, "depth"));
    return true;
}

static int print_tree(const Input *input)
{
    CTI_Table table = input_table(input, "tree");
    const size_t count = CTI_Table_row_count(table);
    const size_t omitted = CTI_Table_omitted_count(table);
    const bool has_paths = table_size(input_table(input, "tree.summary"), 0, "has_paths");
    size_t deepest = 0;
    bool has_sources = false;
    for (size_t row = 0; shared->format == FORMAT_TABLE && row < count; row++) {
        deepest = cti_size_max(deepest, table_size(table, row, "depth"));
        has_sources |= table_cell(table, row, "source").kind != CELL_NONE;
    }
    const Column *columns =
        PEOPLE(SHOW("depth", deepest > VERY_DEEP ? "Depth" : NULL, 0),
               SHOW("region", has_paths ? "Call path" : "Region", 0), SHOW("inclusive", "Inclusive", 0),
               SHOW("share", "Share", 0), BAR("share", 6), SHOW("exclusive", "Exclusive", 1), SHOW("calls", "Calls", 3),
               SHOW("locations", "Locations", 5), SHOW("max", "Max", 4), SHOW("imbalance", "Imbalance", 0),
               SHOW("max_location", "Slowest", 0), SHOW_AS("kind", result_kind_title(input), AS_LABEL, 0),
               SHOW_AS("source", has_sources ? "Source" : NULL, AS_LABEL, 7));

    Document document = result_open(input);
    print_table(&document, table, (Layout){"nodes", columns, indent, .arg = &(size_t){deepest > DEEP ? 1 : 2}},
                SIZE_MAX);
    if (!count && !omitted) result_note_no_regions(&document);
    if (settings.threshold < 0 && !settings.depth)
        result_note_omitted(&document, table, SIZE_MAX, has_paths ? "call path" : "region");
    else if (omitted)
        document_say(&document, "%zu of %s.", count, counted(count + omitted, has_paths ? "call path" : "region").text);
    result_field(&document, input_table(input, "tree.summary"), "has_paths");
    return result_close(input, &document);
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

static Number folded_count(CTI_Table table, size_t row, Scale scale)
{
    if (scale.unit != UNIT_DEFAULT) return number_exact(table_cell(table, row, "folded"), AS_AMOUNT, scale);
    const double per_tick = scale.ticks_per_second ? 1e9 / (double)scale.ticks_per_second : 1;
    return number_exact(cell_integer((cti_int128)round(table_number(table, row, "folded") * per_tick)), AS_COUNT,
                        scale);
}

static int print_folded(const Input *input)
{
    CTI_Table table = input_table(input, "tree");
    FILE *out = input->command->out;
    result_warn(input);
    const char **stack = (const char **)calloc(CTI_Table_row_count(table) + 1, sizeof *stack);
    int result = stack ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    for (size_t row = 0; row < CTI_Table_row_count(table) && result == CTI_SUCCESS; row++) {
        const size_t depth = table_size(table, row, "depth");
        stack[depth] = table_cell(table, row, "region").text;
        const Number count = folded_count(table, row, input->scale);
        if (strcmp(count.text, "0") == 0) continue;
        for (size_t i = 0; i <= depth && result == CTI_SUCCESS; i++) {
            result = print_frame(out, stack[i]);
            fputc(i < depth ? ';' : ' ', out);
        }
        fprintf(out, "%s\n", count.text);
    }
    free((void *)stack);
    return result;
}

static int analyse(Input *input)
{
    const bool fills_screen = !settings.folded && settings.threshold < 0;
    const size_t top = shared_row_limit(fills_screen ? TABLE_PATHS : SIZE_MAX);
    return input_analyse(input, 1, settings.folded ? print_folded : print_tree,
                         "tree tree.depth=%zu tree.threshold=%a tree.top=%zu tree.always=%a tree.max-paths=%zu",
                         settings.depth, fmax(settings.threshold, 0), top, shared_always(), settings.max_paths);
}

static int run(Command *command)
{
    if (settings.folded && shared->format != FORMAT_TABLE && !command->is_query)
        return CTI_FAIL(ERR_USAGE, "--folded is a format of its own, and cannot go with --format");
    return input_with(command, analyse);
}

const Verb verb_tree = {
    .name = "tree",
    .operands = "PATH",
    .question = QUESTION_WHERE,
    .summary = "time in each call path",
    .description = "Shows the cost of each call path, summed over locations, with the costliest callees first. "
                   "Imbalance is the maximum inclusive time over the mean, among the locations that ran the path. With "
                   "--include or --exclude it shows the paths that lead to the regions kept.",
    .takes = TAKES_ALL,
    .options = options,
    .examples = (const Example[]){{"run/", "Show the costliest paths."},
                                  {"--include ^MPI_ run/", "Find where the time in MPI is called from."},
                                  {"--folded run/ | c++filt | flamegraph.pl > flame.svg", "Draw a flame graph."},
                                  {0}},
    .run = run,
};
