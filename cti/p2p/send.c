#include "cti/p2p/send.h"

#include "cti/p2p/match.h"
#include "cti/p2p/progress.h"
#include "cti/p2p/rendezvous.h"

static void on_sent(CTI_Request send, size_t size, bool is_last)
{
    CTI_ASSERT(is_last && size == send->size);
    cti_request_finish(send, CTI_IS_WATCHED(send->group));
}

void cti_send_start(CTI_Request send, unsigned flags)
{
    CTI_Group group = send->group;
    if (group->failure) {
        cti_failures_settle(group->endpoint); /* cti_send_at_once may just have found it */
        cti_request_complete(send, group->failure);
        return;
    }
    cti_request_event(send, CTI_EVENT_REQ_ACTIVATE);
    const bool synchronous = flags & CTI_SEND_SYNCHRONOUS;
    if ((send->size > CTI_EAGER_LIMIT || synchronous) && send->peer != group->rank) {
        group->bytes_sent += send->size;
        cti_rendezvous_offer(send, flags & CTI_SEND_SENDER_WAITS);
        return;
    }

    cti_request_event(send, CTI_EVENT_REQ_XFER_BEGIN);
    if (cti_send_at_once(group, &send->span, send->peer, send->tag, send->operation)) {
        cti_request_finish(send, CTI_IS_WATCHED(group));
        return;
    }
    group->bytes_sent += send->size;
    if (send->peer == group->rank) {
        cti_match_own(send, synchronous);
    } else {
        const cti_header header = cti_message_header(group, CTI_FRAME_EAGER, send->tag, send->operation);
        cti_outbox_add_data(send, &header, &send->span, on_sent);
    }
    if (group->endpoint->has_deferred_work) cti_do_deferred_work(group->endpoint);
    if (group->failure) {
        cti_failures_settle(group->endpoint);
        if (send->state != CTI_REQUEST_COMPLETE) cti_request_complete(send, group->failure); /* it was never queued */
    }
}
