/* The three views of cti profile. Each is collective, and reads the input. */
#ifndef TOOLS_VERBS_PROFILE_H
#define TOOLS_VERBS_PROFILE_H

#include "tools/cli/input.h"

/* Largest first, but for names. Ties go by name. */
typedef enum { SORT_EXCLUSIVE, SORT_INCLUSIVE, SORT_CALLS, SORT_REGION, SORT_MEAN, SORT_MAX, SORT_IMBALANCE } SortKey;

int profile_summary(Input *input, SortKey key);
int profile_per_location(Input *input, SortKey key);
int profile_user_events(Input *input);

#endif
