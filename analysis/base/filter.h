/* Choosing regions by name, with POSIX extended regular expressions. */
#ifndef ANALYSIS_BASE_FILTER_H
#define ANALYSIS_BASE_FILTER_H

#include "cti/base/array.h"

#include <regex.h>

typedef CTI_ARRAY(regex_t) Patterns;

typedef struct {
    Patterns include, exclude;
} Filter;

int filter_add(Patterns *patterns, const char *text);
void filter_free(Filter *filter);

/* True if some include matches, or there is none, and no exclude does. */
bool filter_keeps(const Filter *filter, const char *name);

#endif
