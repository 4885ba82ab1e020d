/* A verb's input: opened and selected as the shared options say, and read in one pass for any number of analyses. */
#ifndef TOOLS_CLI_INPUT_H
#define TOOLS_CLI_INPUT_H

#include "cti/reader.h"
#include "tools/cli/verb.h"
#include "tools/print/units.h"

typedef struct {
    Command *command;
    const char *path; /* as the user gave it */
    CTI_Reader reader;
    const CTI_Input *about;
    const CTI_Metric *metric;
    Scale scale;       /* of amounts in that metric */
    Scale clock;       /* of the records' times */
    uint64_t from, to; /* the window, on that clock; 0 and UINT64_MAX if none was given */
    size_t selected;   /* locations, on all ranks */
    size_t selected_by_kind[CTI_LOCATION_KIND_COUNT];
    const size_t *share; /* this rank's locations. Shares in rank order list the selection in order */
    size_t share_count;
    const CTI_Faults *faults; /* NULL until the input is settled */
} Input;

/* Collective, with the same result on every rank. Close it after a failure too. */
int input_open(Command *command, const char *path, Input *input);
void input_close(Input *input);

/* Opens the command's first operand, calls body and closes it. */
int input_with(Command *command, int (*body)(Input *input));

/* One analysis in a pass. Either function may be NULL. Records of kinds that others asked for come too. */
typedef struct {
    unsigned what; /* CTI_READ_ bits */
    void *state;
    CTI_Record_callback *feed;
    /* After each location's last batch. It is not called for a location that damage left nothing of. */
    int (*end_location)(size_t location, const CTI_Location_summary *summary, void *state);
} Accumulator;

/* Reads this rank's share once, showing progress. Not collective. */
int input_pass(Input *input, const Accumulator accumulators[], size_t count);

/* Collective. Agrees on the result of the pass, pools the faults, warns of them, marks a partial result and applies
 * --strict. */
int input_settle(Input *input, int result);

/* Both of those. */
int input_read(Input *input, const Accumulator accumulators[], size_t count);

/* For indices that the reader gave. */
const CTI_Location *input_location(const Input *input, size_t location);
const CTI_Region *input_region(const Input *input, size_t region);

/* Fails, saying what the input is, unless it is a trace. `purpose` is what needs one. */
int input_require_trace(const Input *input, const char *purpose);

#endif
