/* Intrusive doubly linked lists. A zeroed one is empty. */
#ifndef CTI_BASE_LIST_H
#define CTI_BASE_LIST_H

#include <stddef.h>
#include <stdlib.h>

typedef struct cti_link {
    struct cti_link *next, *previous;
} cti_link;

typedef struct {
    cti_link *first, *last;
} cti_list;

/* The object whose `member` is at this address, or NULL for NULL. */
#define CTI_OWNER(link, type, member) ((type *)cti_link_owner(link, offsetof(type, member)))

static inline void *cti_link_owner(void *link, size_t offset)
{
    return link ? (char *)link - offset : NULL;
}

static inline void cti_list_append(cti_list *list, cti_link *link)
{
    *link = (cti_link){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void cti_list_prepend(cti_list *list, cti_link *link)
{
    *link = (cti_link){.next = list->first};
    *(list->first ? &list->first->previous : &list->last) = link;
    list->first = link;
}

static inline void cti_list_remove(cti_list *list, cti_link *link)
{
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}

/* Removes and returns the first link, or NULL. */
static inline cti_link *cti_list_pop(cti_list *list)
{
    cti_link *link = list->first;
    if (!link) return NULL;
    list->first = link->next;
    *(link->next ? &link->next->previous : &list->last) = NULL;
    return link;
}

/* Frees every object in the list. Each came from malloc, and starts with its link. */
static inline void cti_list_free(cti_list *list)
{
    while (list->first) free(cti_list_pop(list));
}

#endif
