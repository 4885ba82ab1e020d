/* Choosing metrics, and ratios of them. Names may hold commas and slashes, so the longest that the input has is taken.
 */
#include "readers/core/reader.h"

#include "cti/base/nearest.h"

#include <stdlib.h>
#include <string.h>

static size_t find_name(const cti_catalog *catalog, const char *text, size_t length)
{
    size_t found = CTI_ABSENT;
    for (size_t i = 0; i < catalog->metrics.count; i++) {
        const char *name = catalog->metrics.items[i].name;
        if (strlen(name) != length) continue;
        if (strncmp(name, text, length) == 0) return i;
        if (found == CTI_ABSENT && strncasecmp(name, text, length) == 0) found = i;
    }
    return found;
}

static int refuse_name(const cti_catalog *catalog, const char *text)
{
    if (strchr(",/", *text))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "a metric's name is missing; a list is such as time,A,B,A/B");
    char *name = strndup(text, strcspn(text, ",/"));
    if (!name) return CTI_OUT_OF_MEMORY();
    cti_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < catalog->metrics.count; i++) cti_nearest_offer(&nearest, catalog->metrics.items[i].name);
    const int status = cti_nearest_fail(&nearest, catalog->input.path, "metric");
    free(name);
    return status;
}

/* Moves past a name, and gives its position among the choice's metrics, to which it adds a new one. */
static int take_metric(CTI_Reader reader, const char **text, cti_metric_choice *choice, size_t *position)
{
    *position = 0;
    size_t metric = CTI_ABSENT;
    size_t length = strlen(*text) + 1;
    while (metric == CTI_ABSENT && length-- > 0)
        if (strchr(",/", (*text)[length])) metric = find_name(&reader->catalog, *text, length);
    if (metric == CTI_ABSENT) return refuse_name(&reader->catalog, *text);
    *text += length;
    for (; *position < choice->metric_count; ++*position)
        if (choice->metrics[*position] == metric) return CTI_SUCCESS;
    choice->metrics[choice->metric_count++] = metric;
    return CTI_SUCCESS;
}

static const CTI_Metric *metric_at(const cti_catalog *catalog, const cti_metric_choice *choice, size_t position)
{
    return &catalog->metrics.items[choice->metrics[position]];
}

static int take_measure(CTI_Reader reader, const char **text, cti_metric_choice *choice, CTI_Measure *measure)
{
    cti_catalog *catalog = &reader->catalog;
    CTI_TRY(take_metric(reader, text, choice, &measure->metric));
    const CTI_Metric *above = metric_at(catalog, choice, measure->metric);
    measure->name = above->name;
    measure->divisor = SIZE_MAX;
    if (**text != '/') return CTI_SUCCESS;

    ++*text;
    CTI_TRY(take_metric(reader, text, choice, &measure->divisor));
    const CTI_Metric *below = metric_at(catalog, choice, measure->divisor);
    if (**text == '/') return CTI_FAIL(CTI_ERR_ARGUMENT, "a ratio is of two metrics, but '%s' follows", *text);
    if (above->combination != CTI_COMBINE_SUM || below->combination != CTI_COMBINE_SUM)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "a ratio is of sums, but %s is a minimum or maximum",
                        (above->combination == CTI_COMBINE_SUM ? below : above)->name);
    return cti_catalog_keep(catalog, &measure->name, "%s/%s", above->name, below->name);
}

static void add_measure(cti_metric_choice *choice, CTI_Measure measure)
{
    for (size_t i = 0; i < choice->measure_count; i++)
        if (choice->measures[i].metric == measure.metric && choice->measures[i].divisor == measure.divisor) return;
    choice->measures[choice->measure_count++] = measure;
}

static int parse_choice(CTI_Reader reader, const char *text, cti_metric_choice *choice)
{
    do {
        if (choice->measure_count == CTI_MAX_MEASURES)
            return CTI_FAIL(CTI_ERR_LIMIT, "at most %d metrics and ratios can be selected", CTI_MAX_MEASURES);
        CTI_Measure measure = {0};
        CTI_TRY(take_measure(reader, &text, choice, &measure));
        add_measure(choice, measure);
    } while (*text++ == ',');

    /* The first metric has a value in every row, and 0 would be a false minimum. */
    const CTI_Metric *first = metric_at(&reader->catalog, choice, 0);
    if (choice->metric_count > 1 && first->combination != CTI_COMBINE_SUM)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s is a minimum or maximum, so list it after a metric that adds up",
                        first->name);
    return CTI_SUCCESS;
}

static void apply_choice(CTI_Reader reader, const cti_metric_choice *choice)
{
    CTI_Input *input = &reader->catalog.input;
    reader->metric_choice = *choice;
    input->metric = choice->metrics[0];
    input->selected_metrics = reader->metric_choice.metrics;
    input->selected_metric_count = choice->metric_count;
    input->measures = reader->metric_choice.measures;
    input->measure_count = choice->measure_count;
}

void cti_reader_select_default_metric(CTI_Reader reader)
{
    const CTI_Measure only = {reader->catalog.metrics.items[0].name, 0, SIZE_MAX};
    apply_choice(reader, &(cti_metric_choice){.metric_count = 1, .measures = {only}, .measure_count = 1});
}

int CTI_Reader_select_metric(CTI_Reader reader, const char *name)
{
    CTI_READER_REQUIRE(reader && name);
    cti_metric_choice choice = {0};
    CTI_TRY(parse_choice(reader, name, &choice));
    apply_choice(reader, &choice);
    return CTI_SUCCESS;
}
