/* A query's verb and options. Options are kept in static memory, so each query puts back what it found there. */
#ifndef TOOLS_QUERY_OPTIONS_H
#define TOOLS_QUERY_OPTIONS_H

#include "cti/reader.h"
#include "tools/cli/arguments.h"

/* The values that a verb's own options had before. */
typedef struct {
    max_align_t values[MOST_OPTIONS];
} SavedOptions;

/* NULL unless it is a verb that reads an input. */
const Verb *query_find_verb(const char *name);

/* Call query_options_restore after a failure too. */
int query_options_set(const Verb *verb, const CTI_Attribute options[], size_t count, SavedOptions *saved);
void query_options_restore(const Verb *verb, const SavedOptions *saved);

#endif
