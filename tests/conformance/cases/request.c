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

/* Nothing completes it but a matching receive, whatever its size and also to oneself. */
static void synchronous(const party *p)
{
    static const size_t sizes[] = {0, 1, CTI_EAGER_LIMIT, CTI_EAGER_LIMIT + 1, LARGE};
    for (size_t i = 0; i < 2 * LENGTH(sizes); i++) {
        const size_t size = sizes[i / 2];
        const int to = i % 2 ? p->rank : p->next;
        const int from = i % 2 ? p->rank : p->previous;
        step("%zu bytes to rank %d", size, to);
        CTI_Request request = CTI_REQUEST_NULL;
        CTI_Status status = {0};
        void *got = poisoned(size);
        SUCCEEDS(CTI_Issend(p->group, patterned(size, p->rank), size, CTI_BYTE, to, 1, &request));
        SUCCEEDS(CTI_Probe(p->group, from, 1, &status));
        STATUS_IS(&status, from, 1, size);
        SUCCEEDS(CTI_Barrier(p->group));
        CHECK(!test(&request, NULL));
        SUCCEEDS(CTI_Barrier(p->group));
        SUCCEEDS(CTI_Recv(p->group, got, size, CTI_BYTE, from, 1, NULL));
        SUCCEEDS(CTI_Wait(&request, NULL));
        SAME_BUFFER(got, patterned(size, from), size);

        got = poisoned(size / 2);
        SUCCEEDS(CTI_Irecv(p->group, got, size / 2, CTI_BYTE, from, 2, &request));
        SUCCEEDS(CTI_Ssend(p->group, patterned(size, p->rank), size, CTI_BYTE, to, 2));
        FAILS(size ? CTI_ERR_TRUNCATED : CTI_SUCCESS, CTI_Wait(&request, NULL));
        SAME_BUFFER(got, patterned(size / 2, from), size / 2);
    }

    step("derived types");
    CTI_Request request = CTI_REQUEST_NULL;
    laid_out in = layout_make(RECORDS, LARGE / 8, 1);
    laid_out out = layout_make(SPACED, LARGE / 8, 1);
    layout_fill(&in, 0, p->rank);
    SUCCEEDS(CTI_Issend(p->group, in.buffer, in.count, in.type, p->next, 3, &request));
    layout_free(&in);
    SUCCEEDS(CTI_Recv(p->group, out.buffer, out.count, out.type, p->previous, 3, NULL));
    SUCCEEDS(CTI_Wait(&request, NULL));
    layout_check(&out, 1, p->previous, LARGE / 8);
    layout_free(&out);

    step("to oneself, with no receive");
    bool found = true;
    FAILS(CTI_ERR_DEADLOCK, CTI_Ssend(p->group, NULL, 0, CTI_BYTE, p->rank, 4));
    SUCCEEDS(CTI_Iprobe(p->group, p->rank, 4, &found, NULL));
    CHECK(!found);
}

/* Freed requests still move their data, even when their group has been freed too. */
static void freed(const party *p)
{
    CTI_Group copy = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_dup(p->group, &copy));
    int small = -1;
    void *large = poisoned(LARGE);
    CTI_Request requests[3] = {CTI_REQUEST_NULL};
    SUCCEEDS(CTI_Irecv(copy, &small, 1, CTI_INT, p->previous, 0, &requests[0]));
    SUCCEEDS(CTI_Isend(copy, &p->rank, 1, CTI_INT, p->next, 0, &requests[1]));
    SUCCEEDS(CTI_Isend(copy, patterned(LARGE, p->rank), LARGE, CTI_BYTE, p->next, 1, &requests[2]));
    for (size_t i = 0; i < LENGTH(requests); i++) {
        SUCCEEDS(CTI_Request_free(&requests[i]));
        CHECK(requests[i] == CTI_REQUEST_NULL);
    }
    SUCCEEDS(CTI_Irecv(copy, large, LARGE, CTI_BYTE, p->previous, 1, &requests[0]));
    SUCCEEDS(CTI_Group_free(&copy));
    SUCCEEDS(CTI_Wait(&requests[0], NULL));
    SUCCEEDS(CTI_Barrier(p->group)); /* which shows each sender that its buffers are its own again */
    EQUAL(small, p->previous);
    SAME_BUFFER(large, patterned(LARGE, p->previous), LARGE);

    SUCCEEDS(CTI_Ibarrier(p->group, &requests[0]));
    REFUSED(CTI_Request_free(&requests[0]));
    SUCCEEDS(CTI_Wait(&requests[0], NULL));
}

