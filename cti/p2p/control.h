/* Taking the frames that start no message. */
#ifndef CTI_P2P_CONTROL_H
#define CTI_P2P_CONTROL_H

#include "cti/p2p/group.h"
#include "cti/p2p/span.h"

/* Also gets every frame of a failed group, of which only FAILED and CHANNEL frames still count. */
void cti_control_take_frame(CTI_Group group, const cti_header *header, const cti_span *payload);

#endif
