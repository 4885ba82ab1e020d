/* Checksums are not verified, since those that Score-P 9.4 writes are wrong. */
#include "readers/cube/archive.h"

#include "cti/base/checked.h"
#include "readers/core/files/explain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 512, NAME_SIZE = 100, SIZE_OFFSET = 124, SIZE_DIGITS = 12, TYPE_OFFSET = 156 };
enum { PAX_LIMIT = 4096 };

#define NO_SIZE UINT64_MAX

typedef struct {
    char name[NAME_SIZE + 1];
    char type;
    uint64_t size; /* NO_SIZE if the block is no header */
} tar_header;

/* A size is octal text, or else a big-endian number after the byte 0x80, as GNU tar writes those of 8 GiB and more. */
static uint64_t parse_size(const unsigned char field[SIZE_DIGITS])
{
    uint64_t size = 0;
    if (field[0] == 0x80) {
        for (size_t i = SIZE_DIGITS - sizeof size; i < SIZE_DIGITS; i++) size = size << 8 | field[i];
        return size;
    }
    size_t at = 0;
    while (at < SIZE_DIGITS && field[at] == ' ') at++;
    const size_t first_digit = at;
    for (; at < SIZE_DIGITS && field[at] >= '0' && field[at] <= '7'; at++)
        size = size * 8 + (field[at] - (unsigned)'0');
    return at > first_digit && (at == SIZE_DIGITS || field[at] == ' ' || field[at] == 0) ? size : NO_SIZE;
}

static tar_header parse_header(const unsigned char block[BLOCK_SIZE])
{
    tar_header header = {.type = (char)block[TYPE_OFFSET], .size = parse_size(block + SIZE_OFFSET)};
    memcpy(header.name, block, NAME_SIZE);
    return header;
}

/* A pax header holds lines of "LENGTH KEY=VALUE" about the member after it. */
static int read_pax_size(cti_cube_archive *archive, cti_extent extent, uint64_t *size)
{
    char text[PAX_LIMIT + 1] = "";
    CTI_TRY(cti_file_read_at(&archive->file, extent.offset, text, cti_size_min(extent.size, PAX_LIMIT)));
    const char *found = strstr(text, " size=");
    if (found) *size = strtoull(found + strlen(" size="), NULL, 10);
    return CTI_SUCCESS;
}

/* An archive that was unpacked and packed again may have a folder before each name. As in tar, the last of a name wins.
 */
static int add_member(cti_cube_archive *archive, const tar_header *header, cti_extent extent)
{
    size_t index = 0;
    CTI_TRY(CTI_ARRAY_RESERVE(&archive->members, archive->members.count + 1));
    CTI_TRY(cti_names_intern(&archive->names, basename(header->name), &index));
    archive->members.count = archive->names.texts.count;
    archive->members.items[index] =
        (cti_cube_member){archive->names.texts.items[index], extent, .cut_short = extent.size < header->size};
    return CTI_SUCCESS;
}

static int not_an_archive(const cti_file *file)
{
    if (file->size == 0) return CTI_FAIL(CTI_ERR_FORMAT, "%s: the file is empty", file->path);
    const char *explanation = cti_explain_compression(file);
    if (explanation) return CTI_FAIL(CTI_ERR_FORMAT, "%s: it is %s", file->path, explanation);
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: not a Cube 4 profile, or cut short: it starts with no whole tar header",
                    file->path);
}

static int list_members(cti_cube_archive *archive)
{
    static const unsigned char end_mark[BLOCK_SIZE];
    cti_file *file = &archive->file;
    tar_header previous = {0};
    uint64_t pax_size = NO_SIZE;
    for (uint64_t offset = 0;;) {
        unsigned char block[BLOCK_SIZE];
        if (offset + BLOCK_SIZE > file->size)
            return offset ? CTI_CUBE_DAMAGED(archive, previous.name, "the file is cut short after this member")
                          : not_an_archive(file);
        CTI_TRY(cti_file_read_at(file, offset, block, BLOCK_SIZE));
        if (offset > 0 && memcmp(block, end_mark, BLOCK_SIZE) == 0) return CTI_SUCCESS;
        tar_header header = parse_header(block);
        if (pax_size != NO_SIZE) header.size = pax_size;
        if (header.size == NO_SIZE)
            return offset ? CTI_CUBE_DAMAGED(archive, previous.name, "the tar header after this member is damaged")
                          : not_an_archive(file);

        offset += BLOCK_SIZE;
        const cti_extent extent = {offset, cti_size_min(header.size, file->size - offset)};
        pax_size = NO_SIZE;
        if (header.type == 'x') CTI_TRY(read_pax_size(archive, extent, &pax_size));
        if (header.type == '0' || header.type == 0) CTI_TRY(add_member(archive, &header, extent));
        if (extent.size < header.size)
            return CTI_CUBE_DAMAGED(archive, header.name,
                                    "the file is cut short after %" PRIu64 " of its %" PRIu64 " bytes", extent.size,
                                    header.size);
        offset += (header.size + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
        previous = header;
    }
}

int cti_cube_archive_open(cti_catalog *catalog, cti_cube_archive *archive)
{
    *archive = (cti_cube_archive){0};
    CTI_TRY(cti_file_open(&archive->file, catalog->input.path, false));
    const int status = list_members(archive);
    if (status != CTI_ERR_FORMAT || archive->members.count == 0) return status;
    return cti_catalog_keep_text(catalog, &archive->damage, CTI_Error_message());
}

void cti_cube_archive_close(cti_cube_archive *archive)
{
    cti_file_close(&archive->file);
    cti_names_free(&archive->names);
    free(archive->members.items);
}

const cti_cube_member *cti_cube_archive_find(const cti_cube_archive *archive, const char *name)
{
    const size_t index = cti_names_find(&archive->names, name);
    return index == CTI_ABSENT ? NULL : &archive->members.items[index];
}

int cti_cube_member_read(cti_cube_archive *archive, const cti_cube_member *member, uint64_t offset, void *bytes,
                         size_t size, const char *part)
{
    if (offset > member->extent.size || size > member->extent.size - offset)
        return CTI_CUBE_DAMAGED(archive, member->name, "cut short in %s", part);
    return cti_file_read_at(&archive->file, member->extent.offset + offset, bytes, size);
}
