#include "cti/coll/parts.h"

#include "cti/coll/algorithms.h"

#include <stdlib.h>

enum { BUNDLE_LIMIT = 128 * 1024 };

/* Turns sizes into offsets in place; rank r's size is in offsets[r + 1]. Takes the array over. */
static int accumulate(const cti_subset *subset, size_t *offsets, cti_parts *parts)
{
    for (int rank = 0; rank < subset->size; rank++) {
        if (CTI_CHECKED_ADD(offsets[rank], offsets[rank + 1], &offsets[rank + 1])) continue;
        free(offsets);
        return CTI_FAIL(CTI_ERR_LIMIT, "the ranks' sizes overflow when they are added up");
    }
    *parts = (cti_parts){.total = offsets[subset->size], .offsets = offsets};
    return CTI_SUCCESS;
}

int cti_parts_exchange(const cti_subset *subset, size_t size, cti_parts *parts)
{
    size_t *offsets = calloc((size_t)subset->size + 1, sizeof *offsets);
    if (!offsets) return CTI_OUT_OF_MEMORY();
    const int status = cti_allgather_bytes(subset, &size, offsets + 1, sizeof size);
    if (status == CTI_SUCCESS) return accumulate(subset, offsets, parts);
    free(offsets);
    return status;
}

int cti_parts_list(const cti_subset *subset, const size_t sizes[], cti_parts *parts)
{
    if (!sizes) return CTI_FAIL(CTI_ERR_ARGUMENT, "an array of sizes is null");
    size_t *offsets = calloc((size_t)subset->size + 1, sizeof *offsets);
    if (!offsets) return CTI_OUT_OF_MEMORY();
    memcpy(offsets + 1, sizes, (size_t)subset->size * sizeof *sizes);
    return accumulate(subset, offsets, parts);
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
