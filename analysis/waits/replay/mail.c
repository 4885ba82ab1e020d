#include "analysis/waits/replay/calls.h"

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

int mail_init(Replay *replay)
{
    Post *post = &replay->post;
    const size_t ranks = (size_t)replay->run->ranks;
    post->outboxes = calloc(ranks, sizeof *post->outboxes);
    post->counts = calloc(2 * ranks, sizeof *post->counts);
    post->transfers = calloc(2 * ranks, sizeof *post->transfers);
    return post->outboxes && post->counts && post->transfers ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

void mail_free(Replay *replay)
{
    Post *post = &replay->post;
    for (int rank = 0; post->outboxes && rank < replay->run->ranks; rank++) free(post->outboxes[rank].items);
    free(post->outboxes);
    free(post->inbox.items);
    free(post->counts);
    free((void *)post->transfers);
}

/* Most pairs of ranks have nothing for each other, so this is far faster than CTI_Alltoallv, which visits them all.
 * Without room the mail is still received, into nothing, so that its senders can go on. */
static int transfer(Post *post, const Run *run, const size_t incoming[], bool has_room)
{
    size_t count = 0;
    int result = CTI_SUCCESS;
    post->inbox.count = 0;
    for (int rank = 0; rank < run->ranks && result == CTI_SUCCESS; rank++) {
        const size_t room = has_room ? incoming[rank] : 0;
        if (incoming[rank])
            result = CTI_Irecv(run->group, room ? post->inbox.items + post->inbox.count : NULL, room * sizeof(Mail),
                               CTI_BYTE, rank, TAG_MAIL, &post->transfers[count++]);
        post->inbox.count += room;
        if (post->counts[rank] && result == CTI_SUCCESS)
            result = CTI_Isend(run->group, post->outboxes[rank].items, post->counts[rank] * sizeof(Mail), CTI_BYTE,
                               rank, TAG_MAIL, &post->transfers[count++]);
    }
    const int waited = CTI_Waitall(count, post->transfers, NULL);
    return result == CTI_SUCCESS ? waited : result;
}

int mail_exchange(Replay *replay, int result)
{
    const Run *run = replay->run;
    Post *post = &replay->post;
    size_t *incoming = post->counts + run->ranks;
    for (int rank = 0; rank < run->ranks; rank++) {
        post->counts[rank] = post->outboxes[rank].count;
        post->outboxes[rank].count = 0;
    }
    CTI_TRY(CTI_Alltoall(run->group, post->counts, incoming, sizeof *incoming));
    size_t total = 0;
    for (int rank = 0; rank < run->ranks; rank++) total += incoming[rank];
    const int reserved = CTI_ARRAY_RESERVE(&post->inbox, total);
    const int transferred = transfer(post, run, incoming, reserved == CTI_SUCCESS);
    CTI_TRY(result);
    if (reserved != CTI_SUCCESS) return CTI_OUT_OF_MEMORY();
    CTI_TRY(transferred);
    for (size_t i = 0; i < post->inbox.count; i++) CTI_TRY(handle(replay, &post->inbox.items[i]));
    return CTI_SUCCESS;
}
