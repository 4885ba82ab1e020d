#include "readers/cube/rows.h"

#include "cti/base/checked.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define INDEX_MAGIC "CUBEX.INDEX"
#define PLAIN_MAGIC "CUBEX.DATA"
#define COMPRESSED_MAGIC "ZCUBEX.DATA"

/* An index has its magic, the number 1 in its byte order, a version and its kind. A sparse one goes on with a count and
 * that many positions. */
enum { BYTE_ORDER_OFFSET = 11, KIND_OFFSET = 17, INDEX_HEADER_SIZE = 18, POSITION_SIZE = 4, SPARSE = 1, DENSE = 3 };

/* Compressed data has its magic, a count, and an entry for each row: where it would start when inflated, where it
 * starts after the last entry, and its size. */
enum { COUNT_OFFSET = 11, TABLE_OFFSET = 19, NUMBER_SIZE = 8, ENTRY_SIZE = 3 * NUMBER_SIZE };

typedef struct {
    cti_cube_archive *archive;
    const cti_cube_tree *tree;
    const cti_cube_metric *metric;
    const cti_cube_member *index, *data;
    cti_cube_rows *rows;
} row_lister;

static int add_row(const row_lister *lister, size_t position)
{
    const size_t node = lister->metric->inclusive ? lister->tree->inclusive_order[position] : position;
    return CTI_ARRAY_PUSH(&lister->rows->list, (cti_cube_row){.node = node});
}

static int add_positions(const row_lister *lister, const unsigned char *positions, size_t count, bool listed[])
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t position = cti_cube_load(positions + i * POSITION_SIZE, POSITION_SIZE, lister->rows->big_endian);
        if (position >= lister->tree->count)
            return CTI_CUBE_DAMAGED(lister->archive, lister->index->name,
                                    "entry %zu points to call path %" PRIu64 ", outside the tree of %zu", i + 1,
                                    position, lister->tree->count);
        if (listed[position])
            return CTI_CUBE_DAMAGED(lister->archive, lister->index->name, "it lists call path %" PRIu64 " twice",
                                    position);
        listed[position] = true;
        CTI_TRY(add_row(lister, position));
    }
    return CTI_SUCCESS;
}

static int read_sparse_index(const row_lister *lister)
{
    cti_cube_archive *archive = lister->archive;
    const cti_cube_member *index = lister->index;
    unsigned char number[POSITION_SIZE];
    CTI_TRY(cti_cube_member_read(archive, index, INDEX_HEADER_SIZE, number, sizeof number, "its header"));
    const uint64_t declared = cti_cube_load(number, sizeof number, lister->rows->big_endian);
    const uint64_t start = INDEX_HEADER_SIZE + sizeof number;
    const size_t stored = cti_size_min(declared, (index->extent.size - start) / POSITION_SIZE);

    /* One more than the tree has nodes is enough to find a bad position. */
    const size_t count = cti_size_min(stored, lister->tree->count + 1);
    unsigned char *positions = malloc(count * POSITION_SIZE + 1);
    bool *listed = calloc(lister->tree->count, sizeof *listed);
    int status = positions && listed ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    if (status == CTI_SUCCESS)
        status = cti_file_read_at(&archive->file, index->extent.offset + start, positions, count * POSITION_SIZE);
    if (status == CTI_SUCCESS) status = add_positions(lister, positions, count, listed);
    free(positions);
    free(listed);
    if (status != CTI_SUCCESS || stored == declared) return status;
    return CTI_CUBE_DAMAGED(archive, index->name, "cut short after %zu of %" PRIu64 " entries", stored, declared);
}

static int read_index(const row_lister *lister)
{
    unsigned char header[INDEX_HEADER_SIZE];
    CTI_TRY(cti_cube_member_read(lister->archive, lister->index, 0, header, sizeof header, "its header"));
    lister->rows->big_endian = header[BYTE_ORDER_OFFSET] == 0;
    if (memcmp(header, INDEX_MAGIC, strlen(INDEX_MAGIC)) != 0 ||
        cti_cube_load(header + BYTE_ORDER_OFFSET, sizeof(uint32_t), lister->rows->big_endian) != 1)
        return CTI_CUBE_DAMAGED(lister->archive, lister->index->name, "it does not start as a Cube index does");
    if (header[KIND_OFFSET] == SPARSE) return read_sparse_index(lister);
    if (header[KIND_OFFSET] != DENSE)
        return CTI_CUBE_DAMAGED(lister->archive, lister->index->name,
                                "its kind is %d, which is neither sparse nor dense", header[KIND_OFFSET]);
    for (size_t position = 0; position < lister->tree->count; position++) CTI_TRY(add_row(lister, position));
    return CTI_SUCCESS;
}

