/* Choosing regions by name, with POSIX extended regular expressions. */
#ifndef TOOLS_CLI_FILTER_H
#define TOOLS_CLI_FILTER_H

#include "cti/base/array.h"
#include "tools/cli/option.h"

#include <regex.h>

typedef CTI_ARRAY(regex_t) Patterns;

typedef struct {
    Patterns include, exclude;
} Filter;

/* Adds to a Patterns. */
int option_pattern(const Option *option, const char *text);

/* True if some include matches, or there is none, and no exclude does. */
bool filter_keeps(const Filter *filter, const char *name);

static inline bool filter_is_set(const Filter *filter)
{
    return filter->include.count || filter->exclude.count;
}

#endif
