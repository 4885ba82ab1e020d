#include "cti/p2p/checkpoint.h"

#include "cti/p2p/outbox.h"
#include "cti/p2p/progress.h"

enum { QUEUE_LIMIT_DIVISOR = 64 }; /* senders are held once waiting messages take this part of the limit */

/* It bypasses the outbox, where no request would wait for the answer to leave. False if that must be tried again. */
static bool answer(CTI_Group group, cti_message *message)
{
    if (group->size == 0) return false; /* this rank has yet to learn its place in the group */
    cti_header header = cti_header_make(group, CTI_FRAME_TAKEN, 0);
    header.handle = message->offer.handle;
    header.bytes = message->size;
    if (cti_outbox_try(group->endpoint, message->member, &header, NULL, 0) == CTI_BACKEND_BUSY) return false;
    message->header.kind = CTI_FRAME_EAGER; /* so that its receive does not answer again */
    return true;
}

static void answer_source(CTI_Group group, const cti_source *source)
{
    cti_queue_entry *entry = cti_queue_first(&source->collective.unexpected);
    for (; entry && !group->failure; entry = cti_queue_next(entry)) {
        cti_message *message = cti_message_of(entry);
        if (cti_message_is_checkpoint(message) && !answer(group, message)) group->endpoint->may_hold_senders = true;
    }
}

void cti_checkpoints_answer(cti_endpoint *endpoint)
{
    if (!endpoint->may_hold_senders || endpoint->queued_bytes > endpoint->queue_limit / QUEUE_LIMIT_DIVISOR) return;
    endpoint->may_hold_senders = false;
    for (size_t i = 0; i < endpoint->groups.count; i++) {
        CTI_Group group = endpoint->groups.items[i];
        for (size_t rank = 0; rank < group->sources.capacity; rank++)
            if (group->sources.items[rank]) answer_source(group, group->sources.items[rank]);
    }
    cti_failures_settle(endpoint); /* a send may have found one, and this may be the caller's last poll */
}
