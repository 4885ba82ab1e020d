/* What the monitor's screen and its JSON Lines share. */
#ifndef TOOLS_MONITOR_ROUNDS_H
#define TOOLS_MONITOR_ROUNDS_H

#include "cti/analysis.h"
#include "tools/print/document.h"

/* Of a job's clock, and of the counter that it analysed. */
Scale round_clock(void);
Scale round_scale(const CTI_News *news);

/* "regions": the `most` costliest in the analysed counter. People also see each one's histogram in small. */
void round_regions(Document *document, const CTI_News *news, CTI_Analysis analysis, size_t most);

#endif
