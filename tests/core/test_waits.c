/* Waits for requests on more than one backend. */
#include "backends/threads/threads.h"
#include "cti.h"
#include "cti/base/status.h"
#include "cti/p2p/endpoint.h"
#include "tests/support/support.h"

enum { ITEMS = 1 << 20 };

static int sent[2 * ITEMS], received[ITEMS];

/* Data with gaps moves only while its sender makes progress. */
static int send_and_await_reply(CTI_Group other)
{
    CTI_Type strided = CTI_TYPE_NULL;
    CTI_Request requests[2] = {0};
    CTI_TRY(CTI_Type_vector(ITEMS, 1, 2, CTI_INT, &strided));
    CTI_TRY(CTI_Irecv(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 1, 0, &requests[0]));
    CTI_TRY(CTI_Isend(other, sent, 1, strided, 1, 0, &requests[1]));
    CTI_TRY(CTI_Type_free(&strided));
    return CTI_Waitall(2, requests, NULL);
}

static int receive_and_reply(CTI_Group other)
{
    CTI_TRY(CTI_Recv(other, received, ITEMS, CTI_INT, 0, 0, NULL));
    return CTI_Send(CTI_GROUP_WORLD, NULL, 0, CTI_BYTE, 0, 0);
}

static int talk_on_two_backends(void *segment)
{
    cti_threads_origin seat = {.segment = *(cti_shm_segment *)segment};
    CTI_Group other = CTI_GROUP_NULL;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &seat.index));
    CTI_TRY(CTI_Group_open("threads", &seat, &other));
    CTI_TRY(seat.index == 0 ? send_and_await_reply(other) : receive_and_reply(other));
    return CTI_Group_free(&other);
}

Test(waits, waitall_moves_the_requests_of_every_backend, .timeout = 60)
{
    cti_shm_segment segment;
    sent[2 * ITEMS - 2] = 7;
    cr_assert_eq(cti_shm_create(&cti_unattached_host, 2, NULL, &segment), CTI_SUCCESS);
    cr_assert_eq(CTI_Run(2, talk_on_two_backends, &segment), CTI_SUCCESS, "%s", CTI_Error_message());
    cr_assert_eq(received[ITEMS - 1], 7);
    cti_shm_unmap(&segment);
}
