/* For verbs whose result is better with matched messages, but stands without them. Matching reads the whole trace
 * whatever is selected, and needs memory for each of its threads. */
#ifndef TOOLS_VERBS_MATCHING_H
#define TOOLS_VERBS_MATCHING_H

#include "tools/cli/input.h"

/* Set by --no-matching. */
extern bool matching_declined;

// clang-format off
#define OPTION_NO_MATCHING(what_is_lost) \
    {"no-matching", .help = "read only the selection, in little memory: no " what_is_lost ", and times as recorded", \
     option_flag, &matching_declined}
// clang-format on

/* Collective, with the same result on every rank. Runs both requests on a trace. With --no-matching, or if memory runs
 * out, it runs only the second and clears input->stream. */
int matching_analyse(Input *input, const char *needs_matching, const char *always);

#endif
