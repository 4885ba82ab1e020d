/* The monitor's news as JSON Lines: one object a line, each with "format_version" and "event". */
#ifndef TOOLS_MONITOR_LINES_H
#define TOOLS_MONITOR_LINES_H

#include "cti/frontend.h"

#include <stdio.h>

int lines_start(FILE *out, const char *file, const char *address);
int lines_tell(FILE *out, const CTI_News *news);

#endif
