/* CTI's own decoder of event files. native.c decodes any record; fast_path.c decodes the common ones faster. */
#ifndef CTI_READERS_OTF2_NATIVE_H
#define CTI_READERS_OTF2_NATIVE_H

#include "cti/base/specialised.h"
#include "readers/otf2/events/messages.h"
#include "readers/otf2/files/location_files.h"
#include "readers/otf2/native/enter_cache.h"

/* Added to the CTI_READ_* flags: the first is set when a counter is selected, the second in every read. */
enum { CTI_OTF2_READ_COUNTER = 1 << 28, CTI_OTF2_READ_ALWAYS = 1 << 29 };

/* For each first byte, the flags under which its record has to be decoded. */
extern const unsigned cti_otf2_needed_for[256];

typedef struct {
    cti_otf2_events events;
    cti_otf2_location_files files;
    unsigned wanted;   /* flags */
    bool no_fast_path; /* which gives no raw calls */
    uint64_t time;     /* the latest timestamp, as the file has it */
    cti_otf2_enter_cache cache;
} cti_otf2_native;

CTI_SPECIALISED void cti_otf2_decode_message(cti_otf2_native *self, uint8_t kind, uint64_t time,
                                             cti_otf2_fields *fields)
{
    cti_otf2_message message = {.nonblocking = kind == CTI_OTF2_MpiIsend || kind == CTI_OTF2_MpiIrecv};
    message.peer = cti_otf2_u32(fields);
    message.comm = cti_otf2_map(&self->files.local.comms, cti_otf2_u32(fields));
    message.tag = cti_otf2_u32(fields);
    message.bytes = cti_otf2_u64(fields);
    if (message.nonblocking) message.request = cti_otf2_u64(fields);
    const bool sending = kind == CTI_OTF2_MpiSend || kind == CTI_OTF2_MpiIsend;
    if (!fields->bad)
        cti_otf2_on_message(&self->events, sending ? CTI_RECORD_SEND : CTI_RECORD_RECEIVE, time, &message);
}

CTI_SPECIALISED void cti_otf2_decode_collective(cti_otf2_native *self, uint8_t kind, uint64_t time,
                                                cti_otf2_fields *fields)
{
    cti_otf2_collective collective = {.nonblocking = kind == CTI_OTF2_NonBlockingCollectiveComplete};
    collective.operation = cti_otf2_u8(fields);
    collective.comm = cti_otf2_map(&self->files.local.comms, cti_otf2_u32(fields));
    collective.root = cti_otf2_u32(fields);
    collective.sent = cti_otf2_u64(fields);
    collective.received = cti_otf2_u64(fields);
    if (collective.nonblocking) collective.request = cti_otf2_u64(fields);
    if (!fields->bad) cti_otf2_on_collective(&self->events, time, &collective);
}

CTI_SPECIALISED void cti_otf2_decode_request(cti_otf2_native *self, CTI_Record_kind kind, uint64_t time,
                                             cti_otf2_fields *fields)
{
    const uint64_t request = cti_otf2_u64(fields);
    if (!fields->bad) cti_otf2_on_request(&self->events, kind, time, request);
}

/* Decodes an MPI event, and passes it on unless its fields are bad. False for any other kind. It is inline so that the
 * fast path gets a copy for its one byte order. */
CTI_SPECIALISED bool cti_otf2_decode_mpi(cti_otf2_native *self, uint8_t kind, uint64_t time, cti_otf2_fields *fields)
{
    switch (kind) {
    case CTI_OTF2_MpiSend:
    case CTI_OTF2_MpiIsend:
    case CTI_OTF2_MpiRecv:
    case CTI_OTF2_MpiIrecv: cti_otf2_decode_message(self, kind, time, fields); break;
    case CTI_OTF2_MpiIsendComplete: cti_otf2_decode_request(self, CTI_RECORD_SEND_COMPLETE, time, fields); break;
    case CTI_OTF2_MpiIrecvRequest: cti_otf2_decode_request(self, CTI_RECORD_RECEIVE_POSTED, time, fields); break;
    case CTI_OTF2_MpiRequestCancelled: cti_otf2_decode_request(self, CTI_RECORD_CANCELLED, time, fields); break;
    case CTI_OTF2_MpiCollectiveBegin:
        (void)cti_sink_add_message(self->events.sink, CTI_RECORD_COLLECTIVE_BEGIN, time);
        break;
    case CTI_OTF2_MpiCollectiveEnd:
    case CTI_OTF2_NonBlockingCollectiveComplete: cti_otf2_decode_collective(self, kind, time, fields); break;
    default: return false;
    }
    return true;
}

/* Passes on the selected counters' values from the fields that follow a metric event's id. */
CTI_SPECIALISED void cti_otf2_decode_counters(cti_otf2_native *self, uint32_t metric, cti_otf2_fields *fields)
{
    const size_t count = cti_otf2_u8(fields);
    uint8_t types[UINT8_MAX];
    uint64_t values[UINT8_MAX];
    for (size_t selected = 0, decoded = 0; selected < self->events.metric_count; selected++) {
        const size_t position = cti_otf2_counter_position(&self->events, metric, selected);
        if (position >= count) continue;
        for (; decoded <= position; decoded++) {
            types[decoded] = cti_otf2_u8(fields);
            values[decoded] = cti_otf2_u64(fields);
        }
        if (!fields->bad) cti_otf2_on_counter(&self->events, selected, types[position], values[position]);
    }
}

/* Decodes buffered records for as long as they are common ones that need no repair, and stops before any other. The
 * sink must have room for a batch of records and one more. */
void cti_otf2_fast_path(cti_otf2_native *self, cti_sink *sink);

/* Lets the fast path recognise the latest record, an enter that made the sink's top call, and its leave. For a calling
 * context, path is its own. */
int cti_otf2_cache_enter(cti_otf2_native *self, cti_sink *sink, uint32_t path);

#endif
