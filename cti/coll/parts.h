/* How a buffer is divided among ranks, and how the parts travel to or from a root. */
#ifndef CTI_COLL_PARTS_H
#define CTI_COLL_PARTS_H

#include "cti/coll/arguments.h"
#include "cti/p2p/request.h"

/* Parts that follow each other in a span, in rank order. */
typedef struct {
    size_t total;
    size_t each;           /* up to the total, unless there are offsets */
    const size_t *offsets; /* one more than the ranks */
} cti_parts;

static inline cti_parts cti_parts_equal(int ranks, size_t each)
{
    return (cti_parts){.total = each * (size_t)ranks, .each = each, .offsets = NULL};
}

/* Fails if the sum overflows. */
int cti_sizes_sum(int ranks, const size_t sizes[], size_t *sum);

/* Fills in the offsets from sizes whose sum fits. The sizes may be at offsets + 1. */
cti_parts cti_parts_of_sizes(int ranks, const size_t sizes[], size_t offsets[]);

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

/* One rank's part, in a span that has them all. */
static inline cti_span cti_parts_at(const cti_parts *parts, const cti_span *all, int rank)
{
    return cti_parts_slice(parts, all, 0, cti_range_of(rank));
}

/* The ranks whose parts travel to or from the root in one message with this rank's: the largest branch without the root
 * that is small enough to stage at its first rank. A large part goes alone, and is never staged. */
cti_range cti_parts_bundle(const cti_parts *parts, const cti_subset *subset, int root, int rank);

/* One rank's own part must be as large as the others think. */
int cti_parts_check_own(const cti_span *own, size_t expected);

/* The buffers of a gather, scatter or allgather with parts of one size, checked. */
typedef struct {
    cti_span own, all; /* `all` is empty on a rank that has only its own part */
    cti_parts parts;   /* of `all`, as the rank that has it sees them */
} cti_equal_buffers;

/* The count is that of one part. Only a rank with `has_all` may pass CTI_IN_PLACE as `own`. */
CTI_SPECIALISED int cti_equal_buffers_make(CTI_Group group, bool has_all, const void *own, size_t own_count,
                                           CTI_Type own_type, const void *all, size_t count, CTI_Type type,
                                           cti_equal_buffers *made)
{
    if (!has_all) {
        CTI_TRY(cti_buffer_make(own, own_count, own_type, &made->own));
        made->all = cti_span_bytes(NULL, 0);
        made->parts = cti_parts_equal(group->size, made->own.size);
        return CTI_SUCCESS;
    }
    CTI_TRY(cti_buffer_make_for_all(group, all, count, type, &made->all));
    made->parts = cti_parts_equal(group->size, made->all.size / (size_t)group->size);
    if (own != CTI_IN_PLACE) return cti_span_make(own, own_count, own_type, &made->own);
    made->own = cti_parts_at(&made->parts, &made->all, group->rank);
    return CTI_SUCCESS;
}

/* Checks a caller's list of parts, which may lie anywhere, and gives the sum of their packed sizes. */
int cti_part_list_check(CTI_Group group, const void *buf, const CTI_Part list[], size_t *total);

/* One part of a list that has been checked. */
cti_span cti_part_span(const void *buf, const CTI_Part *part);

/* cti_equal_buffers_make for a call with a list of parts. It gives only this rank's own span. */
int cti_listed_buffers_make(CTI_Group group, bool has_all, const void *own, size_t own_count, CTI_Type own_type,
                            const void *all, const CTI_Part list[], cti_span *own_span);

#endif
