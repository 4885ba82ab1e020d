/* What the page is told: how the input was chosen, and which parts of the library's tables. */
#ifndef TOOLS_REPORT_CONTENTS_H
#define TOOLS_REPORT_CONTENTS_H

#include "tools/cli/input.h"
#include "tools/report/data.h"

/* The analyses that the tables come from, as input_analyse takes them: for any input, and in addition for a trace. */
extern const char contents_request[], contents_trace_request[];

void contents_write(Data *data, const Input *input);

#endif
