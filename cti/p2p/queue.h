/* Queues of receives or messages, oldest first, that can be searched by tag in constant time.
 *
 * Nearly always the wanted entry is the first, so a queue is a plain list until a search has to go deep. It then gets
 * a hash index, which it keeps until it is empty. A zeroed queue is empty. */
#ifndef CTI_P2P_QUEUE_H
#define CTI_P2P_QUEUE_H

#include "cti/base/list.h"
#include "cti/base/status.h"

typedef struct {
    cti_link link;
    cti_link in_bucket; /* while the queue has an index */
    int tag;
} cti_queue_entry;

typedef struct {
    cti_list entries;
    struct cti_queue_index *index;
} cti_queue;

void cti_queue_index_add(cti_queue *queue, cti_queue_entry *entry);
void cti_queue_index_remove(cti_queue *queue, cti_queue_entry *entry);
cti_queue_entry *cti_queue_search(cti_queue *queue, int tag);

static inline cti_queue_entry *cti_queue_first(const cti_queue *queue)
{
    return CTI_OWNER(queue->entries.first, cti_queue_entry, link);
}

static inline cti_queue_entry *cti_queue_next(const cti_queue_entry *entry)
{
    return CTI_OWNER(entry->link.next, cti_queue_entry, link);
}

/* The oldest entry with exactly this tag, or NULL. */
static inline cti_queue_entry *cti_queue_find(cti_queue *queue, int tag)
{
    cti_queue_entry *first = cti_queue_first(queue);
    return CTI_LIKELY(!first || first->tag == tag) ? first : cti_queue_search(queue, tag);
}

static inline void cti_queue_append(cti_queue *queue, cti_queue_entry *entry, int tag)
{
    entry->tag = tag;
    cti_list_append(&queue->entries, &entry->link);
    if (CTI_UNLIKELY(queue->index)) cti_queue_index_add(queue, entry);
}

static inline void cti_queue_remove(cti_queue *queue, cti_queue_entry *entry)
{
    cti_list_remove(&queue->entries, &entry->link);
    if (CTI_UNLIKELY(queue->index)) cti_queue_index_remove(queue, entry);
}

/* For a queue that is discarded while it may still have entries. */
void cti_queue_drop_index(cti_queue *queue);

#endif
