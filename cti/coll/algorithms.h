/* The algorithms that other collectives are made of. Each gives its steps to a task that has begun, and ends with a
 * wait. */
#ifndef CTI_COLL_ALGORITHMS_H
#define CTI_COLL_ALGORITHMS_H

#include "cti/coll/parts.h"
#include "cti/coll/step.h"

void cti_bcast_in_subset(cti_task *task, const cti_subset *subset, const cti_span *data, int root);
void cti_bcast(cti_task *task, const cti_span *data, int root);

/* `all` is the root's alone. In these three, `own` may be this rank's part of `all`. */
void cti_gather(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *own,
                const cti_span *all, int root);
void cti_scatter(cti_task *task, const cti_parts *parts, const cti_span *all, const cti_span *own, int root);
void cti_allgather(cti_task *task, const cti_parts *parts, const cti_span *own, const cti_span *all);

/* Each rank's part is already in its place. The holder, which may be CTI_NO_ROOT, has every part and is not written. */
void cti_allgather_in_place(cti_task *task, const cti_subset *subset, const cti_parts *parts, const cti_span *all,
                            int holder);

void cti_allgather_bytes(cti_task *task, const void *in, void *out, size_t size);

/* The least of the ranks' values, in a blocking task. */
int cti_allreduce_min(cti_task *task, int64_t *value);

#endif
