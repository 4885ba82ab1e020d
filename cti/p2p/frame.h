/* The protocol between ranks. Frames are in the machine's byte order, which all ranks of a job share.
 *
 * A small message is one EAGER frame. A large one starts as an OFFER. Once that has matched, the receiver settles
 * every byte in one of two ways: it asks for a range with ACCEPT, or says with TAKEN that it needs nothing for so many
 * bytes, because it has copied them itself or has no room for them.
 *
 * A small synchronous message is an OFFER that carries its data, so its receiver only has to answer TAKEN. */
#ifndef CTI_P2P_FRAME_H
#define CTI_P2P_FRAME_H

#include "cti/p2p/signature.h"

typedef enum {
    CTI_FRAME_EAGER,   /* the message follows */
    CTI_FRAME_OFFER,   /* a cti_offer follows, and then the message if it is small */
    CTI_FRAME_ACCEPT,  /* a cti_accept follows */
    CTI_FRAME_DATA,    /* a fragment follows. These may arrive in any order */
    CTI_FRAME_TAKEN,   /* to the sender */
    CTI_FRAME_WRITTEN, /* to the receiver: so many bytes were copied into its buffer */
    CTI_FRAME_WAITING, /* the sender has long been waiting in the collective that the header describes */
    CTI_FRAME_FAILED,  /* the group has failed, with the code in `tag` and the text that follows */
    CTI_FRAME_CHANNEL, /* bytes follow, for the channel in `tag` (see channel.h) */
} cti_frame_kind;

enum { CTI_NO_RANK = -1, CTI_OVERLAP_UNKNOWN = UINT16_MAX };

typedef enum { CTI_CHANNEL_CREATE, CTI_CHANNEL_SHRINK, CTI_CHANNEL_COUNT } cti_channel;

typedef struct {
    uint16_t kind;
    uint16_t overlap; /* for a collective: how many before it the sender's oldest unfinished one is */
    uint32_t context; /* names the group */
    int32_t source;   /* in the group */
    int32_t tag;      /* for a collective, its number in the group */
    union {
        cti_signature signature; /* EAGER, OFFER and WAITING */
        int32_t failed_rank;     /* FAILED: the rank whose death or departure was the cause, or CTI_NO_RANK */
        struct {
            uint64_t handle; /* of the request that the frame is for */
            uint64_t bytes;  /* DATA: the fragment's offset. TAKEN and WRITTEN: how many */
        };
    };
} cti_header;

typedef struct {
    uint64_t size;
    uint64_t address; /* 0 unless the data is contiguous */
    uint32_t handle;
    uint32_t sender_waits; /* the sender has nothing else to do, and can share the copying */
} cti_offer;

typedef enum { CTI_ROUTE_FRAGMENTS, CTI_ROUTE_WRITE, CTI_ROUTE_TRANSFER } cti_route;

typedef struct {
    uint64_t offset, size;
    uint64_t address; /* of the receiver's buffer, for CTI_ROUTE_WRITE */
    uint32_t handle;
    uint32_t route;
} cti_accept;

#endif
