#include "cti/recorder/clock.h"

#include "cti/base/status.h"
#include "cti/message.h"
#include "cti/runtime.h"

enum { ROUND_TRIPS = 8 };

/* Replies with this rank's own offset, and the time of the reply. */
static int answer(CTI_Group group, int child, cti_clock_sync sync)
{
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        CTI_TRY(CTI_Recv(group, NULL, 0, CTI_BYTE, child, 0, NULL));
        sync.at = CTI_Time();
        CTI_TRY(CTI_Send(group, &sync, sizeof sync, CTI_BYTE, child, 0));
    }
    return CTI_SUCCESS;
}

/* The parent read its clock between question and reply, so a round trip bounds the offset on both sides. */
static int ask(CTI_Group group, int parent, cti_clock_sync *sync)
{
    cti_clock_sync best = {0};
    uint64_t shortest = UINT64_MAX;
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        cti_clock_sync reply;
        const uint64_t asked = CTI_Time();
        CTI_TRY(CTI_Sendrecv(group, NULL, 0, CTI_BYTE, parent, 0, &reply, sizeof reply, CTI_BYTE, parent, 0, NULL));
        const uint64_t took = CTI_Time() - asked;
        if (took >= shortest) continue;
        shortest = took;
        best = reply;
        sync->at = asked;
    }
    const int64_t high = (int64_t)(best.at - sync->at);
    const int64_t low = high - (int64_t)shortest;
    if (sync->parent_offset < low || sync->parent_offset > high) sync->parent_offset = low + (high - low) / 2;
    sync->offset = best.offset + sync->parent_offset;
    sync->error = best.error + shortest;
    return CTI_SUCCESS;
}

/* Down a binomial tree, whose lowest levels join neighbours: those are likeliest to share a node. */
int cti_clock_measure(CTI_Group group, cti_clock_sync *sync)
{
    int rank = 0;
    int size = 0;
    CTI_TRY(CTI_Group_rank(group, &rank));
    CTI_TRY(CTI_Group_size(group, &size));
    int span = 1;
    while (span < size && !(rank & span)) span *= 2;
    sync->at = CTI_Time();
    if (rank > 0) CTI_TRY(ask(group, rank - span, sync));
    for (span /= 2; span > 0; span /= 2)
        if (rank + span < size) CTI_TRY(answer(group, rank + span, *sync));
    return CTI_SUCCESS;
}

uint64_t cti_clock_convert(const cti_clock_sync *first, const cti_clock_sync *last, uint64_t time)
{
    const double share = last->at > first->at ? (double)(time - first->at) / (double)(last->at - first->at) : 0;
    return time + (uint64_t)(first->offset + (int64_t)(share * (double)(last->offset - first->offset)));
}
