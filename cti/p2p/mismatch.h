/* Noticing and describing ranks that are in different collectives. */
#ifndef CTI_P2P_MISMATCH_H
#define CTI_P2P_MISMATCH_H

#include "cti/p2p/group.h"

/* Fails the group, naming both sides, over a message that is not the one that the collective in progress expects. */
void cti_mismatch_report_message(CTI_Group group, int peer, const cti_entry *other, size_t size, size_t expected_size);

/* Looks through what peers have sent but no receive has matched, and fails the group if any of it disagrees with this
 * rank's recent collectives. */
void cti_mismatch_search(CTI_Group group);

#endif
