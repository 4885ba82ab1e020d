#include "case.h"

static void persistent_requests_start_again(void)
{
    int out = 0, in = 0, index = 0;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Datatype type;
    MPI_Type_dup(MPI_INT, &type);
    MPI_Recv_init(&in, 1, type, left, 0, WORLD, &requests[0]);
    MPI_Ssend_init(&out, 1, type, right, 0, WORLD, &requests[1]);
    MPI_Type_free(&type);
    for (out = 1; out <= 3; out++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        CHECK(in == out && statuses[0].MPI_SOURCE == left && requests[0] != MPI_REQUEST_NULL);
    }
    MPI_Waitany(2, requests, &index, statuses);
    CHECK(index == MPI_UNDEFINED && statuses[0].MPI_SOURCE == MPI_ANY_SOURCE);
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
}

/* Messages to oneself, so that the test decides which have come. */
static void tests_report_what_is_complete(void)
{
    int values[3] = {0}, indices[3], flag = 1, count = 1;
    MPI_Request requests[3];
    MPI_Status statuses[3];
    for (int i = 0; i < 3; i++) MPI_Irecv(&values[i], 1, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]);
    MPI_Testany(3, requests, indices, &flag, statuses);
    MPI_Testsome(3, requests, &count, indices + 1, statuses);
    CHECK(!flag && indices[0] == MPI_UNDEFINED && count == 0);

    MPI_Send(&size, 1, MPI_INT, 0, 2, MPI_COMM_SELF);
    while (!flag) MPI_Request_get_status(requests[2], &flag, statuses);
    MPI_Testall(3, requests, &flag, statuses);
    CHECK(!flag && requests[2] != MPI_REQUEST_NULL);
    MPI_Waitsome(3, requests, &count, indices, statuses);
    CHECK(count == 1 && indices[0] == 2 && statuses[0].MPI_TAG == 2 && values[2] == size);

    MPI_Send(&size, 1, MPI_INT, 0, 1, MPI_COMM_SELF);
    MPI_Waitany(3, requests, indices, statuses);
    CHECK(indices[0] == 1 && requests[1] == MPI_REQUEST_NULL);

    MPI_Cancel(&requests[0]);
    while (!flag) MPI_Testall(3, requests, &flag, statuses);
    MPI_Test_cancelled(&statuses[0], &flag);
    MPI_Testsome(3, requests, &count, indices, statuses);
    CHECK(flag && count == MPI_UNDEFINED);
}

static void a_freed_send_still_arrives(void)
{
    enum { COUNT = 30000 };
    static int out[COUNT], in[COUNT];
    MPI_Request request;
    MPI_Comm comm;
    out[COUNT - 1] = rank + 1;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Isend(out, COUNT, MPI_INT, right, 0, comm, &request);
    MPI_Request_free(&request);
    MPI_Irecv(in, COUNT, MPI_INT, left, 0, comm, &request);
    MPI_Comm_free(&comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(in[COUNT - 1] == left + 1);
    MPI_Barrier(WORLD);
}

static void a_wait_finds_few_requests_among_many_nulls(void)
{
    enum { COUNT = 1025 };
    static MPI_Request requests[COUNT];
    const int places[] = {0, 127, 128, 384, 385, 1023, 1024};
    int value = 0, index = 0;
    for (int i = 0; i < COUNT; i++) requests[i] = MPI_REQUEST_NULL;
    for (int i = 0; i < 7; i++) {
        MPI_Irecv(&value, 1, MPI_INT, left, 0, WORLD, &requests[places[i]]);
        MPI_Send(&i, 1, MPI_INT, right, 0, WORLD);
        MPI_Waitany(COUNT, requests, &index, MPI_STATUS_IGNORE);
        CHECK(index == places[i] && value == i);
    }
    MPI_Waitany(COUNT, requests, &index, MPI_STATUS_IGNORE);
    CHECK(index == MPI_UNDEFINED);
}

void request_cases(void)
{
    persistent_requests_start_again();
    tests_report_what_is_complete();
    a_freed_send_still_arrives();
    a_wait_finds_few_requests_among_many_nulls();
}
