/* Plain byte streams between two members of a group, for making groups without the help of every member.
 *
 * They are apart from tags and collectives. Each ordered pair of ranks has one stream in each channel.
 * CTI_CHANNEL_SHRINK goes on working after the group has failed. */
#ifndef CTI_P2P_CHANNEL_H
#define CTI_P2P_CHANNEL_H

#include "cti/p2p/group.h"

/* A result: the peer has died or finalised, and is now recorded as failed. The group is left as it is. */
enum { CTI_PEER_IS_GONE = -1 };

/* Both wait, for CTI_TIMEOUT at most. */
int cti_channel_send(CTI_Group group, cti_channel channel, int peer, const void *bytes, size_t size);
int cti_channel_receive(CTI_Group group, cti_channel channel, int peer, void *bytes, size_t size);

#endif
