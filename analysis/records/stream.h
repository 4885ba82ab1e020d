/* The state that a stream's caller (stream.c) shares with its threads (workers.c).
 *
 * Of N workers, each reads every Nth location into a ring of chunks, and the caller takes the locations in turn. */
#ifndef ANALYSIS_RECORDS_STREAM_H
#define ANALYSIS_RECORDS_STREAM_H

#include "analysis/base/background.h"
#include "analysis/records/request.h"
#include "cti/stream.h"

enum { RING_CHUNKS = 8 };

typedef struct {
    Chunk *chunks;
    size_t filled, taken; /* how many so far */
    pthread_cond_t has_room;
} Ring;

typedef struct {
    size_t index; /* in the reader */
    int32_t code;
} StreamLocation;

typedef enum { STREAM_OPENING, STREAM_READING, STREAM_TAKEN, STREAM_ENDED } StreamPhase;

struct CTI_Stream_s {
    StreamRequest request;
    pthread_t first_worker;
    atomic_bool stop;

    /* Fixed once it is open. */
    CTI_ARRAY(StreamLocation) locations;
    double clock, metric; /* their ticks_per_unit */
    size_t field_count;   /* the format's first so many are given */

    /* Under the lock. */
    pthread_mutex_t lock;
    pthread_cond_t changed; /* the caller waits for this, and each worker for its ring's has_room */
    StreamPhase phase;
    Ring *rings;
    Dictionary location_names, region_names, kind_names, counter_names;
    int result; /* the first failure */
    char message[CTI_ERROR_TEXT_SIZE];

    /* Fixed once it has ended. */
    cti_names warnings;
    bool partial;

    /* The caller's own. */
    size_t next_location, next_row;
};

/* The body of the first worker, which starts the others. */
void *stream_work(void *arg);

/* Stops the workers, and keeps this thread's error text unless there was an earlier failure. */
void stream_fail(CTI_Stream stream, int result);

/* Moves on to a phase, and wakes everyone. */
void stream_advance(CTI_Stream stream, StreamPhase phase);

#endif
