/* The memory of one type, freed all at once. It remembers a failure, so building needs one check at its end. */
#ifndef CTI_TYPE_POOL_H
#define CTI_TYPE_POOL_H

#include <stddef.h>

/* A zeroed one is empty. */
typedef struct {
    struct cti_allocation *latest;
    int status;
} cti_pool;

/* Zeroed memory, or NULL if this or anything before it has failed. */
void *cti_pool_take(cti_pool *pool, size_t count, size_t item_size);
void *cti_pool_copy(cti_pool *pool, const void *items, size_t count, size_t item_size);

void cti_pool_free(cti_pool *pool);

#endif
