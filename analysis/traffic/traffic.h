/* Communication: who sent how much to whom, in messages of what sizes. Collectives, one-sided transfers and
 * copies between hosts and devices are each kept apart. */
#ifndef ANALYSIS_TRAFFIC_TRAFFIC_H
#define ANALYSIS_TRAFFIC_TRAFFIC_H

#include "analysis/traffic/pairs.h"

enum {
    TRAFFIC_READS = CTI_READ_SENDS | CTI_READ_REMOTE_SENDS | CTI_READ_COLLECTIVES | CTI_READ_ONE_SIDED | CTI_READ_COPIES
};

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

/* One of the two tables of pairs. */
typedef struct {
    Pairs pairs;

    /* On rank 0, once merged. */
    size_t count;
    SizeBin all;
    TrafficPair heaviest; /* the first with the most bytes */
    uint32_t lowest_rank, highest_rank;

    /* For its rows: the top pairs, or else readers at even steps through all. */
    TrafficPair *top;
    CTI_ARRAY(PairReader) starts;
} PairTable;

/* The state of comm_module. */
typedef struct {
    size_t top;
    TrafficTotals totals;
    PairTable two_sided; /* of point-to-point messages */
    PairTable one_sided; /* in the direction of the data */
} Traffic;

#endif
