/* The start and end that the results of all verbs on one input share. For rank 0 alone. */
#ifndef TOOLS_CLI_RESULT_H
#define TOOLS_CLI_RESULT_H

#include "tools/cli/input.h"
#include "tools/print/table.h"

/* Opens a document in the user's format and unit. People get a line that says what was read, and JSON gets "input",
 * "metric", "unit" and more. */
Document result_open(const Input *input);

/* Gives JSON one column of a table's first row. */
void result_field(Document *document, CTI_Table table, const char *column);

/* Says why a table of regions is empty. */
void result_note_no_regions(Document *document);

/* Says how many rows --top left out, if any. `noun` is singular. */
void result_note_cut(Document *document, size_t shown, size_t total, const char *noun);

/* The same, for a table of which `most` rows were printed. */
void result_note_omitted(Document *document, CTI_Table table, size_t most, const char *noun);

/* The title of the column of kinds, or NULL where only CPUs run regions. */
const char *result_kind_title(const Input *input);

/* Tells people what the numbers are, such as estimates. result_open and result_close do that between them.
 * CSV has no room for it, and gets result_warn, which is also for other formats that have none. */
void result_say_notes(Document *document, const Input *input);
void result_warn(const Input *input);

/* Adds the run's duration and notes, and closes the document. result_end leaves the duration out. */
int result_close(const Input *input, Document *document);
int result_end(const Input *input, Document *document);

#endif
