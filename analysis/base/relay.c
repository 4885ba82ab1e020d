/* Rank 0 asks for each piece by sending its result so far. An empty piece is a rank's last. */
#include "analysis/base/relay.h"

#include "cti/base/checked.h"
#include "cti/message.h"

#include <stdlib.h>

enum { TAG_RELAY = 1, HELD_BY_ALL_RANKS = 24 << 20, LEAST_HELD_BY_ONE = 1 << 20 };

static int consume_held(Relay *relay)
{
    const cti_cursor piece = {relay->held.bytes.items, relay->held.bytes.count, false};
    relay->held.bytes.count = 0;
    return piece.left ? relay->consume(piece, relay->arg) : CTI_SUCCESS;
}

static int send_held(Relay *relay)
{
    int root_result = CTI_SUCCESS;
    relay->ended = true;
    CTI_TRY(CTI_Recv(relay->group, &root_result, 1, CTI_INT, 0, TAG_RELAY, NULL));
    const size_t size = root_result == CTI_SUCCESS ? relay->held.bytes.count : 0;
    CTI_TRY(CTI_Send(relay->group, relay->held.bytes.items, size, CTI_BYTE, 0, TAG_RELAY));
    relay->held.bytes.count = 0;
    relay->ended = size == 0;
    return root_result;
}

int relay_offer(Relay *relay)
{
    CTI_TRY(relay->held.status);
    if (relay->rank == 0) return consume_held(relay);
    const size_t limit = cti_size_max(LEAST_HELD_BY_ONE, HELD_BY_ALL_RANKS / (size_t)relay->ranks);
    return relay->held.bytes.count < limit ? CTI_SUCCESS : send_held(relay);
}

/* Returns a failure to communicate, and leaves any other in *result. */
static int drain_rank(Relay *relay, int rank, int *result)
{
    for (CTI_Status status = {.size = 1}; status.size;) {
        CTI_TRY(CTI_Send(relay->group, result, 1, CTI_INT, rank, TAG_RELAY));
        CTI_TRY(CTI_Probe(relay->group, rank, TAG_RELAY, &status));
        const int reserved = CTI_ARRAY_RESERVE(&relay->held.bytes, status.size);
        relay->held.bytes.count = reserved == CTI_SUCCESS ? status.size : 0;
        const int received =
            CTI_Recv(relay->group, relay->held.bytes.items, relay->held.bytes.count, CTI_BYTE, rank, TAG_RELAY, NULL);
        if (reserved != CTI_SUCCESS) {
            *result = CTI_OUT_OF_MEMORY();
            continue;
        }
        CTI_TRY(received);
        if (*result == CTI_SUCCESS) *result = consume_held(relay);
    }
    return CTI_SUCCESS;
}

static int drain(Relay *relay, int result)
{
    if (result == CTI_SUCCESS) result = consume_held(relay);
    for (int rank = 1; rank < relay->ranks; rank++) CTI_TRY(drain_rank(relay, rank, &result));
    return result;
}

static int send_rest(Relay *relay, int result)
{
    if (result != CTI_SUCCESS) relay->held.bytes.count = 0;
    while (!relay->ended) CTI_TRY(send_held(relay));
    return result;
}

int relay_finish(Relay *relay, int result)
{
    if (result == CTI_SUCCESS) result = relay->held.status;
    result = relay->rank == 0 ? drain(relay, result) : send_rest(relay, result);
    free(relay->held.bytes.items);
    return result;
}
