/* Blocking messages: sizes, layouts, matching and its order. */
#include "../layout.h"

#include <limits.h>

static void ring_of_size(const party *p, size_t size)
{
    CTI_Status status = {0};
    void *got = poisoned(size);
    SUCCEEDS(CTI_Sendrecv(p->group, size ? patterned(size, p->rank) : NULL, size, CTI_BYTE, p->next, INT_MAX,
                          size ? got : NULL, size, CTI_BYTE, p->previous, INT_MAX, &status));
    STATUS_IS(&status, p->previous, INT_MAX, size);
    SAME_BUFFER(got, patterned(size, p->previous), size);
}

static void ring(const party *p)
{
    sweep_sizes(p, (size_t)p->size, ring_of_size);
}

static void first_to_last(const party *p, size_t size)
{
    step("size %zu", size);
    if (p->rank == 0) SUCCEEDS(CTI_Send(p->group, patterned(size, (int)size), size, CTI_BYTE, p->last, 0));
    if (p->rank != p->last) return;
    CTI_Status status = {0};
    void *got = poisoned(size);
    SUCCEEDS(CTI_Recv(p->group, got, size + GUARD, CTI_BYTE, 0, 0, &status));
    STATUS_IS(&status, 0, 0, size);
    SAME_BUFFER(got, patterned(size, (int)size), size);
}

/* A backend's frame limit is its own, but lies within a header or two of a power of two. */
static void frame_limits(const party *p)
{
    for (size_t size = 0; size <= 130; size++) first_to_last(p, size);
    for (size_t power = 256; power <= (size_t)128 * 1024; power *= 2) {
        first_to_last(p, power - 1);
        for (size_t size = power - 64; size <= power + 64; size += 16) {
            first_to_last(p, size);
            first_to_last(p, size + 1);
        }
    }
}

static void to_self_of_size(const party *p, size_t size)
{
    char *sent = patterned(size, p->rank);
    void *got = poisoned(size);
    SUCCEEDS(CTI_Send(p->group, sent, size, CTI_BYTE, p->rank, 3));
    fill(sent, size, -1);
    SUCCEEDS(CTI_Recv(p->group, got, size, CTI_BYTE, p->rank, 3, NULL));
    SAME_BUFFER(got, patterned(size, p->rank), size);
}

static void to_self(const party *p)
{
    sweep_sizes(p, 8 * (size_t)p->size, to_self_of_size);
}

static void eager(const party *p)
{
    void *buffer = patterned(CTI_EAGER_LIMIT, p->rank);
    SUCCEEDS(CTI_Send(p->group, buffer, CTI_EAGER_LIMIT, CTI_BYTE, p->next, 0));
    fill(buffer, CTI_EAGER_LIMIT, -1);
    SUCCEEDS(CTI_Barrier(p->group));
    SUCCEEDS(CTI_Recv(p->group, buffer, CTI_EAGER_LIMIT, CTI_BYTE, p->previous, 0, NULL));
    SAME_BUFFER(buffer, patterned(CTI_EAGER_LIMIT, p->previous), CTI_EAGER_LIMIT);
}

/* Sends round the ring from one layout into another. The receive has room for `room` bytes. */
static void relay(const party *p, size_t from, size_t size, size_t into, size_t room)
{
    step("%zu bytes in layout %zu, into %zu in layout %zu", size, from, room, into);
    laid_out in = layout_make(from, size, 1);
    laid_out out = layout_make(into, room, 1);
    layout_fill(&in, 0, p->rank);
    CTI_Status status = {0};
    const int wanted = size > room ? CTI_ERR_TRUNCATED : CTI_SUCCESS;
    FAILS(wanted, CTI_Sendrecv(p->group, in.buffer, in.count, in.type, p->next, 1, out.buffer, out.count, out.type,
                               p->previous, 1, &status));
    EQUAL(status.error, wanted);
    EQUAL(status.peer, p->previous);
    EQUAL(status.size, size);
    layout_check(&out, 1, p->previous, size < room ? size : room);
    layout_free(&in);
    layout_free(&out);
}

