/* Noticing and describing ranks that are in different collectives. */
#ifndef CTI_P2P_MISMATCH_H
#define CTI_P2P_MISMATCH_H

#include "cti/p2p/request.h"

/* Fails the group, naming both sides, over a message that shows that a collective's receive cannot get what it expects.
 */
void cti_mismatch_report(CTI_Request receive, const cti_message *message);

/* Fails the group, and gives true, if this rank remembers that collective and made a different call. */
bool cti_mismatch_check(CTI_Group group, int peer, const cti_entry *other);

/* Looks through what peers have sent but no receive has matched, and fails the group if any of it disagrees with this
 * rank's recent collectives. */
void cti_mismatch_search(CTI_Group group);

#endif
