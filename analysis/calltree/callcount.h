/* One rank's part of the call tree, while its locations are read. Private to the call tree's files. */
#ifndef ANALYSIS_CALLTREE_CALLCOUNT_H
#define ANALYSIS_CALLTREE_CALLCOUNT_H

#include "analysis/calltree/ancestry.h"
#include "analysis/calltree/pathtree.h"

/* Over the locations that ran a call path. */
typedef struct {
    uint64_t locations, calls;
    CTI_Amount inclusive, exclusive;
    CTI_Amount max; /* of inclusive */
    size_t max_location;
    uint64_t time_class;
} CallTotals;

extern const PathValueType call_totals_type;

/* A node on the location being read. This is all that a record touches. */
typedef struct {
    uint64_t calls;
    uint64_t ticks; /* a trace's inclusive value, and at the location's end its exclusive one */
    uint32_t parent;
    bool visited;
} CallVisit;

/* The rest of such a node. */
typedef struct {
    CTI_Amount exclusive, inclusive;
} CallSums;

typedef struct {
    const Run *run;
    PathTree tree;               /* of CallTotals, over the locations that have ended. A kind's root has the kind's */
    CTI_ARRAY(CallVisit) visits; /* by node */
    CTI_ARRAY(CallSums) sums;    /* by node */
    CTI_ARRAY(uint32_t) visited; /* on this location, each after its parent */
    CTI_ARRAY(size_t) placed;    /* the nodes of a profile's tree rows */
    Ancestry ancestry;           /* for placing a profile's call paths */
    size_t root, current;        /* of the location being read; TRIE_ROOT between locations */
} CallCounter;

/* callcount_free ends it, whatever the result. */
int callcount_init(CallCounter *counter, const Run *run);
void callcount_free(CallCounter *counter);

/* As a module's functions of those names. */
int callcount_add_records(CallCounter *counter, size_t location, const CTI_Record *records, size_t count);
int callcount_end_location(CallCounter *counter, size_t index, const CTI_Location_summary *summary);

/* Moves *node to its child, and marks that as visited on this location. */
int callcount_descend(CallCounter *counter, size_t *node, uint32_t label);

/* Adds to a node on this location. */
void callcount_charge(CallCounter *counter, size_t node, double calls, CTI_Amount exclusive);

/* Visits and charges the nodes that a profile's rows and paths imply. */
int callpaths_place(CallCounter *counter, const CTI_Location_summary *summary);

/* `added` is of later locations than `sum`. */
void call_totals_add(CallTotals *sum, const CallTotals *added);

#endif
