/* Merging what the ranks have accumulated. */
#ifndef TOOLS_ANALYSIS_MERGE_H
#define TOOLS_ANALYSIS_MERGE_H

#include "cti/base/bytes.h"
#include "cti/reduce.h"

/* Collective, and fails on every rank if on any. Frees own. *whole is for rank 0 to free, and NULL elsewhere. */
int merge_to_root(cti_writer *own, CTI_Merge *merge, void **whole, size_t *size);

#endif
