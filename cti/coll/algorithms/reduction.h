/* What all reductions share. They run a segment at a time, on packed bytes, so that their memory is bounded and their
 * data stays in the cache. */
#ifndef CTI_COLL_ALGORITHMS_REDUCTION_H
#define CTI_COLL_ALGORITHMS_REDUCTION_H

#include "cti/coll/step.h"

typedef struct {
    const cti_combiner *combiner;
    const char *in;
    char *out; /* may be `in`. A rank that gets no result may use it as scratch */
    size_t size;
    char *spare[2]; /* scratch of that size */
    int root;
} cti_segment;

/* Gives the steps for one segment, and ends with none of its messages under way. */
typedef void cti_reduction(cti_task *task, const cti_segment *segment);

/* A public call, checked. */
typedef struct {
    cti_signature signature;
    cti_combiner combiner;
    cti_span in;
    cti_span out;      /* the part of the result that this rank gets, which may be none */
    size_t out_offset; /* where that part starts in the whole result */
} cti_reduction_call;

/* Fills in all but `out`. */
static inline int cti_reduction_prepare(cti_call kind, const void *in, const void *out, size_t count, CTI_Type type,
                                        CTI_Op op, int root, cti_reduction_call *call)
{
    CTI_TRY(cti_buffer_make(in == CTI_IN_PLACE ? out : in, count, type, &call->in));
    CTI_TRY(cti_combiner_make(op, type, count, &call->combiner));
    call->signature = (cti_signature){.size = call->in.size,
                                      .root = root,
                                      .call = (uint16_t)kind,
                                      .op = (uint8_t)(call->combiner.kernel ? (uintptr_t)op : 0),
                                      .element = (uint8_t)(uintptr_t)call->combiner.element};
    call->out_offset = 0;
    return CTI_SUCCESS;
}

/* The call's task, from its beginning to its end. */
int cti_reduction_run(cti_reduction *reduction, CTI_Group group, cti_reduction_call *call, CTI_Request *request);

/* A whole public call in which a rank gets all of the result or none. */
int cti_reduce_whole(cti_call kind, cti_reduction *reduction, CTI_Group group, const void *in, void *out, size_t count,
                     CTI_Type type, CTI_Op op, int root, CTI_Request *request);

enum { CTI_FLAT_VALUE_LIMIT = 256 };

/* In a flat subset, receives every other rank's value, of at most that size, and combines them all into `out`. */
void cti_reduce_from_all(cti_task *task, const cti_subset *subset, const cti_segment *segment);

/* Leaves the subset's result in the root's `out`. */
void cti_reduce_in_subset(cti_task *task, const cti_subset *subset, const cti_segment *segment, int root);

cti_reduction cti_allreduce_segment;

#endif
