/* What `cti export` gives a format to write. */
#ifndef TOOLS_EXPORT_SOURCE_H
#define TOOLS_EXPORT_SOURCE_H

#include "cti/base/bytes.h"
#include "tools/cli/input.h"
#include "tools/export/flows.h"

enum { NANOSECONDS_PER_SECOND = 1000000000 };

typedef struct {
    const Input *input;
    const char *metric; /* whose count each call carries, or NULL */
    Flows flows;
    CTI_ARRAY(bool) shows_region, shows_counter; /* by the reader's index, as the filters say */
} ExportSource;

/* Each rank turns its own locations into bytes, and rank 0 writes them out in order. So a location's bytes must not
 * depend on those before it. The functions get a state that starts zeroed, and append to `out`. */
typedef struct {
    size_t state_size;
    int (*begin)(ExportSource *source, cti_writer *out); /* on rank 0, like `end` */
    int (*add_records)(ExportSource *source, void *state, size_t location, const CTI_Record *records, size_t count,
                       cti_writer *out);
    int (*end)(ExportSource *source, cti_writer *out); /* may be NULL */
    void (*free)(void *state);                         /* what the state owns */
} ExportFormat;

extern const ExportFormat export_json, export_perfetto;

/* Brings shows_region and shows_counter up to date. */
int source_learn_names(ExportSource *source);

void source_free(ExportSource *source);

const CTI_Counter *source_counter(const ExportSource *source, size_t index);

/* Its name, with its scope if it has one, for the caller to free. */
int source_counter_title(const ExportSource *source, size_t index, char **title);

typedef struct {
    size_t index;
    uint64_t process_id;
    char process[32], thread[512]; /* their names */
} NamedLocation;

/* The selected locations, on rank 0. */
size_t source_location_count(const ExportSource *source);
NamedLocation source_location(const ExportSource *source, size_t number);

/* Viewers take id 0 for the system's idle task, so ids count from 1. */
uint64_t source_process_id(const ExportSource *source, size_t location);

typedef struct {
    uint64_t seconds, nanoseconds;
} Duration;

/* Rounds down. */
static inline Duration duration_of(uint64_t ticks, uint64_t ticks_per_second)
{
    if (ticks_per_second == NANOSECONDS_PER_SECOND) /* a constant spares the divisions */
        return (Duration){ticks / NANOSECONDS_PER_SECOND, ticks % NANOSECONDS_PER_SECOND};
    const cti_uint128 rest = (cti_uint128)(ticks % ticks_per_second) * NANOSECONDS_PER_SECOND;
    return (Duration){ticks / ticks_per_second, (uint64_t)(rest / ticks_per_second)};
}

/* Events come by the million, so formats write them through a pointer. This gives one with room for `size` bytes, or
 * NULL if memory has run out. writer_advance then takes the pointer to the end of what was written. */
static inline char *writer_room(cti_writer *out, size_t size)
{
    const bool has_room = CTI_ARRAY_RESERVE(&out->bytes, out->bytes.count + size) == CTI_SUCCESS;
    return has_room ? out->bytes.items + out->bytes.count : NULL;
}

static inline void writer_advance(cti_writer *out, const char *end)
{
    out->bytes.count = (size_t)(end - out->bytes.items);
}

#endif
