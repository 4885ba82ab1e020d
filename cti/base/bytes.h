/* Writing values into a blob and reading them back, in this machine's byte order.
 * Both sides remember a failure, so a run of calls needs one check at its end. */
#ifndef CTI_BASE_BYTES_H
#define CTI_BASE_BYTES_H

#include "cti/base/array.h"

/* A zeroed one is empty, and free(writer.bytes.items) ends it. */
typedef struct {
    CTI_ARRAY(char) bytes;
    int status;
} cti_writer;

void cti_write(cti_writer *writer, const void *data, size_t size);
void cti_write_u64(cti_writer *writer, uint64_t value);
void cti_write_string(cti_writer *writer, const char *text);

/* Past the end, reads give zeros and empty strings, and set overrun. */
typedef struct {
    const char *next;
    size_t left;
    bool overrun;
} cti_cursor;

void cti_read(cti_cursor *cursor, void *data, size_t size);
uint64_t cti_read_u64(cti_cursor *cursor);

/* Points into the blob. */
const char *cti_read_string(cti_cursor *cursor);

#endif
