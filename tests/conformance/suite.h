/* The conformance suite: what every backend must do, through the public API alone. */
#ifndef CTI_CONFORMANCE_SUITE_H
#define CTI_CONFORMANCE_SUITE_H

#include <cti.h>

#include <stdio.h>

/* One rank's view of a case. The group is a duplicate that no other case sees. */
typedef struct {
    CTI_Group group;
    int rank, size;
    int next, previous, last; /* ranks: the neighbours in a ring, and the highest */
    uint64_t seed;
} party;

typedef struct {
    const char *name; /* "area.subject". NULL ends a table */
    void (*run)(const party *p);
    int min_ranks;
} conformance_case;

extern const conformance_case group_cases[], message_cases[], request_cases[], collective_cases[], uneven_cases[],
    typed_cases[], operator_cases[], reduce_cases[], blob_cases[], handle_cases[], event_cases[], argument_cases[],
    mismatch_cases[], traffic_cases[], huge_cases[], nonblocking_cases[], reduce_form_cases[];

/* The cases whose names match a shell pattern. With no patterns, all but "huge.*". */
typedef struct {
    char *const *patterns;
    size_t pattern_count;
    uint64_t seed;
} selection;

/* Prints the selected names, unless out is NULL, and counts them. */
size_t conformance_list(const selection *chosen, FILE *out);

/* Runs the selected cases, collectively. A rank describes its failures on standard error, and rank 0 gives the
 * verdicts on out. True, on every rank, if all passed. */
bool conformance_run(CTI_Group world, const selection *chosen, FILE *out);

/* The calling rank's view of a group. */
party party_of(CTI_Group group, uint64_t seed);

#endif
