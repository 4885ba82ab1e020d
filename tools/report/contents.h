/* What the page is told: how the input was chosen, and which parts of the library's tables. */
#ifndef TOOLS_REPORT_CONTENTS_H
#define TOOLS_REPORT_CONTENTS_H

#include "tools/cli/input.h"
#include "tools/report/data.h"
#include "tools/verbs/scaling.h"

/* Collective. Runs the analyses that the tables come from. */
int contents_analyse(Input *input);
int contents_analyse_several(Input inputs[], size_t count, const ScalingOptions *options);

void contents_write(Data *data, const Input *input);

#endif
