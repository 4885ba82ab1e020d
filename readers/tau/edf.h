/* The event definitions of a trace. Merging renumbers every id, so only the definition says what an event is. */
#ifndef CTI_READERS_TAU_EDF_H
#define CTI_READERS_TAU_EDF_H

#include "readers/tau/metadata.h"

typedef enum {
    CTI_TAU_EVENT_CALL, /* an enter or a leave */
    CTI_TAU_EVENT_SEND,
    CTI_TAU_EVENT_RECEIVE,
    CTI_TAU_EVENT_COUNTER,
    CTI_TAU_EVENT_USER,
    CTI_TAU_EVENT_CLOSE,        /* a thread's trace is complete */
    CTI_TAU_EVENT_CONTINUATION, /* more data of the record before it, with no time */
    CTI_TAU_EVENT_TRACER,
    CTI_TAU_EVENT_UNDEFINED,
} cti_tau_event_kind;

typedef struct {
    cti_tau_event_kind kind;
    uint32_t index;  /* of a call's region, of a counter in `counters`, or of a user event's counter in the catalog */
    bool is_sampled; /* a user event, and not one in which the tracer keeps facts of its own */
    bool undefined;  /* the file does not define it */
} cti_tau_event;

/* Threads of one node share it, and each user holds a reference. */
typedef struct {
    size_t references;
    cti_catalog *catalog;
    const char *path;
    cti_map event_of_id;
    CTI_ARRAY(cti_tau_event) events;
    cti_names counters;
    cti_tau_metadata metadata;
    bool defines_close;
    const char *bad_line;       /* the error at which parsing stopped, or NULL */
    const char *too_few_events; /* or NULL. The damage to report if a record uses an id that the file lacks */
} cti_tau_edf;

/* Adds the regions to the catalog. Fails if nothing at all is defined. */
int cti_tau_edf_load(const char *path, cti_catalog *catalog, cti_tau_edf **edf);

/* edf may be NULL. */
void cti_tau_edf_release(cti_tau_edf *edf);

/* Defines an id that the file does not: as the region "<region ID>" if the record is an enter or a leave. */
int cti_tau_edf_add_undefined(cti_tau_edf *edf, int64_t id, int64_t parameter, size_t *index);

#endif
