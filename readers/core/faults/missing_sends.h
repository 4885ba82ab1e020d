/* Some tracers record the calls of a sending function but not their messages. Score-P and TAU write no record for a
 * send to MPI_PROC_NULL, so in their traces a function counts only if no location has a record in it. */
#ifndef CTI_READERS_MISSING_SENDS_H
#define CTI_READERS_MISSING_SENDS_H

#include "readers/core/calls/stack.h"
#include "readers/core/catalog.h"

enum { CTI_SENDING_FUNCTIONS = 16 };

typedef struct {
    uint64_t calls[CTI_SENDING_FUNCTIONS]; /* that hold no record, by function */
} cti_silent_calls;

/* Fills a zeroed *silent from a location's profile, and adds a bit to *recorded for each function that holds a record.
 * True if there are silent calls. */
bool cti_find_silent_calls(const cti_catalog *catalog, const cti_stack *stack, cti_silent_calls *silent,
                           unsigned *recorded);

/* Gives the sentence for the sums over all locations, or NULL if nothing is missing. */
int cti_describe_missing_sends(cti_catalog *catalog, const cti_silent_calls *silent, unsigned recorded,
                               const char **sentence);

#endif
