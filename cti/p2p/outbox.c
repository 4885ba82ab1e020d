#include "cti/p2p/outbox.h"

#include "cti/base/checked.h"
#include "cti/base/clock.h"

#include <stdlib.h>

enum { FRAMES_PER_FLUSH = 8 }; /* for each peer; then incoming frames get their turn */

/* One frame, or a run of DATA frames. */
typedef struct cti_outgoing {
    cti_link link;
    CTI_Request request;
    cti_on_sent *on_sent;
    cti_header header;
    cti_span rest; /* of the payload */
    char copy[];   /* of a control frame's payload */
} cti_outgoing;

static cti_outgoing *item_of(cti_link *link)
{
    return CTI_OWNER(link, cti_outgoing, link);
}

static cti_backlog *backlog_of(cti_link *link)
{
    return CTI_OWNER(link, cti_backlog, link);
}

static cti_outgoing *add(CTI_Group group, int peer, const cti_header *header, size_t copy_size, CTI_Request request,
                         cti_on_sent *on_sent)
{
    cti_outgoing *item = malloc(sizeof *item + copy_size);
    if (!item) {
        cti_group_fail(group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
        return NULL;
    }
    *item = (cti_outgoing){.request = request, .on_sent = on_sent, .header = *header};
    cti_endpoint *endpoint = group->endpoint;
    cti_backlog *backlog = &endpoint->backlogs[cti_group_member(group, peer)];
    if (!backlog->items.first) cti_list_append(&endpoint->busy_backlogs, &backlog->link);

    /* An answer must not wait behind a long run of fragments, or the two directions of an exchange would take turns. */
    const bool is_answer = header->kind == CTI_FRAME_ACCEPT || header->kind == CTI_FRAME_TAKEN;
    (is_answer ? cti_list_prepend : cti_list_append)(&backlog->items, &item->link);
    endpoint->has_deferred_work = true;
    return item;
}

void cti_outbox_add_data(CTI_Request send, const cti_header *header, const cti_span *data, cti_on_sent *on_sent)
{
    cti_outgoing *item = add(send->group, send->peer, header, 0, send, on_sent);
    if (item) item->rest = *data;
}

void cti_outbox_add_control(CTI_Group group, int peer, const cti_header *header, const void *payload, size_t size,
                            CTI_Request request, cti_on_sent *on_sent)
{
    cti_outgoing *item = add(group, peer, header, size, request, on_sent);
    if (!item) return;
    cti_copy(item->copy, payload, size);
    item->rest = cti_span_bytes(item->copy, size);
}

static void discard(cti_endpoint *endpoint, cti_backlog *backlog, cti_outgoing *item)
{
    cti_list_remove(&backlog->items, &item->link);
    if (!backlog->items.first) cti_list_remove(&endpoint->busy_backlogs, &backlog->link);
    if (endpoint->staged == item) endpoint->staged = NULL;
    free(item);
}

static const void *next_fragment(cti_endpoint *endpoint, const cti_outgoing *item, size_t size)
{
    if (!item->rest.type) return item->rest.source;
    if (endpoint->staged != item) cti_span_read(&item->rest, 0, endpoint->staging, size);
    endpoint->staged = item;
    return endpoint->staging;
}

/* False if the backlog is empty or cannot move now. */
static bool send_one_frame(cti_endpoint *endpoint, cti_backlog *backlog)
{
    cti_outgoing *item = item_of(backlog->items.first);
    CTI_Request request = item->request;
    if (request && request->group->failure) return false;

    const size_t whole_cache_lines = (endpoint->job.frame_limit - sizeof item->header) & ~(size_t)63;
    const bool is_data = item->header.kind == CTI_FRAME_DATA;
    const size_t size = is_data ? cti_size_min(item->rest.size, whole_cache_lines) : item->rest.size;
    const int member = (int)(backlog - endpoint->backlogs);
    const int status = cti_outbox_try(endpoint, member, &item->header, next_fragment(endpoint, item, size), size);
    /* A frame that no request waits for is dropped if it can never leave. */
    if (request ? status != CTI_SUCCESS : status == CTI_BACKEND_BUSY && !endpoint->has_failed[member]) return false;

    endpoint->moves++;
    if (endpoint->staged == item) endpoint->staged = NULL;
    if (is_data) item->header.bytes += size;
    item->rest = cti_span_slice(&item->rest, size, item->rest.size - size);
    const bool is_last = item->rest.size == 0;
    const bool has_more = !is_last || item->link.next;
    if (request) item->on_sent(request, size, is_last);
    if (is_last) discard(endpoint, backlog, item);
    return has_more;
}

void cti_outbox_flush(cti_endpoint *endpoint)
{
    for (cti_link *link = endpoint->busy_backlogs.first, *next = NULL; link; link = next) {
        next = link->next;
        for (int frames = 0; frames < FRAMES_PER_FLUSH && send_one_frame(endpoint, backlog_of(link));) frames++;
    }
}

void cti_outbox_drain(cti_endpoint *endpoint)
{
    cti_outbox_flush(endpoint);
    for (const uint64_t start = cti_clock_now();
         (endpoint->busy_backlogs.first || !cti_is_flushed(endpoint)) && cti_clock_now() - start < CTI_SECOND;) {
        const uint64_t moves = endpoint->moves;
        const int status = endpoint->backend.progress(endpoint->state);
        if (status != CTI_SUCCESS) {
            cti_endpoint_fail(endpoint, status);
            return;
        }
        cti_outbox_flush(endpoint);
        if (endpoint->moves == moves) cti_clock_nap(CTI_MILLISECOND / 10);
    }
}

void cti_outbox_drop(cti_endpoint *endpoint, CTI_Group group)
{
    for (cti_link *busy = endpoint->busy_backlogs.first, *next_busy = NULL; busy; busy = next_busy) {
        next_busy = busy->next;
        for (cti_link *link = backlog_of(busy)->items.first, *next = NULL; link; link = next) {
            next = link->next;
            CTI_Request request = item_of(link)->request;
            if (group && (!request || request->group != group)) continue;
            discard(endpoint, backlog_of(busy), item_of(link));
            if (group && !request->rendezvous) cti_request_complete(request, group->failure);
        }
    }
}
