/* The options that report shares with scaling. */
#ifndef TOOLS_VERBS_SCALING_H
#define TOOLS_VERBS_SCALING_H

#include "tools/cli/option.h"

#include <stdbool.h>

typedef struct {
    bool weak;
    int size; /* the index in size_names */
} ScalingOptions;

/* Ends with NULL. */
extern const char *const size_names[];

// clang-format off
#define OPTION_WEAK(address) \
    {"weak", .help = "the problem grows with the run, so the time should stay the same", option_flag, address}
#define OPTION_SIZE(address) \
    {"size", .help = "what the size of a run counts (default: ranks)", option_choice, address, size_names}
// clang-format on

#endif
