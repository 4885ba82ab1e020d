#include "cti/coll/parts.h"

enum { BUNDLE_LIMIT = 128 * 1024 };

static int add_size(size_t size, size_t *sum)
{
    if (CTI_CHECKED_ADD(*sum, size, sum) && *sum <= PTRDIFF_MAX) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "the ranks' sizes overflow when they are added up");
}

int cti_sizes_sum(int ranks, const size_t sizes[], size_t *sum)
{
    if (!sizes) return CTI_FAIL(CTI_ERR_ARGUMENT, "an array of sizes is null");
    *sum = 0;
    for (int rank = 0; rank < ranks; rank++) CTI_TRY(add_size(sizes[rank], sum));
    return CTI_SUCCESS;
}

cti_parts cti_parts_of_sizes(int ranks, const size_t sizes[], size_t offsets[])
{
    offsets[0] = 0;
    for (int rank = 0; rank < ranks; rank++) offsets[rank + 1] = offsets[rank] + sizes[rank];
    return (cti_parts){.total = offsets[ranks], .offsets = offsets};
}

cti_range cti_parts_bundle(const cti_parts *parts, const cti_subset *subset, int root, int rank)
{
    if (subset->flat) return cti_range_of(rank);
    cti_range branch = cti_subset_range(subset);
    while (cti_range_size(branch) > 1 &&
           (cti_range_holds(branch, root) || cti_parts_size(parts, branch) > BUNDLE_LIMIT))
        branch = cti_range_half_holding(branch, rank);
    return branch;
}

int cti_parts_check_own(const cti_span *own, size_t expected)
{
    if (own->size == expected) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_MISMATCH, "this rank's own part packs to %zu bytes on one side and %zu on the other",
                    own->size, expected);
}

static int make_part_span(const void *buf, const CTI_Part *part, cti_span *span)
{
    *span = cti_span_bytes(NULL, 0);
    if (part->count == 0) return CTI_SUCCESS;
    CTI_TRY(cti_buffer_make(buf, part->count, part->type, span));
    if (span->size) span->source += part->offset;
    return CTI_SUCCESS;
}

int cti_part_list_check(CTI_Group group, const void *buf, const CTI_Part list[], size_t *total)
{
    if (!list) return CTI_FAIL(CTI_ERR_ARGUMENT, "an array of parts is null");
    *total = 0;
    for (int rank = 0; rank < group->size; rank++) {
        cti_span span;
        const int status = make_part_span(buf, &list[rank], &span);
        if (status != CTI_SUCCESS) return CTI_FAIL(status, "part %d: %s", rank, CTI_Error_message());
        CTI_TRY(add_size(span.size, total));
    }
    return CTI_SUCCESS;
}

cti_span cti_part_span(const void *buf, const CTI_Part *part)
{
    cti_span span;
    (void)make_part_span(buf, part, &span);
    return span;
}

int cti_listed_buffers_make(CTI_Group group, bool has_all, const void *own, size_t own_count, CTI_Type own_type,
                            const void *all, const CTI_Part list[], cti_span *own_span)
{
    if (has_all) CTI_TRY(cti_part_list_check(group, all, list, &(size_t){0}));
    if (!has_all || own != CTI_IN_PLACE) return cti_buffer_make(own, own_count, own_type, own_span);
    *own_span = cti_part_span(all, &list[group->rank]);
    return CTI_SUCCESS;
}
