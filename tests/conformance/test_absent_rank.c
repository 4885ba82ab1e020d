/* Collectives that one rank joins late or never: the others must neither run ahead without limit nor wait for ever. */
#include "tests/support/support.h"

#include <cti.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { RANKS = 2, SIZE = 4096, FLOOD = 2000, INTERVAL = 512 * 1024 };

/* The receiver has room to answer the first checkpoint, and not the second. */
enum { QUEUE_LIMIT = 64 * (INTERVAL + INTERVAL / 2), MOST_BYTES_AHEAD = 2 * INTERVAL };

/* Rank 0 runs `present`. Rank 1 takes in whatever is sent to it until then, but joins no collective. */
typedef struct {
    int (*present)(void);
    atomic_bool finished;
    uint64_t sent;
} scene;

static int play(void *arg)
{
    scene *self = arg;
    int rank = 0;
    bool found = false;
    uint64_t received = 0;
    CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    while (rank == 1 && !self->finished) CTI_Iprobe(CTI_GROUP_WORLD, 0, 0, &found, NULL);
    if (rank == 1) return CTI_SUCCESS;
    const int result = self->present();
    CTI_Group_traffic(CTI_GROUP_WORLD, &self->sent, &received);
    self->finished = true;
    return result;
}

/* Gives the bytes that rank 0 has sent by the time that it gives up. */
static uint64_t assert_times_out(int (*present)(void))
{
    setenv("CTI_TIMEOUT", "0.05", 1);
    setenv("CTI_QUEUE_LIMIT", text_format("%d", QUEUE_LIMIT), 1);
    scene each = {.present = present};
    cr_assert_eq(CTI_Run(RANKS, play, &each), CTI_ERR_TIMEOUT, "%s", CTI_Error_message());
    assert_contains(CTI_Error_message(), "waiting for rank 1");
    return each.sent;
}

static char part[RANKS * SIZE];

static int gather(void)
{
    return CTI_Gather(CTI_GROUP_WORLD, part, NULL, SIZE, 1);
}

static int gatherv(void)
{
    return CTI_Gatherv_typed(CTI_GROUP_WORLD, part, SIZE, CTI_BYTE, NULL, NULL, 1);
}

static int bcast(void)
{
    return CTI_Bcast(CTI_GROUP_WORLD, part, SIZE, 0);
}

static int scatter(void)
{
    return CTI_Scatter(CTI_GROUP_WORLD, part, CTI_IN_PLACE, SIZE, 0);
}

static int reduce(void)
{
    return CTI_Reduce(CTI_GROUP_WORLD, part, NULL, SIZE, CTI_BYTE, CTI_BOR, 1);
}

static int scan(void)
{
    return CTI_Scan(CTI_GROUP_WORLD, CTI_IN_PLACE, part, SIZE, CTI_BYTE, CTI_BOR);
}

static int (*repeated)(void);

static int repeat(void)
{
    int result = CTI_SUCCESS;
    for (int i = 0; i < FLOOD && result == CTI_SUCCESS; i++) result = repeated();
    return result;
}

Test(flow, a_loop_stops_a_bounded_way_ahead)
{
    int (*const calls[])(void) = {gather, gatherv, bcast, scatter, reduce, scan};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        repeated = calls[i];
        const uint64_t sent = assert_times_out(repeat);
        cr_assert(sent >= INTERVAL / 4 && sent <= MOST_BYTES_AHEAD, "call %zu sent %d bytes", i, (int)sent);
    }
}

static int start_gathers_and_wait_for_last(void)
{
    static CTI_Request requests[FLOOD];
    for (int i = 0; i < FLOOD; i++) {
        const int started = CTI_Igather(CTI_GROUP_WORLD, part, NULL, SIZE, 1, &requests[i]);
        if (started != CTI_SUCCESS) return started;
    }
    const int result = CTI_Wait(&requests[FLOOD - 1], NULL);
    return CTI_Waitall(FLOOD, requests, NULL) == result ? result : CTI_ERR_STATE;
}

Test(flow, so_do_calls_that_are_only_started)
{
    cr_assert_leq(assert_times_out(start_gathers_and_wait_for_last), MOST_BYTES_AHEAD);
}

static int barrier_and_wait(void)
{
    CTI_Request request = CTI_REQUEST_NULL;
    const int started = CTI_Ibarrier(CTI_GROUP_WORLD, &request);
    return started != CTI_SUCCESS ? started : CTI_Wait(&request, NULL);
}

Test(nonblocking, times_out)
{
    assert_times_out(barrier_and_wait);
}

static int leave_or_wait(void *unused)
{
    (void)unused;
    int rank = 0;
    CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    return rank == 1 ? CTI_SUCCESS : barrier_and_wait();
}

Test(nonblocking, names_a_rank_that_has_finalised)
{
    cr_assert_eq(CTI_Run(RANKS, leave_or_wait, NULL), CTI_ERR_PEER);
    assert_contains(CTI_Error_message(), "rank 1 finalised");
}

static int start_and_leave(void)
{
    CTI_Type type = CTI_TYPE_NULL;
    CTI_Request request = CTI_REQUEST_NULL;
    CTI_Type_vector(2, 1, 2, CTI_INT, &type);
    const int result = CTI_Ibcast_typed(CTI_GROUP_WORLD, part, 1, type, 1, &request);
    CTI_Type_free(&type);
    return result;
}

/* The leak checker shows that its type and memory are released. */
Test(nonblocking, can_be_left_unfinished)
{
    cr_assert_eq(CTI_Run(RANKS, play, &(scene){.present = start_and_leave}), CTI_SUCCESS, "%s", CTI_Error_message());
}
