/* The flat profile as a competent program would make it with libotf2 alone. It shares no code with the readers, so it
 * is the tests' second opinion and the benchmark's peer. Aborts on failure. */
#ifndef TESTS_OTF2_BASELINE_H
#define TESTS_OTF2_BASELINE_H

#include <stdio.h>

/* Writes a line `location,"region",calls,inclusive,exclusive` for each row, in ticks. Quotes in names stay single. */
void baseline_profile(const char *anchor, FILE *out);

#endif
