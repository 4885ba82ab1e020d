/* The picture of `cti timeline`: ranks against time, in characters. */
#ifndef TOOLS_VERBS_TIMELINE_MAP_H
#define TOOLS_VERBS_TIMELINE_MAP_H

#include "cti/analysis.h"
#include "tools/print/document.h"

/* The columns that fit the screen. */
size_t timeline_map_columns(FILE *out);

/* Draws one for each kind of location. `region` makes the iterations, or is NULL. */
void timeline_map_print(Document *document, CTI_Analysis analysis, const char *region);

#endif
