/* Messages that do not block, and the ways to complete them. */
#include "../layout.h"

enum { LARGE = 3 * CTI_EAGER_LIMIT };

static bool test(CTI_Request *request, CTI_Status *status)
{
    bool complete = false;
    return !SUCCEEDS(CTI_Test(request, &complete, status)) || complete;
}

/* Receives match in the order that they were posted, with wildcards or without. */
static void posting_order(const party *p)
{
    const int asked[][2] = {
        {p->previous, 1},           {CTI_ANY_SOURCE, 0}, {p->previous, 0}, {CTI_ANY_SOURCE, CTI_ANY_TAG},
        {p->previous, CTI_ANY_TAG},
    };
    static const int tags[] = {0, 0, 0, 1, 1};
    static const int wanted[] = {3, 0, 1, 2, 4};
    int got[LENGTH(asked)] = {0};
    CTI_Request requests[LENGTH(asked)] = {CTI_REQUEST_NULL};
    CTI_Status statuses[LENGTH(asked)] = {0};
    for (size_t i = 0; i < LENGTH(asked); i++)
        SUCCEEDS(CTI_Irecv(p->group, &got[i], 1, CTI_INT, asked[i][0], asked[i][1], &requests[i]));
    SUCCEEDS(CTI_Barrier(p->group));
    for (int i = 0; i < (int)LENGTH(tags); i++) SUCCEEDS(CTI_Send(p->group, &i, 1, CTI_INT, p->next, tags[i]));
    SUCCEEDS(CTI_Waitall(LENGTH(requests), requests, statuses));
    for (size_t i = 0; i < LENGTH(asked); i++) {
        EQUAL(got[i], wanted[i]);
        STATUS_IS(&statuses[i], p->previous, tags[wanted[i]], sizeof(int));
        CHECK(requests[i] == CTI_REQUEST_NULL);
    }
}

/* A small message does not overtake a large one. */
static void sending_order(const party *p)
{
    static const size_t sizes[] = {LARGE, 8, LARGE + 1, 0, CTI_EAGER_LIMIT, CTI_EAGER_LIMIT + 1, 1};
    CTI_Request requests[LENGTH(sizes)] = {CTI_REQUEST_NULL};
    for (size_t i = 0; i < LENGTH(sizes); i++)
        SUCCEEDS(CTI_Isend(p->group, patterned(sizes[i], (int)i), sizes[i], CTI_BYTE, p->next, 0, &requests[i]));
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        CTI_Status status = {0};
        void *got = poisoned(LARGE + 1);
        SUCCEEDS(CTI_Recv(p->group, got, LARGE + 1, CTI_BYTE, p->previous, 0, &status));
        STATUS_IS(&status, p->previous, 0, sizes[i]);
        SAME_BUFFER(got, patterned(sizes[i], (int)i), sizes[i]);
    }
    SUCCEEDS(CTI_Waitall(LENGTH(requests), requests, NULL));
}

/* A large send waits for its receive, and polling alone then completes both. Their types are freed in flight. */
static void polling(const party *p)
{
    CTI_Request send = CTI_REQUEST_NULL;
    CTI_Request receive = CTI_REQUEST_NULL;
    laid_out in = layout_make(RECORDS, LARGE, 1);
    laid_out out = layout_make(SPACED, LARGE, 1);
    layout_fill(&in, 0, p->rank);
    SUCCEEDS(CTI_Isend(p->group, in.buffer, in.count, in.type, p->next, 4, &send));
    layout_free(&in);
    SUCCEEDS(CTI_Barrier(p->group));
    EQUAL(test(&send, NULL), p->size == 1);
    SUCCEEDS(CTI_Barrier(p->group));

    CTI_Status status = {0};
    SUCCEEDS(CTI_Irecv(p->group, out.buffer, out.count, out.type, p->previous, 4, &receive));
    layout_free(&out);
    while (!test(&receive, &status)) continue;
    while (!test(&send, NULL)) continue;
    CHECK(send == CTI_REQUEST_NULL && receive == CTI_REQUEST_NULL);
    STATUS_IS(&status, p->previous, 4, LARGE);
    layout_check(&out, 1, p->previous, LARGE);
}

static void wait_any(const party *p)
{
    static const int order[] = {3, 1, 4};
    int got[5] = {0};
    CTI_Request requests[5] = {CTI_REQUEST_NULL};
    for (size_t i = 0; i < LENGTH(order); i++)
        SUCCEEDS(CTI_Irecv(p->group, &got[order[i]], 1, CTI_INT, p->previous, order[i], &requests[order[i]]));
    size_t index = 0;
    for (size_t i = 0; i < LENGTH(order); i++) {
        CTI_Status status = {0};
        SUCCEEDS(CTI_Send(p->group, &order[i], 1, CTI_INT, p->next, order[i]));
        SUCCEEDS(CTI_Waitany(LENGTH(requests), requests, &index, &status));
        EQUAL(index, order[i]);
        EQUAL(got[order[i]], order[i]);
        STATUS_IS(&status, p->previous, order[i], sizeof(int));
        CHECK(requests[order[i]] == CTI_REQUEST_NULL);
        SUCCEEDS(CTI_Barrier(p->group));
    }
    SUCCEEDS(CTI_Waitany(LENGTH(requests), requests, &index, NULL));
    EQUAL(index, LENGTH(requests));
}

