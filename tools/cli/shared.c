#include "tools/cli/shared.h"

#include "cti/runtime.h"
#include "tools/cli/verb.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t top_not_given = SIZE_MAX;

static SharedOptions given = {.unit = UNIT_DEFAULT, .top = SIZE_MAX};
const SharedOptions *const shared = &given;

static const char *const format_names[] = {"table", "csv", "json", NULL};
static const char *const decoder_names[] = {"auto", "native", "libotf2", NULL};
static const char *const kind_names[] = {"cpu", "gpu", "metric", "other", NULL};

static const Option format_options[] = {
    {"format", .help = "how to write the result (default: table)", option_choice, &given.format, format_names},
    {0},
};

static CTI_Attribute *find_selection(const char *name)
{
    for (size_t i = 0; i < given.selection.count; i++)
        if (strcmp(given.selection.items[i].key, name) == 0) return &given.selection.items[i];
    return NULL;
}

const char *shared_selection(const char *name)
{
    const CTI_Attribute *found = find_selection(name);
    return found ? found->value : NULL;
}

/* The library checks these values when it opens the input. */
static int option_selection(const Option *option, const char *text)
{
    const CTI_Attribute choice = {option->name, text ? text : "true"};
    CTI_Attribute *earlier = find_selection(option->name);
    if (!earlier) return CTI_ARRAY_PUSH(&given.selection, choice);
    *earlier = choice;
    return CTI_SUCCESS;
}

/* Giving it again makes its list longer. */
static int option_selection_list(const Option *option, const char *text)
{
    const char *earlier = shared_selection(option->name);
    if (!earlier) return option_selection(option, text);
    char *joined = NULL;
    if (asprintf(&joined, "%s,%s", earlier, text) < 0) return CTI_OUT_OF_MEMORY();
    size_t index = 0;
    const int result = cti_names_intern(&given.lists, joined, &index);
    free(joined);
    return result == CTI_SUCCESS ? option_selection(option, given.lists.texts.items[index]) : result;
}

static int option_unit(const Option *option, const char *text)
{
    CTI_TRY(option_choice(option, text));
    return option_selection(option, text);
}

static const Option unit_options[] = {
    {"unit", .help = "the unit of times; ticks is the file's own (default: s, or in a table what reads best)",
     option_unit, &given.unit, unit_names},
    {0},
};

static const Option top_options[] = {
    {"top", 'n', "N", "show only the top N rows; 0 shows all (default: a screenful in a table, else all)", option_count,
     .target = &given.top},
    {0},
};

static const Option output_options[] = {
    {"output", 'o', "FILE", "write to FILE, which stays as it was if the run fails", option_text,
     .target = &given.output},
    {0},
};

static int option_pattern(const Option *option, const char *text)
{
    if (filter_add(option->target, text) != CTI_SUCCESS) return ERR_USAGE;
    return CTI_ARRAY_PUSH(&given.filter_options, (CTI_Attribute){option->name, text});
}

static const Option filter_options[] = {
    {"include", 0, "REGEX", "show only regions whose name has a match; may be repeated", option_pattern,
     .target = &given.filter.include},
    {"exclude", 0, "REGEX", "hide regions whose name has a match; may be repeated", option_pattern,
     .target = &given.filter.exclude},
    {0},
};

const Option selection_options[] = {
    {"ranks", 0, "LIST", "read only these ranks, with their threads and GPUs, such as 0-3,8,12-",
     .parse = option_selection_list},
    {"locations", 0, "LIST", "read only these locations, such as 0-3,8,12- or 2.0.1", .parse = option_selection},
    {"kind", .help = "read only locations of these kinds, separated by commas", option_selection_list,
     .choices = kind_names},
    {"from", 0, "TIME", "start at this time after the trace's first event, such as 1.5s or 200ms",
     .parse = option_selection},
    {"to", 0, "TIME", "stop at this time; calls that cross either end are clipped", .parse = option_selection},
    {"no-startup", .help = "keep each rank's time from the end of MPI_Init to MPI_Finalize", option_selection},
    {"within", 0, "REGION", "keep the time inside this region's calls", .parse = option_selection},
    {0},
};

static const Option metric_options[] = {
    {"metric", 0, "NAME", "measure this counter in place of time; cti info lists them", .parse = option_selection_list},
    {0},
};

static const Option input_options[] = {
    {"jobs", 'j', "N", "threads in each process (default: one for each core, or 1 under a launcher)", option_count,
     &given.jobs, .least = 1, .most = CTI_MAX_THREAD_RANKS},
    {"backend", 0, "NAME", "use this backend or fail; cti backends lists them", option_text, .target = &given.backend},
    {"decoder", .help = "what decodes OTF2 events (default: auto, CTI's own where it can)", option_selection,
     .choices = decoder_names},
    {"strict", .help = "fail if any event needs repair", option_flag, &given.strict},
    {0},
};

const OptionGroup shared_groups[] = {
    {TAKES_FORMAT, format_options}, {TAKES_UNIT, unit_options},     {TAKES_TOP, top_options},
    {TAKES_OUTPUT, output_options}, {TAKES_FILTER, filter_options}, {TAKES_SELECTION, selection_options},
    {TAKES_METRIC, metric_options}, {TAKES_INPUT, input_options},   {0},
};

void shared_reset(Format format)
{
    filter_free(&given.filter);
    free(given.filter_options.items);
    free(given.selection.items);
    cti_names_free(&given.lists);
    given = (SharedOptions){.format = format, .unit = UNIT_DEFAULT, .top = top_not_given};
}

size_t shared_row_limit(size_t table_rows)
{
    if (given.top == top_not_given) return given.format == FORMAT_TABLE ? table_rows : SIZE_MAX;
    return given.top ? given.top : SIZE_MAX;
}

double shared_always(void)
{
    return given.top == top_not_given ? 0.05 : INFINITY;
}
