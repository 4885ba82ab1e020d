/* The fixed-size records of a .trc file, in either layout and byte order. */
#ifndef CTI_READERS_TAU_RECORDS_H
#define CTI_READERS_TAU_RECORDS_H

#include "readers/core/files/file.h"

#include <byteswap.h>
#include <string.h>

enum { CTI_TAU_RECORD_SIZE = 24, CTI_TAU_OLD_RECORD_SIZE = 32, CTI_TAU_ANY_NODE = -1 };

typedef struct {
    size_t size;
    bool swapped; /* the writer's byte order is not this machine's */
} cti_tau_layout;

typedef struct {
    int64_t event, parameter;
    uint64_t time;
    uint32_t thread; /* the node in the high half, so that these sort as locations do */
} cti_tau_record;

static inline uint64_t cti_tau_load_64(const unsigned char *bytes, bool swapped)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return swapped ? bswap_64(value) : value;
}

static inline uint32_t cti_tau_load_32(const unsigned char *bytes, bool swapped)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return swapped ? bswap_32(value) : value;
}

static inline uint32_t cti_tau_load_16(const unsigned char *bytes, bool swapped)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return swapped ? bswap_16(value) : value;
}

static inline cti_tau_record cti_tau_record_decode(const unsigned char *bytes, cti_tau_layout layout)
{
    const bool old = layout.size == CTI_TAU_OLD_RECORD_SIZE;
    const unsigned char *node = bytes + (old ? 8 : 4);
    return (cti_tau_record){
        .event =
            old ? (int64_t)cti_tau_load_64(bytes, layout.swapped) : (int32_t)cti_tau_load_32(bytes, layout.swapped),
        .thread = cti_tau_load_16(node, layout.swapped) << 16 | cti_tau_load_16(node + 2, layout.swapped),
        .parameter = (int64_t)cti_tau_load_64(bytes + layout.size - 16, layout.swapped),
        .time = cti_tau_load_64(bytes + layout.size - 8, layout.swapped),
    };
}

typedef struct {
    cti_file file; /* with no path of its own if the records are in memory */
    cti_tau_layout layout;
} cti_tau_records;

/* Finds the layout from the first record. node is the one that the file's name gives, or CTI_TAU_ANY_NODE.
 * cti_tau_records_close is safe after a failure too. */
int cti_tau_records_open(const char *path, int node, bool many_open, cti_tau_records *records);
void cti_tau_records_close(cti_tau_records *records);

/* Gives the next batch of whole records, which lasts until the next call. It is empty at the end. */
int cti_tau_records_next(cti_tau_records *records, const unsigned char **begin, const unsigned char **end);

/* Goes on with the last few records, unless those have been reached or the size is not known. */
void cti_tau_records_skip_to_end(cti_tau_records *records);

/* Lowers *start and raises *end so that they include the times of the file's first and last records. */
int cti_tau_records_span(cti_tau_records *records, uint64_t *start, uint64_t *end);

#endif
