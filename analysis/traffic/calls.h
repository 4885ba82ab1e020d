/* Traffic by call path. Only the paths that lead to some are held. Private to the files of "comm-calls". */
#ifndef ANALYSIS_TRAFFIC_CALLS_H
#define ANALYSIS_TRAFFIC_CALLS_H

#include "analysis/calltree/pathtree.h"

typedef enum {
    TRAFFIC_POINT_TO_POINT,
    TRAFFIC_COLLECTIVE,
    TRAFFIC_ONE_SIDED,
    TRAFFIC_COPY,
    TRAFFIC_TYPE_COUNT
} TrafficType;

typedef struct {
    cti_uint128 bytes, received; /* the latter of collectives alone */
    uint64_t messages;           /* 0 if the input does not count them */
} TrafficSum;

typedef struct {
    TrafficSum by_type[TRAFFIC_TYPE_COUNT];

    /* From a TAU profile, whose paths may lack their first callers, and so cannot be looked up in the call tree. */
    uint64_t calls;
    CTI_Amount exclusive;
} PathTraffic;

/* Both add to a tree of PathTraffic. */

/* From the user events of one location of a TAU profile. */
int calls_add_tau_profile(PathTree *tree, const Run *run, size_t location, const CTI_Location_summary *summary);

/* Reads this rank's locations of a Cube profile again, once for each metric of traffic that it has. */
int calls_add_cube_profile(PathTree *tree, Run *run);

#endif
