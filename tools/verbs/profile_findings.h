/* The sentences above a profile's table: what the time was spent on, and which location is slow. */
#ifndef TOOLS_VERBS_PROFILE_FINDINGS_H
#define TOOLS_VERBS_PROFILE_FINDINGS_H

#include "tools/analysis/load.h"
#include "tools/print/document.h"

void profile_findings_print(Document *document, const Load *load);

#endif
