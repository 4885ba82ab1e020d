/* How long requests and messages stood in the queues, and which side of each message was late.
 *
 * The queues alone cannot tell who was late, since a message arrives only once its receiver calls CTI. So each rank
 * tells its receivers when its sends began. One sender's messages arrive in order, which pairs them up. */
#include "cti/base/map.h"
#include "cti/collective.h"
#include "cti/recorder/recorder.h"

#include <stdlib.h>

typedef struct {
    uint64_t time, size;
    int64_t tag;
} departure;

/* The sends of one peer to this rank that have yet to be seen arriving. */
typedef struct {
    const departure *next, *end;
    CTI_Waits late_sender, late_receiver;
} channel;

typedef struct {
    CTI_Recorder recorder;
    channel *channels;
    const departure *departures;
    cti_map begun;  /* a receive's id to its first event, and a message's to its departure */
    cti_map queued; /* an id to the event that put it in a queue */
} analysis;

static void add_wait(CTI_Waits *waits, uint64_t time)
{
    waits->count++;
    waits->total += time;
    if (time > waits->longest) waits->longest = time;
}

static bool is_departure(const CTI_Event_info *event)
{
    return event->event == CTI_EVENT_REQ_ACTIVATE && event->subject == CTI_SUBJECT_SEND;
}

/* Sorts this rank's sends by peer, into memory that the caller frees, and counts each peer's bytes in sizes. */
static int list_departures(CTI_Recorder recorder, size_t sizes[], departure **listed)
{
    const CTI_Event_info *const end = recorder->events + recorder->summary.events;
    size_t *next = calloc((size_t)recorder->size + 1, sizeof *next);
    if (!next) return CTI_OUT_OF_MEMORY();
    for (const CTI_Event_info *event = recorder->events; event < end; event++)
        if (is_departure(event)) sizes[event->peer] += sizeof(departure);
    for (int peer = 0; peer < recorder->size; peer++) next[peer + 1] = next[peer] + sizes[peer] / sizeof(departure);
    *listed = calloc(next[recorder->size] + 1, sizeof(departure));
    for (const CTI_Event_info *event = recorder->events; *listed && event < end; event++)
        if (is_departure(event)) (*listed)[next[event->peer]++] = (departure){event->time, event->size, event->tag};
    free(next);
    return *listed ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

/* An arrival that is not the sender's next recorded send left before the start, or after the sender's buffer filled. */
static int note_arrival(analysis *self, const CTI_Event_info *event)
{
    channel *from = &self->channels[event->peer];
    if (from->next == from->end || from->next->tag != event->tag || from->next->size != event->size) return CTI_SUCCESS;
    return cti_map_put(&self->begun, event->id, (size_t)(from->next++ - self->departures));
}

static void note_match(const analysis *self, int peer, uint64_t receive_id, uint64_t message_id)
{
    const size_t receive = cti_map_get(&self->begun, receive_id);
    const size_t send = cti_map_get(&self->begun, message_id);
    if (receive == CTI_ABSENT || send == CTI_ABSENT) return;
    CTI_Recording *summary = &self->recorder->summary;
    channel *from = &self->channels[peer];
    const uint64_t posted = self->recorder->events[receive].time;
    const uint64_t sent = self->departures[send].time;
    const uint64_t gap = sent > posted ? sent - posted : posted - sent;
    add_wait(sent > posted ? &from->late_sender : &from->late_receiver, gap);
    add_wait(sent > posted ? &summary->late_senders : &summary->late_receives, gap);
}

static void note_removal(const analysis *self, const CTI_Event_info *event, CTI_Waits *queue)
{
    const size_t insertion = cti_map_get(&self->queued, event->id);
    if (insertion != CTI_ABSENT) add_wait(queue, event->time - self->recorder->events[insertion].time);
}

static int note_event(analysis *self, size_t index)
{
    CTI_Recording *summary = &self->recorder->summary;
    const CTI_Event_info *event = &self->recorder->events[index];
    switch (event->event) {
    case CTI_EVENT_REQ_ACTIVATE: return is_departure(event) ? CTI_SUCCESS : cti_map_put(&self->begun, event->id, index);
    case CTI_EVENT_MSG_ARRIVED: return note_arrival(self, event);
    case CTI_EVENT_REQ_INSERT_IN_POSTED_Q:
    case CTI_EVENT_MSG_INSERT_IN_UNEX_Q: return cti_map_put(&self->queued, event->id, index);
    case CTI_EVENT_REQ_REMOVE_FROM_POSTED_Q: note_removal(self, event, &summary->posted); break;
    case CTI_EVENT_MSG_REMOVE_FROM_UNEX_Q: note_removal(self, event, &summary->unexpected); break;
    case CTI_EVENT_REQ_MATCH_UNEX: note_match(self, event->peer, event->id, event->partner); break;
    case CTI_EVENT_MSG_MATCH_POSTED_REQ: note_match(self, event->peer, event->partner, event->id); break;
    default: break;
    }
    return CTI_SUCCESS;
}

static int keep_lateness(CTI_Recorder recorder, int sender, bool sender_was_late, CTI_Waits waits)
{
    const cti_lateness lateness = {sender, recorder->rank, sender_was_late, waits};
    return waits.count ? CTI_ARRAY_PUSH(&recorder->lateness, lateness) : CTI_SUCCESS;
}

static int note_events(analysis *self, const size_t sizes[])
{
    CTI_Recorder recorder = self->recorder;
    if (!self->channels) return CTI_OUT_OF_MEMORY();
    const departure *next = self->departures;
    for (int peer = 0; peer < recorder->size; peer++) {
        if (sizes[peer] == 0) continue;
        self->channels[peer] = (channel){.next = next, .end = next + sizes[peer] / sizeof *next};
        next = self->channels[peer].end;
    }
    for (size_t index = 0; index < recorder->summary.events; index++) CTI_TRY(note_event(self, index));
    for (int peer = 0; peer < recorder->size; peer++) {
        CTI_TRY(keep_lateness(recorder, peer, true, self->channels[peer].late_sender));
        CTI_TRY(keep_lateness(recorder, peer, false, self->channels[peer].late_receiver));
    }
    return CTI_SUCCESS;
}

static int analyse(CTI_Recorder recorder, const departure *departures, const size_t sizes[])
{
    analysis self = {recorder, calloc((size_t)recorder->size, sizeof(channel)), departures, {0}, {0}};
    const int result = note_events(&self, sizes);
    cti_map_free(&self.begun);
    cti_map_free(&self.queued);
    free(self.channels);
    return result;
}

int cti_recorder_measure_waits(CTI_Recorder recorder)
{
    CTI_Group group = recorder->summary.group;
    size_t *sizes = calloc(2 * (size_t)recorder->size, sizeof *sizes);
    if (!sizes) return CTI_Agree(group, CTI_OUT_OF_MEMORY());
    size_t *incoming_sizes = sizes + recorder->size;
    departure *outgoing = NULL;
    void *incoming = NULL;
    int result = CTI_Agree(group, list_departures(recorder, sizes, &outgoing));
    if (result == CTI_SUCCESS) result = CTI_Alltoallv_alloc(group, outgoing, sizes, &incoming, incoming_sizes);
    if (result == CTI_SUCCESS) result = CTI_Agree(group, analyse(recorder, incoming, incoming_sizes));
    free(incoming);
    free(outgoing);
    free(sizes);
    return result;
}
