#include "cti/p2p/match.h"

#include "cti/p2p/control.h"
#include "cti/p2p/mismatch.h"
#include "cti/p2p/rendezvous.h"

#include <stdlib.h>

/* A receiver that is a little behind keeps nearly every message, so the memory of small ones is used again. */
enum { SMALL_MESSAGE = 64, SPARE_MESSAGES = 256 };

static CTI_Request receive_of(cti_queue_entry *entry)
{
    return CTI_OWNER(entry, struct CTI_Request_s, entry);
}

static cti_queues *queues_of(cti_source *source, bool collective)
{
    return collective ? &source->collective : &source->user;
}

static void raise_for_message(CTI_Group group, const cti_message *message, uint64_t partner, int event)
{
    cti_group_raise(group, (CTI_Event_info){.event = event,
                                            .subject = CTI_SUBJECT_MESSAGE,
                                            .id = message->id,
                                            .partner = partner,
                                            .peer = message->header.source,
                                            .tag = message->header.tag,
                                            .size = message->size});
}

/* A collective's messages match by its number and then in order, so a match must be exactly what was expected. */
static inline bool is_expected(CTI_Request receive, const cti_message *message)
{
    if (CTI_LIKELY(message->size == receive->size &&
                   cti_signature_equal(&message->header.signature, &receive->operation->entry.signature)))
        return true;
    cti_mismatch_report(receive, message);
    return false;
}

/* For an unmatched receive and an unmatched message from the same source, which are of different collectives. That is
 * an error if this rank has finished the message's collective, or the sender had finished the receive's. */
static void check_in_step(CTI_Request receive, const cti_message *message)
{
    if (!receive || !message) return;
    const uint32_t number = (uint32_t)message->header.tag;
    const bool left_over = (int32_t)(number - cti_oldest_unfinished(receive->group)) < 0;
    const bool skipped = message->header.overlap != CTI_OVERLAP_UNKNOWN &&
                         (int32_t)(number - receive->operation->entry.number) > message->header.overlap;
    if (left_over || skipped) cti_mismatch_report(receive, message);
}

static inline void pair(CTI_Request receive, const cti_message *message)
{
    CTI_ASSERT(!receive->partner && (receive->peer == CTI_ANY_SOURCE || receive->peer == message->header.source));
    CTI_ASSERT(!receive->operation == (message->header.signature.call == CTI_CALL_NONE));
    receive->state = CTI_REQUEST_MOVING;
    receive->partner = message->id;
    receive->peer = message->header.source;
    receive->tag = message->header.tag;
    receive->size = message->size;
}

static void take_offer(CTI_Request receive, const cti_message *message, const cti_span *data)
{
    if (message->own_send || message->size <= CTI_EAGER_LIMIT) cti_span_copy(&receive->span, data);
    if (!message->own_send) {
        cti_rendezvous_answer(receive, &message->offer);
        return;
    }
    message->own_send->state = CTI_REQUEST_MOVING;
    cti_request_finish(message->own_send, CTI_IS_WATCHED(receive->group));
    cti_request_finish(receive, CTI_IS_WATCHED(receive->group));
}

CTI_SPECIALISED void transfer(CTI_Request receive, const cti_message *message, const cti_span *data, bool watched)
{
    receive->group->bytes_received += message->size;
    if (watched) cti_request_raise(receive, CTI_EVENT_REQ_XFER_BEGIN);
    if (message->header.kind == CTI_FRAME_OFFER) {
        take_offer(receive, message, data);
        return;
    }
    if (CTI_LIKELY(!data->type && data->size <= receive->span.size))
        cti_span_write(&receive->span, 0, data->source, data->size);
    else
        cti_span_copy(&receive->span, data);
    cti_request_finish(receive, watched);
}

static inline cti_queue *queue_of(CTI_Request receive)
{
    if (receive->peer == CTI_ANY_SOURCE) return &receive->group->any_source_receives;
    return &queues_of(receive->group->sources.items[receive->peer], receive->operation)->posted;
}

/* Either may be NULL. */
static inline CTI_Request older(CTI_Request a, CTI_Request b)
{
    return b && (!a || b->id < a->id) ? b : a;
}

static inline CTI_Request first_wanting(cti_queue *receives, int tag)
{
    cti_queue_entry *first = cti_queue_first(receives);
    if (CTI_LIKELY(!first || first->tag == tag || first->tag == CTI_ANY_TAG)) return receive_of(first);
    return older(receive_of(cti_queue_search(receives, tag)), receive_of(cti_queue_search(receives, CTI_ANY_TAG)));
}

