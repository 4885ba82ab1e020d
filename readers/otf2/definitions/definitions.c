/* Reading the global definitions: parsing them, and then resolving them. */
#include "readers/otf2/definitions/collect.h"
#include "readers/otf2/files/chunks.h"

#include <inttypes.h>
#include <stdlib.h>

static bool parses_natively(const cti_otf2_archive *archive)
{
    return archive->decoder == &cti_otf2_native_decoder && archive->known_version;
}

static int walk_records(cti_otf2_definitions *self, cti_otf2_chunks *chunks)
{
    const cti_otf2_archive *archive = self->archive;
    uint64_t count = 0;
    for (cti_otf2_record record;; count++) {
        CTI_TRY(cti_otf2_chunks_next(chunks, &record));
        if (record.kind == CTI_OTF2_END_OF_FILE) break;
        CTI_TRY(parses_natively(archive) ? cti_otf2_parse_record(self, record.kind, &record.fields)
                                         : cti_otf2_check_definition(chunks, record));
        if (record.fields.bad) return cti_otf2_chunks_malformed(chunks);
    }
    if (count >= archive->definition_count) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: it holds %" PRIu64 " of the %" PRIu64 " definitions that the anchor lists",
                    chunks->file.path, count, archive->definition_count);
}

/* This checks the file for libotf2 too, which reads on past the end of one that is cut short. */
static int walk_file(cti_otf2_definitions *self, const char *path)
{
    cti_otf2_chunks chunks;
    CTI_TRY(cti_otf2_chunks_open(&chunks, path, self->archive->definition_chunk_size, false, false));
    const int status = walk_records(self, &chunks);
    cti_file_close(&chunks.file);
    return status;
}

static int read_and_resolve(cti_otf2_definitions *self)
{
    const char *path = NULL;
    CTI_TRY(cti_catalog_keep(self->archive->catalog, &path, "%s.def", self->archive->stem));
    if (!self->archive->compressed) CTI_TRY(walk_file(self, path));
    if (!parses_natively(self->archive)) CTI_TRY(cti_otf2_parse_with_library(self, path));
    CTI_TRY(cti_otf2_resolve_regions(self));
    CTI_TRY(cti_otf2_resolve_locations(self));
    CTI_TRY(cti_otf2_resolve_communicators(self));
    return cti_otf2_resolve_metrics(self);
}

int cti_otf2_read_definitions(cti_otf2_archive *archive)
{
    cti_otf2_definitions self = {.archive = archive};
    const int status = read_and_resolve(&self);
    cti_names_free(&self.strings);
    cti_map_free(&self.string_by_id);
    cti_map_free(&self.fingerprints);
    cti_map_free(&self.context_by_id);
    cti_map_free(&self.node_by_id);
    cti_map_free(&self.shared_memory_nodes);
    cti_map_free(&self.group_by_id);
    cti_map_free(&self.list_by_paradigm);
    cti_map_free(&self.counter_by_id);
    free(self.regions.items);
    free(self.locations.items);
    free(self.processes.items);
    free(self.nodes.items);
    for (size_t i = 0; i < self.groups.count; i++) free(self.groups.items[i].members);
    free(self.groups.items);
    free(self.contexts.items);
    free(self.comms.items);
    free(self.counters.items);
    free(self.values.items);
    free(self.instances.items);
    return status;
}
