/* One thread's records, turned into events for the sink. */
#ifndef CTI_READERS_TAU_EVENTS_H
#define CTI_READERS_TAU_EVENTS_H

#include "readers/core/calls/sink.h"
#include "readers/tau/edf.h"
#include "readers/tau/merged_trace.h"

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    cti_tau_records records;
    const char *path;
    cti_tau_edf *edf;
    cti_tau_merged_trace *merged; /* or NULL. If set, the records of other locations are skipped */
    size_t location;
    uint16_t node; /* of the location, as records hold it */
    unsigned what;
    size_t counters[CTI_MAX_SELECTED_METRICS]; /* each selected metric's place among the .edf's counters */
    uint32_t counted;                          /* a bit for each of those that is read, and is not time */

    /* Counters' records follow the enter or leave that they belong to, so the call is held back until then. */
    bool has_pending_call;
    cti_tau_record pending_call;
    uint32_t pending_region;
    uint32_t awaited; /* the bits of `counted` that it still lacks */

    /* The user event whose three records are being read, and how many of them have been. */
    uint32_t user_event;
    unsigned user_records;

    bool saw_close, saw_undefined_id;
} cti_tau_events;

/* The format's `advance`. state is a cti_tau_events. */
int cti_tau_events_advance(void *state, cti_sink *sink);

#endif
