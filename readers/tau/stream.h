/* One thread's records, turned into events for the sink. */
#ifndef CTI_READERS_TAU_STREAM_H
#define CTI_READERS_TAU_STREAM_H

#include "readers/core/sink.h"
#include "readers/tau/edf.h"
#include "readers/tau/records.h"

typedef struct {
    /* Whoever opens the stream sets these, and zeroes the rest. */
    cti_tau_records records;
    const char *path;
    cti_tau_edf *edf;
    bool filtered; /* only the records of `thread` count */
    uint32_t thread;
    size_t counter; /* the selected metric's place among the .edf's counters, or CTI_ABSENT for time */
    unsigned what;

    /* A counter's record follows the enter or leave that it belongs to, so that call waits here. */
    bool has_waiting_call;
    cti_tau_record waiting_call;
    uint32_t waiting_region;

    bool closed, met_undefined_id;
} cti_tau_stream;

int cti_tau_stream_advance(cti_tau_stream *stream, cti_sink *sink);

#endif
