/* Opening an input, and what it holds. */
#include "readers/core/reader.h"

#include "cti/base/checked.h"
#include "cti/collective.h"
#include "readers/core/files/explain.h"
#include "readers/cube/find.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const cti_format *const formats[] = {&cti_otf2_format, &cti_tau_trace_format, &cti_tau_profile_format,
                                            &cti_cube_format};

static int found_nothing(const char *path)
{
    if (cti_explain_path(path)) return CTI_ERR_NOT_FOUND;
    char list[CTI_ERROR_TEXT_SIZE / 2] = "";
    for (size_t i = 0; i < CTI_LENGTH(formats); i++) {
        const size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? "; " : "", formats[i]->looks_for);
    }
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no trace or profile found. Looked for %s", path, list);
}

static int complete_catalog(CTI_Reader reader)
{
    cti_catalog *catalog = &reader->catalog;
    CTI_Input *input = &catalog->input;
    if (catalog->locations.count == 0) return CTI_FAIL(CTI_ERR_FORMAT, "%s: it defines no locations", input->path);
    for (size_t i = 0; i < catalog->locations.count; i++)
        if (!catalog->locations.items[i].node) catalog->locations.items[i].node = "";
    cti_reader_select_default_metric(reader);
    input->format = reader->format->name;
    input->has_records = reader->format->advance != NULL;
    input->location_count = catalog->locations.count;
    input->metric_count = catalog->metrics.count;
    input->metadata = catalog->metadata.items;
    input->metadata_count = catalog->metadata.count;
    input->communicator_count = catalog->communicators.count;
    input->to = UINT64_MAX;
    return CTI_Reader_select_locations(reader, NULL, 0);
}

static int try_formats(CTI_Reader reader, const char *path, CTI_Decoder decoder)
{
    int status = CTI_ERR_NOT_FOUND;
    for (size_t i = 0; i < CTI_LENGTH(formats) && status == CTI_ERR_NOT_FOUND; i++) {
        status = formats[i]->open(path, decoder, &reader->catalog, &reader->state);
        if (status == CTI_SUCCESS)
            reader->format = formats[i];
        else
            cti_catalog_free(&reader->catalog);
    }
    return status;
}

static bool is_link(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

/* An input's other files are found by the path of one. The path as given comes first, since all of them may be links
 * into some store. The real path serves a link to just one file, and paths such as "." that hide a folder's name. */
static int find_input(CTI_Reader reader, const char *path, CTI_Decoder decoder)
{
    int status = try_formats(reader, path, decoder);
    if (status == CTI_SUCCESS || (status != CTI_ERR_NOT_FOUND && !is_link(path))) return status;
    char real[PATH_MAX];
    if (realpath(path, real) && strcmp(real, path) != 0) {
        const int second = try_formats(reader, real, decoder);
        if (second != CTI_ERR_NOT_FOUND) status = second;
    }
    return status == CTI_ERR_NOT_FOUND ? found_nothing(path) : status;
}

static int name_unread_profile(const char *name, cti_catalog *catalog)
{
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.summary, "%s, not %s", catalog->input.summary, name));
    return cti_catalog_warn(catalog, "this trace was read, and not the profile beside it. To read that, name %s", name);
}

/* Score-P can leave a profile beside its trace. The trace holds more, so that is what a folder stands for. */
static int mention_unread_profile(const char *path, cti_catalog *catalog)
{
    cti_catalog other = {0};
    const bool found = catalog->input.has_records && cti_cube_find(path, &other) == CTI_SUCCESS;
    const int status = found ? name_unread_profile(basename(other.input.path), catalog) : CTI_SUCCESS;
    cti_catalog_free(&other);
    return status;
}

static int borrow_input(CTI_Reader reader)
{
    const cti_original *original = reader->original;
    CTI_TRY(cti_catalog_borrow(&reader->catalog, &original->catalog));
    CTI_TRY(original->format->borrow(original->state, &reader->catalog, &reader->state));
    reader->format = original->format;
    return CTI_SUCCESS;
}

static int open_here(CTI_Reader reader, const char *path, CTI_Decoder decoder)
{
    if (access(path, R_OK) != 0) return cti_file_errno(path);
    CTI_TRY(reader->original ? borrow_input(reader) : find_input(reader, path, decoder));
    CTI_TRY(complete_catalog(reader));
    return mention_unread_profile(path, &reader->catalog);
}

static int make_reader(CTI_Group group, const char *path, CTI_Decoder decoder, CTI_Reader *made)
{
    cti_original *original = NULL;
    CTI_TRY(cti_original_open(group, &cti_otf2_format, path, decoder, &original));
    *made = malloc(sizeof **made);
    if (!*made) {
        cti_original_release(original);
        return CTI_OUT_OF_MEMORY();
    }
    **made = (struct CTI_Reader_s){.group = group, .original = original};
    return open_here(*made, path, decoder);
}

/* Ranks on different nodes may see different files under one path. */
static int check_same_input(CTI_Reader reader)
{
    const CTI_Input *input = &reader->catalog.input;
    const uint64_t mine[] = {input->location_count, input->metric_count, input->start, input->end};
    uint64_t first[CTI_LENGTH(mine)];
    memcpy(first, mine, sizeof mine);
    CTI_TRY(CTI_Bcast(reader->group, first, sizeof first, 0));
    if (memcmp(first, mine, sizeof mine) == 0) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_MISMATCH, "%s: ranks see different data under this path", input->path);
}

