/* A task's temporary memory, which is all given back at once. The endpoint keeps the last block for the next task, so
 * a collective that is repeated allocates nothing. */
#ifndef CTI_COLL_SCRATCH_H
#define CTI_COLL_SCRATCH_H

#include "cti/p2p/state.h"

enum { CTI_SCRATCH_ALIGNMENT = 64 };

/* A zeroed one is empty. */
typedef struct {
    struct cti_scratch_block *newest;
} cti_scratch;

/* Uninitialised memory, or NULL if there is none. */
void *cti_scratch_take(cti_scratch *scratch, cti_endpoint *endpoint, size_t size);

void cti_scratch_release(cti_scratch scratch, cti_endpoint *endpoint);

#endif
