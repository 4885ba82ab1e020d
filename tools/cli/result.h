/* The start and end that the results of all verbs on one input share. For rank 0 alone. */
#ifndef TOOLS_CLI_RESULT_H
#define TOOLS_CLI_RESULT_H

#include "tools/cli/input.h"
#include "tools/print/document.h"

/* Opens a document in the user's format and unit. People get a line that says what was read, and JSON gets "input",
 * "metric", "unit" and more. */
Document result_open(const Input *input);

/* A location by its name. */
Cell cell_location(const Input *input, size_t location);

/* Says why a table of regions is empty. */
void result_note_no_regions(Document *document);

/* Says how many rows --top left out, if any. `noun` is singular. */
void result_note_cut(Document *document, size_t shown, size_t total, const char *noun);

/* Adds the settled input's faults, and closes the document. */
int result_close(const Input *input, Document *document);

#endif
