/* CSV with the quoting of RFC 4180. Text that a spreadsheet would take for a formula gets a leading apostrophe. */
#ifndef TOOLS_PRINT_CSV_H
#define TOOLS_PRINT_CSV_H

#include "analysis/base/units.h"
#include "tools/print/column.h"

#include <stdio.h>

/* With no cells, writes the header. */
void csv_row(FILE *out, const Column *columns, const Cell cells[], Scale scale);

#endif