static size_t large_size(const party *p)
{
    return layout_size(CTI_EAGER_LIMIT + 600000 / (size_t)(p->size + 1));
}

static void layouts(const party *p)
{
    for (size_t from = 0; from < LAYOUT_COUNT; from++)
        for (size_t into = 0; into < LAYOUT_COUNT; into++) {
            relay(p, from, 120, into, 144);
            relay(p, from, large_size(p), into, large_size(p) + from * 12);
        }
}

static void truncation(const party *p)
{
    const size_t large = large_size(p);
    const size_t pairs[][2] = {{24, 12}, {12, 0}, {large, 0}, {large, 36}, {large, large - 12}, {24, 24}};
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        relay(p, DENSE, pairs[i][0], DENSE, pairs[i][1]);
        relay(p, SPACED, pairs[i][0], RECORDS, pairs[i][1]);
    }
    step("a message that was waiting");
    int got[2] = {-1, -1};
    SUCCEEDS(CTI_Send(p->group, (int[]){5, 6}, 2, CTI_INT, p->next, 0));
    SUCCEEDS(CTI_Probe(p->group, p->previous, 0, NULL));
    FAILS(CTI_ERR_TRUNCATED, CTI_Recv(p->group, got, 1, CTI_INT, p->previous, 0, NULL));
    CHECK(got[0] == 5 && got[1] == -1);
}

static int receive_int(const party *p, int peer, int tag)
{
    int got = -1;
    SUCCEEDS(CTI_Recv(p->group, &got, 1, CTI_INT, peer, tag, NULL));
    return got;
}

static void tags(const party *p)
{
    for (int i = 0; i < 6; i++) SUCCEEDS(CTI_Send(p->group, &i, 1, CTI_INT, p->next, i % 3));
    EQUAL(receive_int(p, p->previous, 2), 2);
    EQUAL(receive_int(p, CTI_ANY_SOURCE, 2), 5);
    EQUAL(receive_int(p, p->previous, CTI_ANY_TAG), 0);
    EQUAL(receive_int(p, CTI_ANY_SOURCE, 0), 3);
    EQUAL(receive_int(p, CTI_ANY_SOURCE, CTI_ANY_TAG), 1);
    EQUAL(receive_int(p, p->previous, 1), 4);
}

static void any_source(const party *p)
{
    enum { EACH = 5 };
    for (int i = 0; i < EACH; i++) SUCCEEDS(CTI_Send(p->group, &p->rank, 1, CTI_INT, p->last, i));
    if (p->rank != p->last) return;
    int *seen = scratch((size_t)p->size * sizeof *seen);
    for (int rank = 0; rank < p->size; rank++) seen[rank] = 0;
    for (int i = 0; i < EACH * p->size; i++) {
        CTI_Status status = {0};
        int sender = -1;
        SUCCEEDS(CTI_Recv(p->group, &sender, 1, CTI_INT, CTI_ANY_SOURCE, CTI_ANY_TAG, &status));
        if (CHECK(sender >= 0 && sender < p->size)) STATUS_IS(&status, sender, seen[sender]++, sizeof sender);
    }
}

static void probe(const party *p)
{
    enum { LARGE = 2 * CTI_EAGER_LIMIT };
    CTI_Status status = {0};
    bool found = true;
    SUCCEEDS(CTI_Iprobe(p->group, CTI_ANY_SOURCE, CTI_ANY_TAG, &found, &status));
    CHECK(!found);
    SUCCEEDS(CTI_Barrier(p->group));

    CTI_Request request = CTI_REQUEST_NULL;
    SUCCEEDS(CTI_Isend(p->group, patterned(LARGE, p->rank), LARGE, CTI_BYTE, p->next, 8, &request));
    SUCCEEDS(CTI_Send(p->group, &p->rank, 1, CTI_INT, p->next, 9));
    while (SUCCEEDS(CTI_Iprobe(p->group, p->previous, 9, &found, &status)) && !found) continue;
    STATUS_IS(&status, p->previous, 9, sizeof(int));
    for (int again = 0; again < 2; again++) {
        SUCCEEDS(CTI_Probe(p->group, CTI_ANY_SOURCE, CTI_ANY_TAG, &status));
        STATUS_IS(&status, p->previous, 8, LARGE);
    }
    void *got = poisoned(LARGE);
    SUCCEEDS(CTI_Recv(p->group, got, LARGE, CTI_BYTE, status.peer, status.tag, NULL));
    SAME_BUFFER(got, patterned(LARGE, p->previous), LARGE);
    EQUAL(receive_int(p, p->previous, CTI_ANY_TAG), p->previous);
    SUCCEEDS(CTI_Wait(&request, NULL));
}

