#include "cti/p2p/control.h"

#include "cti/p2p/mismatch.h"
#include "cti/p2p/rendezvous.h"

static void take_failure(CTI_Group group, const cti_header *header, const cti_span *text)
{
    if (header->failed_rank >= 0 && header->failed_rank < group->size) cti_mark_failed(group, header->failed_rank);
    if (!group->failure)
        cti_group_fail(group, CTI_FAIL(header->tag, "%.*s", (int)text->size, text->source), CTI_TELL_NOBODY);
}

static void take_waiting(CTI_Group group, const cti_header *header)
{
    cti_source *source = cti_group_source(group, header->source);
    if (!source) return;
    source->waiting = (cti_entry){header->signature, (uint32_t)header->tag};
    cti_mismatch_check(group, header->source, &source->waiting); /* now, since the next such frame replaces it */
}

static void take_channel_bytes(CTI_Group group, const cti_header *header, const cti_span *bytes)
{
    cti_source *source = cti_group_source(group, header->source);
    cti_writer *arrived = source ? &source->channels[header->tag].arrived : NULL;
    if (arrived) cti_write(arrived, bytes->source, bytes->size);
    if (!arrived || arrived->status != CTI_SUCCESS) cti_endpoint_fail(group->endpoint, CTI_OUT_OF_MEMORY());
}

void cti_control_take_frame(CTI_Group group, const cti_header *header, const cti_span *payload)
{
    if (header->kind == CTI_FRAME_FAILED)
        take_failure(group, header, payload);
    else if (header->kind == CTI_FRAME_CHANNEL && header->tag >= 0 && header->tag < CTI_CHANNEL_COUNT)
        take_channel_bytes(group, header, payload);
    else if (header->kind == CTI_FRAME_WAITING && !group->failure)
        take_waiting(group, header);
    else if (!group->failure)
        cti_rendezvous_take_frame(group, header, payload);
}
