/* One location's own definitions: how its ids map to the global ones, and how its clock runs. */
#ifndef CTI_READERS_OTF2_LOCAL_H
#define CTI_READERS_OTF2_LOCAL_H

#include "readers/otf2/archive.h"

#include <math.h>

typedef struct {
    bool defined;
    CTI_ARRAY(uint32_t) dense;
    cti_map sparse;
} cti_otf2_mapping;

/* The correction between two clock offsets. */
typedef struct {
    uint64_t start, end;
    uint64_t offset; /* signed, and added modulo 2^64 */
    double slope;
} cti_otf2_interval;

/* A zeroed one maps everything to itself. */
typedef struct {
    bool has_file;
    cti_otf2_mapping regions, contexts, comms, windows, metrics;
    CTI_ARRAY(cti_otf2_interval) intervals; /* the first and last extend outwards */
    size_t interval;                        /* the one in use */
} cti_otf2_local;

/* Reads the location's definition file, if the archive has such files. cti_otf2_local_free ends it either way. */
int cti_otf2_local_read(cti_otf2_local *local, cti_otf2_archive *archive, size_t location);
void cti_otf2_local_free(cti_otf2_local *local);

static inline uint32_t cti_otf2_map(const cti_otf2_mapping *mapping, uint32_t id)
{
    if (id < mapping->dense.count) return mapping->dense.items[id];
    const size_t mapped = cti_map_get(&mapping->sparse, id);
    return mapped == CTI_ABSENT ? id : (uint32_t)mapped;
}

/* In doubles and rounded to even, as in libotf2, so that both decoders agree to the tick. */
static inline uint64_t cti_otf2_interpolate(const cti_otf2_interval *interval, uint64_t time)
{
    return time + interval->offset + (uint64_t)llrint(interval->slope * (double)(int64_t)(time - interval->start));
}

/* Takes the location's times in turn. */
static inline uint64_t cti_otf2_correct_time(cti_otf2_local *local, uint64_t time)
{
    if (local->intervals.count == 0) return time;
    while (time > local->intervals.items[local->interval].end) local->interval++;
    return cti_otf2_interpolate(&local->intervals.items[local->interval], time);
}

#endif
