/* What OTF2's events mean to a sink. Both decoders call these, with global ids and corrected times. */
#ifndef CTI_READERS_OTF2_EVENTS_H
#define CTI_READERS_OTF2_EVENTS_H

#include "readers/otf2/archive.h"

typedef struct {
    cti_otf2_archive *archive;
    cti_sink *sink;
    size_t metric;
    uint32_t rank;
} cti_otf2_events;

/* kind is CTI_RECORD_ENTER or CTI_RECORD_LEAVE. */
int cti_otf2_on_call(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t region);

/* False for a calling context with no definition, whose events are passed over. */
bool cti_otf2_region_of_context(const cti_otf2_events *events, uint32_t context, uint32_t *region);

/* kind is CTI_RECORD_SEND or CTI_RECORD_RECEIVE, and peer is a rank in comm. */
void cti_otf2_on_message(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t peer,
                         uint32_t comm, uint32_t tag, uint64_t bytes);

void cti_otf2_on_collective(const cti_otf2_events *events, uint64_t time, uint8_t operation, uint64_t sent,
                            uint64_t received);

/* Where the selected counter is among the values of a metric event, or CTI_ABSENT. */
size_t cti_otf2_counter_position(const cti_otf2_events *events, uint32_t metric);
void cti_otf2_on_counter(const cti_otf2_events *events, uint8_t type, uint64_t value);

/* Counts any event, by its first byte. */
void cti_otf2_on_any(const cti_otf2_events *events, uint64_t time, uint8_t kind);

#endif
