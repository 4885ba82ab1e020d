/* Noting faults by location, and giving every rank all of them. */
#include "readers/core/reader.h"

#include "cti/base/bytes.h"
#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

static void keep_larger(uint64_t *kept, uint64_t value)
{
    if (value > *kept) *kept = value;
}

int cti_reader_note_faults(CTI_Reader reader, size_t location, const cti_location_faults *found)
{
    cti_faults *faults = &reader->faults;
    if (cti_map_get(&faults->by_location, location) == CTI_ABSENT) {
        CTI_TRY(CTI_ARRAY_PUSH(&faults->locations, (cti_location_faults){0}));
        CTI_TRY(cti_map_put(&faults->by_location, location, faults->locations.count - 1));
    }
    cti_location_faults *noted = &faults->locations.items[cti_map_get(&faults->by_location, location)];
    if (found->damage) noted->damage = found->damage;
    noted->sampled |= found->sampled;
    noted->switching_off_matters |= found->switching_off_matters;
    keep_larger(&noted->pauses.flushing, found->pauses.flushing);
    keep_larger(&noted->pauses.switched_off, found->pauses.switched_off);
    for (size_t i = 0; i < CTI_SENDING_FUNCTIONS; i++) keep_larger(&noted->silent.calls[i], found->silent.calls[i]);
    if (cti_repair_total(&found->repairs) <= cti_repair_total(&noted->repairs)) return CTI_SUCCESS;
    noted->repairs = found->repairs;
    noted->regions.count = 0;
    for (size_t i = 0; i < found->regions.count; i++) CTI_TRY(CTI_ARRAY_PUSH(&noted->regions, found->regions.items[i]));
    return CTI_SUCCESS;
}

int cti_reader_note_damage(CTI_Reader reader, size_t location, int status, const char **damage)
{
    if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) return status;
    CTI_TRY(cti_catalog_keep(&reader->catalog, damage, "%s", CTI_Error_message()));
    return cti_reader_note_faults(reader, location, &(cti_location_faults){.damage = *damage});
}

/* Where only some of the sink's calls are kept, repairs touch no more of a region than that. */
static uint64_t touched_time(const cti_region_repairs *repaired, const cti_sink *sink, const cti_stack *kept)
{
    const uint64_t time = cti_repairs_time(repaired, kept);
    if (kept == &sink->stack) return time;
    const cti_tally *tally = cti_stack_find(kept, repaired->region);
    return tally ? cti_size_min(time, tally->total - tally->nested) : 0;
}

int cti_reader_note_sink(CTI_Reader reader, const cti_sink *sink, const cti_stack *kept)
{
    const cti_catalog *catalog = &reader->catalog;
    cti_location_faults found = {.repairs = sink->repairs.counts, .pauses = sink->pauses, .sampled = sink->sampled};
    found.switching_off_matters = cti_sink_switching_off_matters(sink);
    const bool silent = sink->what & CTI_READ_SENDS &&
                        cti_find_silent_calls(catalog, &sink->stack, &found.silent, &reader->faults.recorded_sends);
    if (!silent && !found.sampled && !found.pauses.flushing && !found.pauses.switched_off &&
        cti_repair_total(&found.repairs) == 0)
        return CTI_SUCCESS;

    CTI_TRY(CTI_ARRAY_RESERVE(&found.regions, sink->repairs.regions.count));
    for (size_t i = 0; i < sink->repairs.regions.count; i++) {
        const cti_region_repairs *repaired = &sink->repairs.regions.items[i];
        found.regions.items[found.regions.count++] = (CTI_Repaired_region){
            catalog->regions.items[repaired->region]->name, (long double)touched_time(repaired, sink, kept)};
    }
    const int status = cti_reader_note_faults(reader, sink->location, &found);
    free(found.regions.items);
    return status;
}

static void pack_location(const cti_location_faults *faults, size_t location, cti_writer *writer)
{
    cti_write_u64(writer, location);
    cti_write_string(writer, faults->damage ? faults->damage : "");
    cti_write(writer, &faults->repairs, sizeof faults->repairs);
    cti_write(writer, &faults->pauses, sizeof faults->pauses);
    cti_write(writer, &faults->silent, sizeof faults->silent);
    cti_write_u64(writer, faults->sampled);
    cti_write_u64(writer, faults->switching_off_matters);
    cti_write_u64(writer, faults->regions.count);
    for (size_t i = 0; i < faults->regions.count; i++) {
        cti_write_string(writer, faults->regions.items[i].region);
        cti_write_u64(writer, (uint64_t)faults->regions.items[i].time);
    }
}

