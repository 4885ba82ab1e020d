#include "cti/p2p/rendezvous.h"

#include "cti/base/checked.h"
#include "cti/p2p/outbox.h"

#include <stdlib.h>

enum {
    SINGLE_COPY_MINIMUM = 64 * 1024,
    REDUCTION_COPY_MINIMUM = 256 * 1024,
    PAGE = 4096,
    HANDLE_LIMIT = 1 << 30,
};

struct cti_rendezvous {
    cti_link link;
    cti_list *list; /* the endpoint's list that it is in, if any */
    CTI_Request request;
    uint32_t handle, peer_handle;
    size_t unsettled;  /* bytes. The request completes when this and holds are both 0 */
    unsigned holds;    /* one for each item in the outbox, and one while deferred work is due */
    bool begun;        /* a frame has come from the peer, so a send is known to have matched */
    cti_offer offer;   /* what a receiver is due to answer */
    cti_accept accept; /* what a sender is due to serve */
    CTI_Transfer transfer;
};

static cti_rendezvous *rendezvous_of(cti_link *link)
{
    return CTI_OWNER(link, cti_rendezvous, link);
}

static cti_endpoint *endpoint_of(const cti_rendezvous *rendezvous)
{
    return rendezvous->request->group->endpoint;
}

static int member_of(const cti_rendezvous *rendezvous)
{
    return cti_group_member(rendezvous->request->group, rendezvous->request->peer);
}

static void move_to(cti_rendezvous *rendezvous, cti_list *list)
{
    if (rendezvous->list) cti_list_remove(rendezvous->list, &rendezvous->link);
    if (list) cti_list_append(list, &rendezvous->link);
    rendezvous->list = list;
}

static void schedule(cti_rendezvous *rendezvous, cti_list *list)
{
    move_to(rendezvous, list);
    rendezvous->holds++;
    endpoint_of(rendezvous)->has_deferred_work = true;
}

