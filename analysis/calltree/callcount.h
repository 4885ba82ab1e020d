/* One rank's part of the call tree, while its locations are read. Private to the call tree's files. */
#ifndef ANALYSIS_CALLTREE_CALLCOUNT_H
#define ANALYSIS_CALLTREE_CALLCOUNT_H

#include "analysis/calltree/trie.h"
#include "analysis/pass/module.h"

/* The label of "...". All others are the reader's regions. */
#define LABEL_UNKNOWN_CALLERS UINT32_MAX

/* Each kind of location has its own tree. Their roots are the first nodes of a trie, and their totals are the kind's.
 */
enum { FIRST_KIND_ROOT = 1, FIRST_PATH = FIRST_KIND_ROOT + CTI_LOCATION_KIND_COUNT };

/* Over the locations that ran a call path. */
typedef struct {
    uint64_t locations, calls;
    CTI_Amount inclusive, exclusive;
    CTI_Amount max; /* of inclusive */
    size_t max_location;
    uint64_t time_class;
} CallTotals;

/* A node on the location being read. This is all that a record touches. */
typedef struct {
    uint64_t calls;
    uint64_t ticks; /* a trace's inclusive value, and at the location's end its exclusive one */
    uint32_t parent;
    bool visited;
} CallVisit;

typedef struct {
    CTI_Amount exclusive, inclusive; /* on the location being read */
    CallTotals totals;
} CallSums;

/* The state of callcount_module. */
typedef struct {
    const Run *run;
    Trie trie;
    CTI_ARRAY(CallVisit) visits; /* by node */
    CTI_ARRAY(CallSums) sums;    /* by node */
    CTI_ARRAY(uint32_t) visited; /* on this location, each after its parent */
    CTI_ARRAY(size_t) placed;    /* the nodes of a profile's tree rows */
    size_t root, current;        /* of the location being read; TRIE_ROOT between locations */
} CallCounter;

extern const Module callcount_module;

/* Gives an empty trie those roots. */
int callcount_add_roots(Trie *trie);

const char *callcount_name(const CallCounter *counter, uint32_t label);

/* Moves *node to its child, and marks that as visited on this location. */
int callcount_descend(CallCounter *counter, size_t *node, uint32_t label);

/* Adds to a node on this location. */
void callcount_charge(CallCounter *counter, size_t node, double calls, CTI_Amount exclusive);

/* Visits and charges the nodes that a profile's rows and paths imply. */
int callpaths_place(CallCounter *counter, const CTI_Location_summary *summary);

/* `added` is of later locations than `sum`. */
void call_totals_add(CallTotals *sum, const CallTotals *added);

#endif
