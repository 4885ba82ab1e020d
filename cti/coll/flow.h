/* Flow control. A small message leaves without waiting for its receive, so in a loop of gathers the senders could run
 * ahead of the root without limit, and fill its memory. So now and then a collective is a checkpoint: its sends
 * complete only once their receivers have answered (cti/p2p/checkpoint.h), and the group's later collectives start only
 * once it has finished. */
#ifndef CTI_COLL_FLOW_H
#define CTI_COLL_FLOW_H

#include "cti/base/checked.h"
#include "cti/coll/subset.h"

enum {
    CTI_FLOW_INTERVAL = 512 * 1024, /* bytes between checkpoints */
    CTI_FLOW_OVERHEAD = 128,        /* what a waiting message costs its receiver, apart from its data */
};

/* Whether some ranks can finish the call before the others have started it. */
static inline bool cti_call_is_one_way(cti_call call)
{
    switch (call) {
    case CTI_CALL_Bcast:
    case CTI_CALL_Bcast_alloc:
    case CTI_CALL_Exscan:
    case CTI_CALL_Gather:
    case CTI_CALL_Gatherv_typed:
    case CTI_CALL_Reduce:
    case CTI_CALL_Reduce_blobs:
    case CTI_CALL_Scan:
    case CTI_CALL_Scatter:
    case CTI_CALL_Scatterv_typed: return true;
    default: return false;
    }
}

/* Counts a collective that this rank is starting. Ranks need not pick the same ones, since only senders act on it. */
static inline bool cti_flow_is_checkpoint(cti_topology *topology, const cti_signature *signature, bool blocking)
{
    const bool waits_for_all = blocking && !cti_call_is_one_way((cti_call)signature->call);
    const size_t bytes =
        topology->since_checkpoint + cti_size_min(signature->size, CTI_EAGER_LIMIT) + CTI_FLOW_OVERHEAD;
    const bool is_checkpoint = !waits_for_all && bytes >= CTI_FLOW_INTERVAL;
    topology->since_checkpoint = waits_for_all || is_checkpoint ? 0 : bytes;
    return is_checkpoint;
}

#endif
