#include "readers/otf2/events/messages.h"

#include <inttypes.h>
#include <otf2/otf2.h>

/* MPI_PROC_NULL is -1 in MPICH and -2 in Open MPI. */
static bool is_proc_null(uint32_t peer)
{
    return peer >= UINT32_MAX - 1;
}

static inline uint32_t find_communicator(cti_otf2_events *events, uint32_t id)
{
    const size_t index = cti_map_get(&events->archive->comm_by_id, id);
    if (CTI_LIKELY(index != CTI_ABSENT)) return (uint32_t)index;
    CTI_OTF2_WARN(events, CTI_OTF2_NO_COMMUNICATOR,
                  "events use communicators that are not defined or lack their group, such as %" PRIu32
                  ". Their peers are taken as world ranks, which may be wrong",
                  id);
    return CTI_NO_COMMUNICATOR;
}

/* On an intercommunicator, peers are ranks of the other side. */
static inline const cti_otf2_group *peer_group(const cti_otf2_events *events, uint32_t communicator)
{
    const cti_otf2_comm *comm = &events->archive->comms.items[communicator];
    if (CTI_LIKELY(!comm->other_group)) return comm->group;
    const bool on_first_side = comm->group->is_self || cti_map_get(&events->archive->first_sides,
                                                                   cti_pair(communicator, events->rank)) != CTI_ABSENT;
    return on_first_side ? comm->other_group : comm->group;
}

static inline uint32_t member_of(const cti_otf2_group *group, uint32_t peer)
{
    return peer < group->peers->size ? group->peers->members[peer] : CTI_OTF2_UNDEFINED;
}

/* CTI_OTF2_UNDEFINED if the communicator has no such member. */
static inline uint32_t world_rank(const cti_otf2_events *events, uint32_t communicator, uint32_t peer)
{
    if (CTI_UNLIKELY(communicator == CTI_NO_COMMUNICATOR)) return peer;
    const cti_otf2_group *group = peer_group(events, communicator);
    if (CTI_UNLIKELY(group->is_self)) return events->rank;
    const uint32_t member = member_of(group, peer);
    if (CTI_LIKELY(!group->is_team) || member == CTI_OTF2_UNDEFINED) return member;
    return (uint32_t)events->archive->catalog->locations.items[member].rank;
}

static inline uint32_t peer_rank(cti_otf2_events *events, uint32_t communicator, uint32_t peer)
{
    const uint32_t rank = world_rank(events, communicator, peer);
    if (CTI_LIKELY(rank != CTI_OTF2_UNDEFINED)) return rank;
    CTI_OTF2_WARN(events, CTI_OTF2_NO_PEER,
                  "messages name peers that their communicator does not define, such as %" PRIu32
                  ". These are taken as world ranks, which may be wrong",
                  peer);
    return peer;
}

void cti_otf2_on_request(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint64_t request)
{
    const cti_message added = cti_sink_add_message(events->sink, kind, time);
    if (added.record) added.details->request = request;
}

void cti_otf2_on_message(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, const cti_otf2_message *message)
{
    const bool sending = kind == CTI_RECORD_SEND;
    if (CTI_UNLIKELY(is_proc_null(message->peer)) ||
        (sending && message->nonblocking && cti_sink_send_is_cancelled(events->sink))) {
        if (sending) cti_sink_empty_send(events->sink);
        if (!sending && message->nonblocking && events->sink->what & CTI_READ_RECEIVES)
            cti_otf2_on_request(events, CTI_RECORD_CANCELLED, time, message->request);
        return;
    }
    const cti_message added = cti_sink_add_message(events->sink, kind, time);
    if (!added.record) return;
    added.details->request = message->request;
    added.details->nonblocking = message->nonblocking;
    added.details->communicator = find_communicator(events, message->comm);
    added.record->message.bytes = message->bytes;
    added.record->message.tag = message->tag;
    added.record->message.peer = peer_rank(events, added.details->communicator, message->peer);
}

