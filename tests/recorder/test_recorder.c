/* Bounds, waits, lateness and misuse. */
#include "team.h"

#include <pthread.h>
#include <string.h>

/* The time of the only such event, or 0. */
static uint64_t time_of(CTI_Recorder recorder, int kind, int peer)
{
    const CTI_Event_info *event = NULL;
    for (size_t i = 0; (event = CTI_Recorder_event(recorder, i)); i++)
        if (event->event == kind && event->peer == peer) return event->time;
    return 0;
}

static bool is_one_wait(CTI_Waits waits, uint64_t time)
{
    return waits.count == 1 && waits.total == time && waits.longest == time;
}

/* Rank 0 posts before rank 1 sends, and rank 2 sends before rank 0 receives. */
static int one_of_each(int rank)
{
    CTI_Request request = CTI_REQUEST_NULL;
    if (rank == 0) CTI_TRY(CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 1, 5, &request));
    CTI_TRY(CTI_Barrier(CTI_GROUP_WORLD));
    if (rank != 0) return send_empty(0, 5);
    CTI_TRY(CTI_Wait(&request, NULL));
    CTI_TRY(CTI_Probe(CTI_GROUP_WORLD, 2, 5, NULL));
    return receive_empty(2, 5);
}

static int check_one_of_each(int rank, CTI_Recorder recorder)
{
    const CTI_Recording *got = CTI_Recorder_summary(recorder);
    const uint64_t mine = time_of(recorder, CTI_EVENT_REQ_ACTIVATE, 0);
    uint64_t sent[3] = {0};
    const char *text = "";
    CTI_TRY(CTI_Allgather(got->group, &mine, sent, sizeof mine));
    CTI_TRY(dump_text(recorder, CTI_DUMP_SUMMARY, &text));
    if (rank != 0)
        return require(got->events == 5 && !got->posted.count && !got->late_senders.count, "sender", __LINE__);

    REQUIRE(is_one_wait(got->posted, time_of(recorder, CTI_EVENT_REQ_REMOVE_FROM_POSTED_Q, 1) -
                                         time_of(recorder, CTI_EVENT_REQ_INSERT_IN_POSTED_Q, 1)));
    REQUIRE(is_one_wait(got->unexpected, time_of(recorder, CTI_EVENT_MSG_REMOVE_FROM_UNEX_Q, 2) -
                                             time_of(recorder, CTI_EVENT_MSG_INSERT_IN_UNEX_Q, 2)));
    REQUIRE(is_one_wait(got->late_senders, sent[1] - time_of(recorder, CTI_EVENT_REQ_ACTIVATE, 1)));
    REQUIRE(is_one_wait(got->late_receives, time_of(recorder, CTI_EVENT_REQ_ACTIVATE, 2) - sent[2]));
    REQUIRE(strstr(text, "\nsender        1        0          1 ") &&
            strstr(text, "\nreceiver      2        0          1 "));
    return CTI_SUCCESS;
}

Test(recorder, measures_queues_and_lateness)
{
    play((scenario){.ranks = 3, .during = one_of_each, .after = check_one_of_each});
}

static pthread_barrier_t outside_cti;

/* Rank 1 is busy elsewhere while the message is sent, so its receive is posted before the message arrives. */
static int receive_after_work(int rank)
{
    pthread_barrier_wait(&outside_cti);
    const int sent = rank == 0 ? send_empty(1, 0) : CTI_SUCCESS;
    pthread_barrier_wait(&outside_cti);
    return rank == 0 ? sent : receive_empty(0, 0);
}

static int check_receiver_blamed(int rank, CTI_Recorder recorder)
{
    REQUIRE(CTI_Recorder_summary(recorder)->late_receives.count == (rank == 1) &&
            CTI_Recorder_summary(recorder)->late_senders.count == 0);
    return CTI_SUCCESS;
}

Test(recorder, blames_a_receiver_that_was_not_polling)
{
    pthread_barrier_init(&outside_cti, NULL, 2);
    play((scenario){.ranks = 2, .during = receive_after_work, .after = check_receiver_blamed});
}

static int send_one(int rank)
{
    return rank == 0 ? send_empty(1, 0) : CTI_Probe(CTI_GROUP_WORLD, 0, 0, NULL);
}

static int send_one_and_receive_two(int rank)
{
    if (rank == 0) return send_empty(1, 0);
    CTI_TRY(receive_empty(0, 0));
    return receive_empty(0, 0);
}

static int check_one_pair(int rank, CTI_Recorder recorder)
{
    const CTI_Recording *got = CTI_Recorder_summary(recorder);
    REQUIRE(got->late_senders.count + got->late_receives.count == (rank == 1));
    REQUIRE(got->posted.count + got->unexpected.count == (rank == 1));
    return CTI_SUCCESS;
}

Test(recorder, leaves_out_a_message_from_before_the_start)
{
    play((scenario){.ranks = 2, .before = send_one, .during = send_one_and_receive_two, .after = check_one_pair});
}