enum { POSTED = 5 };

/* Posts a receive for each tag but 0, and checks that no test finds one complete. */
static void post_unmatched(const party *p, int got[POSTED], CTI_Request requests[POSTED])
{
    for (int tag = 1; tag < POSTED; tag++)
        SUCCEEDS(CTI_Irecv(p->group, &got[tag], 1, CTI_INT, p->previous, tag, &requests[tag]));
    bool complete = true;
    size_t number = 1;
    SUCCEEDS(CTI_Testany(POSTED, requests, &number, &complete, NULL));
    CHECK(!complete && number == POSTED);
    SUCCEEDS(CTI_Testsome(POSTED, requests, &number, (size_t[POSTED]){0}, NULL));
    EQUAL(number, 0);
    SUCCEEDS(CTI_Request_peek(requests[1], &complete, NULL));
    CHECK(!complete);
    SUCCEEDS(CTI_Barrier(p->group));
}

/* Sends each tag as its own value. When it returns, the previous rank's have all arrived here. */
static void send_tags(const party *p, size_t count, const int tags[])
{
    for (size_t i = 0; i < count; i++) SUCCEEDS(CTI_Send(p->group, &tags[i], 1, CTI_INT, p->next, tags[i]));
    SUCCEEDS(CTI_Sendrecv(p->group, NULL, 0, CTI_BYTE, p->next, 0, NULL, 0, CTI_BYTE, p->previous, 0, NULL));
}

static void test_any_and_all(const party *p)
{
    int got[POSTED] = {0};
    CTI_Request requests[POSTED] = {CTI_REQUEST_NULL};
    CTI_Status statuses[POSTED] = {0};
    bool complete = false;
    size_t index = 0;
    post_unmatched(p, got, requests);
    send_tags(p, 1, (int[]){3});
    SUCCEEDS(CTI_Testall(POSTED, requests, &complete, statuses));
    CHECK(!complete && requests[3] != CTI_REQUEST_NULL);
    SUCCEEDS(CTI_Request_peek(requests[3], &complete, &statuses[0]));
    CHECK(complete);
    STATUS_IS(&statuses[0], p->previous, 3, sizeof(int));
    SUCCEEDS(CTI_Testany(POSTED, requests, &index, &complete, &statuses[1]));
    CHECK(complete && index == 3 && got[3] == 3 && requests[3] == CTI_REQUEST_NULL);
    STATUS_IS(&statuses[1], p->previous, 3, sizeof(int));
    SUCCEEDS(CTI_Barrier(p->group));

    send_tags(p, 3, (int[]){4, 1, 2});
    SUCCEEDS(CTI_Ibarrier(p->group, &requests[0]));
    for (complete = false; !complete && SUCCEEDS(CTI_Testall(POSTED, requests, &complete, statuses));) continue;
    STATUS_IS(&statuses[4], p->previous, 4, sizeof(int));
    for (int tag = 0; tag < POSTED; tag++) CHECK(got[tag] == tag && requests[tag] == CTI_REQUEST_NULL);
    SUCCEEDS(CTI_Testany(POSTED, requests, &index, &complete, NULL));
    CHECK(complete && index == POSTED);
}