/* Bytes after the last row are no damage: Scalasca's analyser leaves a spare row. */
static int locate_plain_rows(const row_lister *lister, size_t *located)
{
    cti_cube_rows *rows = lister->rows;
    const cti_extent whole = lister->data->extent;
    const size_t stored = (whole.size - strlen(PLAIN_MAGIC)) / rows->row_size;
    for (; *located < rows->list.count; ++*located) {
        if (*located == stored)
            return CTI_CUBE_DAMAGED(lister->archive, rows->data_name, "cut short after %zu of %zu rows", stored,
                                    rows->list.count);
        rows->list.items[*located].data.source =
            (cti_extent){whole.offset + strlen(PLAIN_MAGIC) + *located * rows->row_size, rows->row_size};
    }
    return CTI_SUCCESS;
}

static int locate_compressed_rows(const row_lister *lister, size_t *located)
{
    cti_cube_archive *archive = lister->archive;
    cti_cube_rows *rows = lister->rows;
    const cti_extent whole = lister->data->extent;
    unsigned char entry[ENTRY_SIZE];
    CTI_TRY(cti_cube_member_read(archive, lister->data, COUNT_OFFSET, entry, NUMBER_SIZE, "its table of rows"));
    const uint64_t declared = cti_cube_load(entry, NUMBER_SIZE, rows->big_endian);
    if (declared > (whole.size - TABLE_OFFSET) / ENTRY_SIZE)
        return CTI_CUBE_DAMAGED(archive, rows->data_name, "cut short in its table of %" PRIu64 " rows", declared);
    const uint64_t start = TABLE_OFFSET + declared * ENTRY_SIZE;
    const uint64_t room = whole.size - start;

    /* Rows that share bytes would let a small file take any time to inflate. */
    for (uint64_t unclaimed = room; *located < rows->list.count; ++*located) {
        if (*located == declared)
            return CTI_CUBE_DAMAGED(archive, rows->data_name, "it has %zu rows, and its index lists %zu", *located,
                                    rows->list.count);
        CTI_TRY(
            cti_file_read_at(&archive->file, whole.offset + TABLE_OFFSET + *located * ENTRY_SIZE, entry, ENTRY_SIZE));
        const uint64_t offset = cti_cube_load(entry + NUMBER_SIZE, NUMBER_SIZE, rows->big_endian);
        const uint64_t size = cti_cube_load(entry + ENTRY_SIZE - NUMBER_SIZE, NUMBER_SIZE, rows->big_endian);
        if (size == 0) continue;
        if (offset > room || size > room - offset)
            return CTI_CUBE_DAMAGED(archive, rows->data_name, "cut short after %zu of %zu rows", *located,
                                    rows->list.count);
        if (size > unclaimed)
            return CTI_CUBE_DAMAGED(archive, rows->data_name, "row %zu overlaps another", *located + 1);
        unclaimed -= size;
        rows->list.items[*located].data.source = (cti_extent){whole.offset + start + offset, size};
    }
    return CTI_SUCCESS;
}

static int locate_rows(const row_lister *lister, size_t *located)
{
    char magic[sizeof PLAIN_MAGIC - 1];
    CTI_TRY(cti_cube_member_read(lister->archive, lister->data, 0, magic, sizeof magic, "its header"));
    lister->rows->compressed = memcmp(magic, COMPRESSED_MAGIC, sizeof magic) == 0;
    if (lister->rows->compressed) return locate_compressed_rows(lister, located);
    if (memcmp(magic, PLAIN_MAGIC, sizeof magic) == 0) return locate_plain_rows(lister, located);
    return CTI_CUBE_DAMAGED(lister->archive, lister->data->name, "it does not start as Cube data does");
}

