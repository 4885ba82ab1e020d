/* What OTF2's events of communication mean to a sink. As in events.h, ids are global and times are corrected. */
#ifndef CTI_READERS_OTF2_MESSAGES_H
#define CTI_READERS_OTF2_MESSAGES_H

#include "readers/otf2/events/events.h"

typedef struct {
    uint32_t peer; /* a rank in comm */
    uint32_t comm, tag;
    uint64_t bytes, request;
    bool nonblocking;
} cti_otf2_message;

typedef struct {
    uint8_t operation;
    uint32_t comm, root;
    uint64_t sent, received, request;
    bool nonblocking;
} cti_otf2_collective;

/* kind is CTI_RECORD_SEND or CTI_RECORD_RECEIVE. */
void cti_otf2_on_message(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, const cti_otf2_message *message);

/* kind is one of those of CTI_READ_REQUESTS. */
void cti_otf2_on_request(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint64_t request);

void cti_otf2_on_collective(cti_otf2_events *events, uint64_t time, const cti_otf2_collective *collective);

/* kind is CTI_RECORD_TEAM_BEGIN or CTI_RECORD_TEAM_END. */
void cti_otf2_on_team(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t comm);

/* kind is CTI_RECORD_PUT or CTI_RECORD_GET. Score-P also writes these for copies to and from a device. */
void cti_otf2_on_one_sided(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t window,
                           uint32_t remote, uint64_t bytes);

void cti_otf2_on_atomic(cti_otf2_events *events, uint64_t time, uint32_t window, uint32_t remote, uint64_t sent,
                        uint64_t received);

#endif
