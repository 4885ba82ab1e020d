#include "cti/p2p/match.h"

#include "cti/p2p/mismatch.h"
#include "cti/p2p/rendezvous.h"

#include <stdlib.h>

static CTI_Request receive_of(cti_link *link)
{
    return CTI_OWNER(link, struct CTI_Request_s, link);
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

/* A collective's messages match in order alone, so the next one must be exactly the one expected. */
static inline bool is_expected(CTI_Request receive, const cti_message *message)
{
    CTI_Group group = receive->group;
    const cti_header *header = &message->header;
    if (CTI_LIKELY(header->tag == receive->tag && message->size == receive->size &&
                   cti_signature_equal(&header->signature, &group->entry.signature)))
        return true;
    cti_mismatch_report_message(group, header->source, &(cti_entry){header->signature, (uint32_t)header->tag},
                                message->size, receive->size);
    return false;
}

static inline bool wants_tag(CTI_Request receive, int tag)
{
    return receive->tag == tag || receive->tag == CTI_ANY_TAG;
}

static inline void pair(CTI_Request receive, const cti_message *message)
{
    CTI_ASSERT(!receive->partner && (receive->peer == CTI_ANY_SOURCE || receive->peer == message->header.source));
    CTI_ASSERT(receive->collective == (message->header.signature.call != CTI_CALL_NONE));
    receive->state = CTI_REQUEST_MOVING;
    receive->partner = message->id;
    receive->peer = message->header.source;
    receive->tag = message->header.tag;
    receive->size = message->size;
}

CTI_SPECIALISED void transfer(CTI_Request receive, const cti_message *message, const cti_span *data, bool watched)
{
    receive->group->bytes_received += message->size;
    if (watched) cti_request_raise(receive, CTI_EVENT_REQ_XFER_BEGIN);
    if (message->header.kind == CTI_FRAME_OFFER) {
        cti_rendezvous_answer(receive, &message->offer);
        return;
    }
    if (CTI_LIKELY(!data->type && data->size <= receive->span.size))
        cti_span_write(&receive->span, 0, data->source, data->size);
    else
        cti_span_copy(&receive->span, data);
    cti_request_finish(receive, watched);
}

static inline cti_list *queue_of(CTI_Request receive)
{
    if (receive->peer == CTI_ANY_SOURCE) return &receive->group->any_source_receives;
    return &queues_of(receive->group->sources.items[receive->peer], receive->collective)->posted;
}

static inline CTI_Request first_wanting(const cti_list *receives, int tag)
{
    cti_link *link = receives->first;
    while (link && !wants_tag(receive_of(link), tag)) link = link->next;
    return receive_of(link);
}

static inline CTI_Request oldest_receive(CTI_Group group, const cti_source *source, int tag)
{
    CTI_Request named = first_wanting(&source->user.posted, tag);
    CTI_Request any = first_wanting(&group->any_source_receives, tag);
    return any && (!named || any->id < named->id) ? any : named;
}

static bool keep(CTI_Group group, cti_source *source, const cti_message *message, const cti_span *data, bool collective)
{
    cti_message *kept = malloc(sizeof *kept + data->size);
    if (!kept) {
        cti_group_fail(group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
        return false;
    }
    *kept = *message;
    cti_span_read(data, 0, kept + 1, data->size);
    cti_list_append(&queues_of(source, collective)->unexpected, &kept->link);
    if (!collective) cti_list_append(&group->arrivals, &kept->arrival);
    return true;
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
    CTI_Request receive =
        collective ? receive_of(source->collective.posted.first) : oldest_receive(group, source, message->header.tag);
    if (!receive) {
        const bool kept = keep(group, source, message, data, collective);
        if (watched && kept) raise_for_message(group, message, 0, CTI_EVENT_MSG_INSERT_IN_UNEX_Q);
        if (watched) raise_for_message(group, message, 0, CTI_EVENT_SEARCH_POSTED_Q_END);
        return;
    }
    if (collective && !is_expected(receive, message)) return;
    cti_list_remove(queue_of(receive), &receive->link);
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

void cti_match_own(CTI_Group group, const cti_header *header, const cti_span *data)
{
    arrive(group, &(cti_message){.header = *header, .id = ++group->endpoint->last_id, .size = data->size}, data);
}

static void take_control_frame(CTI_Group group, const cti_header *header, const cti_span *payload)
{
    if (header->kind == CTI_FRAME_FAILED) {
        cti_group_fail(group, CTI_FAIL(header->tag, "%.*s", (int)payload->size, payload->source), CTI_TELL_NOBODY);
    } else if (header->kind == CTI_FRAME_WAITING) {
        cti_source *source = cti_group_source(group, header->source);
        if (source) source->waiting = (cti_entry){header->signature, (uint32_t)header->tag};
    } else {
        cti_rendezvous_take_frame(group, header, payload);
    }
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
    if (CTI_UNLIKELY(!group || group->failure || cti_group_is_outsider(group, header->source, peer))) return;

    if (CTI_LIKELY(header->kind == CTI_FRAME_EAGER)) {
        message.size = data.size;
    } else if (header->kind == CTI_FRAME_OFFER && data.size == sizeof message.offer) {
        memcpy(&message.offer, data.source, sizeof message.offer);
        message.size = message.offer.size;
        data.size = 0;
    } else {
        take_control_frame(group, header, &data);
        return;
    }
    message.id = ++endpoint->last_id;
    message.member = peer;
    arrive(group, &message, &data);
}

static inline void unqueue(CTI_Group group, cti_message *message, bool collective)
{
    cti_list_remove(&queues_of(group->sources.items[message->header.source], collective)->unexpected, &message->link);
    if (!collective) cti_list_remove(&group->arrivals, &message->arrival);
}

static void drop_outsiders(CTI_Group group, cti_source *source, bool collective)
{
    for (cti_link *link = queues_of(source, collective)->unexpected.first, *next = NULL; link; link = next) {
        next = link->next;
        cti_message *message = CTI_OWNER(link, cti_message, link);
        if (!cti_group_is_outsider(group, message->header.source, message->member)) continue;
        unqueue(group, message, collective);
        free(message);
    }
}

void cti_match_drop_outsiders(CTI_Group group)
{
    for (size_t rank = 0; rank < group->sources.capacity; rank++) {
        if (!group->sources.items[rank]) continue;
        drop_outsiders(group, group->sources.items[rank], false);
        drop_outsiders(group, group->sources.items[rank], true);
    }
}

/* source is NULL for any source. */
static inline cti_message *oldest_message(CTI_Request receive, const cti_source *source)
{
    for (cti_link *link = source ? source->user.unexpected.first : receive->group->arrivals.first; link;
         link = link->next) {
        cti_message *message = source ? CTI_OWNER(link, cti_message, link) : CTI_OWNER(link, cti_message, arrival);
        if (wants_tag(receive, message->header.tag)) return message;
    }
    return NULL;
}

CTI_SPECIALISED void post(CTI_Request receive, cti_source *source, bool collective, bool watched)
{
    CTI_Group group = receive->group;
    if (watched) {
        cti_request_raise(receive, CTI_EVENT_REQ_ACTIVATE);
        cti_request_raise(receive, CTI_EVENT_SEARCH_UNEX_Q_BEGIN);
    }
    cti_message *message = collective ? CTI_OWNER(source->collective.unexpected.first, cti_message, link)
                                      : oldest_message(receive, source);
    if (!message || (collective && !is_expected(receive, message))) {
        if (watched) cti_request_raise(receive, CTI_EVENT_SEARCH_UNEX_Q_END);
        receive->state = CTI_REQUEST_POSTED;
        cti_list_append(queue_of(receive), &receive->link);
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
    free(message);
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
    CTI_ASSERT(source || !receive->collective);
    if (receive->collective && source)
        post(receive, source, true, false);
    else if (CTI_IS_WATCHED(receive->group))
        post(receive, source, false, true);
    else
        post(receive, source, false, false);
}

void cti_receive_withdraw(CTI_Request receive, int result)
{
    CTI_ASSERT(receive->state == CTI_REQUEST_POSTED);
    cti_list_remove(queue_of(receive), &receive->link);
    cti_request_event(receive, CTI_EVENT_REQ_REMOVE_FROM_POSTED_Q);
    cti_request_complete(receive, result);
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
