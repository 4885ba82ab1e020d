/* Communication: who sent how much to whom, in messages of what sizes, and the collectives apart. */
#ifndef TOOLS_ANALYSIS_TRAFFIC_H
#define TOOLS_ANALYSIS_TRAFFIC_H

#include "cti/base/array.h"
#include "cti/base/checked.h"
#include "cti/base/map.h"
#include "tools/cli/input.h"

typedef struct {
    uint32_t sender, receiver; /* world ranks */
    uint64_t messages;
    cti_uint128 bytes;
} TrafficPair;

/* Bin 0 holds empty messages, and bin b those from 2^(b-1) to 2^b - 1 bytes. */
enum { SIZE_BIN_COUNT = 65 };

typedef struct {
    uint64_t messages;
    cti_uint128 bytes;
} SizeBin;

typedef struct {
    uint64_t calls; /* one for each rank that took part */
    cti_uint128 sent, received;
} CollectiveTotal;

/* A profile has neither. */
typedef struct {
    SizeBin sizes[SIZE_BIN_COUNT];
    CollectiveTotal collectives[CTI_COLLECTIVE_LIMIT]; /* by operation; see CTI_Collective_name */
} TrafficTotals;

/* Set the input, and zero the rest. */
typedef struct {
    const Input *input;
    TrafficTotals totals;
    CTI_ARRAY(TrafficPair) pairs; /* those with messages; once merged, by sender and then receiver */
    cti_map pair_indices;
} Traffic;

Accumulator traffic_accumulator(Traffic *traffic);

/* Collective, once the input is settled. Rank 0 then holds the whole. */
int traffic_merge(Traffic *traffic);

void traffic_free(Traffic *traffic);

#endif
