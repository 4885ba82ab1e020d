/* What OTF2's events mean to a sink. Both decoders call these, with global ids and corrected times. A failure is kept
 * in the sink. */
#ifndef CTI_READERS_OTF2_EVENTS_H
#define CTI_READERS_OTF2_EVENTS_H

#include "readers/otf2/archive.h"

#include <otf2/OTF2_GeneralDefinitions.h>

/* The reads that need enters and leaves. */
enum { CTI_OTF2_READ_CALLS = CTI_READ_PROFILE | CTI_READ_CALLS | CTI_READ_RAW_CALLS };

typedef enum {
    CTI_OTF2_NO_COMMUNICATOR,
    CTI_OTF2_NO_PEER,
    CTI_OTF2_NO_WINDOW,
    CTI_OTF2_NO_DEVICE,
    CTI_OTF2_NO_CONTEXT,
    CTI_OTF2_NO_KIND,
} cti_otf2_warning;

typedef struct {
    cti_otf2_archive *archive;
    cti_sink *sink;
    size_t metric_count; /* how many of the selected metrics are read */
    uint32_t rank;
    bool has_clock_offsets; /* a decoder sets it when it opens */
    bool switched_off;      /* the tracer has turned measurement off */
    uint64_t switched_off_at;
    unsigned warned; /* a bit for each cti_otf2_warning */
} cti_otf2_events;

/* Warns of the first such event on a location. Looking ahead gives no warnings. */
#define CTI_OTF2_WARN(events, warning, ...)                                                                 \
    do {                                                                                                    \
        if (!((events)->warned >> (warning)&1) && !((events)->sink->what & CTI_READ_AHEAD))                 \
            cti_sink_check((events)->sink, cti_catalog_warn_once((events)->archive->catalog, __VA_ARGS__)); \
        (events)->warned |= 1U << (warning);                                                                \
    } while (0)

/* kind is CTI_RECORD_ENTER or CTI_RECORD_LEAVE. */
void cti_otf2_on_call(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t region);

/* kind is the first byte of a calling context's enter, leave or sample. Returns the context's path, or CTI_EMPTY_PATH
 * if the event is passed over. */
uint32_t cti_otf2_on_context(cti_otf2_events *events, uint8_t kind, uint64_t time, uint32_t context, uint32_t distance);

typedef struct {
    uint32_t team, creator, generation;
} cti_otf2_task;

/* The events of OTF2 1.0 have the last two in one number. */
static inline cti_otf2_task cti_otf2_old_task(uint64_t id)
{
    return (cti_otf2_task){UINT32_MAX, (uint32_t)(id >> 32), (uint32_t)id};
}

void cti_otf2_on_task_switch(const cti_otf2_events *events, uint64_t time, cti_otf2_task task);
void cti_otf2_on_task_complete(const cti_otf2_events *events, uint64_t time, cti_otf2_task task);

void cti_otf2_on_measurement(cti_otf2_events *events, uint64_t time, uint8_t mode);
void cti_otf2_on_unknown(cti_otf2_events *events);

/* Where one of the selected metrics, counted from 0, is among the values of a metric event. Or CTI_ABSENT. */
static inline size_t cti_otf2_counter_position(const cti_otf2_events *events, uint32_t metric, size_t selected)
{
    const size_t counter = events->archive->catalog->input.selected_metrics[selected];
    return cti_map_get(&events->archive->counter_positions, cti_pair(metric, counter));
}

static inline void cti_otf2_on_counter(const cti_otf2_events *events, size_t selected, uint8_t type, uint64_t value)
{
    if (type == OTF2_TYPE_UINT64) cti_sink_set_counter(events->sink, selected, value);
    if (type == OTF2_TYPE_INT64) cti_sink_set_counter(events->sink, selected, value <= INT64_MAX ? value : 0);
}

/* Takes any value of a metric event, and passes on those of sampled counters. */
void cti_otf2_on_value(const cti_otf2_events *events, uint64_t time, uint32_t metric, uint8_t position, uint8_t type,
                       uint64_t bits);

/* Counts any event, by its first byte. */
void cti_otf2_on_any(const cti_otf2_events *events, uint64_t time, uint8_t kind);

/* Under CTI_READ_COUNTS, lets a decoder add to the sink's counts by itself. */
void cti_otf2_name_kinds(cti_sink *sink);

#endif