static int send_ten(int rank)
{
    for (int tag = 0; tag < 10; tag++) CTI_TRY(rank == 0 ? send_empty(1, tag) : receive_empty(0, tag));
    return CTI_SUCCESS;
}

static int check_drops(int rank, CTI_Recorder recorder)
{
    const CTI_Event_info *last = CTI_Recorder_event(recorder, 11);
    const char *text = "";
    const CTI_Recording *got = CTI_Recorder_summary(recorder);
    /* Each message raises 5 events at its sender, and 13 or 14 at its receiver. */
    REQUIRE(got->events == 12 && (rank == 0 ? got->dropped == 38 : got->dropped >= 118 && got->dropped <= 128));
    REQUIRE(last && !CTI_Recorder_event(recorder, 12));
    REQUIRE(rank == 1 || (last->event == CTI_EVENT_REQ_XFER_BEGIN && last->tag == 2));
    for (CTI_Dump what = CTI_DUMP_TIMELINE; what <= CTI_DUMP_SUMMARY; what++) {
        CTI_TRY(dump_text(recorder, what, &text));
        REQUIRE(rank == 1 || strstr(text, "Rank 0 dropped its last 38 events"));
    }
    return CTI_SUCCESS;
}

Test(recorder, keeps_the_first_events_and_counts_the_rest)
{
    play((scenario){.ranks = 2, .capacity = 12, .during = send_ten, .after = check_drops});
}

static int all_to_all(int rank)
{
    for (int peer = 0; peer < 7; peer++) CTI_TRY(send_empty(peer, rank));
    for (int peer = 0; peer < 7; peer++) CTI_TRY(receive_empty(peer, CTI_ANY_TAG));
    return CTI_SUCCESS;
}

static int check_all_pairs(int rank, CTI_Recorder recorder)
{
    const char *text = "";
    REQUIRE(CTI_Recorder_summary(recorder)->late_senders.count + CTI_Recorder_summary(recorder)->late_receives.count ==
            7);
    CTI_TRY(dump_text(recorder, CTI_DUMP_SUMMARY, &text));
    REQUIRE(rank != 0 || strstr(text, "\nand 29 more"));
    return CTI_SUCCESS;
}

Test(recorder, lists_only_the_worst_pairs)
{
    play((scenario){.ranks = 7, .during = all_to_all, .after = check_all_pairs});
}

static int misuse_running(int rank)
{
    CTI_Recorder other = CTI_RECORDER_NULL;
    REQUIRE(CTI_Recorder_start(CTI_GROUP_NULL, 1, &other) == CTI_ERR_ARGUMENT);
    REQUIRE(CTI_Recorder_start(CTI_GROUP_WORLD, rank == 1 ? SIZE_MAX : 1, &other) == CTI_ERR_MEMORY && !other);
    REQUIRE(strstr(CTI_Error_message(), "rank 1 has no memory"));
    CTI_TRY(CTI_Recorder_start(CTI_GROUP_WORLD, 0, &other));
    REQUIRE(!CTI_Recorder_summary(other) && !CTI_Recorder_event(other, 0));
    REQUIRE(CTI_Recorder_dump(other, CTI_DUMP_SUMMARY, 0, stdout) == CTI_ERR_STATE);
    CTI_TRY(CTI_Recorder_free(&other));
    REQUIRE(!other && CTI_Recorder_free(&other) == CTI_SUCCESS);
    return send_ten(rank);
}

static int misuse_stopped(int rank, CTI_Recorder recorder)
{
    char room[8];
    FILE *tiny = fmemopen(room, sizeof room, "w");
    const int written = CTI_Recorder_dump(recorder, CTI_DUMP_TIMELINE, 1, rank == 1 ? tiny : NULL);
    if (tiny) (void)fclose(tiny);
    REQUIRE(written == CTI_ERR_SYSTEM);
    REQUIRE(CTI_Recorder_stop(recorder) == CTI_ERR_STATE);
    REQUIRE(CTI_Recorder_dump(recorder, CTI_DUMP_SUMMARY, 2, stdout) == CTI_ERR_ARGUMENT);
    REQUIRE(CTI_Recorder_dump(recorder, CTI_DUMP_SUMMARY, 0, NULL) == CTI_ERR_ARGUMENT);
    REQUIRE(CTI_Recorder_dump(recorder, (CTI_Dump)2, 0, stdout) == CTI_ERR_ARGUMENT);
    REQUIRE(CTI_Recorder_stop(NULL) == CTI_ERR_ARGUMENT && CTI_Recorder_free(NULL) == CTI_ERR_ARGUMENT);
    return CTI_SUCCESS;
}

Test(recorder, fails_on_every_rank_and_stays_usable)
{
    play((scenario){.ranks = 2, .during = misuse_running, .after = misuse_stopped});
}
