#include "cti/p2p/mismatch.h"

#include "cti/base/checked.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[160];
} description;

static description describe(const cti_entry *entry)
{
#define NAME(name) "CTI_" #name,
    static const char *const calls[] = {"no collective", CTI_CALL_LIST(NAME)};
#undef NAME
    static const char *const ops[] = {"a user's operator", "CTI_SUM",    "CTI_PROD",  "CTI_MIN",  "CTI_MAX",
                                      "CTI_LAND",          "CTI_LOR",    "CTI_LXOR",  "CTI_BAND", "CTI_BOR",
                                      "CTI_BXOR",          "CTI_MINLOC", "CTI_MAXLOC"};
    const cti_signature *signature = &entry->signature;
    char size[32] = "";
    char op[64] = "";
    char root[32] = "";
    if (signature->call == CTI_CALL_Group_include)
        (void)snprintf(size, sizeof size, " of list %08" PRIx64, signature->size);
    else if (signature->size != CTI_SIZE_VARIES)
        (void)snprintf(size, sizeof size, " of %" PRIu64 " bytes", signature->size);
    if (signature->op && signature->op < CTI_LENGTH(ops))
        (void)snprintf(op, sizeof op, " with %s on %s", ops[signature->op],
                       cti_type_name_of_number(signature->element));
    if (cti_call_has_checksum((cti_call)signature->call))
        (void)snprintf(root, sizeof root, " with counts %08" PRIx32, signature->checksum);
    else if (signature->root != CTI_NO_ROOT)
        (void)snprintf(root, sizeof root, " with root %d", signature->root);
    description made;
    (void)snprintf(made.text, sizeof made.text, "%s%s%s%s",
                   calls[signature->call < CTI_CALL_COUNT ? signature->call : 0], size, op, root);
    return made;
}

/* This rank's entry with that number, or NULL if it is yet to come or too long ago. */
static const cti_entry *recall(CTI_Group group, uint32_t number)
{
    for (cti_link *link = group->unfinished.first; link; link = link->next) {
        const cti_entry *unfinished = &CTI_OWNER(link, cti_operation, in_group)->entry;
        if (unfinished->number == number) return unfinished;
    }
    const cti_entry *entry =
        number == group->entry.number ? &group->entry : &group->earlier[number % CTI_REMEMBERED_ENTRIES];
    return entry->number == number && entry->signature.call != CTI_CALL_NONE ? entry : NULL;
}

bool cti_mismatch_check(CTI_Group group, int peer, const cti_entry *other)
{
    const cti_entry *own = recall(group, other->number);
    if (!own || other->signature.call == CTI_CALL_NONE || cti_signature_equal(&own->signature, &other->signature))
        return false;
    cti_group_fail(group,
                   CTI_FAIL(CTI_ERR_MISMATCH,
                            "ranks disagree on the group's collective %" PRIu32 ": rank %d called %s, and rank %d %s",
                            own->number, group->rank, describe(own).text, peer, describe(other).text),
                   CTI_TELL_MEMBERS);
    return true;
}

static cti_entry entry_of(const cti_message *message)
{
    return (cti_entry){message->header.signature, (uint32_t)message->header.tag};
}

void cti_mismatch_report(CTI_Request receive, const cti_message *message)
{
    CTI_Group group = receive->group;
    const int peer = message->header.source;
    const cti_entry other = entry_of(message);
    if (cti_mismatch_check(group, peer, &other)) return;
    cti_mismatch_search(group); /* another message may show the cause itself */
    const cti_entry *own = &receive->operation->entry;
    if (other.number == own->number)
        (void)CTI_Error_set(0, "ranks disagree on a size in %s: rank %d sent %zu bytes, and rank %d expects %zu",
                            describe(own).text, peer, message->size, group->rank, receive->size);
    else
        (void)CTI_Error_set(0,
                            "ranks are out of step: rank %d is in %s, the group's collective %" PRIu32
                            ", and the next message from rank %d is for %s, collective %" PRIu32,
                            group->rank, describe(own).text, own->number, peer, describe(&other).text, other.number);
    cti_group_fail(group, CTI_ERR_MISMATCH, CTI_TELL_MEMBERS);
}

void cti_mismatch_search(CTI_Group group)
{
    for (size_t rank = 0; rank < group->sources.capacity && !group->failure; rank++) {
        const cti_source *source = group->sources.items[rank];
        if (!source || cti_mismatch_check(group, (int)rank, &source->waiting)) continue;
        const cti_message *oldest = cti_message_of(cti_queue_first(&source->collective.unexpected));
        if (!oldest) continue;
        const cti_entry other = entry_of(oldest);
        cti_mismatch_check(group, (int)rank, &other);
    }
}
