/* Where a trace's format puts one location's raw events. The sink repairs them, clips them to the window, and makes
 * the profile, the counts and the records that were asked for. It remembers a failure, so the calls return nothing. */
#ifndef CTI_READERS_SINK_H
#define CTI_READERS_SINK_H

#include "cti/reader.h"

typedef struct {
    bool ended;        /* the format sets it after the last event */
    uint64_t position; /* the format keeps it at about the bytes that it has read, for progress */
    uint64_t counter;  /* under any metric but 0, the format sets it to the metric's value before each enter or leave */
} cti_sink;

/* True when advance should return. Events that come all the same are not lost. */
bool cti_sink_full(const cti_sink *sink);

/* region is from cti_catalog_add_region. */
void cti_sink_enter(cti_sink *sink, uint64_t time, uint32_t region);
void cti_sink_leave(cti_sink *sink, uint64_t time, uint32_t region);

/* A send, a receive or a collective. */
void cti_sink_message(cti_sink *sink, const CTI_Record *record);

/* Under CTI_READ_COUNTS, every event comes here as well. Each kind has its own small number, below 256, and its name
 * is a literal. */
void cti_sink_count(cti_sink *sink, uint64_t time, uint8_t kind, const char *name);

#endif
