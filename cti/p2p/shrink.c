/* Recovery: which members have failed, and agreeing on a group of those who are left.
 *
 * The agreement is Hierarchical Uniform Consensus (Cachin, Guerraoui and Rodrigues, "Introduction to Reliable and
 * Secure Distributed Programming"). It needs a failure detector that never accuses a living rank and in the end finds
 * every dead one, which is what a backend's peer_state promises. Each rank takes as leader the lowest rank that it does
 * not know to be gone, and moves to the next when that one goes:
 *
 *   1. A follower sends its leader a REPORT.
 *   2. The leader hears from every higher rank, or finds it gone, and sends a PROPOSAL to all: the one that it adopted
 *      from an earlier leader if there is one, or else the ranks that reported.
 *   3. A follower adopts the proposal and sends ACK. With an ACK from all who are not gone, the leader decides on it.
 *   4. A rank that decides sends DECIDED to all. One that gets DECIDED in place of any message above decides on the
 *      proposal that it has adopted.
 *
 * All decide alike. Take the first leader that decides in step 3. Every higher rank that is still alive has adopted its
 * proposal, and that includes every later leader, since a rank leads only once all lower ones are gone. So no other
 * proposal is ever made or adopted again. A leader that has adopted nothing knows from this that nobody has decided, so
 * it may drop ranks that die before their ACK, and propose again.
 *
 * All finish. Each wait is for one rank, which either answers or is found gone, and a rank that has decided has
 * answered everybody in advance. The lowest rank that survives leads to the end if nobody decides before it. */
#include "cti/p2p/channel.h"
#include "cti/p2p/handle.h"
#include "cti/p2p/operation.h"

#include <limits.h>

typedef enum { GONE, REPORT, PROPOSAL, ACK, DECIDED } message_kind;

/* Every message starts with one. A PROPOSAL goes on with its set of ranks. */
typedef struct {
    uint32_t kind;
    uint32_t context; /* REPORT: the lowest that the sender can take. PROPOSAL: the new group's */
} message_head;

typedef struct {
    CTI_Group group;
    bool has_adopted, has_decided;
    uint32_t context;
    size_t set_size;
    unsigned char *survivors; /* a bit for each rank */
    unsigned char *incoming;  /* the same, while it may still be cut short by a death */
    unsigned char *finished;  /* the ranks whose DECIDED has come */
} agreement;

static bool contains(const unsigned char *set, int rank)
{
    return set[rank / CHAR_BIT] >> rank % CHAR_BIT & 1;
}

static void toggle(unsigned char *set, int rank)
{
    set[rank / CHAR_BIT] ^= (unsigned char)(1U << rank % CHAR_BIT);
}

/* Sending to a rank that is gone is no error. */
static int send(const agreement *self, int peer, message_kind kind)
{
    if (cti_has_failed(self->group, peer)) return CTI_SUCCESS;
    const message_head head = {kind, self->context};
    int status = cti_channel_send(self->group, CTI_CHANNEL_SHRINK, peer, &head, sizeof head);
    if (status == CTI_SUCCESS && kind == PROPOSAL)
        status = cti_channel_send(self->group, CTI_CHANNEL_SHRINK, peer, self->survivors, self->set_size);
    return status == CTI_PEER_IS_GONE ? CTI_SUCCESS : status;
}

/* Notes a DECIDED, and leaves a PROPOSAL's set in `incoming`. What a failed rank has left behind is never read. */
static int receive(agreement *self, int peer, message_head *head)
{
    int status = CTI_PEER_IS_GONE;
    if (!cti_has_failed(self->group, peer))
        status = cti_channel_receive(self->group, CTI_CHANNEL_SHRINK, peer, head, sizeof *head);
    if (status == CTI_SUCCESS && head->kind == PROPOSAL)
        status = cti_channel_receive(self->group, CTI_CHANNEL_SHRINK, peer, self->incoming, self->set_size);
    if (status == CTI_PEER_IS_GONE) {
        head->kind = GONE;
        return CTI_SUCCESS;
    }
    if (status == CTI_SUCCESS && head->kind == DECIDED) {
        CTI_ASSERT(self->has_adopted);
        toggle(self->finished, peer);
        self->has_decided = true;
    }
    return status;
}

/* Ends with a decision, or with the leader gone. */
static int follow(agreement *self, int leader)
{
    CTI_TRY(send(self, leader, REPORT));
    for (;;) {
        message_head head;
        CTI_TRY(receive(self, leader, &head));
        if (head.kind != PROPOSAL) return CTI_SUCCESS;
        memcpy(self->survivors, self->incoming, self->set_size);
        self->context = head.context;
        self->has_adopted = true;
        CTI_TRY(send(self, leader, ACK));
    }
}

/* Takes the next message of every higher rank, unless one of them has decided. */
static int hear_followers(agreement *self)
{
    for (int rank = self->group->rank + 1; rank < self->group->size && !self->has_decided; rank++) {
        message_head head;
        CTI_TRY(receive(self, rank, &head));
        if (!self->has_adopted && head.kind == REPORT && head.context > self->context) self->context = head.context;
    }
    return CTI_SUCCESS;
}

/* Makes the proposal the ranks that are not known to have failed. True if that changes it. */
static bool update_proposal(const agreement *self)
{
    bool changed = false;
    for (int rank = self->group->rank; rank < self->group->size; rank++) {
        if (contains(self->survivors, rank) != cti_has_failed(self->group, rank)) continue;
        toggle(self->survivors, rank);
        changed = true;
    }
    return changed;
}

