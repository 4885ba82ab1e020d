/* CTI's own decoder of event files. native.c decodes any record; fast_path.c decodes the common ones faster. */
#ifndef CTI_READERS_OTF2_NATIVE_H
#define CTI_READERS_OTF2_NATIVE_H

#include "readers/otf2/enter_cache.h"
#include "readers/otf2/events.h"
#include "readers/otf2/location_files.h"

/* Added to the CTI_READ_* flags: the first is set when a counter is selected, the second in every read. */
enum { CTI_OTF2_READ_COUNTER = 1 << 6, CTI_OTF2_READ_ALWAYS = 1 << 7 };

/* For each first byte, the flags under which its record has to be decoded. */
extern const uint8_t cti_otf2_needed_for[256];

typedef struct {
    cti_otf2_events events;
    cti_otf2_location_files files;
    unsigned wanted; /* flags */
    bool by_counter; /* rules out the fast path, which measures only time */
    uint64_t time;   /* the latest timestamp, as the file has it */
    cti_otf2_enter_cache cache;
} cti_otf2_native;

/* kind is CTI_RECORD_SEND or CTI_RECORD_RECEIVE. Passes nothing on if the fields are bad. */
static inline __attribute__((always_inline)) void cti_otf2_decode_message(cti_otf2_native *self, CTI_Record_kind kind,
                                                                          uint64_t time, cti_otf2_fields *fields)
{
    const uint32_t peer = cti_otf2_u32(fields);
    const uint32_t comm = cti_otf2_map(&self->files.local.comms, cti_otf2_u32(fields));
    const uint32_t tag = cti_otf2_u32(fields);
    const uint64_t bytes = cti_otf2_u64(fields);
    if (!fields->bad) cti_otf2_on_message(&self->events, kind, time, peer, comm, tag, bytes);
}

/* Decodes buffered records for as long as they are common ones that need no repair, and stops before any other. The
 * sink must have room for a batch of records and one more. */
void cti_otf2_fast_path(cti_otf2_native *self, cti_sink *sink);

/* Lets the fast path recognise the latest record, an enter that made the sink's top call, and its leave. */
int cti_otf2_cache_enter(cti_otf2_native *self, cti_sink *sink);

#endif