/* NULL, with the request complete and the group failed, if memory runs out. */
static cti_rendezvous *begin(CTI_Request request)
{
    cti_endpoint *endpoint = request->group->endpoint;
    cti_rendezvous *rendezvous = rendezvous_of(cti_list_pop(&endpoint->spare_rendezvous));
    const uint32_t handle = rendezvous ? rendezvous->handle : (uint32_t)endpoint->rendezvous.count;
    if (!rendezvous) {
        rendezvous = handle < HANDLE_LIMIT ? malloc(sizeof *rendezvous) : NULL;
        if (!rendezvous || CTI_ARRAY_PUSH(&endpoint->rendezvous, rendezvous) != CTI_SUCCESS) {
            free(rendezvous);
            cti_group_fail(request->group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
            cti_request_complete(request, CTI_ERR_MEMORY);
            return NULL;
        }
    }
    *rendezvous = (cti_rendezvous){.request = request, .handle = handle, .unsettled = request->size};
    return request->rendezvous = rendezvous;
}

static void finish_if_done(cti_rendezvous *rendezvous)
{
    CTI_Request request = rendezvous->request;
    if (!request || rendezvous->unsettled || rendezvous->holds || request->group->failure) return;
    if (request->role == CTI_SUBJECT_SEND && !rendezvous->begun) return; /* an empty one has no bytes to wait for */
    move_to(rendezvous, &endpoint_of(rendezvous)->spare_rendezvous);
    rendezvous->request = NULL;
    request->rendezvous = NULL;
    cti_request_finish(request, CTI_IS_WATCHED(request->group));
}

static void settle(cti_rendezvous *rendezvous, size_t bytes)
{
    CTI_ASSERT(bytes <= rendezvous->unsettled);
    rendezvous->unsettled -= bytes;
    if (rendezvous->unsettled) cti_request_event(rendezvous->request, CTI_EVENT_REQ_XFER_CONTINUE);
    finish_if_done(rendezvous);
}

static void release(cti_rendezvous *rendezvous)
{
    CTI_ASSERT(rendezvous->holds > 0);
    rendezvous->holds--;
    finish_if_done(rendezvous);
}

static void on_control_sent(CTI_Request request, size_t size, bool is_last)
{
    (void)size, (void)is_last;
    release(request->rendezvous);
}

static void on_fragment_sent(CTI_Request request, size_t size, bool is_last)
{
    settle(request->rendezvous, size);
    if (is_last) release(request->rendezvous);
}

static cti_header header_for_peer(const cti_rendezvous *rendezvous, cti_frame_kind kind, size_t bytes)
{
    cti_header header = cti_header_make(rendezvous->request->group, kind, 0);
    header.handle = rendezvous->peer_handle;
    header.bytes = bytes;
    return header;
}

/* Bypasses the outbox if it can, so that the peer need not wait for a long copy that follows here. */
static void send_control(cti_rendezvous *rendezvous, cti_frame_kind kind, size_t bytes, const cti_accept *accept)
{
    CTI_Request request = rendezvous->request;
    const cti_header header = header_for_peer(rendezvous, kind, bytes);
    const size_t size = accept ? sizeof *accept : 0;
    if (cti_outbox_try(endpoint_of(rendezvous), member_of(rendezvous), &header, accept, size) != CTI_BACKEND_BUSY)
        return;
    rendezvous->holds++;
    cti_outbox_add_control(request->group, request->peer, &header, accept, size, request, on_control_sent);
}

static CTI_Transfer *prepare_transfer(cti_rendezvous *rendezvous, uint32_t id, size_t size)
{
    rendezvous->transfer =
        (CTI_Transfer){.peer = member_of(rendezvous), .id = id, .buffer = rendezvous->request->span.base, .size = size};
    return &rendezvous->transfer;
}

/* The receiver's side. */

void cti_rendezvous_answer(CTI_Request receive, const cti_offer *offer)
{
    cti_rendezvous *rendezvous = begin(receive);
    if (!rendezvous) return;
    rendezvous->offer = *offer;
    rendezvous->peer_handle = offer->handle;
    rendezvous->unsettled = receive->size > CTI_EAGER_LIMIT ? cti_size_min(receive->size, receive->span.size) : 0;
    schedule(rendezvous, &endpoint_of(rendezvous)->due_rendezvous);
}

static void ask(cti_rendezvous *rendezvous, cti_route route, size_t offset, size_t size)
{
    const cti_accept accept = {offset, size, (uintptr_t)rendezvous->request->span.base, rendezvous->handle, route};
    send_control(rendezvous, CTI_FRAME_ACCEPT, 0, &accept);
}

/* Fragments are copied twice, but by two cores at once. They beat the kernel's copy for modest sizes, and up to a
 * larger one for what a reduction has just left in the other core's cache. Ranks that share a core cannot overlap so.
 */
static bool favours_single_copy(CTI_Request receive, size_t size)
{
    if (receive->group->endpoint->crowded) return true;
    const bool reduces = receive->operation && cti_call_combines(receive->operation->entry.signature.call);
    return size >= (reduces ? REDUCTION_COPY_MINIMUM : SINGLE_COPY_MINIMUM);
}

/* Chooses the route. Gives the number of bytes that it has copied itself, and asks the sender for the rest. */
static size_t fetch(cti_rendezvous *rendezvous, size_t wanted)
{
    cti_endpoint *endpoint = endpoint_of(rendezvous);
    const CTI_Backend *backend = &endpoint->backend;
    const cti_span *span = &rendezvous->request->span;
    const cti_offer *offer = &rendezvous->offer;
    const int member = member_of(rendezvous);
    const bool contiguous = offer->address && !span->type;

    /* A read of 0 bytes asks the backend whether it can read from this peer. */
    if (contiguous && backend->read && favours_single_copy(rendezvous->request, wanted) &&
        backend->read(endpoint->state, member, offer->address, span->base, 0)) {
        const bool shared = offer->sender_waits && !endpoint->crowded;
        const size_t own = shared ? wanted / 2 / PAGE * PAGE : wanted;
        if (shared) ask(rendezvous, CTI_ROUTE_WRITE, own, wanted - own);
        if (backend->read(endpoint->state, member, offer->address, span->base, own)) return own;
        ask(rendezvous, CTI_ROUTE_FRAGMENTS, 0, own);
    } else if (contiguous && backend->transfer_receive &&
               backend->transfer_receive(endpoint->state, prepare_transfer(rendezvous, rendezvous->handle, wanted))) {
        schedule(rendezvous, &endpoint->transfers);
        ask(rendezvous, CTI_ROUTE_TRANSFER, 0, wanted);
    } else {
        ask(rendezvous, CTI_ROUTE_FRAGMENTS, 0, wanted);
    }
    return 0;
}

static void answer(cti_rendezvous *rendezvous)
{
    const size_t wanted = rendezvous->unsettled;
    const size_t copied = wanted ? fetch(rendezvous, wanted) : 0;
    const size_t taken = copied + (rendezvous->request->size - wanted);
    if (taken || !wanted) send_control(rendezvous, CTI_FRAME_TAKEN, taken, NULL);
    if (copied) settle(rendezvous, copied);
}

/* The sender's side. */

void cti_rendezvous_offer(CTI_Request send, bool sender_waits)
{
    cti_rendezvous *rendezvous = begin(send);
    if (!rendezvous) return;
    const cti_header header = cti_message_header(send->group, CTI_FRAME_OFFER, send->tag, send->operation);
    struct {
        cti_offer offer;
        char data[CTI_EAGER_LIMIT];
    } payload;
    payload.offer =
        (cti_offer){send->size, send->span.type ? 0 : (uintptr_t)send->span.base, rendezvous->handle, sender_waits};
    const size_t carried = send->size <= CTI_EAGER_LIMIT ? send->size : 0;
    cti_span_read(&send->span, 0, payload.data, carried);
    rendezvous->holds++;
    cti_outbox_add_control(send->group, send->peer, &header, &payload, sizeof(cti_offer) + carried, send,
                           on_control_sent);
    cti_outbox_flush(send->group->endpoint);
}

static void send_fragments(cti_rendezvous *rendezvous, const cti_accept *accept)
{
    const cti_header header = header_for_peer(rendezvous, CTI_FRAME_DATA, accept->offset);
    const cti_span data = cti_span_slice(&rendezvous->request->span, accept->offset, accept->size);
    rendezvous->holds++;
    cti_outbox_add_data(rendezvous->request, &header, &data, on_fragment_sent);
}

static void serve(cti_rendezvous *rendezvous)
{
    cti_endpoint *endpoint = endpoint_of(rendezvous);
    const cti_accept *accept = &rendezvous->accept;
    if (accept->route == CTI_ROUTE_TRANSFER) {
        schedule(rendezvous, &endpoint->transfers);
        endpoint->backend.transfer_send(endpoint->state, prepare_transfer(rendezvous, accept->handle, accept->size));
    } else if (endpoint->backend.write(endpoint->state, member_of(rendezvous), accept->address + accept->offset,
                                       rendezvous->request->span.source + accept->offset, accept->size)) {
        send_control(rendezvous, CTI_FRAME_WRITTEN, accept->size, NULL);
        settle(rendezvous, accept->size);
    } else {
        send_fragments(rendezvous, accept);
    }
}

/* Both sides. */

static bool is_inside(const cti_rendezvous *rendezvous, uint64_t offset, uint64_t size)
{
    const size_t limit = rendezvous->request->span.size;
    return offset <= limit && size <= limit - offset && size <= rendezvous->unsettled;
}

/* False for a frame that the protocol does not allow. */
static bool take_frame(cti_rendezvous *rendezvous, const cti_header *header, const cti_span *payload)
{
    CTI_Request request = rendezvous->request;
    if (request->role == CTI_SUBJECT_SEND && !rendezvous->begun) cti_request_event(request, CTI_EVENT_REQ_XFER_BEGIN);
    rendezvous->begun = true;

    if (header->kind == CTI_FRAME_DATA && is_inside(rendezvous, header->bytes, payload->size)) {
        cti_span_write(&request->span, header->bytes, payload->source, payload->size);
        settle(rendezvous, payload->size);
        return true;
    }
    if ((header->kind == CTI_FRAME_TAKEN || header->kind == CTI_FRAME_WRITTEN) &&
        is_inside(rendezvous, 0, header->bytes)) {
        settle(rendezvous, header->bytes);
        return true;
    }
    cti_accept accept;
    if (header->kind != CTI_FRAME_ACCEPT || payload->size != sizeof accept) return false;
    memcpy(&accept, payload->source, sizeof accept);
    if (!is_inside(rendezvous, accept.offset, accept.size)) return false;
    rendezvous->peer_handle = accept.handle;
    if (accept.route == CTI_ROUTE_FRAGMENTS) {
        send_fragments(rendezvous, &accept);
    } else {
        rendezvous->accept = accept;
        schedule(rendezvous, &endpoint_of(rendezvous)->due_rendezvous);
    }
    return true;
}

void cti_rendezvous_take_frame(CTI_Group group, const cti_header *header, const cti_span *payload)
{
    const cti_endpoint *endpoint = group->endpoint;
    cti_rendezvous *rendezvous =
        header->handle < endpoint->rendezvous.count ? endpoint->rendezvous.items[header->handle] : NULL;
    if (rendezvous && rendezvous->request && rendezvous->request->group == group &&
        take_frame(rendezvous, header, payload))
        return;
    cti_group_fail(group,
                   CTI_FAIL(CTI_ERR_BACKEND, "backend %s delivered a frame from rank %d that belongs to no message",
                            endpoint->backend.name, header->source),
                   CTI_TELL_MEMBERS);
}

static void end_transfer(cti_rendezvous *rendezvous)
{
    const CTI_Transfer *transfer = &rendezvous->transfer;
    move_to(rendezvous, NULL);
    if (transfer->result == CTI_SUCCESS) {
        settle(rendezvous, transfer->size);
        release(rendezvous);
        return;
    }
    cti_group_fail(rendezvous->request->group,
                   CTI_FAIL(transfer->result, "a transfer of %zu bytes between world rank %d and world rank %d broke",
                            transfer->size, endpoint_of(rendezvous)->job.rank, transfer->peer),
                   CTI_TELL_MEMBERS);
}

void cti_rendezvous_progress(cti_endpoint *endpoint)
{
    for (cti_rendezvous *rendezvous = NULL; (rendezvous = rendezvous_of(cti_list_pop(&endpoint->due_rendezvous)));) {
        rendezvous->list = NULL;
        if (rendezvous->request->group->failure) continue;
        (rendezvous->request->role == CTI_SUBJECT_SEND ? serve : answer)(rendezvous);
        release(rendezvous);
        endpoint->moves++;
    }
    for (cti_link *link = endpoint->transfers.first, *next = NULL; link; link = next) {
        next = link->next;
        if (rendezvous_of(link)->transfer.done) end_transfer(rendezvous_of(link));
    }
}

void cti_rendezvous_abandon(CTI_Group group)
{
    cti_endpoint *endpoint = group->endpoint;
    for (size_t handle = 0; handle < endpoint->rendezvous.count; handle++) {
        cti_rendezvous *rendezvous = endpoint->rendezvous.items[handle];
        CTI_Request request = rendezvous->request;
        if (!request || request->group != group) continue;
        if (endpoint->backend.seal) endpoint->backend.seal(endpoint->state);
        if (rendezvous->list == &endpoint->transfers && !rendezvous->transfer.done)
            endpoint->backend.transfer_cancel(endpoint->state, &rendezvous->transfer);
        move_to(rendezvous, NULL); /* never reused, since the peer may still name its handle */
        rendezvous->request = NULL;
        request->rendezvous = NULL;
        cti_request_complete(request, group->failure);
    }
}

void cti_rendezvous_free_all(cti_endpoint *endpoint)
{
    for (size_t handle = 0; handle < endpoint->rendezvous.count; handle++) free(endpoint->rendezvous.items[handle]);
    free(endpoint->rendezvous.items);
}
