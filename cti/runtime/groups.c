/* Making groups from groups.
 *
 * Frames name their group by a context. The new one is the first that no rank of the parent has used, so disjoint parts
 * can share it. */
#include "cti/coll/algorithms.h"
#include "cti/p2p/channel.h"

#include <stdlib.h>

/* What each rank tells the others in a split. */
typedef struct {
    int color, key, rank;
    uint32_t next_context;
} split_entry;

static int compare_entries(const void *left, const void *right)
{
    const split_entry *a = left;
    const split_entry *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

static int form_part(CTI_Group parent, split_entry entries[], CTI_Group *part)
{
    const int color = entries[parent->rank].color;
    uint32_t context = 0;
    int size = 0;
    for (int rank = 0; rank < parent->size; rank++) {
        if (entries[rank].next_context > context) context = entries[rank].next_context;
        if (entries[rank].color == color) entries[size++] = entries[rank];
    }
    qsort(entries, (size_t)size, sizeof *entries, compare_entries);

    void *memory = NULL;
    CTI_TRY(cti_allocate_result((size_t)size * sizeof(int), &memory));
    int *members = memory;
    int own = 0;
    for (int rank = 0; rank < size; rank++) {
        members[rank] = cti_group_member(parent, entries[rank].rank);
        if (entries[rank].rank == parent->rank) own = rank;
    }
    return cti_group_establish(parent->endpoint, context, own, size, members, part);
}

/* Hands the group over once the call has ended well. */
static int end_with(cti_task *task, int status, CTI_Group made, CTI_Group *out)
{
    status = cti_task_end(task, status);
    if (status == CTI_SUCCESS)
        *out = made;
    else if (made)
        (void)cti_group_release(made);
    return status;
}

static int divide(CTI_Group group, cti_call call, uint64_t checksum, int color, int key, CTI_Group *part)
{
    cti_task task;
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(call, CTI_NO_ROOT, checksum), CTI_BLOCKING));
    const split_entry own = {color, key, group->rank, group->endpoint->next_context};
    split_entry *entries = cti_task_scratch(&task, (size_t)group->size * sizeof *entries);
    if (!entries) return cti_task_end(&task, CTI_ERR_MEMORY);
    cti_allgather_bytes(&task, &own, entries, sizeof own);
    CTI_Group made = CTI_GROUP_NULL;
    int status = task.status;
    if (status == CTI_SUCCESS && color != CTI_NO_COLOR) status = form_part(group, entries, &made);
    return end_with(&task, status, made, part);
}

static int enter(CTI_Group handle, const CTI_Group *output, CTI_Group *group)
{
    CTI_TRY(cti_call_enter(handle, group));
    return cti_check_output(output);
}

static int split(CTI_Group group, int color, int key, CTI_Group *part)
{
    CTI_TRY(enter(group, part, &group));
    if (color < 0 && color != CTI_NO_COLOR)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "colour %d is negative, and not CTI_NO_COLOR", color);
    return divide(group, CTI_CALL_Group_split, CTI_SIZE_VARIES, color, key, part);
}

int CTI_Group_split(CTI_Group group, int color, int key, CTI_Group *part)
{
    return cti_return(__func__, group, split(group, color, key, part));
}

static int split_by_node(CTI_Group group, CTI_Group *part)
{
    CTI_TRY(enter(group, part, &group));
    const int node = cti_endpoint_node(group->endpoint, group->endpoint->job.rank);
    return divide(group, CTI_CALL_Group_split_by_node, CTI_SIZE_VARIES, node, 0, part);
}

int CTI_Group_split_by_node(CTI_Group group, CTI_Group *part)
{
    return cti_return(__func__, group, split_by_node(group, part));
}

/* Gives this rank's place in the list, or -1, and a checksum that shows ranks with different lists. */
static int read_list(CTI_Group group, size_t count, const int ranks[], int *place, uint32_t *checksum)
{
    if (count && !ranks) return CTI_FAIL(CTI_ERR_ARGUMENT, "the list of ranks is null");
    bool *listed = calloc((size_t)group->size, sizeof *listed);
    int status = listed ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count && status == CTI_SUCCESS; i++) {
        status = cti_check_rank(group, "rank", ranks[i]);
        if (status != CTI_SUCCESS) break;
        if (listed[ranks[i]]) status = CTI_FAIL(CTI_ERR_ARGUMENT, "rank %d is listed twice", ranks[i]);
        listed[ranks[i]] = true;
        if (ranks[i] == group->rank) *place = (int)i;
        *checksum = cti_checksum_add(*checksum, (uint64_t)ranks[i]);
    }
    free(listed);
    return status;
}

