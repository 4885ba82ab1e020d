#include "case.h"

enum { LARGE = 40000 };
static int sent[LARGE], received[LARGE + 1];

static void check_from_left(const MPI_Status *status, int tag, int count)
{
    CHECK(status->MPI_SOURCE == left && status->MPI_TAG == tag && count_of(status, MPI_INT) == count);
    CHECK(received[0] == left && received[count - 1] == left + count - 1);
    memset(received, -1, sizeof received);
}

static void every_mode_delivers(int count)
{
    int (*const sends[])(const void *, int, MPI_Datatype, int, int, MPI_Comm) = {MPI_Send, MPI_Ssend, MPI_Rsend,
                                                                                 MPI_Bsend};
    int (*const starts[])(const void *, int, MPI_Datatype, int, int, MPI_Comm,
                          MPI_Request *) = {MPI_Isend, MPI_Issend, MPI_Irsend, MPI_Ibsend};
    static char attached[2 * (sizeof sent + MPI_BSEND_OVERHEAD)];
    MPI_Buffer_attach(attached, sizeof attached);
    for (int mode = 0; mode < 8; mode++) {
        MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
        MPI_Status statuses[2];
        MPI_Irecv(received, count + 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[0]);
        MPI_Barrier(WORLD);
        if (mode < 4)
            sends[mode](sent, count, MPI_INT, right, mode, WORLD);
        else
            starts[mode - 4](sent, count, MPI_INT, right, mode, WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
        check_from_left(&statuses[0], mode, count);
    }
    void *detached = NULL;
    MPI_Buffer_detach(&detached, &count);
    CHECK(detached == attached && count == sizeof attached);
}

static void a_synchronous_send_waits_for_its_receive(void)
{
    MPI_Request request;
    int complete = 1;
    MPI_Issend(sent, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Probe(left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Test(&request, &complete, MPI_STATUS_IGNORE);
    CHECK(!complete);
    MPI_Barrier(WORLD);
    MPI_Recv(received, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void a_matched_message_is_out_of_reach(int count)
{
    MPI_Request sends[2], request;
    MPI_Message message;
    MPI_Status status;
    MPI_Isend(sent, count, MPI_INT, right, 5, WORLD, &sends[0]);
    MPI_Isend(sent, 1, MPI_INT, right, 5, WORLD, &sends[1]);
    MPI_Mprobe(MPI_ANY_SOURCE, 5, WORLD, &message, &status);
    CHECK(count_of(&status, MPI_INT) == count);
    MPI_Recv(received, count, MPI_INT, left, 5, WORLD, &status);
    check_from_left(&status, 5, 1);
    MPI_Imrecv(received, count, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
    check_from_left(&status, 5, count);
    CHECK(message == MPI_MESSAGE_NULL);
    MPI_Waitall(2, sends, (MPI_Status[2]){0});
}

static void exchanges(int count)
{
    MPI_Status status;
    MPI_Sendrecv(sent, count, MPI_INT, right, 1, received, count, MPI_INT, left, 1, WORLD, &status);
    check_from_left(&status, 1, count);
    memcpy(received, sent, sizeof sent);
    MPI_Sendrecv_replace(received, count, MPI_INT, right, 2, left, 2, WORLD, &status);
    check_from_left(&status, 2, count);
}

#if MPI_VERSION >= 5 /* MPICH 4.0 has these calls, but gives them a wrong status */
static void nonblocking_exchanges(int count)
{
    MPI_Request request;
    MPI_Status status;
    int index = -1, complete = 0;
    MPI_Isendrecv(sent, count, MPI_INT, right, 1, received, count, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, &request);
    MPI_Waitany(1, &request, &index, &status);
    check_from_left(&status, 1, count);
    memcpy(received, sent, sizeof sent);
    MPI_Isendrecv_replace(received, count, MPI_INT, right, 2, left, 2, WORLD, &request);
    while (!complete) MPI_Test(&request, &complete, &status);
    check_from_left(&status, 2, count);

    /* Along a line, whose ends have nobody on one side. */
    const int to = rank + 1 < size ? right : MPI_PROC_NULL, from = rank > 0 ? left : MPI_PROC_NULL;
    MPI_Isendrecv(sent, count, MPI_INT, to, 3, received, count, MPI_INT, from, 3, WORLD, &request);
    MPI_Wait(&request, &status);
    CHECK(status.MPI_SOURCE == from && count_of(&status, MPI_INT) == (rank > 0 ? count : 0));
}
#endif

static void nobody_sends_and_receives_nothing(void)
{
    MPI_Status status;
    MPI_Message message;
    int found = 0;
    MPI_Sendrecv(sent, 1, MPI_INT, MPI_PROC_NULL, 0, received, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && count_of(&status, MPI_INT) == 0);
    MPI_Improbe(MPI_PROC_NULL, 0, WORLD, &found, &message, &status);
    CHECK(found && message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(received, 1, MPI_INT, &message, &status);
    CHECK(status.MPI_SOURCE == MPI_PROC_NULL);
    MPI_Iprobe(MPI_ANY_SOURCE, 99, WORLD, &found, &status);
    CHECK(!found);
}

void message_cases(void)
{
    for (int i = 0; i < LARGE; i++) sent[i] = rank + i;
    for (int count = 2; count <= LARGE; count += LARGE - 2) {
        every_mode_delivers(count);
        a_matched_message_is_out_of_reach(count);
        exchanges(count);
#if MPI_VERSION >= 5
        nonblocking_exchanges(count);
#endif
    }
    a_synchronous_send_waits_for_its_receive();
    nobody_sends_and_receives_nothing();
}
