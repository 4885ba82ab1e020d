/* Communication: who sent how much to whom, in messages of what sizes. Collectives, one-sided transfers and
 * copies between hosts and devices are each kept apart. */
#ifndef ANALYSIS_TRAFFIC_TRAFFIC_H
#define ANALYSIS_TRAFFIC_TRAFFIC_H

#include "analysis/pass/module.h"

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

enum { COPY_DIRECTION_COUNT = CTI_COPY_WITHIN_HOST + 1 };

/* A profile has none of these. */
typedef struct {
    SizeBin sizes[SIZE_BIN_COUNT];
    SizeBin copies[COPY_DIRECTION_COUNT];
    CollectiveTotal collectives[CTI_COLLECTIVE_LIMIT]; /* by operation; see CTI_Collective_name */
} TrafficTotals;

/* The pairs that have traffic, as a CTI_ARRAY. */
typedef struct {
    TrafficPair *items;
    size_t count, capacity;
    cti_map indices; /* during the pass */
    SizeBin all;     /* their sum, once merged */
} Pairs;

/* The state of comm_module. */
typedef struct {
    size_t top;
    TrafficTotals totals;
    Pairs pairs;     /* of point-to-point messages */
    Pairs one_sided; /* in the direction of the data */
} Traffic;

#endif