static void some(const party *p)
{
    int got[POSTED] = {0};
    CTI_Request requests[POSTED] = {CTI_REQUEST_NULL};
    CTI_Status statuses[POSTED] = {0};
    size_t indices[POSTED] = {0};
    size_t done = 0;
    post_unmatched(p, got, requests);
    SUCCEEDS(CTI_Send(p->group, (int[]){2, -1}, 2, CTI_INT, p->next, 2));
    send_tags(p, 1, (int[]){4});
    FAILS(CTI_ERR_TRUNCATED, CTI_Testsome(POSTED, requests, &done, indices, statuses));
    CHECK(done == 2 && indices[0] == 2 && indices[1] == 4 && statuses[0].error == CTI_ERR_TRUNCATED);
    STATUS_IS(&statuses[1], p->previous, 4, sizeof(int));
    SUCCEEDS(CTI_Barrier(p->group));

    for (int tag = 1; tag < POSTED; tag += 2) SUCCEEDS(CTI_Send(p->group, &tag, 1, CTI_INT, p->next, tag));
    size_t total = 0;
    while (SUCCEEDS(CTI_Waitsome(POSTED, requests, &done, indices, NULL)) && done) total += done;
    EQUAL(total, 2);
    for (int tag = 0; tag < POSTED; tag++) CHECK(got[tag] == tag && requests[tag] == CTI_REQUEST_NULL);
}

enum { DEEP = 600, DEEP_TAGS = 97 };

/* Which of the unmatched messages, that were sent in order, a receive for this tag gets. */
static int oldest_with_tag(const int tags[DEEP], bool matched[DEEP], int tag)
{
    int i = 0;
    while (matched[i] || (tag != CTI_ANY_TAG && tags[i] != tag)) i++;
    matched[i] = true;
    return i;
}

/* Long queues are searched through an index, which must keep the order of matching. The pairs that form are the same
 * whichever side comes first. */
static void deep_queues(const party *p)
{
    uint64_t random = p->seed;
    int tags[DEEP];
    for (int i = 0; i < DEEP; i++) tags[i] = (int)random_below(&random, DEEP_TAGS);
    for (int receives_first = 0; receives_first < 2; receives_first++) {
        step("receives first: %d", receives_first);
        int got[DEEP];
        int wanted[DEEP];
        bool matched[DEEP] = {false};
        CTI_Request requests[DEEP] = {CTI_REQUEST_NULL};
        for (int i = 0; !receives_first && i < DEEP; i++)
            SUCCEEDS(CTI_Send(p->group, &i, 1, CTI_INT, p->next, tags[i]));
        SUCCEEDS(CTI_Barrier(p->group));
        for (int i = 0; i < DEEP; i++) {
            size_t pick = random_below(&random, DEEP);
            while (matched[pick]) pick = (pick + 1) % DEEP;
            const int tag = random_below(&random, 20) ? tags[pick] : CTI_ANY_TAG;
            const int peer = random_below(&random, 3) ? p->previous : CTI_ANY_SOURCE;
            wanted[i] = oldest_with_tag(tags, matched, tag);
            SUCCEEDS(CTI_Irecv(p->group, &got[i], 1, CTI_INT, peer, tag, &requests[i]));
        }
        SUCCEEDS(CTI_Barrier(p->group));
        for (int i = 0; receives_first && i < DEEP; i++) SUCCEEDS(CTI_Send(p->group, &i, 1, CTI_INT, p->next, tags[i]));
        size_t index = 0;
        for (int i = 0; i <= DEEP; i++) {
            SUCCEEDS(CTI_Waitany(DEEP, requests, &index, NULL));
            EQUAL(index == DEEP, i == DEEP);
        }
        SAME_BYTES(got, wanted, sizeof got);
    }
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
    {"request.synchronous", synchronous, 1},
    {"request.free", freed, 1},
    {"request.test-any-and-all", test_any_and_all, 1},
    {"request.some", some, 1},
    {"request.deep-queues", deep_queues, 1},
    {0},
};