static void backlog(const party *p)
{
    enum { MESSAGES = 20000 };
    if (p->rank == p->last)
        for (int i = 0; i < MESSAGES; i++) SUCCEEDS(CTI_Send(p->group, &i, 1, CTI_INT, 0, i % 7));
    SUCCEEDS(CTI_Barrier(p->group));
    if (p->rank == 0)
        for (int i = 0; i < MESSAGES; i++) EQUAL(receive_int(p, i % 2 ? p->last : CTI_ANY_SOURCE, CTI_ANY_TAG), i);
}

/* Two ranks fill each other's queues before either receives. */
static void head_on(const party *p)
{
    enum { MESSAGES = 200 };
    if (p->rank != 0 && p->rank != p->last) return;
    const int peer = p->last - p->rank;
    void *buffer = poisoned(CTI_EAGER_LIMIT);
    void *wanted = poisoned(CTI_EAGER_LIMIT);
    for (int i = 0; i < MESSAGES; i++) {
        fill(buffer, CTI_EAGER_LIMIT, pair_key(i, peer));
        SUCCEEDS(CTI_Send(p->group, buffer, CTI_EAGER_LIMIT, CTI_BYTE, peer, 0));
    }
    for (int i = 0; i < MESSAGES; i++) {
        SUCCEEDS(CTI_Recv(p->group, buffer, CTI_EAGER_LIMIT, CTI_BYTE, peer, 0, NULL));
        fill(wanted, CTI_EAGER_LIMIT, pair_key(i, p->rank));
        SAME_BUFFER(buffer, wanted, CTI_EAGER_LIMIT);
    }
}

static void deadlock(const party *p)
{
    CTI_Group alone = CTI_GROUP_NULL;
    CTI_Request request = CTI_REQUEST_NULL;
    int got = 0;
    SUCCEEDS(CTI_Group_split(p->group, p->rank, 0, &alone));
    FAILS(CTI_ERR_DEADLOCK, CTI_Recv(alone, &got, 1, CTI_INT, 0, 0, NULL));
    FAILS(CTI_ERR_DEADLOCK, CTI_Probe(alone, CTI_ANY_SOURCE, CTI_ANY_TAG, NULL));
    SUCCEEDS(CTI_Irecv(alone, &got, 1, CTI_INT, CTI_ANY_SOURCE, 0, &request));
    FAILS(CTI_ERR_DEADLOCK, CTI_Wait(&request, NULL));

    step("afterwards");
    SUCCEEDS(CTI_Sendrecv(alone, (int[]){42}, 1, CTI_INT, 0, 0, &got, 1, CTI_INT, 0, 0, NULL));
    EQUAL(got, 42);
    SUCCEEDS(CTI_Group_free(&alone));
}

const conformance_case message_cases[] = {
    {"message.ring", ring, 1},
    {"message.frame-limits", frame_limits, 1},
    {"message.to-self", to_self, 1},
    {"message.eager", eager, 1},
    {"message.layouts", layouts, 1},
    {"message.truncation", truncation, 1},
    {"message.tags", tags, 1},
    {"message.any-source", any_source, 1},
    {"message.probe", probe, 1},
    {"message.backlog", backlog, 1},
    {"message.head-on", head_on, 1},
    {"message.deadlock", deadlock, 1},
    {0},
};
