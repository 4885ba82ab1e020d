/* Where a metric's rows are stored. A row has the values of one call path on every location. */
#ifndef CTI_READERS_CUBE_ROWS_H
#define CTI_READERS_CUBE_ROWS_H

#include "readers/core/files/inflate.h"
#include "readers/cube/metrics.h"
#include "readers/cube/tree.h"

#include <endian.h>
#include <string.h>

typedef struct {
    size_t node;
    cti_inflater data; /* of a plain row, only its source is used */
} cti_cube_row;

/* Call paths that have no row are zero. A zeroed one is empty. */
typedef struct {
    CTI_ARRAY(cti_cube_row) list;
    const char *data_name; /* of the member, or NULL if the metric has none */
    uint64_t row_size;     /* when inflated */
    bool big_endian, compressed;
} cti_cube_rows;

/* False if the metric has neither of its two members. */
bool cti_cube_is_stored(const cti_cube_archive *archive, uint32_t metric_id);

/* Reads the metric's index, and the start of its data. After CTI_ERR_FORMAT, the rows before the damage are listed.
 * cti_cube_rows_free is safe after any result. */
int cti_cube_rows_list(cti_cube_archive *archive, const cti_cube_tree *tree, const cti_cube_metric *metric,
                       size_t location_count, cti_cube_rows *rows);
void cti_cube_rows_free(cti_cube_rows *rows);

/* Inflates each compressed row once, since damage may show only at its end. Rows from a damaged one on are dropped. */
int cti_cube_rows_verify(cti_cube_archive *archive, cti_cube_rows *rows);

/* Reads a part of a row. */
int cti_cube_rows_read(cti_cube_archive *archive, cti_cube_rows *rows, size_t row, uint64_t offset, void *bytes,
                       size_t size);

/* A number of 1 to 8 bytes, at any alignment. */
static inline uint64_t cti_cube_load(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    if (CTI_LIKELY(size == sizeof value)) {
        memcpy(&value, bytes, sizeof value);
        return big_endian ? be64toh(value) : le64toh(value);
    }
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

#endif
