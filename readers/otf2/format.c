/* The OTF2 format's table. */
#include "readers/otf2/events/events.h"
#include "readers/otf2/library.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MANY_LOCATIONS = 1024, FEW_EVENTS = 100000, BYTES_PER_EVENT = 12 };

static void free_definitions(cti_otf2_archive *archive)
{
    free(archive->declared_events.items);
    free(archive->region_by_low_id.items);
    cti_map_free(&archive->region_by_id);
    cti_map_free(&archive->path_by_context);
    cti_map_free(&archive->comm_by_id);
    cti_map_free(&archive->comm_by_window);
    cti_map_free(&archive->first_sides);
    cti_map_free(&archive->counter_positions);
    cti_map_free(&archive->sampled_by_position);
    free(archive->sampled_values.items);
    for (size_t i = 0; i < archive->groups.count; i++) free(archive->groups.items[i].members);
    free(archive->groups.items);
    free(archive->all_ranks.members);
    free(archive->comms.items);
}

static void close_archive(void *state)
{
    cti_otf2_archive *archive = state;
    if (!archive->borrowed) free_definitions(archive);
    cti_map_free(&archive->task_creators);
    free(archive);
}

static int load(cti_otf2_archive *archive, CTI_Decoder decoder)
{
    CTI_TRY(cti_otf2_read_anchor(archive));
    if (decoder == CTI_DECODER_NATIVE && !archive->plain)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s: only libotf2 decodes compressed and SION archives",
                        archive->catalog->input.path);
    archive->decoder =
        archive->plain && decoder != CTI_DECODER_LIBOTF2 ? &cti_otf2_native_decoder : &cti_otf2_library_decoder;
    cti_otf2_library_begin_capture();
    return cti_otf2_library_end_capture(cti_otf2_read_definitions(archive));
}

static int open_archive(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state)
{
    CTI_TRY(cti_otf2_find_anchor(path, catalog));
    cti_otf2_archive *archive = calloc(1, sizeof *archive);
    if (!archive) return CTI_OUT_OF_MEMORY();
    archive->catalog = catalog;
    const int status = load(archive, decoder);
    if (status == CTI_SUCCESS)
        *state = archive;
    else
        close_archive(archive);
    return status;
}

static int borrow_archive(const void *original, cti_catalog *catalog, void **state)
{
    cti_otf2_archive *archive = malloc(sizeof *archive);
    if (!archive) return CTI_OUT_OF_MEMORY();
    *archive = *(const cti_otf2_archive *)original;
    archive->catalog = catalog;
    archive->borrowed = true;
    *state = archive;
    return CTI_SUCCESS;
}

/* Asking for a small file's size takes a good part of the time of reading it. Among many locations, a wrong estimate
 * matters little. */
static uint64_t location_size(void *state, size_t location)
{
    const cti_otf2_archive *archive = state;
    const uint64_t events = archive->declared_events.items[location];
    if (archive->declared_events.count >= MANY_LOCATIONS && events > 0 && events <= FEW_EVENTS)
        return events * BYTES_PER_EVENT;
    char path[PATH_MAX];
    struct stat facts;
    cti_otf2_location_path(state, location, "evt", path);
    return stat(path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
}

static void close_events(void *events)
{
    cti_otf2_events *self = events;
    cti_otf2_library_begin_capture();
    self->archive->decoder->close(self);
    (void)cti_otf2_library_end_capture(CTI_SUCCESS);
    free(self);
}

static int open_events(void *state, const cti_request *request, void **events)
{
    cti_otf2_archive *archive = state;
    cti_otf2_events *self = calloc(1, archive->decoder->state_size);
    if (!self) return CTI_OUT_OF_MEMORY();
    const int rank = archive->catalog->locations.items[request->location].rank;
    *self = (cti_otf2_events){.archive = archive, .metric_count = 1 + request->other_count, .rank = (uint32_t)rank};
    cti_otf2_library_begin_capture();
    const int status = cti_otf2_library_end_capture(archive->decoder->open(self, archive, request));
    if (status == CTI_SUCCESS)
        *events = self;
    else
        close_events(self);
    return status;
}

static int advance(void *events, cti_sink *sink)
{
    cti_otf2_events *self = events;
    self->sink = sink;
    sink->has_clock_offsets = self->has_clock_offsets;
    cti_otf2_library_begin_capture();
    return cti_otf2_library_end_capture(self->archive->decoder->advance(self, sink));
}

const cti_format cti_otf2_format = {
    .name = "otf2",
    .looks_for = "an OTF2 anchor (*.otf2)",
    .open = open_archive,
    .close = close_archive,
    .borrow = borrow_archive,
    .size = location_size,
    .open_events = open_events,
    .advance = advance,
    .close_events = close_events,
};