static void pack(const struct CTI_Reader_s *reader, cti_writer *writer)
{
    const cti_faults *faults = &reader->faults;
    const cti_catalog *catalog = &reader->catalog;
    cti_write_u64(writer, faults->recorded_sends);
    cti_write_string(writer, catalog->damage ? catalog->damage : "");
    cti_write_u64(writer, catalog->warnings.count);
    for (size_t i = 0; i < catalog->warnings.count; i++) {
        cti_write_string(writer, catalog->warning_topics.texts.items[i]);
        cti_write_string(writer, catalog->warnings.items[i]);
    }
    cti_write_u64(writer, faults->locations.count);
    for (size_t location = 0; location < catalog->locations.count; location++) {
        const size_t index = cti_map_get(&faults->by_location, location);
        if (index != CTI_ABSENT) pack_location(&faults->locations.items[index], location, writer);
    }
}

/* `found` brings room for the regions. */
static int unpack_location(CTI_Reader reader, cti_cursor *cursor, cti_location_faults *found)
{
    const size_t location = cti_read_u64(cursor);
    const char *damage = cti_read_string(cursor);
    found->damage = NULL;
    if (*damage) CTI_TRY(cti_catalog_keep_text(&reader->catalog, &found->damage, damage));
    cti_read(cursor, &found->repairs, sizeof found->repairs);
    cti_read(cursor, &found->pauses, sizeof found->pauses);
    cti_read(cursor, &found->silent, sizeof found->silent);
    found->sampled = cti_read_u64(cursor);
    found->switching_off_matters = cti_read_u64(cursor);
    found->regions.count = 0;
    for (uint64_t left = cti_read_u64(cursor); left > 0; left--) {
        CTI_Repaired_region repaired = {0};
        CTI_TRY(cti_catalog_keep_text(&reader->catalog, &repaired.region, cti_read_string(cursor)));
        repaired.time = (long double)cti_read_u64(cursor);
        CTI_TRY(CTI_ARRAY_PUSH(&found->regions, repaired));
    }
    return cti_reader_note_faults(reader, location, found);
}

static int unpack(CTI_Reader reader, cti_cursor cursor, cti_location_faults *found)
{
    while (cursor.left > 0) {
        reader->faults.recorded_sends |= (unsigned)cti_read_u64(&cursor);
        const char *damage = cti_read_string(&cursor);
        if (*damage) CTI_TRY(cti_catalog_keep_text(&reader->catalog, &reader->catalog.damage, damage));
        for (uint64_t left = cti_read_u64(&cursor); left > 0; left--) {
            const char *topic = cti_read_string(&cursor);
            CTI_TRY(cti_catalog_add_warning(&reader->catalog, topic, cti_read_string(&cursor)));
        }
        for (uint64_t left = cti_read_u64(&cursor); left > 0; left--) CTI_TRY(unpack_location(reader, &cursor, found));
    }
    return CTI_SUCCESS;
}

static int exchange(CTI_Reader reader)
{
    cti_writer mine = {0};
    cti_location_faults found = {0};
    void *all = NULL;
    size_t size = 0;
    pack(reader, &mine);
    int status = CTI_Agree(reader->group, mine.status);
    if (status == CTI_SUCCESS)
        status = CTI_Allgatherv_alloc(reader->group, mine.bytes.items, mine.bytes.count, &all, &size);
    if (status == CTI_SUCCESS) status = unpack(reader, (cti_cursor){.next = all, .left = size}, &found);
    if (status == CTI_SUCCESS) status = cti_reader_sum_faults(reader);
    free(all);
    free(found.regions.items);
    free(mine.bytes.items);
    return CTI_Agree(reader->group, status);
}

int CTI_Reader_faults(CTI_Reader reader, const CTI_Faults **faults)
{
    CTI_READER_REQUIRE(reader && faults);
    int read_something = reader->read_something;
    CTI_TRY(CTI_Allreduce(reader->group, &read_something, &read_something, 1, CTI_INT, CTI_MAX));
    CTI_TRY(exchange(reader));
    const CTI_Faults *sum = &reader->faults.sum;
    if (!read_something && sum->damage_count > 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "nothing could be read: %s%s", sum->damage[0],
                        sum->damage_count > 1 ? ", and the other files are damaged too" : "");
    *faults = sum;
    return CTI_SUCCESS;
}

void cti_faults_free(cti_faults *faults)
{
    for (size_t i = 0; i < faults->locations.count; i++) free(faults->locations.items[i].regions.items);
    free(faults->locations.items);
    cti_map_free(&faults->by_location);
    free(faults->damage.items);
    free(faults->warnings.items);
    free(faults->regions.items);
}
