/* The start that hist, cluster and classify share: a flat profile on each rank, and its statistics on rank 0. */
#ifndef TOOLS_PROFILE_TABLES_SUMMARY_H
#define TOOLS_PROFILE_TABLES_SUMMARY_H

#include "cti/statistics.h"
#include "tools/cli/input.h"

typedef int SummaryBody(const Input *input, CTI_Profile profile, CTI_Statistics statistics);

/* Collective. Reads the command's first operand, and calls body on every rank. */
int summary_with(Command *command, SummaryBody *body);

#endif
