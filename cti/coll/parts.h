/* How a stream is divided among ranks, and how the parts travel to or from a root. */
#ifndef CTI_COLL_PARTS_H
#define CTI_COLL_PARTS_H

#include "cti/base/checked.h"
#include "cti/coll/subset.h"
#include "cti/p2p/span.h"

typedef struct {
    size_t total;
    size_t each;     /* up to the total, unless there are offsets */
    size_t *offsets; /* one more than the ranks, from malloc */
} cti_parts;

static inline cti_parts cti_parts_equal(const cti_subset *subset, size_t each)
{
    return (cti_parts){.total = each * (size_t)subset->size, .each = each};
}

/* Collective: each rank gives its own size. */
int cti_parts_exchange(const cti_subset *subset, size_t size, cti_parts *parts);

/* From every rank's size. */
int cti_parts_list(const cti_subset *subset, const size_t sizes[], cti_parts *parts);

static inline size_t cti_parts_offset(const cti_parts *parts, int rank)
{
    return parts->offsets ? parts->offsets[rank] : cti_size_min(parts->total, parts->each * (size_t)rank);
}

static inline size_t cti_parts_size(const cti_parts *parts, cti_range ranks)
{
    return cti_parts_offset(parts, ranks.end) - cti_parts_offset(parts, ranks.first);
}

static inline cti_range cti_range_of(int rank)
{
    return (cti_range){rank, rank + 1};
}

/* These ranks' parts, in a span that starts with the part of rank `first`. */
static inline cti_span cti_parts_slice(const cti_parts *parts, const cti_span *span, int first, cti_range ranks)
{
    CTI_ASSERT(first <= ranks.first && cti_parts_size(parts, (cti_range){first, ranks.end}) <= span->size);
    return cti_span_slice(span, cti_parts_size(parts, (cti_range){first, ranks.first}), cti_parts_size(parts, ranks));
}

/* The ranks whose parts travel to or from the root in one message with this rank's: the largest branch without the root
 * that is small enough to stage at its first rank. A large part goes alone, and is never staged. */
cti_range cti_parts_bundle(const cti_parts *parts, const cti_subset *subset, int root, int rank);

/* One rank's own part must be as large as the others think. */
int cti_parts_check_own(const cti_span *own, size_t expected);

#endif
