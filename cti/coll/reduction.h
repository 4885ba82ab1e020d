/* What all reductions share. They run a segment at a time, on packed bytes, so that their memory is bounded and their
 * data stays in the cache. */
#ifndef CTI_COLL_REDUCTION_H
#define CTI_COLL_REDUCTION_H

#include "cti/coll/op.h"
#include "cti/coll/subset.h"

typedef struct {
    const cti_combiner *combiner;
    const char *in;
    char *out; /* may be `in`. A rank that gets no result may use it as scratch */
    size_t size;
    char *spare[2]; /* scratch of that size */
    int root;
} cti_segment;

typedef int cti_reduction(CTI_Group group, const cti_segment *segment);

/* A whole public call, from its checks to its end. */
int cti_reduction_call(cti_call call, cti_reduction *reduction, CTI_Group group, const void *in, void *out,
                       size_t count, CTI_Type type, CTI_Op op, int root);

enum { CTI_FLAT_VALUE_LIMIT = 256 };

/* In a flat subset, receives every other rank's value, of at most that size, and combines them all into `out`. */
int cti_reduce_from_all(const cti_subset *subset, const cti_segment *segment);

/* Leaves the subset's result in the root's `out`. */
int cti_reduce_in_subset(const cti_subset *subset, const cti_segment *segment, int root);

#endif
