/* One location of a trace, as batches of repaired and clipped records. */
#ifndef CTI_READERS_STREAM_H
#define CTI_READERS_STREAM_H

#include "readers/core/reader.h"

typedef struct {
    CTI_Reader reader;
    size_t location;
    void *source; /* the format's stream, or NULL once it has ended */
    cti_sink sink;
    const char *damage;
} cti_stream;

/* cti_stream_close ends it, whatever the result. A location that is too damaged to open has simply ended. */
int cti_stream_open(cti_stream *stream, CTI_Reader reader, size_t location, unsigned what, bool crowded);
void cti_stream_close(cti_stream *stream);

/* Replaces sink.records with the next batch, which may be empty. Only for a stream that has not ended. */
int cti_stream_next(cti_stream *stream);

#endif
