/* The few causes of waiting that are worth acting on, as sentences. */
#ifndef ANALYSIS_WAITS_TABLES_FINDINGS_H
#define ANALYSIS_WAITS_TABLES_FINDINGS_H

#include "analysis/waits/tables/source.h"

/* Makes the table "waits.findings". */
int publish_wait_findings(const WaitSource *source);

#endif
