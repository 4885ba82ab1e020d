/* What the verbs that replay a trace share. */
#ifndef TOOLS_VERBS_WAITS_COMMON_H
#define TOOLS_VERBS_WAITS_COMMON_H

#include "tools/cli/result.h"

/* Set by --no-align. */
extern bool clocks_as_recorded;

// clang-format off
#define OPTION_NO_ALIGN \
    {"no-align", .help = "take times as recorded, even if the ranks' clocks disagree", option_flag, &clocks_as_recorded}
// clang-format on

/* The option for --no-align, to end a request that has "clocks" or an analysis of waiting. */
const char *clocks_option(void);

/* Gives JSON the offsets of aligned clocks. */
void print_clock_offsets(Document *document, const Input *input);

#endif
