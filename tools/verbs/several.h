/* What the verbs on several runs share. */
#ifndef TOOLS_VERBS_SEVERAL_H
#define TOOLS_VERBS_SEVERAL_H

#include "tools/cli/result.h"

/* Collective. Opens each of the command's operands, calls body and closes them. */
int several_with(Command *command, int (*body)(Input inputs[], size_t count));

/* Opens a document whose amounts are on the scale of a table's column, and gives JSON its "unit". */
Document several_open(const Input inputs[], const char *table, const char *column);

/* Adds the notes of all runs, and closes the document. */
int several_close(const Input inputs[], Document *document);

#endif
