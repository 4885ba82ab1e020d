#include "cti/p2p/queue.h"

#include "cti/base/assert.h"

enum { LONGEST_PLAIN_SEARCH = 16 };

/* Each bucket keeps the queue's order. */
struct cti_queue_index {
    size_t entry_count;
    size_t bucket_count; /* a power of two */
    cti_list buckets[];
};

static cti_list *bucket_of(const cti_queue *queue, int tag)
{
    const uint64_t mixed = (uint32_t)tag * UINT64_C(0x9E3779B97F4A7C15);
    return &queue->index->buckets[(mixed >> 32) & (queue->index->bucket_count - 1)];
}

void cti_queue_drop_index(cti_queue *queue)
{
    free(queue->index);
    queue->index = NULL;
}

void cti_queue_index_add(cti_queue *queue, cti_queue_entry *entry)
{
    cti_list_append(bucket_of(queue, entry->tag), &entry->in_bucket);
    /* The next deep search makes a larger one. */
    if (++queue->index->entry_count > queue->index->bucket_count) cti_queue_drop_index(queue);
}

void cti_queue_index_remove(cti_queue *queue, cti_queue_entry *entry)
{
    cti_list_remove(bucket_of(queue, entry->tag), &entry->in_bucket);
    queue->index->entry_count--;
    CTI_ASSERT((queue->index->entry_count == 0) == !queue->entries.first);
    if (!queue->entries.first) cti_queue_drop_index(queue);
}

/* Without memory for it there is no index, and searches are only slower. */
static void make_index(cti_queue *queue)
{
    size_t entry_count = 0;
    for (const cti_link *link = queue->entries.first; link; link = link->next) entry_count++;
    size_t bucket_count = 1;
    while (bucket_count < 2 * entry_count) bucket_count *= 2;
    queue->index = calloc(1, sizeof *queue->index + bucket_count * sizeof(cti_list));
    if (!queue->index) return;
    queue->index->entry_count = entry_count;
    queue->index->bucket_count = bucket_count;
    for (cti_queue_entry *entry = cti_queue_first(queue); entry; entry = cti_queue_next(entry))
        cti_list_append(bucket_of(queue, entry->tag), &entry->in_bucket);
}

cti_queue_entry *cti_queue_search(cti_queue *queue, int tag)
{
    size_t steps = 0;
    for (cti_queue_entry *entry = cti_queue_first(queue); !queue->index; entry = cti_queue_next(entry)) {
        if (!entry || entry->tag == tag) return entry;
        if (++steps == LONGEST_PLAIN_SEARCH) make_index(queue);
    }
    for (cti_link *link = bucket_of(queue, tag)->first; link; link = link->next) {
        cti_queue_entry *entry = CTI_OWNER(link, cti_queue_entry, in_bucket);
        if (entry->tag == tag) return entry;
    }
    return NULL;
}