void cti_otf2_on_collective(cti_otf2_events *events, uint64_t time, const cti_otf2_collective *collective)
{
    const cti_message added = cti_sink_add_message(events->sink, CTI_RECORD_COLLECTIVE, time);
    if (!added.record) return;
    added.record->operation = collective->operation;
    added.record->collective.sent = collective->sent;
    added.record->collective.received = collective->received;
    added.details->request = collective->request;
    added.details->nonblocking = collective->nonblocking;
    added.details->communicator = find_communicator(events, collective->comm);
    if (collective->root == OTF2_COLLECTIVE_ROOT_SELF) added.details->root = events->rank;
    if (collective->root < OTF2_COLLECTIVE_ROOT_THIS_GROUP)
        added.details->root = world_rank(events, added.details->communicator, collective->root);
}

void cti_otf2_on_team(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t comm)
{
    (kind == CTI_RECORD_TEAM_BEGIN ? cti_sink_begin_team : cti_sink_end_team)(events->sink, time);
    const cti_message added = cti_sink_add_message(events->sink, kind, time);
    if (added.record) added.details->communicator = (uint32_t)cti_map_get(&events->archive->comm_by_id, comm);
}

static bool is_gpu(const cti_otf2_events *events, size_t location)
{
    return events->archive->catalog->locations.items[location].kind == CTI_LOCATION_GPU;
}

static void add_copy(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t remote, uint64_t bytes)
{
    static const CTI_Copy_direction directions[2][2] = {{CTI_COPY_WITHIN_HOST, CTI_COPY_TO_DEVICE},
                                                        {CTI_COPY_TO_HOST, CTI_COPY_BETWEEN_DEVICES}};
    CTI_Record *record = cti_sink_add_message(events->sink, CTI_RECORD_COPY, time).record;
    if (!record) return;
    const bool here = is_gpu(events, events->sink->location);
    if (remote == CTI_OTF2_UNDEFINED)
        CTI_OTF2_WARN(events, CTI_OTF2_NO_DEVICE,
                      "copies name a location that their window does not define, so their direction may be wrong");
    const bool there = remote == CTI_OTF2_UNDEFINED ? !here : is_gpu(events, remote);
    record->operation = (uint16_t)(kind == CTI_RECORD_PUT ? directions[here][there] : directions[there][here]);
    record->message.bytes = bytes;
    record->message.peer = events->rank;
}

void cti_otf2_on_one_sided(cti_otf2_events *events, CTI_Record_kind kind, uint64_t time, uint32_t window,
                           uint32_t remote, uint64_t bytes)
{
    if (!(events->sink->what & (CTI_READ_ONE_SIDED | CTI_READ_COPIES)) || is_proc_null(remote)) return;
    const size_t comm = cti_map_get(&events->archive->comm_by_window, window);
    if (comm == CTI_ABSENT)
        CTI_OTF2_WARN(events, CTI_OTF2_NO_WINDOW,
                      "events use RMA windows that are not defined, such as %" PRIu32
                      ". Their peers are taken as world ranks, which may be wrong",
                      window);
    const uint32_t communicator = comm == CTI_ABSENT ? CTI_NO_COMMUNICATOR : find_communicator(events, (uint32_t)comm);
    const cti_otf2_group *group = communicator == CTI_NO_COMMUNICATOR ? NULL : peer_group(events, communicator);
    if (group && group->is_team) {
        add_copy(events, kind, time, group->is_self ? (uint32_t)events->sink->location : member_of(group, remote),
                 bytes);
        return;
    }
    const cti_message added = cti_sink_add_message(events->sink, kind, time);
    if (!added.record) return;
    added.details->communicator = communicator;
    added.record->message.bytes = bytes;
    added.record->message.peer = peer_rank(events, communicator, remote);
}

void cti_otf2_on_atomic(cti_otf2_events *events, uint64_t time, uint32_t window, uint32_t remote, uint64_t sent,
                        uint64_t received)
{
    if (sent > 0 || received == 0) cti_otf2_on_one_sided(events, CTI_RECORD_PUT, time, window, remote, sent);
    if (received > 0) cti_otf2_on_one_sided(events, CTI_RECORD_GET, time, window, remote, received);
}
