/* Choosing locations by name, kind and rank. */
#include "readers/core/reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bits of reader->exclusions: which choice leaves a location out. */
enum { BY_LOCATIONS = 1 << 0, BY_RANKS = 1 << 1 };

typedef struct {
    uint64_t low, high;
} cti_range;

/* Reads a decimal number and moves past it. */
static bool take_number(char **text, uint64_t *number)
{
    if (!isdigit((unsigned char)**text)) return false;
    errno = 0;
    *number = strtoull(*text, text, 10);
    return errno == 0;
}

/* "N", "N-M" or "N-", unless it falls. */
static bool parse_range(char *text, cti_range *range)
{
    if (!take_number(&text, &range->low)) return false;
    range->high = range->low;
    if (*text != '-') return *text == '\0';
    range->high = UINT64_MAX;
    if (*++text == '\0') return true;
    return take_number(&text, &range->high) && *text == '\0' && range->low <= range->high;
}

static bool holds(cti_range range, uint64_t number)
{
    return number >= range.low && number <= range.high;
}

static bool holds_a_rank(const cti_catalog *catalog, cti_range range)
{
    for (size_t i = 0; i < catalog->locations.count; i++)
        if (holds(range, (uint64_t)catalog->locations.items[i].rank)) return true;
    return false;
}

static int mark_locations(const cti_catalog *catalog, char *item, bool chosen[])
{
    const CTI_Location *locations = catalog->locations.items;
    const size_t count = catalog->locations.count;
    cti_range range = {0};
    const bool is_range = parse_range(item, &range);
    if (!is_range && item[strspn(item, "0123456789.")] != '\0')
        return CTI_FAIL(CTI_ERR_ARGUMENT, "'%s' is neither a location nor a rising range, such as 0-3", item);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        if (is_range ? holds(range, locations[i].number) : !strcmp(locations[i].name, item)) found = chosen[i] = true;
    if (found) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no location matches '%s'. It has %zu, from %s to %s%s", catalog->input.path,
                    item, count, locations[0].name, locations[count - 1].name,
                    is_range && holds_a_rank(catalog, range) ? ". To choose by rank, use --ranks" : "");
}

static int refuse_ranks(const cti_catalog *catalog, const char *item, cti_range range)
{
    cti_range all = {UINT64_MAX, 0};
    cti_range around = {0, UINT64_MAX};
    for (size_t i = 0; i < catalog->locations.count; i++) {
        const uint64_t rank = (uint64_t)catalog->locations.items[i].rank;
        if (rank < all.low) all.low = rank;
        if (rank > all.high) all.high = rank;
        if (rank < range.low && rank > around.low) around.low = rank;
        if (rank > range.high && rank < around.high) around.high = rank;
    }
    const char *path = catalog->input.path;
    if (all.low == all.high)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no rank matches '%s'. It has only rank %" PRIu64, path, item, all.low);
    if (holds(all, range.low))
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no rank matches '%s'. The nearest are %" PRIu64 " and %" PRIu64, path,
                        item, around.low, around.high);
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no rank matches '%s'. Its ranks go from %" PRIu64 " to %" PRIu64, path,
                    item, all.low, all.high);
}

static int mark_ranks(const cti_catalog *catalog, char *item, bool chosen[])
{
    cti_range range = {0};
    if (!parse_range(item, &range))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "'%s' is neither a rank nor a rising range, such as 0-3", item);
    bool found = false;
    for (size_t i = 0; i < catalog->locations.count; i++)
        if (holds(range, (uint64_t)catalog->locations.items[i].rank)) found = chosen[i] = true;
    return found ? CTI_SUCCESS : refuse_ranks(catalog, item, range);
}

static int mark_list(const cti_catalog *catalog, unsigned choice, const char *list, bool chosen[])
{
    char *copy = strdup(list);
    if (!copy) return CTI_OUT_OF_MEMORY();
    char *rest = NULL;
    char *item = strtok_r(copy, ", ", &rest);
    int status = CTI_SUCCESS;
    if (!item)
        status = CTI_FAIL(CTI_ERR_ARGUMENT, "the list of %s is empty", choice == BY_RANKS ? "ranks" : "locations");
    for (; item && status == CTI_SUCCESS; item = strtok_r(NULL, ", ", &rest))
        status = choice == BY_RANKS ? mark_ranks(catalog, item, chosen) : mark_locations(catalog, item, chosen);
    free(copy);
    return status;
}

static int refuse_kinds(const cti_catalog *catalog, unsigned present)
{
    if (!present)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: none of those locations is on one of those ranks", catalog->input.path);
    char list[64] = "";
    size_t used = 0;
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (present >> kind & 1)
            used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "",
                                     CTI_Location_kind_name((CTI_Location_kind)kind));
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no location is of that kind. The kinds to choose from are: %s",
                    catalog->input.path, list);
}

static int apply_choice(CTI_Reader reader, unsigned choice, const bool chosen[], unsigned kinds)
{
    CTI_Location *locations = reader->catalog.locations.items;
    const size_t count = reader->catalog.locations.count;
    unsigned present = 0;
    for (size_t i = 0; i < count; i++)
        if (chosen[i] && !(reader->exclusions[i] & ~choice)) present |= 1U << locations[i].kind;
    if (!(present & kinds)) return refuse_kinds(&reader->catalog, present);
    for (size_t i = 0; i < count; i++) {
        const bool kept = chosen[i] && kinds >> locations[i].kind & 1;
        reader->exclusions[i] = (uint8_t)(kept ? reader->exclusions[i] & ~choice : reader->exclusions[i] | choice);
        locations[i].selected = !reader->exclusions[i];
    }
    return CTI_SUCCESS;
}

static int choose(CTI_Reader reader, unsigned choice, const char *list, unsigned kinds)
{
    const size_t count = reader->catalog.locations.count;
    if (!reader->exclusions) reader->exclusions = calloc(count, sizeof *reader->exclusions);
    bool *chosen = reader->exclusions ? malloc(count * sizeof *chosen) : NULL;
    if (!chosen) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) chosen[i] = !list;
    int status = list ? mark_list(&reader->catalog, choice, list, chosen) : CTI_SUCCESS;
    if (status == CTI_SUCCESS) status = apply_choice(reader, choice, chosen, kinds ? kinds : ~0U);
    free(chosen);
    return status;
}

int CTI_Reader_select_locations(CTI_Reader reader, const char *ranges, unsigned kinds)
{
    CTI_READER_REQUIRE(reader);
    return choose(reader, BY_LOCATIONS, ranges, kinds);
}

int CTI_Reader_select_ranks(CTI_Reader reader, const char *ranges)
{
    CTI_READER_REQUIRE(reader);
    return choose(reader, BY_RANKS, ranges, 0);
}
