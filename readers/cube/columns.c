#include "readers/cube/columns.h"

#include "cti/base/checked.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Every rank holds two blocks, so they are small. Tiny reads are slow, so each row gets at least LEAST_READ bytes. */
enum { BLOCK_SIZE = 2 << 20, LEAST_READ = 512 };

/* A compressed row can only be inflated from its start. A long row therefore keeps its inflater from block to block.
 * A short one would take less memory than its inflater, so it is inflated again for each of a few blocks. */
enum { LONG_ROW = 64 << 10, SHORT_ROW_BLOCKS = 4 };

static size_t block_width(const cti_cube_rows *rows, size_t value_size)
{
    size_t bytes = cti_size_max(BLOCK_SIZE / rows->list.count, LEAST_READ);
    if (rows->compressed && rows->row_size < LONG_ROW) bytes = cti_size_max(bytes, rows->row_size / SHORT_ROW_BLOCKS);
    /* With an even width, a column's values can fall into a few sets of the processor's cache. */
    return bytes / value_size | 1;
}

static int load_block(cti_cube_archive *archive, cti_cube_columns *columns, size_t first)
{
    cti_cube_rows *rows = &columns->rows;
    const size_t value_size = columns->metric->value_size;
    const size_t width = cti_size_min(block_width(rows, value_size), rows->row_size / value_size - first);
    const size_t part = width * value_size;
    columns->width = 0;
    CTI_TRY(CTI_ARRAY_RESERVE(&columns->block, rows->list.count * part));
    for (size_t row = 0; row < rows->list.count; row++) {
        CTI_TRY(cti_cube_rows_read(archive, rows, row, first * value_size, columns->block.items + row * part, part));
        if (rows->row_size < LONG_ROW) cti_inflater_reset(&rows->list.items[row].data);
    }
    columns->first = first;
    columns->width = width;
    return CTI_SUCCESS;
}

static int64_t as_signed(uint64_t bits, size_t size)
{
    switch (size) {
    case sizeof(int8_t): return (int8_t)bits;
    case sizeof(int16_t): return (int16_t)bits;
    case sizeof(int32_t): return (int32_t)bits;
    default: return (int64_t)bits;
    }
}

static long double decode_field(const cti_cube_metric *metric, const unsigned char *value, bool big_endian)
{
    const uint64_t bits = cti_cube_load(value + metric->field_offset, metric->field_size, big_endian);
    if (metric->kind == CTI_CUBE_UNSIGNED) return (long double)bits;
    if (metric->kind == CTI_CUBE_SIGNED) return (long double)as_signed(bits, metric->field_size);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* For a minimum or a maximum of no values, writers store 0 or the largest double of either sign. */
static bool is_empty_extreme(const cti_cube_metric *metric, const unsigned char *value, long double field)
{
    if (fabsl(field) == DBL_MAX) return true;
    return metric->counted ? cti_cube_load(value, sizeof(uint32_t), false) == 0 : field == 0;
}

int cti_cube_columns_read(cti_cube_archive *archive, cti_cube_columns *columns, size_t location, long double values[])
{
    const cti_cube_rows *rows = &columns->rows;
    if (rows->list.count == 0) return CTI_SUCCESS;
    if (location < columns->first || location - columns->first >= columns->width)
        CTI_TRY(load_block(archive, columns, location));
    const cti_cube_metric metric = *columns->metric;
    for (size_t row = 0; row < rows->list.count; row++) {
        const unsigned char *value =
            columns->block.items + (row * columns->width + location - columns->first) * metric.value_size;
        const long double field = decode_field(&metric, value, rows->big_endian);
        const bool empty = metric.combination != CTI_COMBINE_SUM && is_empty_extreme(&metric, value, field);
        values[rows->list.items[row].node] = empty ? NAN : field;
    }
    return CTI_SUCCESS;
}

void cti_cube_columns_free(cti_cube_columns *columns)
{
    cti_cube_rows_free(&columns->rows);
    free(columns->block.items);
    *columns = (cti_cube_columns){0};
}