static inline cti_message *allocate_message(cti_endpoint *endpoint, size_t size, size_t data_size)
{
    if (size > SMALL_MESSAGE) return malloc(sizeof(cti_message) + data_size);
    if (!endpoint->spare_messages.first) return malloc(sizeof(cti_message) + SMALL_MESSAGE);
    endpoint->spare_message_count--;
    return CTI_OWNER(cti_list_pop(&endpoint->spare_messages), cti_message, entry.link);
}

static inline void recycle_message(cti_endpoint *endpoint, cti_message *message)
{
    if (message->size > SMALL_MESSAGE || endpoint->spare_message_count == SPARE_MESSAGES) {
        free(message);
        return;
    }
    endpoint->spare_message_count++;
    cti_list_prepend(&endpoint->spare_messages, &message->entry.link);
}

static bool keep(CTI_Group group, cti_source *source, const cti_message *message, const cti_span *data, bool collective)
{
    cti_message *kept = allocate_message(group->endpoint, message->size, data->size);
    if (!kept) {
        cti_group_fail(group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
        return false;
    }
    *kept = *message;
    cti_span_read(data, 0, kept + 1, data->size);
    cti_queue_append(&queues_of(source, collective)->unexpected, &kept->entry, kept->header.tag);
    if (!collective) cti_queue_append(&group->arrivals, &kept->arrival, kept->header.tag);

    cti_endpoint *endpoint = group->endpoint;
    const size_t cost = cti_message_cost(endpoint, kept);
    source->queued_bytes += cost;
    endpoint->queued_bytes += cost;
    if (CTI_UNLIKELY(endpoint->queued_bytes > endpoint->queue_limit)) cti_endpoint_overflow(endpoint);
    return true;
}

static inline void unqueue(CTI_Group group, cti_message *message, bool collective)
{
    cti_source *source = group->sources.items[message->header.source];
    cti_queue_remove(&queues_of(source, collective)->unexpected, &message->entry);
    if (!collective) cti_queue_remove(&group->arrivals, &message->arrival);

    const size_t cost = cti_message_cost(group->endpoint, message);
    CTI_ASSERT(cost <= source->queued_bytes && source->queued_bytes <= group->endpoint->queued_bytes);
    source->queued_bytes -= cost;
    group->endpoint->queued_bytes -= cost;
}

CTI_SPECIALISED void arrive_as(CTI_Group group, const cti_message *message, const cti_span *data, bool collective,
                               bool watched)
{
    cti_source *source = cti_group_source(group, message->header.source);
    if (!source) return;
    if (watched) {
        raise_for_message(group, message, 0, CTI_EVENT_MSG_ARRIVED);
        raise_for_message(group, message, 0, CTI_EVENT_SEARCH_POSTED_Q_BEGIN);
    }
    const int tag = message->header.tag;
    CTI_Request receive =
        collective ? receive_of(cti_queue_find(&source->collective.posted, tag))
                   : older(first_wanting(&source->user.posted, tag), first_wanting(&group->any_source_receives, tag));
    if (!receive) {
        if (collective) check_in_step(receive_of(cti_queue_first(&source->collective.posted)), message);
        const bool kept = keep(group, source, message, data, collective);
        if (watched && kept) raise_for_message(group, message, 0, CTI_EVENT_MSG_INSERT_IN_UNEX_Q);
        if (watched) raise_for_message(group, message, 0, CTI_EVENT_SEARCH_POSTED_Q_END);
        return;
    }
    if (collective && !is_expected(receive, message)) return;
    cti_queue_remove(queue_of(receive), &receive->entry);
    pair(receive, message);
    if (watched) {
        cti_request_raise(receive, CTI_EVENT_REQ_REMOVE_FROM_POSTED_Q);
        raise_for_message(group, message, receive->id, CTI_EVENT_MSG_MATCH_POSTED_REQ);
        raise_for_message(group, message, receive->id, CTI_EVENT_SEARCH_POSTED_Q_END);
    }
    transfer(receive, message, data, watched);
}

static void arrive(CTI_Group group, const cti_message *message, const cti_span *data)
{
    if (message->header.signature.call != CTI_CALL_NONE)
        arrive_as(group, message, data, true, false);
    else if (CTI_IS_WATCHED(group))
        arrive_as(group, message, data, false, true);
    else
        arrive_as(group, message, data, false, false);
}

void cti_match_own(CTI_Request send, bool synchronous)
{
    CTI_Group group = send->group;
    const cti_frame_kind kind = synchronous ? CTI_FRAME_OFFER : CTI_FRAME_EAGER;
    const cti_message message = {.header = cti_message_header(group, kind, send->tag, send->operation),
                                 .id = ++group->endpoint->last_id,
                                 .size = send->size,
                                 .member = group->endpoint->job.rank,
                                 .own_send = synchronous ? send : NULL};
    if (synchronous) send->state = CTI_REQUEST_POSTED;
    arrive(group, &message, &send->span);
    if (!synchronous && !group->failure) cti_request_finish(send, CTI_IS_WATCHED(group));
}

/* Leaves in `payload` the data that came with it. False if it is malformed. */
static bool read_offer(cti_endpoint *endpoint, cti_message *message, cti_span *payload)
{
    if (payload->size < sizeof message->offer) return false;
    memcpy(&message->offer, payload->source, sizeof message->offer);
    message->size = message->offer.size;
    if (cti_message_is_checkpoint(message)) endpoint->may_hold_senders = true;
    *payload = cti_span_slice(payload, sizeof message->offer, payload->size - sizeof message->offer);
    return payload->size == (message->size <= CTI_EAGER_LIMIT ? message->size : 0);
}

void cti_deliver(void *core, int peer, const void *frame, size_t size)
{
    cti_endpoint *endpoint = core;
    endpoint->moves++;
    cti_message message;
    const cti_header *header = &message.header;
    if (CTI_UNLIKELY(size < sizeof *header)) {
        cti_endpoint_fail(endpoint, CTI_FAIL(CTI_ERR_BACKEND, "a frame from world rank %d is cut short", peer));
        return;
    }
    memcpy(&message.header, frame, sizeof *header);
    cti_span data = cti_span_bytes((const char *)frame + sizeof *header, size - sizeof *header);

    CTI_Group group = endpoint->recent_group;
    if (CTI_UNLIKELY(!group || group->context != header->context)) group = cti_group_find(endpoint, header->context);
    if (CTI_UNLIKELY(!group || cti_group_is_outsider(group, header->source, peer))) return;

    message.size = data.size;
    const bool is_message = CTI_LIKELY(header->kind == CTI_FRAME_EAGER) ||
                            (header->kind == CTI_FRAME_OFFER && read_offer(endpoint, &message, &data));
    if (CTI_UNLIKELY(!is_message || group->failure)) {
        cti_control_take_frame(group, header, &data);
        return;
    }
    message.own_send = NULL;
    message.id = ++endpoint->last_id;
    message.member = peer;
    arrive(group, &message, &data);
}

/* Drops all the messages of a failed group, or else those from outsiders. */
static void drop_messages(CTI_Group group, cti_source *source, bool collective, bool all)
{
    cti_queue_entry *next = cti_queue_first(&queues_of(source, collective)->unexpected);
    for (cti_message *message = NULL; (message = cti_message_of(next));) {
        next = cti_queue_next(next);
        if (!all && !cti_group_is_outsider(group, message->header.source, message->member)) continue;
        unqueue(group, message, collective);
        if (message->own_send) cti_request_complete(message->own_send, group->failure);
        free(message);
    }
}

void cti_match_drop_outsiders(CTI_Group group)
{
    for (size_t rank = 0; rank < group->sources.capacity; rank++) {
        if (!group->sources.items[rank]) continue;
        drop_messages(group, group->sources.items[rank], false, false);
        drop_messages(group, group->sources.items[rank], true, false);
    }
}

/* source is NULL for any source. */
static inline cti_message *oldest_message(CTI_Request receive, cti_source *source)
{
    cti_queue *queue = source ? &source->user.unexpected : &receive->group->arrivals;
    cti_queue_entry *entry = receive->tag == CTI_ANY_TAG ? cti_queue_first(queue) : cti_queue_find(queue, receive->tag);
    return source ? cti_message_of(entry) : CTI_OWNER(entry, cti_message, arrival);
}

CTI_SPECIALISED void post(CTI_Request receive, cti_source *source, bool collective, bool watched)
{
    CTI_Group group = receive->group;
    if (watched) {
        cti_request_raise(receive, CTI_EVENT_REQ_ACTIVATE);
        cti_request_raise(receive, CTI_EVENT_SEARCH_UNEX_Q_BEGIN);
    }
    cti_message *message = collective ? cti_message_of(cti_queue_find(&source->collective.unexpected, receive->tag))
                                      : oldest_message(receive, source);
    if (collective && !message) check_in_step(receive, cti_message_of(cti_queue_first(&source->collective.unexpected)));
    if (!message || (collective && !is_expected(receive, message))) {
        if (watched) cti_request_raise(receive, CTI_EVENT_SEARCH_UNEX_Q_END);
        receive->state = CTI_REQUEST_POSTED;
        cti_queue_append(queue_of(receive), &receive->entry, receive->tag);
        if (watched) cti_request_raise(receive, CTI_EVENT_REQ_INSERT_IN_POSTED_Q);
        return;
    }
    unqueue(group, message, collective);
    pair(receive, message);
    if (watched) {
        cti_request_raise(receive, CTI_EVENT_REQ_MATCH_UNEX);
        raise_for_message(group, message, receive->id, CTI_EVENT_MSG_REMOVE_FROM_UNEX_Q);
        cti_request_raise(receive, CTI_EVENT_SEARCH_UNEX_Q_END);
    }
    const cti_span data = cti_span_bytes(message + 1, message->size);
    transfer(receive, message, &data, watched);
    recycle_message(group->endpoint, message);
}

/* False, with the request complete, if its group has failed. */
static inline bool find_source(CTI_Request receive, cti_source **source)
{
    CTI_Group group = receive->group;
    *source = receive->peer == CTI_ANY_SOURCE ? NULL : cti_group_source(group, receive->peer);
    if (CTI_UNLIKELY(group->failure)) cti_request_complete(receive, group->failure);
    return !group->failure;
}

void cti_receive_start(CTI_Request receive)
{
    cti_source *source = NULL;
    if (!find_source(receive, &source)) return;
    CTI_ASSERT(source || !receive->operation);
    if (receive->operation && source)
        post(receive, source, true, false);
    else if (CTI_IS_WATCHED(receive->group))
        post(receive, source, false, true);
    else
        post(receive, source, false, false);
}

static void withdraw_own_send(CTI_Request send)
{
    cti_queue_entry *entry = cti_queue_first(&send->group->sources.items[send->peer]->user.unexpected);
    while (cti_message_of(entry)->own_send != send) entry = cti_queue_next(entry);
    cti_message *message = cti_message_of(entry);
    unqueue(send->group, message, false);
    if (CTI_IS_WATCHED(send->group)) raise_for_message(send->group, message, 0, CTI_EVENT_MSG_REMOVE_FROM_UNEX_Q);
    free(message);
}

void cti_request_withdraw(CTI_Request request, int result)
{
    CTI_ASSERT(request->state == CTI_REQUEST_POSTED);
    if (request->role == CTI_SUBJECT_SEND) {
        withdraw_own_send(request);
    } else {
        cti_queue_remove(queue_of(request), &request->entry);
        cti_request_event(request, CTI_EVENT_REQ_REMOVE_FROM_POSTED_Q);
    }
    cti_request_complete(request, result);
}

static void withdraw_all(const cti_queue *receives, int result)
{
    while (cti_queue_first(receives)) cti_request_withdraw(receive_of(cti_queue_first(receives)), result);
}

void cti_match_abandon(CTI_Group group)
{
    withdraw_all(&group->any_source_receives, group->failure);
    for (size_t rank = 0; rank < group->sources.capacity; rank++) {
        cti_source *source = group->sources.items[rank];
        if (!source) continue;
        withdraw_all(&source->user.posted, group->failure);
        withdraw_all(&source->collective.posted, group->failure);
        drop_messages(group, source, false, true);
        drop_messages(group, source, true, true);
    }
}

void cti_probe_search(CTI_Request probe)
{
    cti_source *source = NULL;
    if (!find_source(probe, &source)) return;
    cti_request_event(probe, CTI_EVENT_SEARCH_UNEX_Q_BEGIN);
    const cti_message *message = oldest_message(probe, source);
    if (message) {
        pair(probe, message);
        probe->state = CTI_REQUEST_COMPLETE;
    }
    cti_request_event(probe, CTI_EVENT_SEARCH_UNEX_Q_END);
}
