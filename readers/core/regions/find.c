/* Finding the regions that a user means by some text, and their source code. */
#include "readers/core/location_reader.h"

#include "cti/base/bytes.h"
#include "cti/base/nearest.h"
#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t compared; /* of the catalog's regions */
    CTI_Name_match best;
} cti_region_search;

static void compare_new_regions(const cti_catalog *catalog, cti_region_search *search)
{
    for (; search->compared < catalog->regions.count && search->best != CTI_MATCH_NAME; search->compared++) {
        const CTI_Name_match match = CTI_Region_match(catalog->regions.items[search->compared]->name, search->text);
        if (match > search->best) search->best = match;
    }
}

/* No definition has these names: they first appear among the events. */
static bool is_made_by_events(const char *text)
{
    return strcmp(text, CTI_FLUSH_REGION) == 0 || strncmp(text, "<region ", strlen("<region ")) == 0;
}

/* Damage is left for the real read to report. */
int cti_reader_learn_regions(CTI_Reader reader, size_t location, bool from_events)
{
    if (!reader->catalog.input.has_records) {
        const cti_request request = {.location = location, .metric = reader->catalog.input.metric};
        const int status = reader->format->read_profile(reader->state, &request, &(CTI_Location_summary){0});
        return status == CTI_ERR_FORMAT || status == CTI_ERR_SYSTEM ? CTI_SUCCESS : status;
    }
    cti_location_reader source;
    int status = cti_location_reader_open(&source, reader, location, CTI_READ_AHEAD | CTI_READ_PROFILE, false);
    while (status == CTI_SUCCESS && from_events && source.events) status = cti_location_reader_next(&source);
    cti_location_reader_close(&source);
    return status;
}

static int search_here(CTI_Reader reader, cti_region_search *search)
{
    compare_new_regions(&reader->catalog, search);
    const bool from_events = is_made_by_events(search->text);
    if (!reader->format->defines_regions_by_location && !from_events) return CTI_SUCCESS;
    int rank = 0;
    int ranks = 0;
    CTI_TRY(CTI_Group_rank(reader->group, &rank));
    CTI_TRY(CTI_Group_size(reader->group, &ranks));
    for (size_t i = (size_t)rank; i < reader->catalog.locations.count && search->best != CTI_MATCH_NAME;
         i += (size_t)ranks) {
        CTI_TRY(cti_reader_learn_regions(reader, i, from_events));
        compare_new_regions(&reader->catalog, search);
    }
    return CTI_SUCCESS;
}

/* Collective. Gives the labels of all ranks' regions, each with its terminator. */
static int gather_labels(CTI_Reader reader, void **labels, size_t *size)
{
    const cti_catalog *catalog = &reader->catalog;
    cti_writer own = {0};
    for (size_t i = 0; i < catalog->regions.count; i++) {
        char buffer[CTI_LABEL_SIZE];
        const char *label = CTI_Region_label(catalog->regions.items[i]->name, buffer);
        cti_write(&own, label, strlen(label) + 1);
    }
    int status = CTI_Agree(reader->group, own.status);
    if (status == CTI_SUCCESS)
        status = CTI_Gatherv_alloc(reader->group, own.bytes.items, own.bytes.count, 0, labels, size);
    free(own.bytes.items);
    return status;
}

static int list_nearest(const char *path, const char *text, const char *labels, size_t size)
{
    cti_names distinct = {0};
    cti_nearest nearest = {.wanted = text};
    int status = CTI_SUCCESS;
    for (size_t at = 0; at < size && status == CTI_SUCCESS; at += strlen(labels + at) + 1)
        status = cti_names_intern(&distinct, labels + at, &(size_t){0});
    for (size_t i = 0; i < distinct.texts.count; i++) cti_nearest_offer(&nearest, distinct.texts.items[i]);
    if (status == CTI_SUCCESS) status = cti_nearest_fail(&nearest, path, "region");
    cti_names_free(&distinct);
    return status;
}

/* Collective. Rank 0 words the error for all. */
static int refuse(CTI_Reader reader, const char *text)
{
    int rank = 0;
    void *labels = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Group_rank(reader->group, &rank));
    CTI_TRY(gather_labels(reader, &labels, &size));
    const int status = rank == 0 ? list_nearest(reader->catalog.input.path, text, labels, size) : CTI_SUCCESS;
    free(labels);
    return CTI_Agree(reader->group, status);
}

int CTI_Reader_find_region(CTI_Reader reader, const char *text, CTI_Name_match *best)
{
    CTI_READER_REQUIRE(reader && text && best);
    cti_region_search search = {.text = text};
    CTI_TRY(CTI_Agree(reader->group, search_here(reader, &search)));
    uint64_t match = search.best;
    CTI_TRY(CTI_Allreduce(reader->group, &match, &match, 1, CTI_UINT64, CTI_MAX));
    if (match == CTI_MATCH_NONE) return refuse(reader, text);
    *best = (CTI_Name_match)match;
    return CTI_SUCCESS;
}

int CTI_Reader_region_source(CTI_Reader reader, const char *name, const char **file, uint32_t *line)
{
    CTI_READER_REQUIRE(reader && name && file && line);
    cti_catalog *catalog = &reader->catalog;
    const size_t index = cti_catalog_find_region(catalog, name);
    if (index == CTI_ABSENT) return cti_catalog_source_in_name(catalog, name, file, line);
    *file = catalog->regions.items[index]->file;
    *line = catalog->regions.items[index]->line;
    return CTI_SUCCESS;
}
