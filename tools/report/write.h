/* The library's tables, in the shape that page/data.js describes. */
#ifndef TOOLS_REPORT_WRITE_H
#define TOOLS_REPORT_WRITE_H

#include "tools/cli/input.h"
#include "tools/report/data.h"

void write_tables(Data *data, const Input *input);

#endif
