/* Reading the anchor. If libotf2 reads it again, this has checked it. */
#include "readers/otf2/archive.h"
#include "readers/otf2/files/chunks.h"

#include <otf2/otf2.h>

enum { LARGEST_ANCHOR = 1 << 24, LAST_KNOWN_LAYOUT = 3, LAST_KNOWN_FORMAT = 2, ZLIB_COMPRESSION = 2 };

static int damaged(const char *path, const char *cause)
{
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: %s", path, cause);
}

static int add_text(cti_catalog *catalog, const char *key, const char *value)
{
    return *value ? cti_catalog_add_attribute(catalog, key, value) : CTI_SUCCESS;
}

static bool is_chunk_size(uint64_t size)
{
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX;
}

/* From the format's number to the description, which every layout has. */
static int read_common_part(cti_otf2_archive *archive, cti_otf2_fields *fields)
{
    cti_catalog *catalog = archive->catalog;
    const unsigned format = cti_otf2_u8(fields);
    const unsigned major = cti_otf2_u8(fields);
    const unsigned minor = cti_otf2_u8(fields);
    const unsigned patch = cti_otf2_u8(fields);
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.summary, "OTF2 %u.%u.%u archive", major, minor, patch));
    archive->known_version = format <= LAST_KNOWN_FORMAT && (major == 2 || major == 3);

    archive->event_chunk_size = cti_otf2_fixed(fields, 8);
    archive->definition_chunk_size = cti_otf2_fixed(fields, 8);
    const unsigned substrate = cti_otf2_u8(fields);
    const unsigned compression = cti_otf2_u8(fields);
    archive->compressed = compression != OTF2_COMPRESSION_NONE;
    archive->plain = substrate == OTF2_SUBSTRATE_POSIX && !archive->compressed;
    if (!is_chunk_size(archive->event_chunk_size) || !is_chunk_size(archive->definition_chunk_size) ||
        substrate == OTF2_SUBSTRATE_UNDEFINED || substrate > OTF2_SUBSTRATE_NONE ||
        compression == OTF2_COMPRESSION_UNDEFINED || compression > ZLIB_COMPRESSION)
        (void)cti_otf2_set_bad(fields);

    (void)cti_otf2_fixed(fields, 8); /* locations */
    archive->definition_count = cti_otf2_fixed(fields, 8);
    CTI_TRY(add_text(catalog, "machine", cti_otf2_string(fields)));
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.producer, "%s", cti_otf2_string(fields)));
    return add_text(catalog, "description", cti_otf2_string(fields));
}

static int read_fields(cti_otf2_archive *archive, cti_otf2_fields *fields)
{
    const char *path = archive->catalog->input.path;
    const unsigned mark = cti_otf2_u8(fields);
    const unsigned order = cti_otf2_u8(fields);
    fields->big_endian = order == CTI_OTF2_BIG_ENDIAN;
    if (mark != CTI_OTF2_CHUNK_HEADER || (order != CTI_OTF2_LITTLE_ENDIAN && !fields->big_endian) ||
        strcmp(cti_otf2_string(fields), "OTF2") != 0)
        return damaged(path, "not an OTF2 anchor");

    const unsigned layout = cti_otf2_u8(fields);
    CTI_TRY(read_common_part(archive, fields));
    if (layout > 1) {
        for (uint64_t properties = cti_otf2_fixed(fields, 4); properties > 0 && !fields->bad; properties--) {
            const char *key = cti_otf2_string(fields);
            CTI_TRY(add_text(archive->catalog, key, cti_otf2_string(fields)));
        }
        (void)cti_otf2_fixed(fields, 8); /* the trace's id */
    }
    if (layout > 2) (void)cti_otf2_fixed(fields, 8); /* snapshots and thumbnails */
    if (layout == 0 || (layout == LAST_KNOWN_LAYOUT && cti_otf2_u8(fields) != CTI_OTF2_END_OF_FILE))
        (void)cti_otf2_set_bad(fields);
    return fields->bad ? damaged(path, "the anchor is cut short or malformed") : CTI_SUCCESS;
}

static int read_file(cti_otf2_archive *archive, cti_file *file)
{
    if (file->size == 0) return damaged(file->path, "the file is empty");
    CTI_TRY(cti_file_fill(file, LARGEST_ANCHOR));
    return read_fields(archive, &(cti_otf2_fields){.next = file->next, .end = file->end});
}

int cti_otf2_read_anchor(cti_otf2_archive *archive)
{
    const char *path = archive->catalog->input.path;
    CTI_TRY(cti_catalog_keep(archive->catalog, &archive->stem, "%.*s", (int)(strlen(path) - strlen(".otf2")), path));
    cti_file file;
    CTI_TRY(cti_file_open(&file, path, false));
    const int status = read_file(archive, &file);
    cti_file_close(&file);
    return status;
}
