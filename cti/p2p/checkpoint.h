/* The receiver's side of flow control. A collective that is a checkpoint sends even its small messages synchronously.
 * A program may count on those leaving at once, as when a root broadcasts and then sends a message that the others
 * receive before they join the broadcast. So a rank that has memory to spare answers them before they have matched. */
#ifndef CTI_P2P_CHECKPOINT_H
#define CTI_P2P_CHECKPOINT_H

#include "cti/p2p/state.h"

/* For a rank that is waiting or polling for something else, which those senders may be needed for. */
void cti_checkpoints_answer(cti_endpoint *endpoint);

#endif
