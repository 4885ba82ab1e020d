/* Every analysis ends in an encoding of its result, which is what travels to other ranks and to a monitor. */
#ifndef CTI_PROFILE_MODEL_RESULTS_H
#define CTI_PROFILE_MODEL_RESULTS_H

#include "cti/classify.h"
#include "cti/cluster.h"
#include "cti/histogram.h"
#include "cti/profile/model/exchange.h"

#include <inttypes.h>
#include <stdlib.h>

#define CTI_REPEATED_LOCATION(id) CTI_FAIL(CTI_ERR_ARGUMENT, "location %" PRIu64 " is in two ranks' profiles", id)

cti_decode cti_statistics_decode, cti_histograms_decode, cti_classes_decode, cti_clusters_decode;

/* A zeroed result whose first member is `encoded`, which it takes over even if it fails. */
static inline void *cti_result_create(size_t size, cti_blob encoded)
{
    cti_blob *result = calloc(1, size);
    if (result)
        *result = encoded;
    else
        free(encoded.data);
    return result;
}

/* The encoding of any result. The bytes stay the result's own. */
static inline cti_blob cti_result_encoding(const void *result)
{
    return *(const cti_blob *)result;
}

/* Fails unless there are statistics, and they have that counter. The leader of an analysis checks this. */
int cti_statistics_check(CTI_Statistics statistics, size_t counter);

#endif
