/* The public calls that start messages. */
#include "cti/p2p/handle.h"
#include "cti/p2p/match.h"
#include "cti/p2p/send.h"
#include "cti/p2p/wait.h"

static inline int check_destination(CTI_Group group, int peer, int tag)
{
    CTI_TRY(cti_check_rank(group, "peer", peer));
    return CTI_LIKELY(tag >= 0) ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "tag %d is negative", tag);
}

static inline int check_source(CTI_Group group, int peer, int tag)
{
    return check_destination(group, peer == CTI_ANY_SOURCE ? 0 : peer, tag == CTI_ANY_TAG ? 0 : tag);
}

static int send_and_wait(CTI_Group group, const cti_span *span, int peer, int tag, unsigned flags)
{
    struct CTI_Request_s send;
    cti_request_init(&send, group, CTI_SUBJECT_SEND, span, peer, tag, NULL);
    cti_send_start(&send, flags);
    cti_request_wait(&send);
    return cti_request_notify(&send, NULL);
}

static inline int send(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag, unsigned flags)
{
    cti_span span;
    CTI_TRY(cti_handle_enter(group, &group));
    CTI_TRY(check_destination(group, peer, tag));
    CTI_TRY(cti_span_make(buf, count, type, &span));
    if (flags & CTI_SEND_SYNCHRONOUS || CTI_IS_WATCHED(group) || !cti_send_at_once(group, &span, peer, tag, NULL))
        CTI_TRY(send_and_wait(group, &span, peer, tag, flags | CTI_SEND_SENDER_WAITS));
    return cti_wait_flushed(group);
}

int CTI_Send(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag)
{
    return cti_return(__func__, group, send(group, buf, count, type, peer, tag, 0));
}

int CTI_Ssend(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag)
{
    return cti_return(__func__, group, send(group, buf, count, type, peer, tag, CTI_SEND_SYNCHRONOUS));
}

static inline int start_receive(CTI_Group group, void *buf, size_t count, CTI_Type type, int peer, int tag,
                                CTI_Request receive)
{
    cti_span span;
    CTI_TRY(check_source(group, peer, tag));
    CTI_TRY(cti_span_make(buf, count, type, &span));
    cti_request_init(receive, group, CTI_SUBJECT_RECV, &span, peer, tag, NULL);
    cti_receive_start(receive);
    return CTI_SUCCESS;
}

static inline int receive(CTI_Group group, void *buf, size_t count, CTI_Type type, int peer, int tag,
                          CTI_Status *status)
{
    struct CTI_Request_s request;
    CTI_TRY(cti_handle_enter(group, &group));
    CTI_TRY(start_receive(group, buf, count, type, peer, tag, &request));
    cti_request_wait(&request);
    return cti_request_notify(&request, status);
}

int CTI_Recv(CTI_Group group, void *buf, size_t count, CTI_Type type, int peer, int tag, CTI_Status *status)
{
    return cti_return(__func__, group, receive(group, buf, count, type, peer, tag, status));
}

static int exchange(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, int to, int to_tag, void *out,
                    size_t out_count, CTI_Type out_type, int from, int from_tag, CTI_Status *status)
{
    cti_span span;
    struct CTI_Request_s request;
    CTI_TRY(cti_handle_enter(group, &group));
    CTI_TRY(check_destination(group, to, to_tag));
    CTI_TRY(cti_span_make(in, in_count, in_type, &span));
    CTI_TRY(start_receive(group, out, out_count, out_type, from, from_tag, &request));
    const int sent = send_and_wait(group, &span, to, to_tag, 0); /* if it fails, so does the group */
    cti_request_wait(&request);
    CTI_TRY(cti_request_notify(&request, status));
    return sent != CTI_SUCCESS ? sent : cti_wait_flushed(group);
}

int CTI_Sendrecv(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, int to, int to_tag, void *out,
                 size_t out_count, CTI_Type out_type, int from, int from_tag, CTI_Status *status)
{
    return cti_return(
        __func__, group,
        exchange(group, in, in_count, in_type, to, to_tag, out, out_count, out_type, from, from_tag, status));
}

static int start(CTI_Group group, CTI_Event_subject role, unsigned send_flags, const void *buf, size_t count,
                 CTI_Type type, int peer, int tag, CTI_Request *request)
{
    cti_span span;
    CTI_TRY(cti_handle_enter(group, &group));
    CTI_TRY((role == CTI_SUBJECT_SEND ? check_destination : check_source)(group, peer, tag));
    CTI_TRY(cti_span_make(buf, count, type, &span));
    CTI_TRY(cti_check_output(request));
    CTI_TRY(cti_request_new(group, role, &span, peer, tag, request));
    if (role == CTI_SUBJECT_SEND) {
        cti_send_start(*request, send_flags);
    } else {
        cti_receive_start(*request);
        if (group->endpoint->has_deferred_work) cti_do_deferred_work(group->endpoint); /* answers an offer now */
    }
    return CTI_SUCCESS;
}

int CTI_Isend(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag, CTI_Request *request)
{
    return cti_return(__func__, group, start(group, CTI_SUBJECT_SEND, 0, buf, count, type, peer, tag, request));
}

int CTI_Issend(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag, CTI_Request *request)
{
    return cti_return(__func__, group,
                      start(group, CTI_SUBJECT_SEND, CTI_SEND_SYNCHRONOUS, buf, count, type, peer, tag, request));
}

int CTI_Irecv(CTI_Group group, void *buf, size_t count, CTI_Type type, int peer, int tag, CTI_Request *request)
{
    return cti_return(__func__, group, start(group, CTI_SUBJECT_RECV, 0, buf, count, type, peer, tag, request));
}

static void probe_until_found(CTI_Request probe)
{
    cti_endpoint *endpoint = probe->group->endpoint;
    cti_waiter waiter = {0};
    for (uint64_t searched = endpoint->last_id; probe->state != CTI_REQUEST_COMPLETE;) {
        cti_waiter_idle(&waiter, endpoint, 1, &probe);
        cti_progress(endpoint);
        if (searched != endpoint->last_id || probe->group->failure) cti_probe_search(probe);
        searched = endpoint->last_id;
    }
}

static int probe(CTI_Group group, int peer, int tag, bool blocking, bool *found, CTI_Status *status)
{
    CTI_TRY(cti_handle_enter(group, &group));
    CTI_TRY(check_source(group, peer, tag));
    CTI_TRY(cti_check_output(found));
    struct CTI_Request_s request;
    cti_request_init(&request, group, CTI_SUBJECT_PROBE, &(cti_span){0}, peer, tag, NULL);
    cti_progress(group->endpoint);
    cti_probe_search(&request);
    if (request.state != CTI_REQUEST_COMPLETE) {
        if (!blocking)
            cti_poll_missed(1, &(CTI_Request){&request}, true);
        else if (cti_request_needs_own_rank(&request))
            request.result = CTI_ERR_DEADLOCK;
        else
            probe_until_found(&request);
    }
    if (request.result != CTI_SUCCESS) {
        cti_request_explain(&request);
        return request.result;
    }
    *found = request.state == CTI_REQUEST_COMPLETE;
    if (*found && status) *status = (CTI_Status){.peer = request.peer, .tag = request.tag, .size = request.size};
    return CTI_SUCCESS;
}

int CTI_Probe(CTI_Group group, int peer, int tag, CTI_Status *status)
{
    return cti_return(__func__, group, probe(group, peer, tag, true, &(bool){false}, status));
}

int CTI_Iprobe(CTI_Group group, int peer, int tag, bool *found, CTI_Status *status)
{
    return cti_return(__func__, group, probe(group, peer, tag, false, found, status));
}
