/* Messages that nobody is waiting for: floods, and requests that were freed. */
#include "cti.h"
#include "cti/base/status.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

enum { LIMIT = 1 << 20, SMALL = 4096, LARGE = 1 << 20 };

static int own_rank(void)
{
    int rank = -1;
    (void)CTI_Group_rank(CTI_GROUP_WORLD, &rank);
    return rank;
}

/* Half the limit, which is then received. */
static int send_a_burst(CTI_Group group, int rank)
{
    char data[SMALL] = {0};
    for (int i = 0; rank == 1 && i < LIMIT / SMALL / 2; i++) CTI_TRY(CTI_Send(group, data, SMALL, CTI_BYTE, 0, 0));
    CTI_TRY(CTI_Barrier(group));
    for (int i = 0; rank == 0 && i < LIMIT / SMALL / 2; i++)
        CTI_TRY(CTI_Recv(group, data, SMALL, CTI_BYTE, 1, 0, NULL));
    return CTI_Barrier(group);
}

static int flood_one_group(void *unused)
{
    (void)unused;
    static const char data[2 * LIMIT];
    const int rank = own_rank();
    CTI_Group flooded = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_dup(CTI_GROUP_WORLD, &flooded));
    CTI_TRY(CTI_Send(flooded, data, sizeof data, CTI_BYTE, rank, 2)); /* one's own messages do not count */
    for (int burst = 0; burst < 3; burst++) CTI_TRY(send_a_burst(flooded, rank));

    int result = CTI_SUCCESS;
    while (rank == 2 && result == CTI_SUCCESS) {
        result = CTI_Send(flooded, data, SMALL, CTI_BYTE, 0, 0);
        if (result == CTI_SUCCESS) result = CTI_Iprobe(flooded, 0, 0, &(bool){false}, NULL);
    }
    if (rank != 2) result = CTI_Recv(flooded, NULL, 0, CTI_BYTE, 2, 1, NULL);
    if (result != CTI_ERR_LIMIT || !strstr(CTI_Error_message(), "rank 2 sends faster than rank 0 receives")) return -1;
    return send_a_burst(CTI_GROUP_WORLD, rank); /* the failed group's messages no longer count */
}

Test(backlog, a_flood_fails_its_group_and_names_the_sender, .timeout = 60)
{
    setenv("CTI_QUEUE_LIMIT", text_format("%d", LIMIT), 1);
    cr_assert_eq(CTI_Run(3, flood_one_group, NULL), CTI_SUCCESS, "%s", CTI_Error_message());
}

Test(backlog, a_malformed_limit_is_refused)
{
    for (const char *const *text = LIST("0", "-1", "1G", " 5"); *text; text++) {
        setenv("CTI_QUEUE_LIMIT", *text, 1);
        cr_assert_eq(CTI_Run(1, flood_one_group, NULL), CTI_ERR_ARGUMENT);
        assert_contains(CTI_Error_message(), "CTI_QUEUE_LIMIT is '");
    }
}

static char sent[LARGE], received[LARGE];

static int send_and_free(int peer)
{
    CTI_Request request = CTI_REQUEST_NULL;
    CTI_TRY(CTI_Isend(CTI_GROUP_WORLD, sent, LARGE, CTI_BYTE, peer, 0, &request));
    return CTI_Request_free(&request);
}

/* Rank 0 also leaves behind a freed receive and a collective, which can never complete. */
static int leave_a_send_behind(void *unused)
{
    (void)unused;
    if (own_rank() == 1) return CTI_Recv(CTI_GROUP_WORLD, received, LARGE, CTI_BYTE, 0, 0, NULL);
    CTI_Request request = CTI_REQUEST_NULL;
    CTI_TRY(CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 1, 0, &request));
    CTI_TRY(CTI_Request_free(&request));
    CTI_TRY(CTI_Ibarrier(CTI_GROUP_WORLD, &request));
    return send_and_free(1);
}

Test(backlog, a_rank_finishes_its_freed_sends_before_it_leaves, .timeout = 60)
{
    sent[LARGE - 1] = 7;
    cr_assert_eq(CTI_Run(2, leave_a_send_behind, NULL), CTI_SUCCESS, "%s", CTI_Error_message());
    cr_assert_eq(received[LARGE - 1], 7);
}

static int send_to_each_other(void *unused)
{
    (void)unused;
    return send_and_free(1 - own_rank());
}

Test(backlog, freed_sends_that_nobody_receives_do_not_keep_ranks_for_ever, .timeout = 60)
{
    cr_assert_eq(CTI_Run(2, send_to_each_other, NULL), CTI_SUCCESS, "%s", CTI_Error_message());
}