static int list_rows(const row_lister *lister)
{
    const int index_status = read_index(lister);
    if (lister->rows->list.count == 0) return index_status;
    size_t located = 0;
    const int status =
        index_status == CTI_SUCCESS || index_status == CTI_ERR_FORMAT ? locate_rows(lister, &located) : index_status;
    lister->rows->list.count = located;
    return status != CTI_SUCCESS ? status : index_status;
}

typedef char member_name[32];

static const cti_cube_member *find_member(const cti_cube_archive *archive, uint32_t metric_id, const char *suffix,
                                          member_name name)
{
    (void)snprintf(name, sizeof(member_name), "%" PRIu32 ".%s", metric_id, suffix);
    return cti_cube_archive_find(archive, name);
}

bool cti_cube_is_stored(const cti_cube_archive *archive, uint32_t metric_id)
{
    member_name name;
    return find_member(archive, metric_id, "index", name) || find_member(archive, metric_id, "data", name);
}

int cti_cube_rows_list(cti_cube_archive *archive, const cti_cube_tree *tree, const cti_cube_metric *metric,
                       size_t location_count, cti_cube_rows *rows)
{
    member_name index_name;
    member_name data_name;
    const row_lister lister = {archive,
                               tree,
                               metric,
                               find_member(archive, metric->id, "index", index_name),
                               find_member(archive, metric->id, "data", data_name),
                               rows};
    *rows = (cti_cube_rows){.row_size = (uint64_t)location_count * metric->value_size};
    if (!lister.index && !lister.data) return CTI_SUCCESS;
    if (!lister.index) return CTI_CUBE_DAMAGED(archive, index_name, "it is missing, so %s cannot be read", data_name);
    if (!lister.data) return CTI_CUBE_DAMAGED(archive, data_name, "it is missing, although %s is there", index_name);
    rows->data_name = lister.data->name;
    return list_rows(&lister);
}

void cti_cube_rows_free(cti_cube_rows *rows)
{
    for (size_t i = 0; i < rows->list.count; i++) cti_inflater_reset(&rows->list.items[i].data);
    free(rows->list.items);
    *rows = (cti_cube_rows){0};
}

/* Inflates exactly `size` bytes. A size of 0 asks that the data end at the offset. */
static int inflate_row(cti_cube_archive *archive, cti_cube_rows *rows, size_t row, uint64_t offset, void *bytes,
                       size_t size)
{
    cti_inflater *data = &rows->list.items[row].data;
    size_t got = 0;
    unsigned char excess = 0;
    const int status = cti_inflate(data, &archive->file, offset, size ? bytes : &excess, size ? size : 1, &got);
    if (status == CTI_ERR_FORMAT)
        return CTI_CUBE_DAMAGED(archive, rows->data_name, "row %zu: %s", row + 1, CTI_Error_message());
    if (status != CTI_SUCCESS || data->produced == offset + size) return status;
    return CTI_CUBE_DAMAGED(archive, rows->data_name, "row %zu inflates %s its declared size of %" PRIu64 " bytes",
                            row + 1, data->produced > offset + size ? "past" : "to less than", rows->row_size);
}

int cti_cube_rows_verify(cti_cube_archive *archive, cti_cube_rows *rows)
{
    for (size_t row = 0; rows->compressed && row < rows->list.count; row++) {
        cti_inflater *data = &rows->list.items[row].data;
        const int status = data->source.size ? inflate_row(archive, rows, row, rows->row_size, NULL, 0) : CTI_SUCCESS;
        cti_inflater_reset(data);
        if (status == CTI_SUCCESS) continue;
        rows->list.count = row;
        return status;
    }
    return CTI_SUCCESS;
}

int cti_cube_rows_read(cti_cube_archive *archive, cti_cube_rows *rows, size_t row, uint64_t offset, void *bytes,
                       size_t size)
{
    const cti_extent source = rows->list.items[row].data.source;
    if (!rows->compressed) return cti_file_read_at(&archive->file, source.offset + offset, bytes, size);
    if (source.size > 0) return inflate_row(archive, rows, row, offset, bytes, size);
    memset(bytes, 0, size);
    return CTI_SUCCESS;
}