static int lead(agreement *self)
{
    const bool may_choose = !self->has_adopted;
    CTI_TRY(hear_followers(self));
    if (may_choose) update_proposal(self);
    self->has_adopted = true;
    while (!self->has_decided) {
        for (int rank = self->group->rank + 1; rank < self->group->size; rank++) CTI_TRY(send(self, rank, PROPOSAL));
        CTI_TRY(hear_followers(self));
        if (!may_choose || !update_proposal(self)) self->has_decided = true;
    }
    return CTI_SUCCESS;
}

/* Reading each stream up to its DECIDED leaves it ready for another shrink of the same group. It also keeps this rank
 * in the call until nobody needs it to make room for frames. */
static int announce_decision(agreement *self)
{
    CTI_Group group = self->group;
    for (int rank = 0; rank < group->size; rank++)
        if (!contains(self->survivors, rank)) cti_mark_failed(group, rank);
    for (int step = 1; step < group->size; step++) CTI_TRY(send(self, (group->rank + step) % group->size, DECIDED));
    for (int rank = 0; rank < group->size; rank++)
        while (rank != group->rank && !contains(self->finished, rank) && !cti_has_failed(group, rank))
            CTI_TRY(receive(self, rank, &(message_head){0}));
    if (!cti_is_flushed(group->endpoint)) cti_outbox_drain(group->endpoint);
    return CTI_SUCCESS;
}

static int agree(agreement *self)
{
    for (int leader = 0; leader < self->group->rank && !self->has_decided; leader++) CTI_TRY(follow(self, leader));
    if (!self->has_decided) CTI_TRY(lead(self));
    CTI_ASSERT(contains(self->survivors, self->group->rank));
    return announce_decision(self);
}

static int make_group(const agreement *self, int members[], CTI_Group *made)
{
    CTI_Group group = self->group;
    int size = 0;
    int own = 0;
    for (int rank = 0; rank < group->size; rank++) {
        if (rank == group->rank) own = size;
        if (contains(self->survivors, rank)) members[size++] = cti_group_member(group, rank);
    }
    return cti_group_establish(group->endpoint, self->context, own, size, members, made);
}

/* A rank may have begun to use a new context and then died. Its frames must not reach the survivors' group. */
static uint32_t first_untouched_context(const cti_endpoint *endpoint)
{
    const uint32_t highest = endpoint->groups.items[endpoint->groups.count - 1]->context;
    return highest < endpoint->next_context ? endpoint->next_context : highest + 1;
}

/* Members that are still in other calls on the group get an error, and can then join: at once if this rank knows of a
 * failed member, and otherwise if they are in another collective, with which this one is a mismatch. */
static void interrupt_others(CTI_Group group)
{
    for (int rank = 0; rank < group->size; rank++)
        if (cti_has_failed(group, rank)) cti_group_lose_rank(group, rank);
    cti_group_enter_collective(
        group, (cti_signature){.size = CTI_SIZE_VARIES, .root = CTI_NO_ROOT, .call = CTI_CALL_Group_shrink});
    cti_do_deferred_work(group->endpoint);
}

static int shrink(CTI_Group group, CTI_Group *survivors)
{
    CTI_TRY(cti_handle_resolve(group, &group));
    CTI_TRY(cti_check_outside_callback(group));
    CTI_TRY(cti_check_output(survivors));
    if (group->shrink_has_failed) return CTI_FAIL(CTI_ERR_STATE, "an earlier shrink of this group failed halfway");

    /* All memory is taken first, so that this rank cannot drop out of a group that the others have agreed on. */
    const size_t set_size = ((size_t)group->size + CHAR_BIT - 1) / CHAR_BIT;
    unsigned char *sets = calloc(3, set_size);
    int *members = malloc((size_t)group->size * sizeof *members);
    if (!sets || !members) {
        free(sets);
        free(members);
        return CTI_OUT_OF_MEMORY();
    }
    agreement self = {.group = group,
                      .context = first_untouched_context(group->endpoint),
                      .set_size = set_size,
                      .survivors = sets,
                      .incoming = sets + set_size,
                      .finished = sets + 2 * set_size};
    group->endpoint->failure = CTI_SUCCESS; /* a backend that is still broken will say so again */
    interrupt_others(group);
    int status = agree(&self);
    if (status == CTI_SUCCESS) {
        status = make_group(&self, members, survivors);
    } else {
        free(members);
        group->shrink_has_failed = true;
    }
    free(sets);
    return status;
}

int CTI_Group_shrink(CTI_Group group, CTI_Group *survivors)
{
    return cti_return(__func__, group, shrink(group, survivors));
}

static int list_failed(CTI_Group group, size_t capacity, int ranks[], size_t *count)
{
    CTI_TRY(cti_handle_resolve(group, &group));
    CTI_TRY(cti_check_outside_callback(group));
    CTI_TRY(cti_check_output(count));
    if (capacity) CTI_TRY(cti_check_output(ranks));
    cti_progress(group->endpoint);
    *count = 0;
    for (int rank = 0; rank < group->size; rank++) {
        cti_check_for_death(group, rank);
        if (!cti_has_failed(group, rank)) continue;
        if (*count < capacity) ranks[*count] = rank;
        ++*count;
    }
    return CTI_SUCCESS;
}

int CTI_Group_failed(CTI_Group group, size_t capacity, int ranks[], size_t *count)
{
    return cti_return(__func__, group, list_failed(group, capacity, ranks, count));
}
