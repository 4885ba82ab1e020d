#include "cti/p2p/outbox.h"

#include "cti/base/checked.h"
#include "cti/p2p/rendezvous.h"
#include "cti/runtime.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    FRAMES_PER_FLUSH = 8, /* for each peer; then incoming frames get their turn */
    LINGER_NANOSECONDS = 1000000000,
    LINGER_NAP_MICROSECONDS = 100,
};

struct cti_parcel {
    cti_link link;
    CTI_Request request;
    cti_header header;
    cti_span rest;
    char note[];
};

static cti_parcel *parcel_of(cti_link *link)
{
    return CTI_OWNER(link, cti_parcel, link);
}

static cti_backlog *backlog_of(cti_link *link)
{
    return CTI_OWNER(link, cti_backlog, link);
}

static cti_parcel *add(CTI_Group group, int peer, CTI_Request request, const cti_header *header, size_t note_size)
{
    cti_parcel *parcel = malloc(sizeof *parcel + note_size);
    if (!parcel) {
        cti_group_fail(group, CTI_OUT_OF_MEMORY(), CTI_TELL_MEMBERS);
        return NULL;
    }
    *parcel = (cti_parcel){.request = request, .header = *header};
    cti_endpoint *endpoint = group->endpoint;
    cti_backlog *backlog = &endpoint->backlogs[cti_group_member(group, peer)];
    if (!backlog->parcels.first) cti_list_append(&endpoint->busy_backlogs, &backlog->link);

    /* An answer must not wait behind a long stream, or the two directions of an exchange would take turns. */
    const bool is_answer = header->kind == CTI_FRAME_ACCEPT || header->kind == CTI_FRAME_TAKEN;
    (is_answer ? cti_list_prepend : cti_list_append)(&backlog->parcels, &parcel->link);
    if (request && request->rendezvous) cti_rendezvous_hold(request->rendezvous);
    endpoint->has_chores = true;
    return parcel;
}

void cti_outbox_add_data(CTI_Request send, const cti_header *header, const cti_span *data)
{
    cti_parcel *parcel = add(send->group, send->peer, send, header, 0);
    if (parcel) parcel->rest = *data;
}

void cti_outbox_add_note(CTI_Group group, int peer, CTI_Request request, const cti_header *header, const void *payload,
                         size_t size)
{
    cti_parcel *parcel = add(group, peer, request, header, size);
    if (!parcel) return;
    cti_copy(parcel->note, payload, size);
    parcel->rest = cti_span_bytes(parcel->note, size);
}

static void discard(cti_endpoint *endpoint, cti_backlog *backlog, cti_parcel *parcel)
{
    cti_list_remove(&backlog->parcels, &parcel->link);
    if (!backlog->parcels.first) cti_list_remove(&endpoint->busy_backlogs, &backlog->link);
    if (endpoint->staged == parcel) endpoint->staged = NULL;
    free(parcel);
}

static const void *next_fragment(cti_endpoint *endpoint, const cti_parcel *parcel, size_t size)
{
    if (!parcel->rest.type) return parcel->rest.source;
    if (endpoint->staged != parcel) cti_span_read(&parcel->rest, 0, endpoint->staging, size);
    endpoint->staged = parcel;
    return endpoint->staging;
}

/* False if the backlog is empty or cannot move now. */
static bool send_one_frame(cti_endpoint *endpoint, cti_backlog *backlog)
{
    cti_parcel *parcel = parcel_of(backlog->parcels.first);
    CTI_Request request = parcel->request;
    if (request && request->group->failure) return false;

    const size_t whole_lines = (endpoint->job.frame_limit - sizeof parcel->header) & ~(size_t)63;
    const size_t size = cti_size_min(parcel->rest.size, whole_lines);
    const int member = (int)(backlog - endpoint->backlogs);
    const int status = cti_outbox_try(endpoint, member, &parcel->header, next_fragment(endpoint, parcel, size), size);
    if (status == CTI_BACKEND_BUSY || (status != CTI_SUCCESS && request)) return false;

    endpoint->moves++;
    if (endpoint->staged == parcel) endpoint->staged = NULL;
    if (request && parcel->header.kind == CTI_FRAME_DATA) {
        parcel->header.bytes += size;
        cti_rendezvous_settle(request->rendezvous, size);
    }
    parcel->rest = cti_span_slice(&parcel->rest, size, parcel->rest.size - size);
    if (parcel->rest.size) return true;

    const bool has_more = parcel->link.next;
    discard(endpoint, backlog, parcel);
    if (request && request->rendezvous)
        cti_rendezvous_release(request->rendezvous);
    else if (request)
        cti_request_finish(request, CTI_IS_WATCHED(request->group));
    return has_more;
}

void cti_outbox_flush(cti_endpoint *endpoint)
{
    for (cti_link *link = endpoint->busy_backlogs.first, *next = NULL; link; link = next) {
        next = link->next;
        for (int frames = 0; frames < FRAMES_PER_FLUSH && send_one_frame(endpoint, backlog_of(link));) frames++;
    }
}

void cti_outbox_linger(cti_endpoint *endpoint)
{
    cti_outbox_flush(endpoint);
    for (const uint64_t start = CTI_Time();
         (endpoint->busy_backlogs.first || !cti_is_flushed(endpoint)) && CTI_Time() - start < LINGER_NANOSECONDS;) {
        const uint64_t moves = endpoint->moves;
        const int status = endpoint->backend.progress(endpoint->state);
        if (status != CTI_SUCCESS) {
            cti_endpoint_break(endpoint, status);
            return;
        }
        cti_outbox_flush(endpoint);
        if (endpoint->moves == moves) usleep(LINGER_NAP_MICROSECONDS);
    }
}

/* With no group, drops everything. */
static void drop(cti_endpoint *endpoint, CTI_Group group)
{
    for (cti_link *busy = endpoint->busy_backlogs.first, *next_busy = NULL; busy; busy = next_busy) {
        next_busy = busy->next;
        for (cti_link *link = backlog_of(busy)->parcels.first, *next = NULL; link; link = next) {
            next = link->next;
            CTI_Request request = parcel_of(link)->request;
            if (group && (!request || request->group != group)) continue;
            discard(endpoint, backlog_of(busy), parcel_of(link));
            if (group && !request->rendezvous) cti_request_complete(request, group->failure);
        }
    }
}

void cti_outbox_abandon(CTI_Group group)
{
    drop(group->endpoint, group);
}

void cti_outbox_clear(cti_endpoint *endpoint)
{
    drop(endpoint, NULL);
}