static void null_requests(const party *p)
{
    (void)p;
    CTI_Request requests[2] = {CTI_REQUEST_NULL};
    CTI_Status status = {.error = -1, .size = 1};
    size_t index = 1;
    SUCCEEDS(CTI_Wait(requests, &status));
    CHECK(status.error == CTI_SUCCESS && status.size == 0);
    CHECK(test(requests, NULL));
    SUCCEEDS(CTI_Waitall(2, requests, NULL));
    SUCCEEDS(CTI_Waitall(0, NULL, NULL));
    SUCCEEDS(CTI_Waitany(0, NULL, &index, NULL));
    EQUAL(index, 0);
}

/* One truncated message spoils no other. */
static void wait_all_error(const party *p)
{
    int got[3] = {0};
    CTI_Request requests[3] = {CTI_REQUEST_NULL};
    CTI_Status statuses[3] = {0};
    for (int i = 0; i < 3; i++) {
        SUCCEEDS(CTI_Irecv(p->group, &got[i], 1, CTI_INT, p->previous, i, &requests[i]));
        SUCCEEDS(CTI_Send(p->group, (int[]){i + 1, -1}, i == 1 ? 2 : 1, CTI_INT, p->next, i));
    }
    FAILS(CTI_ERR_TRUNCATED, CTI_Waitall(3, requests, statuses));
    for (int i = 0; i < 3; i++) {
        EQUAL(got[i], i + 1);
        EQUAL(statuses[i].error, i == 1 ? CTI_ERR_TRUNCATED : CTI_SUCCESS);
        CHECK(requests[i] == CTI_REQUEST_NULL);
    }
}

static void cancel(const party *p)
{
    int withdrawn = -1;
    CTI_Request requests[2] = {CTI_REQUEST_NULL};
    CTI_Status statuses[2] = {0};
    SUCCEEDS(CTI_Irecv(p->group, &withdrawn, 1, CTI_INT, p->previous, 0, &requests[0]));
    SUCCEEDS(CTI_Irecv(p->group, &withdrawn, 1, CTI_INT, CTI_ANY_SOURCE, CTI_ANY_TAG, &requests[1]));
    CHECK(!test(&requests[0], NULL));
    SUCCEEDS(CTI_Cancel(requests[1]));
    SUCCEEDS(CTI_Cancel(requests[0]));
    SUCCEEDS(CTI_Cancel(requests[0]));
    SUCCEEDS(CTI_Waitall(2, requests, statuses));
    CHECK(statuses[0].cancelled && statuses[1].cancelled);
    SUCCEEDS(CTI_Barrier(p->group));

    step("a send, and a receive that has matched");
    void *got = poisoned(LARGE);
    SUCCEEDS(CTI_Isend(p->group, patterned(LARGE, p->rank), LARGE, CTI_BYTE, p->next, 0, &requests[0]));
    SUCCEEDS(CTI_Cancel(requests[0]));
    SUCCEEDS(CTI_Probe(p->group, p->previous, 0, NULL));
    SUCCEEDS(CTI_Irecv(p->group, got, LARGE, CTI_BYTE, p->previous, 0, &requests[1]));
    SUCCEEDS(CTI_Cancel(requests[1]));
    SUCCEEDS(CTI_Waitall(2, requests, statuses));
    CHECK(!statuses[0].cancelled);
    STATUS_IS(&statuses[1], p->previous, 0, LARGE);
    SAME_BUFFER(got, patterned(LARGE, p->previous), LARGE);
    EQUAL(withdrawn, -1);
}

/* Many large messages are in flight at once, and are received last first. */
static void many(const party *p)
{
    enum { MESSAGES = 300, SIZE = CTI_EAGER_LIMIT + 8 };
    CTI_Request requests[2][MESSAGES] = {{CTI_REQUEST_NULL}};
    void *got[MESSAGES] = {NULL};
    for (int i = 0; p->rank == 0 && i < MESSAGES; i++)
        SUCCEEDS(CTI_Isend(p->group, patterned(SIZE, i), SIZE, CTI_BYTE, p->last, i, &requests[0][i]));
    for (int i = MESSAGES - 1; p->rank == p->last && i >= 0; i--) {
        got[i] = poisoned(SIZE);
        SUCCEEDS(CTI_Irecv(p->group, got[i], SIZE, CTI_BYTE, 0, i, &requests[1][i]));
    }
    SUCCEEDS(CTI_Waitall(MESSAGES, requests[0], NULL));
    SUCCEEDS(CTI_Waitall(MESSAGES, requests[1], NULL));
    for (int i = 0; p->rank == p->last && i < MESSAGES; i++) SAME_BUFFER(got[i], patterned(SIZE, i), SIZE);
}

const conformance_case request_cases[] = {
    {"request.posting-order", posting_order, 1},
    {"request.sending-order", sending_order, 1},
    {"request.polling", polling, 1},
    {"request.waitany", wait_any, 1},
    {"request.null", null_requests, 1},
    {"request.waitall-error", wait_all_error, 1},
    {"request.cancel", cancel, 1},
    {"request.many", many, 1},
    {0},
};
