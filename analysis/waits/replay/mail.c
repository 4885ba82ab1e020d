#include "analysis/waits/replay/state.h"

#include "cti/base/copy.h"
#include "cti/collective.h"

#include <stdlib.h>

static int handle(Replay *replay, const Mail *mail)
{
    switch (mail->kind) {
    case MAIL_SEND: return message_add_end(replay, &mail->send.channel, &mail->send.end, true);
    case MAIL_MEMBER:
        return collective_add_member(replay, mail->collective.communicator, mail->collective.number,
                                     &mail->collective.member);
    case MAIL_POSTED: return request_answer(replay, mail->posted.request, &mail->posted.at);
    default: return wait_record(replay, &mail->wait);
    }
}

int mail_exchange(Replay *replay, int result)
{
    const int ranks = replay->run->ranks;
    Outbox *packed = &replay->packed;
    size_t count = 0;
    for (int rank = 0; rank < ranks; rank++) count += replay->outboxes[rank].count;
    if (result == CTI_SUCCESS) result = CTI_ARRAY_RESERVE(packed, count + 1);

    /* A rank that has failed sends nothing. The others hear of it at the end of the round. */
    packed->count = 0;
    for (int rank = 0; rank < ranks; rank++) {
        Outbox *outbox = &replay->outboxes[rank];
        replay->sizes[rank] = result == CTI_SUCCESS ? outbox->count * sizeof(Mail) : 0;
        if (replay->sizes[rank]) cti_copy(packed->items + packed->count, outbox->items, replay->sizes[rank]);
        packed->count += outbox->count;
        outbox->count = 0;
    }

    void *received = NULL;
    size_t *received_sizes = replay->sizes + ranks;
    CTI_TRY(CTI_Alltoallv_alloc(replay->run->group, packed->items, replay->sizes, &received, received_sizes));
    size_t size = 0;
    for (int rank = 0; rank < ranks; rank++) size += received_sizes[rank];
    for (size_t i = 0; i < size / sizeof(Mail) && result == CTI_SUCCESS; i++)
        result = handle(replay, (const Mail *)received + i);
    free(received);
    return result;
}
