#include "readers/otf2/files/local.h"

#include "readers/otf2/files/chunks.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <otf2/otf2.h>
#include <stdlib.h>
#include <unistd.h>

static cti_otf2_mapping *mapping_for(cti_otf2_local *local, OTF2_MappingType type)
{
    switch (type) {
    case OTF2_MAPPING_REGION: return &local->regions;
    case OTF2_MAPPING_CALLING_CONTEXT: return &local->contexts;
    case OTF2_MAPPING_COMM: return &local->comms;
    case OTF2_MAPPING_RMA_WIN: return &local->windows;
    case OTF2_MAPPING_METRIC: return &local->metrics;
    default: return NULL;
    }
}

static int read_mapping(cti_otf2_local *local, cti_otf2_fields *fields)
{
    cti_otf2_mapping *mapping = mapping_for(local, cti_otf2_u8(fields));
    const uint64_t count = cti_otf2_u64(fields);
    const OTF2_IdMapMode mode = cti_otf2_u8(fields);
    if (count > cti_otf2_left(fields) || mode > OTF2_ID_MAP_SPARSE) (void)cti_otf2_set_bad(fields);
    if (!mapping || mapping->defined) return CTI_SUCCESS; /* of two tables for one kind, the first holds */
    mapping->defined = true;
    for (uint64_t i = 0; i < count && !fields->bad; i++) {
        const uint64_t local_id = mode == OTF2_ID_MAP_DENSE ? i : cti_otf2_u64(fields);
        const uint32_t global_id = (uint32_t)cti_otf2_u64(fields);
        CTI_TRY(mode == OTF2_ID_MAP_DENSE ? CTI_ARRAY_PUSH(&mapping->dense, global_id)
                                          : cti_map_put(&mapping->sparse, local_id, global_id));
    }
    return CTI_SUCCESS;
}

/* Each offset ends one interval and starts the next. */
static int read_clock_offset(cti_otf2_local *local, cti_otf2_fields *fields)
{
    const uint64_t time = cti_otf2_fixed(fields, 8);
    const uint64_t offset = cti_otf2_u64(fields);
    if (local->intervals.count > 0) {
        cti_otf2_interval *last = &local->intervals.items[local->intervals.count - 1];
        if (time < last->start) (void)cti_otf2_set_bad(fields);
        if (time <= last->start) return CTI_SUCCESS;
        last->end = time;
        last->slope = (double)(int64_t)(offset - last->offset) / (double)(time - last->start);
    }
    return CTI_ARRAY_PUSH(&local->intervals, (cti_otf2_interval){.start = time, .offset = offset});
}

/* No interval starts at the last offset, so a single offset has no effect. */
static void end_intervals(cti_otf2_local *local)
{
    if (local->intervals.count > 0) local->intervals.count--;
    if (local->intervals.count > 0) local->intervals.items[local->intervals.count - 1].end = UINT64_MAX;
}

static int read_records(cti_otf2_local *local, cti_otf2_chunks *chunks)
{
    cti_otf2_record record;
    do {
        CTI_TRY(cti_otf2_chunks_next(chunks, &record));
        CTI_TRY(cti_otf2_check_definition(chunks, record));
        if (record.kind == CTI_OTF2_MAPPING_TABLE) CTI_TRY(read_mapping(local, &record.fields));
        if (record.kind == CTI_OTF2_CLOCK_OFFSET) CTI_TRY(read_clock_offset(local, &record.fields));
        if (record.fields.bad) return cti_otf2_chunks_malformed(chunks);
    } while (record.kind != CTI_OTF2_END_OF_FILE);
    end_intervals(local);
    return CTI_SUCCESS;
}

static int is_definition_file(const struct dirent *entry)
{
    return fnmatch("+([0-9]).def", entry->d_name, FNM_EXTMATCH) == 0;
}

static int look_for_local_files(cti_otf2_archive *archive)
{
    if (archive->local_definitions != CTI_OTF2_NOT_LOOKED) return CTI_SUCCESS;
    struct dirent **entries = NULL;
    const int count = scandir(archive->stem, &entries, is_definition_file, NULL);
    if (count < 0) return cti_file_errno(archive->stem);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    archive->local_definitions = count > 0 ? CTI_OTF2_SOME_LOCAL_FILES : CTI_OTF2_NO_LOCAL_FILES;

    /* Some producers write none, but Score-P keeps its mapping tables and clock offsets in them. */
    cti_catalog *catalog = archive->catalog;
    if (count > 0 || strncmp(catalog->input.producer, "Score-P", strlen("Score-P")) != 0) return CTI_SUCCESS;
    return cti_catalog_keep(
        catalog, &catalog->damage,
        "%s: all of Score-P's local definition files (*.def) are missing, so names, peers and times may be wrong",
        archive->stem);
}

int cti_otf2_local_read(cti_otf2_local *local, cti_otf2_archive *archive, size_t location)
{
    if (archive->local_definitions == CTI_OTF2_NO_LOCAL_FILES) return CTI_SUCCESS;
    char path[PATH_MAX];
    cti_otf2_location_path(archive, location, "def", path);
    cti_otf2_chunks chunks;
    int status = cti_otf2_chunks_open(&chunks, path, archive->definition_chunk_size, false, false);
    if (status == CTI_SUCCESS) {
        local->has_file = true;
        status = read_records(local, &chunks);
        cti_file_close(&chunks.file);
    } else if (access(path, F_OK) != 0 && errno == ENOENT) {
        CTI_TRY(look_for_local_files(archive));
        if (archive->local_definitions == CTI_OTF2_NO_LOCAL_FILES) return CTI_SUCCESS;
    }
    if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) return status;
    return CTI_FAIL(status, "%s; location %s is left out, since its ids and times may be wrong", CTI_Error_message(),
                    archive->catalog->locations.items[location].name);
}

static void free_mapping(cti_otf2_mapping *mapping)
{
    free(mapping->dense.items);
    cti_map_free(&mapping->sparse);
}

void cti_otf2_local_free(cti_otf2_local *local)
{
    free_mapping(&local->regions);
    free_mapping(&local->contexts);
    free_mapping(&local->comms);
    free_mapping(&local->windows);
    free_mapping(&local->metrics);
    free(local->intervals.items);
}
