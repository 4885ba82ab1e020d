/* The algorithms that other collectives are made of. They run between cti_call_begin and cti_call_end. */
#ifndef CTI_COLL_ALGORITHMS_H
#define CTI_COLL_ALGORITHMS_H

#include "cti/coll/parts.h"

int cti_bcast_in_subset(const cti_subset *subset, const cti_span *data, int root);
int cti_bcast(CTI_Group group, const cti_span *data, int root);

/* `all` is the root's alone. */
int cti_gather(const cti_subset *subset, const cti_parts *parts, const cti_span *own, const cti_span *all, int root);
int cti_scatter(const cti_subset *subset, const cti_parts *parts, const cti_span *all, const cti_span *own, int root);

/* Each rank's part is already in its place. The holder, which may be CTI_NO_ROOT, has every part and is not written. */
int cti_allgather_in_place(const cti_subset *subset, const cti_parts *parts, const cti_span *all, int holder);
int cti_allgather_bytes(const cti_subset *subset, const void *in, void *out, size_t size);

/* The least of the ranks' values. */
int cti_allreduce_min(CTI_Group group, int64_t *value);

#endif
