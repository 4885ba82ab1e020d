#include "readers/cube/xml.h"

#include "cti/base/bytes.h"
#include "cti/base/checked.h"
#include "readers/core/files/inflate.h"

#include <endian.h>
#include <expat.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 64 * 1024, TOKEN_LIMIT = 8 << 20, INFLATED_LIMIT = 1 << 30, DEPTH_LIMIT = 1000000 };

typedef struct {
    cti_cube_archive *archive;
    const cti_cube_member *member;
    bool gzipped;
    cti_inflater inflater;
    uint64_t size; /* when inflated, as declared */

    const cti_cube_xml_handlers *handlers;
    XML_Parser expat;
    int status; /* of the handlers */
    size_t depth;
    size_t bytes_since_tag; /* counted in whole chunks. expat holds an unfinished tag or comment in memory */
    cti_writer text;
} parser;

static void stop_on_failure(parser *xml, int status)
{
    if (status == CTI_SUCCESS) return;
    xml->status = status;
    (void)XML_StopParser(xml->expat, XML_FALSE);
}

static void on_start(void *arg, const char *name, const char **attributes)
{
    parser *xml = arg;
    xml->bytes_since_tag = xml->text.bytes.count = 0;
    stop_on_failure(xml, ++xml->depth > DEPTH_LIMIT
                             ? CTI_FAIL(CTI_ERR_LIMIT, "elements nest more than %d deep", DEPTH_LIMIT)
                             : xml->handlers->start(xml->handlers->arg, name, attributes));
}

static void on_end(void *arg, const char *name)
{
    (void)name;
    parser *xml = arg;
    if (xml->status != CTI_SUCCESS) return; /* expat ends an empty element even after a stop at its start */
    cti_write_string(&xml->text, "");
    stop_on_failure(xml, xml->text.status != CTI_SUCCESS
                             ? xml->text.status
                             : xml->handlers->end(xml->handlers->arg, xml->text.bytes.items));
    xml->bytes_since_tag = xml->text.bytes.count = 0;
    xml->depth--;
}

static void on_text(void *arg, const char *text, int length)
{
    cti_write(&((parser *)arg)->text, text, (size_t)length);
}

static void on_doctype(void *arg, const char *name, const char *system_id, const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    stop_on_failure(arg,
                    CTI_FAIL(CTI_ERR_FORMAT, "it has a DOCTYPE, which could define entities, and Cube writes none"));
}

/* gzip ends with the inflated size. */
static int find_size(parser *xml)
{
    const cti_cube_member *member = xml->member;
    unsigned char magic[CTI_GZIP_MAGIC_SIZE];
    CTI_TRY(cti_cube_member_read(xml->archive, member, 0, magic, sizeof magic, "its first bytes"));
    xml->gzipped = cti_starts_like_gzip(magic, sizeof magic);
    xml->size = member->extent.size;
    if (!xml->gzipped) return CTI_SUCCESS;
    uint32_t declared = 0;
    CTI_TRY(cti_cube_member_read(xml->archive, member, xml->size - sizeof declared, &declared, sizeof declared,
                                 "its gzip header"));
    xml->size = le32toh(declared);
    if (xml->size <= INFLATED_LIMIT) return CTI_SUCCESS;
    return CTI_CUBE_DAMAGED(xml->archive, member->name,
                            "it is cut short, or inflates to %" PRIu64 " bytes, and the limit is 1 GiB", xml->size);
}

static int read_chunk(parser *xml, uint64_t offset, void *chunk, size_t room, size_t *size)
{
    cti_cube_archive *archive = xml->archive;
    const cti_cube_member *member = xml->member;
    if (!xml->gzipped) {
        *size = cti_size_min(room, xml->size - offset);
        return cti_file_read_at(&archive->file, member->extent.offset + offset, chunk, *size);
    }
    const int status = cti_inflate(&xml->inflater, &archive->file, offset, chunk, room, size);
    if (status == CTI_ERR_FORMAT) return CTI_CUBE_DAMAGED(archive, member->name, "%s", CTI_Error_message());
    if (offset + *size <= xml->size) return status;
    return CTI_CUBE_DAMAGED(archive, member->name, "it inflates past its declared size of %" PRIu64 " bytes",
                            xml->size);
}

static int parse_chunk(parser *xml, size_t size)
{
    xml->bytes_since_tag += size;
    if (xml->bytes_since_tag > TOKEN_LIMIT)
        return CTI_FAIL(CTI_ERR_LIMIT, "a tag or a text is longer than %d MiB", TOKEN_LIMIT >> 20);
    if (XML_ParseBuffer(xml->expat, (int)size, size == 0) == XML_STATUS_OK) return CTI_SUCCESS;
    CTI_TRY(xml->status);
    const enum XML_Error error = XML_GetErrorCode(xml->expat);
    if (error == XML_ERROR_NO_MEMORY) return CTI_OUT_OF_MEMORY();
    return CTI_FAIL(CTI_ERR_FORMAT, "%s%s", size ? "" : "cut short: ", XML_ErrorString(error));
}

static int parse(parser *xml)
{
    CTI_TRY(find_size(xml));
    XML_SetUserData(xml->expat, xml);
    XML_SetElementHandler(xml->expat, on_start, on_end);
    XML_SetCharacterDataHandler(xml->expat, on_text);
    XML_SetStartDoctypeDeclHandler(xml->expat, on_doctype);
    const size_t room = cti_size_min(CHUNK_SIZE, xml->size + 1);
    size_t size = 0;
    for (uint64_t offset = 0; offset == 0 || size > 0; offset += size) {
        void *chunk = XML_GetBuffer(xml->expat, (int)room);
        if (!chunk) return CTI_OUT_OF_MEMORY();
        CTI_TRY(read_chunk(xml, offset, chunk, room, &size));
        const int status = parse_chunk(xml, size);
        if (status == CTI_ERR_FORMAT || status == CTI_ERR_LIMIT)
            return CTI_FAIL(status, "%s: member %s: line %lu: %s", xml->archive->file.path, xml->member->name,
                            (unsigned long)XML_GetCurrentLineNumber(xml->expat), CTI_Error_message());
        CTI_TRY(status);
    }
    return CTI_SUCCESS;
}

int cti_cube_xml_parse(cti_cube_archive *archive, const cti_cube_member *member, const cti_cube_xml_handlers *handlers)
{
    parser xml = {archive, member, .inflater.source = member->extent, .handlers = handlers,
                  .expat = XML_ParserCreate(NULL)};
    if (!xml.expat) return CTI_OUT_OF_MEMORY();
    const int status = parse(&xml);
    XML_ParserFree(xml.expat);
    cti_inflater_reset(&xml.inflater);
    free(xml.text.bytes.items);
    return status;
}

const char *cti_cube_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0) return attributes[1];
    return "";
}
