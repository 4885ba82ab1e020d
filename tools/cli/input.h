/* A verb's input: opened and selected as the shared options say, and then analysed by the library. */
#ifndef TOOLS_CLI_INPUT_H
#define TOOLS_CLI_INPUT_H

#include "analysis/base/units.h"
#include "cti/analysis.h"
#include "tools/cli/verb.h"

typedef struct {
    Command *command;
    const char *path; /* as the user gave it */
    CTI_Reader reader;
    const CTI_Input *about;
    const CTI_Metric *metric;
    Scale scale;     /* of amounts in that metric */
    Scale clock;     /* of the records' times */
    uint64_t start;  /* of the trace's first event on that clock, if a window was given */
    size_t selected; /* locations, on all ranks */
    size_t selected_by_kind[CTI_LOCATION_KIND_COUNT];
    CTI_Analysis analysis;     /* of this input, or of several of which it is the first */
    CTI_Rows_callback *stream; /* if set before the analysis, it gets the rows of the first that is asked for */
    void *stream_arg;
    CTI_Attribute text_option; /* if set before the analysis, an option whose value may hold spaces */
} Input;

/* Collective, with the same result on every rank. Close it after a failure too. */
int input_open(Command *command, const char *path, Input *input);
void input_close(Input *input);

/* Opens the command's first operand, calls body and closes it. */
int input_with(Command *command, int (*body)(Input *input));

/* Runs on rank 0, and gets the first input. */
typedef int ResultPrinter(const Input *input);

/* Collective. Analyses `count` inputs with the shared options, warns of the notes and prints.
 * The request lists analyses and their options, as in "tree tree.depth=3". It may be NULL, for the notes alone. */
int input_analyse(Input inputs[], size_t count, ResultPrinter *print, const char *request, ...) CTI_PRINTF(4);

CTI_Table input_table(const Input *input, const char *name);

/* For indices that the reader gave. */
const CTI_Location *input_location(const Input *input, size_t location);
const CTI_Region *input_region(const Input *input, size_t region);

/* Fails, saying what the input is, unless it is a trace. `purpose` is what needs one. */
int input_require_trace(const Input *input, const char *purpose);

#endif
