/* PERUSE events as OTF2 records. Requests overlap and regions must nest, so regions show the rank's state. */
#include "readers/otf2_writer/recording.h"

typedef struct {
    OTF2_EvtWriter *writer;
    uint64_t first_request; /* requests with lower ids began before the recording */
    int64_t open[CTI_RECORDING_REGION_COUNT];
    cti_recording_region state; /* the open region inside RECORDING, if it is another */
} translator;

static bool began_earlier(const translator *self, const CTI_Event_info *event)
{
    return event->id < self->first_request;
}

static void count_open(translator *self, const CTI_Event_info *event)
{
    const int requests = !began_earlier(self, event);
    const int sends = requests && event->subject == CTI_SUBJECT_SEND;
    switch (event->event) {
    case CTI_EVENT_REQ_ACTIVATE: self->open[CTI_RECORDING_REGION_SEND] += sends; break;
    case CTI_EVENT_REQ_COMPLETE: self->open[CTI_RECORDING_REGION_SEND] -= sends; break;
    case CTI_EVENT_REQ_INSERT_IN_POSTED_Q: self->open[CTI_RECORDING_REGION_RECEIVE] += requests; break;
    case CTI_EVENT_REQ_REMOVE_FROM_POSTED_Q: self->open[CTI_RECORDING_REGION_RECEIVE] -= requests; break;
    case CTI_EVENT_REQ_XFER_BEGIN: self->open[CTI_RECORDING_REGION_TRANSFER] += requests; break;
    case CTI_EVENT_REQ_XFER_END: self->open[CTI_RECORDING_REGION_TRANSFER] -= requests; break;
    case CTI_EVENT_SEARCH_POSTED_Q_BEGIN: self->open[CTI_RECORDING_REGION_SEARCH_POSTED]++; break;
    case CTI_EVENT_SEARCH_POSTED_Q_END: self->open[CTI_RECORDING_REGION_SEARCH_POSTED]--; break;
    case CTI_EVENT_SEARCH_UNEX_Q_BEGIN: self->open[CTI_RECORDING_REGION_SEARCH_UNEXPECTED]++; break;
    case CTI_EVENT_SEARCH_UNEX_Q_END: self->open[CTI_RECORDING_REGION_SEARCH_UNEXPECTED]--; break;
    default: break;
    }
}

static OTF2_ErrorCode change_state(translator *self, cti_recording_region state, uint64_t time)
{
    if (state == self->state) return OTF2_SUCCESS;
    if (self->state != CTI_RECORDING_REGION_RECORDING)
        RECORDING_TRY(OTF2_EvtWriter_Leave(self->writer, NULL, time, self->state));
    self->state = state;
    return state == CTI_RECORDING_REGION_RECORDING ? OTF2_SUCCESS
                                                   : OTF2_EvtWriter_Enter(self->writer, NULL, time, state);
}

static OTF2_ErrorCode write_start(OTF2_EvtWriter *writer, const CTI_Event_info *event)
{
    if (event->subject == CTI_SUBJECT_RECV) return OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, event->time, event->id);
    return OTF2_EvtWriter_MpiIsend(writer, NULL, event->time, (uint32_t)event->peer, CTI_RECORDING_COMM,
                                   (uint32_t)event->tag, event->size, event->id);
}

static OTF2_ErrorCode write_completion(OTF2_EvtWriter *writer, const CTI_Event_info *event)
{
    if (event->subject == CTI_SUBJECT_SEND)
        return OTF2_EvtWriter_MpiIsendComplete(writer, NULL, event->time, event->id);
    if (!event->partner) return OTF2_EvtWriter_MpiRequestCancelled(writer, NULL, event->time, event->id);
    return OTF2_EvtWriter_MpiIrecv(writer, NULL, event->time, (uint32_t)event->peer, CTI_RECORDING_COMM,
                                   (uint32_t)event->tag, event->size, event->id);
}

/* A receive from before the recording has no request to complete, but its sender's record needs a partner. */
static OTF2_ErrorCode write_earlier_completion(OTF2_EvtWriter *writer, const CTI_Event_info *event)
{
    if (event->subject != CTI_SUBJECT_RECV || !event->partner) return OTF2_SUCCESS;
    return OTF2_EvtWriter_MpiRecv(writer, NULL, event->time, (uint32_t)event->peer, CTI_RECORDING_COMM,
                                  (uint32_t)event->tag, event->size);
}

static OTF2_ErrorCode translate(translator *self, const CTI_Event_info *event)
{
    if (event->event == CTI_EVENT_REQ_ACTIVATE && began_earlier(self, event)) self->first_request = event->id;
    if (event->event == CTI_EVENT_REQ_COMPLETE)
        RECORDING_TRY((began_earlier(self, event) ? write_earlier_completion : write_completion)(self->writer, event));
    count_open(self, event);
    cti_recording_region state = CTI_RECORDING_REGION_COUNT - 1;
    while (state != CTI_RECORDING_REGION_RECORDING && self->open[state] <= 0) state--;
    RECORDING_TRY(change_state(self, state, event->time));
    return event->event == CTI_EVENT_REQ_ACTIVATE ? write_start(self->writer, event) : OTF2_SUCCESS;
}

OTF2_ErrorCode cti_recording_write_events(OTF2_EvtWriter *writer, CTI_Recorder recorder)
{
    const CTI_Recording *summary = CTI_Recorder_summary(recorder);
    translator self = {.writer = writer, .first_request = UINT64_MAX};
    RECORDING_TRY(OTF2_EvtWriter_Enter(writer, NULL, 0, CTI_RECORDING_REGION_RECORDING));
    uint64_t latest = 0;
    for (size_t i = 0; i < summary->events; i++) {
        const CTI_Event_info *event = CTI_Recorder_event(recorder, i);
        RECORDING_TRY(translate(&self, event));
        latest = event->time;
    }
    /* Nothing is known of the time after the buffer filled. */
    const uint64_t end = summary->dropped ? latest : summary->duration;
    RECORDING_TRY(change_state(&self, CTI_RECORDING_REGION_RECORDING, end));
    RECORDING_TRY(OTF2_EvtWriter_Leave(writer, NULL, end, CTI_RECORDING_REGION_RECORDING));
    return summary->dropped ? OTF2_EvtWriter_MeasurementOnOff(writer, NULL, end, OTF2_MEASUREMENT_OFF) : OTF2_SUCCESS;
}