int CTI_Reader_open(CTI_Group group, const char *path, CTI_Decoder decoder, CTI_Reader *reader)
{
    CTI_READER_REQUIRE(path && reader);
    CTI_READER_REQUIRE((unsigned)decoder <= CTI_DECODER_LIBOTF2);
    CTI_Reader made = CTI_READER_NULL;
    const int here = make_reader(group, path, decoder, &made);
    int status = CTI_Agree(group, here);
    if (status == CTI_SUCCESS && here == CTI_SUCCESS) status = CTI_Agree(group, check_same_input(made));
    if (status == CTI_SUCCESS)
        *reader = made;
    else
        (void)CTI_Reader_close(&made);
    return status;
}

int CTI_Reader_close(CTI_Reader *reader)
{
    CTI_READER_REQUIRE(reader);
    CTI_Reader ending = *reader;
    if (!ending) return CTI_SUCCESS;
    if (ending->reading) return CTI_FAIL(CTI_ERR_STATE, "CTI_Reader_close: called from inside a read");
    if (ending->format) ending->format->close(ending->state);
    cti_catalog_free(&ending->catalog);
    cti_original_release(ending->original);
    free(ending->share.items);
    free(ending->rows.items);
    free(ending->longest.items);
    free(ending->counts.items);
    cti_joined_rows_free(&ending->joined);
    free(ending->exclusions);
    free(ending->offsets);
    cti_phases_free(&ending->phases);
    for (size_t i = 0; i < CTI_LENGTH(ending->parts); i++) cti_profile_part_free(&ending->parts[i]);
    cti_lookahead_free(&ending->lookahead);
    cti_faults_free(&ending->faults);
    free(ending);
    *reader = CTI_READER_NULL;
    return CTI_SUCCESS;
}

int CTI_Reader_input(CTI_Reader reader, const CTI_Input **input)
{
    CTI_READER_REQUIRE(reader && input);
    *input = &reader->catalog.input;
    return CTI_SUCCESS;
}

int cti_reader_check_index(const char *call, const char *noun, size_t index, size_t count)
{
    if (index < count) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: there is no %s %zu among %zu", call, noun, index, count);
}

int CTI_Reader_metric(CTI_Reader reader, size_t index, const CTI_Metric **metric)
{
    CTI_READER_REQUIRE(reader && metric);
    CTI_TRY(cti_reader_check_index(__func__, "metric", index, reader->catalog.metrics.count));
    *metric = &reader->catalog.metrics.items[index];
    return CTI_SUCCESS;
}

int CTI_Reader_location(CTI_Reader reader, size_t index, const CTI_Location **location)
{
    CTI_READER_REQUIRE(reader && location);
    CTI_TRY(cti_reader_check_index(__func__, "location", index, reader->catalog.locations.count));
    *location = &reader->catalog.locations.items[index];
    return CTI_SUCCESS;
}

int CTI_Reader_counter_count(CTI_Reader reader, size_t *count)
{
    CTI_READER_REQUIRE(reader && count);
    *count = reader->catalog.counters.count;
    return CTI_SUCCESS;
}

int CTI_Reader_counter(CTI_Reader reader, size_t index, const CTI_Counter **counter)
{
    CTI_READER_REQUIRE(reader && counter);
    CTI_TRY(cti_reader_check_index(__func__, "counter", index, reader->catalog.counters.count));
    *counter = reader->catalog.counters.items[index];
    return CTI_SUCCESS;
}

int CTI_Reader_region_count(CTI_Reader reader, size_t *count)
{
    CTI_READER_REQUIRE(reader && count);
    *count = reader->catalog.regions.count;
    return CTI_SUCCESS;
}

int CTI_Reader_region(CTI_Reader reader, size_t index, const CTI_Region **region)
{
    CTI_READER_REQUIRE(reader && region);
    CTI_TRY(cti_reader_check_index(__func__, "region", index, reader->catalog.regions.count));
    *region = reader->catalog.regions.items[index];
    return CTI_SUCCESS;
}

int CTI_Reader_communicator(CTI_Reader reader, size_t index, const CTI_Communicator **communicator)
{
    CTI_READER_REQUIRE(reader && communicator);
    CTI_TRY(cti_reader_check_index(__func__, "communicator", index, reader->catalog.communicators.count));
    *communicator = &reader->catalog.communicators.items[index];
    return CTI_SUCCESS;
}

const char *CTI_Location_kind_name(CTI_Location_kind kind)
{
    static const char *const names[CTI_LOCATION_KIND_COUNT] = {"cpu", "gpu", "metric", "other"};
    return (size_t)kind < CTI_LENGTH(names) ? names[kind] : NULL;
}

const char *CTI_Collective_name(unsigned operation)
{
    /* Numbered as in OTF2. */
    static const char *const names[] = {"barrier",
                                        "bcast",
                                        "gather",
                                        "gatherv",
                                        "scatter",
                                        "scatterv",
                                        "allgather",
                                        "allgatherv",
                                        "alltoall",
                                        "alltoallv",
                                        "alltoallw",
                                        "allreduce",
                                        "reduce",
                                        "reduce_scatter",
                                        "scan",
                                        "exscan",
                                        "reduce_scatter_block",
                                        "create_handle",
                                        "destroy_handle",
                                        "allocate",
                                        "deallocate",
                                        "create_handle_and_allocate",
                                        "destroy_handle_and_deallocate"};
    return operation < CTI_LENGTH(names) ? names[operation] : "unknown";
}
