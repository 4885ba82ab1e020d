/* Communication: who sent how much to whom, in messages of what sizes, and the collectives apart. */
#ifndef ANALYSIS_TRAFFIC_TRAFFIC_H
#define ANALYSIS_TRAFFIC_TRAFFIC_H

#include "analysis/pass/module.h"
#include "cti/base/map.h"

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

/* The state of comm_module. */
typedef struct {
    size_t top;
    TrafficTotals totals;
    CTI_ARRAY(TrafficPair) pairs; /* those with messages */
    cti_map pair_indices;
    SizeBin all; /* of the pairs, once published */
} Traffic;

#endif
