/* Choosing locations, a time window, clock offsets and a metric. */
#include "readers/core/reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_SIZE = CTI_ERROR_TEXT_SIZE / 2 };

static void append(char list[LIST_SIZE], const char *item)
{
    const size_t used = strlen(list);
    (void)snprintf(list + used, LIST_SIZE - used, "%s%s", used ? ", " : "", item);
}

/* Reads a decimal number and moves past it. */
static bool take_number(char **text, uint64_t *number)
{
    if (!isdigit((unsigned char)**text)) return false;
    errno = 0;
    *number = strtoull(*text, text, 10);
    return errno == 0;
}

/* "N", "N-M" or "N-". */
static bool parse_range(char *text, uint64_t *low, uint64_t *high)
{
    if (!take_number(&text, low)) return false;
    *high = *low;
    if (*text != '-') return *text == '\0';
    *high = UINT64_MAX;
    if (*++text == '\0') return true;
    return take_number(&text, high) && *text == '\0';
}

static int mark_item(const cti_catalog *catalog, char *item, bool chosen[])
{
    const CTI_Location *locations = catalog->locations.items;
    const size_t count = catalog->locations.count;
    uint64_t low = 0;
    uint64_t high = 0;
    const bool is_range = parse_range(item, &low, &high);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (is_range ? locations[i].number >= low && locations[i].number <= high : !strcmp(locations[i].name, item))
            found = chosen[i] = true;
    }
    if (found) return CTI_SUCCESS;
    if (is_range ? low > high : item[strspn(item, "0123456789.")] != '\0')
        return CTI_FAIL(CTI_ERR_ARGUMENT, "'%s' is neither a location nor a rising range, such as 0-3", item);
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no location matches '%s'. It has %zu, from %s to %s", catalog->input.path,
                    item, count, locations[0].name, locations[count - 1].name);
}

static int mark_ranges(const cti_catalog *catalog, const char *ranges, bool chosen[])
{
    char *copy = strdup(ranges);
    if (!copy) return CTI_OUT_OF_MEMORY();
    char *rest = NULL;
    char *item = strtok_r(copy, ", ", &rest);
    int status = item ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "the list of locations is empty");
    for (; item && status == CTI_SUCCESS; item = strtok_r(NULL, ", ", &rest)) status = mark_item(catalog, item, chosen);
    free(copy);
    return status;
}

static int apply_choice(cti_catalog *catalog, const bool chosen[], unsigned kinds)
{
    unsigned present = 0;
    for (size_t i = 0; i < catalog->locations.count; i++)
        if (chosen[i]) present |= 1U << catalog->locations.items[i].kind;
    if (!(present & kinds)) {
        char list[LIST_SIZE] = "";
        for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
            if (present >> kind & 1) append(list, CTI_Location_kind_name((CTI_Location_kind)kind));
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no location is of that kind. The kinds to choose from are: %s",
                        catalog->input.path, list);
    }
    for (size_t i = 0; i < catalog->locations.count; i++) {
        CTI_Location *location = &catalog->locations.items[i];
        location->selected = chosen[i] && kinds >> location->kind & 1;
    }
    return CTI_SUCCESS;
}

int CTI_Reader_select_locations(CTI_Reader reader, const char *ranges, unsigned kinds)
{
    CTI_READER_REQUIRE(reader);
    cti_catalog *catalog = &reader->catalog;
    bool *chosen = malloc(catalog->locations.count * sizeof *chosen);
    if (!chosen) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < catalog->locations.count; i++) chosen[i] = !ranges;
    int status = ranges ? mark_ranges(catalog, ranges, chosen) : CTI_SUCCESS;
    if (status == CTI_SUCCESS) status = apply_choice(catalog, chosen, kinds ? kinds : ~0U);
    free(chosen);
    return status;
}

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
    return CTI_SUCCESS;
}

static size_t find_metric(const cti_catalog *catalog, const char *name, int (*compare)(const char *, const char *))
{
    for (size_t i = 0; i < catalog->metrics.count; i++)
        if (compare(catalog->metrics.items[i].name, name) == 0) return i;
    return CTI_ABSENT;
}

int CTI_Reader_select_metric(CTI_Reader reader, const char *name)
{
    CTI_READER_REQUIRE(reader && name);
    cti_catalog *catalog = &reader->catalog;
    size_t found = find_metric(catalog, name, strcmp);
    if (found == CTI_ABSENT) found = find_metric(catalog, name, strcasecmp);
    if (found != CTI_ABSENT) {
        catalog->input.metric = found;
        return CTI_SUCCESS;
    }
    char list[LIST_SIZE] = "";
    for (size_t i = 0; i < catalog->metrics.count; i++) append(list, catalog->metrics.items[i].name);
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no metric is named '%s'. It has: %s", catalog->input.path, name, list);
}
