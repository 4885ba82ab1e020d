/* Choosing a time window, clock offsets and a metric. */
#include "readers/core/reader.h"

#include "cti/base/nearest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int cti_reader_require_trace(const struct CTI_Reader_s *reader, const char *subject)
{
    const CTI_Input *input = &reader->catalog.input;
    if (input->has_records) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s: %s a trace, and this has only whole-run totals (%s)", input->path,
                    subject, input->summary);
}

int CTI_Reader_select_window(CTI_Reader reader, uint64_t from, uint64_t to)
{
    CTI_READER_REQUIRE(reader);
    if (from > 0 || to < UINT64_MAX) CTI_TRY(cti_reader_require_trace(reader, "a time window needs"));
    if (from >= to)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "the time window from tick %" PRIu64 " to %" PRIu64 " is empty", from, to);
    reader->catalog.input.from = from;
    reader->catalog.input.to = to;
    return CTI_SUCCESS;
}

int CTI_Reader_select_offsets(CTI_Reader reader, const uint64_t offsets[])
{
    CTI_READER_REQUIRE(reader);
    CTI_Input *input = &reader->catalog.input;
    if (offsets) CTI_TRY(cti_reader_require_trace(reader, "clock offsets need"));
    uint64_t *copy = offsets ? malloc(input->location_count * sizeof *copy) : NULL;
    if (offsets && !copy) return CTI_OUT_OF_MEMORY();
    uint64_t largest = 0;
    for (size_t i = 0; copy && i < input->location_count; i++) {
        copy[i] = offsets[i];
        if (copy[i] > largest) largest = copy[i];
    }
    if (!reader->offsets) reader->declared_end = input->end;
    if (!CTI_CHECKED_ADD(reader->declared_end, largest, &input->end)) input->end = UINT64_MAX;
    free(reader->offsets);
    reader->offsets = copy;
    reader->knows_first_time = false;
    return CTI_SUCCESS;
}

static size_t find_metric(const cti_catalog *catalog, const char *name, int (*compare)(const char *, const char *))
{
    for (size_t i = 0; i < catalog->metrics.count; i++)
        if (compare(catalog->metrics.items[i].name, name) == 0) return i;
    return CTI_ABSENT;
}

int cti_reader_find_metric(const struct CTI_Reader_s *reader, const char *name, size_t *index)
{
    const cti_catalog *catalog = &reader->catalog;
    size_t found = find_metric(catalog, name, strcmp);
    if (found == CTI_ABSENT) found = find_metric(catalog, name, strcasecmp);
    if (found != CTI_ABSENT) {
        *index = found;
        return CTI_SUCCESS;
    }
    cti_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < catalog->metrics.count; i++) cti_nearest_offer(&nearest, catalog->metrics.items[i].name);
    return cti_nearest_fail(&nearest, catalog->input.path, "metric");
}

int CTI_Reader_select_metric(CTI_Reader reader, const char *name)
{
    CTI_READER_REQUIRE(reader && name);
    return cti_reader_find_metric(reader, name, &reader->catalog.input.metric);
}