static int include(CTI_Group group, size_t count, const int ranks[], CTI_Group *part)
{
    int place = -1;
    uint32_t checksum = 0;
    CTI_TRY(enter(group, part, &group));
    CTI_TRY(read_list(group, count, ranks, &place, &checksum));
    return divide(group, CTI_CALL_Group_include, checksum, place < 0 ? CTI_NO_COLOR : 0, place, part);
}

int CTI_Group_include(CTI_Group group, size_t count, const int ranks[], CTI_Group *part)
{
    return cti_return(__func__, group, include(group, count, ranks, part));
}

/* What the ranks of a CTI_Group_create tell each other. */
typedef struct {
    uint32_t checksum, context;
} create_entry;

static int exchange_entries(CTI_Group group, int to, int from, create_entry *own)
{
    create_entry other;
    int status = cti_channel_send(group, CTI_CHANNEL_CREATE, to, own, sizeof *own);
    const int peer = status == CTI_SUCCESS ? from : to;
    if (status == CTI_SUCCESS) status = cti_channel_receive(group, CTI_CHANNEL_CREATE, from, &other, sizeof other);
    if (status == CTI_PEER_IS_GONE) cti_group_lose_rank(group, peer);
    if (status != CTI_SUCCESS) return status;
    if (other.checksum != own->checksum)
        return CTI_FAIL(CTI_ERR_MISMATCH, "rank %d and rank %d gave CTI_Group_create different lists", group->rank,
                        from);
    if (other.context > own->context) own->context = other.context;
    return CTI_SUCCESS;
}

/* By dissemination: after each exchange a rank knows the highest context of twice as many. */
static int create_with(CTI_Group group, int count, const int ranks[], int place, uint32_t checksum, CTI_Group *made)
{
    create_entry own = {checksum, group->endpoint->next_context};
    for (int64_t distance = 1; distance < count; distance *= 2)
        CTI_TRY(exchange_entries(group, ranks[(place + distance) % count], ranks[(place - distance + count) % count],
                                 &own));
    CTI_TRY(cti_wait_flushed(group));
    void *memory = NULL;
    CTI_TRY(cti_allocate_result((size_t)count * sizeof(int), &memory));
    int *members = memory;
    for (int rank = 0; rank < count; rank++) members[rank] = cti_group_member(group, ranks[rank]);
    return cti_group_establish(group->endpoint, own.context, place, count, members, made);
}

static int create(CTI_Group group, size_t count, const int ranks[], CTI_Group *made)
{
    int place = -1;
    uint32_t checksum = 0;
    CTI_TRY(cti_handle_enter(group, &group));
    CTI_TRY(cti_check_output(made));
    CTI_TRY(read_list(group, count, ranks, &place, &checksum));
    if (place < 0) return CTI_FAIL(CTI_ERR_ARGUMENT, "the calling rank is not in the list");
    const int status = create_with(group, (int)count, ranks, place, checksum, made);
    return status == CTI_SUCCESS ? status : cti_group_drop_out(group, status);
}

int CTI_Group_create(CTI_Group group, size_t count, const int ranks[], CTI_Group *made)
{
    return cti_return(__func__, group, create(group, count, ranks, made));
}

static int copy_group(cti_task *task, CTI_Group *copy)
{
    CTI_Group group = task->group;
    int64_t negated_context = -(int64_t)group->endpoint->next_context;
    CTI_TRY(cti_allreduce_min(task, &negated_context));
    void *members = NULL;
    if (group->members) {
        CTI_TRY(cti_allocate_result((size_t)group->size * sizeof(int), &members));
        memcpy(members, group->members, (size_t)group->size * sizeof(int));
    }
    return cti_group_establish(group->endpoint, (uint32_t)-negated_context, group->rank, group->size, members, copy);
}

static int duplicate(CTI_Group group, CTI_Group *copy)
{
    cti_task task;
    CTI_TRY(enter(group, copy, &group));
    CTI_TRY(
        cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Group_dup, CTI_NO_ROOT, CTI_SIZE_VARIES), CTI_BLOCKING));
    CTI_Group made = CTI_GROUP_NULL;
    const int status = copy_group(&task, &made);
    return end_with(&task, status, made, copy);
}

int CTI_Group_dup(CTI_Group group, CTI_Group *copy)
{
    return cti_return(__func__, group, duplicate(group, copy));
}
