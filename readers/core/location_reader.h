/* One location of a trace, as batches of repaired and clipped records. */
#ifndef CTI_READERS_LOCATION_READER_H
#define CTI_READERS_LOCATION_READER_H

#include "readers/core/phases/within.h"
#include "readers/core/reader.h"

typedef struct CTI_Location_reader_s {
    CTI_Reader reader;
    size_t location;
    uint64_t offset; /* added to the sink's times */
    void *events;    /* from the format's open_events, or NULL after the last event */
    cti_sink sink;
    cti_within *within; /* or NULL */
    const char *damage;
    CTI_Batch batch;
} cti_location_reader;

/* cti_location_reader_close ends it, whatever the result. A location that is too damaged to open has no events. */
int cti_location_reader_open(cti_location_reader *self, CTI_Reader reader, size_t location, unsigned what,
                             bool many_open);
void cti_location_reader_close(cti_location_reader *self);

/* Replaces sink.records with the next batch, which may be empty. Only while `events` is set. */
int cti_location_reader_next(cti_location_reader *self);

/* The times of the first and last event so far, with the offset, or both 0. */
cti_window cti_location_reader_span(const cti_location_reader *self);

/* The calls whose sums are the location's profile. */
const cti_stack *cti_location_reader_calls(const cti_location_reader *self);

#endif
