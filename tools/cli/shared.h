/* The options that verbs share. */
#ifndef TOOLS_CLI_SHARED_H
#define TOOLS_CLI_SHARED_H

#include "analysis/base/filter.h"
#include "cti/base/names.h"
#include "cti/reader.h"
#include "tools/cli/option.h"
#include "tools/print/document.h"

typedef struct {
    Format format;
    Unit unit;
    size_t top; /* see shared_row_limit */
    const char *output;
    Filter filter;
    CTI_ARRAY(CTI_Attribute) filter_options; /* the same, as text */
    CTI_ARRAY(CTI_Attribute) selection;      /* for CTI_Reader_open_with */
    cti_names lists;                         /* the values of repeated options, joined */
    size_t jobs;                             /* 0 if not given */
    const char *backend;
    bool strict;
} SharedOptions;

/* As the command line gave them. */
extern const SharedOptions *const shared;

/* The value of an option in shared->selection, such as "metric", or NULL if it was not given. */
const char *shared_selection(const char *name);

/* Those of TAKES_SELECTION. */
extern const Option selection_options[];

/* The options that one TAKES_ bit stands for. */
typedef struct {
    unsigned bit;
    const Option *options;
} OptionGroup;

/* Ends with an empty group. */
extern const OptionGroup shared_groups[];

/* Forgets all that was given, for the next run in this process. */
void shared_reset(Format format);

/* How many rows to show: what --top says, or else table_rows in a table and all in CSV and JSON. All is SIZE_MAX. */
size_t shared_row_limit(size_t table_rows);

/* For the option "always" of profile and tree: a table that is left to itself shows every row with this share. */
double shared_always(void);

#endif
