/* Failing a group. A failure is first only noted, which is safe anywhere, and the next progress settles it: it ends the
 * group's requests and tells the other members, who may be waiting for this rank and not for the cause. */
#ifndef CTI_P2P_FAILURE_H
#define CTI_P2P_FAILURE_H

#include "cti/p2p/frame.h"
#include "cti/p2p/group.h"
#include "cti/p2p/span.h"

typedef enum { CTI_TELL_NOBODY, CTI_TELL_MEMBERS } cti_telling;

/* The cause is this thread's error text. Only a group's first failure counts. */
void cti_group_fail(CTI_Group group, int code, cti_telling telling);

/* Fails every group that holds this rank of the endpoint. */
void cti_member_fail(cti_endpoint *endpoint, int member, int code);

/* Makes a failed group's cause this thread's error text, and gives its code. */
static inline int cti_group_failure(CTI_Group group)
{
    return CTI_FAIL(group->failure, "%s", group->failure_text ? group->failure_text : "the group has failed");
}

/* Takes a WAITING or FAILED frame. */
void cti_failure_hear(CTI_Group group, const cti_header *header, const cti_span *payload);

void cti_failures_settle(cti_endpoint *endpoint);

#endif
