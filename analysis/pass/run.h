/* One input of an analysis, as its modules see it. */
#ifndef ANALYSIS_PASS_RUN_H
#define ANALYSIS_PASS_RUN_H

#include "analysis/base/units.h"
#include "analysis/table/table.h"
#include "cti/analysis.h"
#include "cti/base/bytes.h"
#include "cti/reduce.h"

typedef struct Module Module;

typedef struct {
    const char *name;
    CTI_Class time_class;
    bool shown; /* by the options "include" and "exclude" */
} RunRegion;

typedef struct {
    const Module *module;
    void *state;
    bool named; /* by the caller, and not just needed by another */
} Task;

typedef struct {
    CTI_Analysis analysis;
    size_t index, count; /* in the analysis's array of runs */
    CTI_Group group;     /* private to the analysis, so any tag is free */
    int rank, ranks;

    const CTI_News *round; /* of a live job, in place of the reader, input and metric. Modules then only publish */
    CTI_Reader reader;
    const CTI_Input *input;
    const CTI_Metric *metric;
    Scale scale, clock;                                       /* of amounts, and of the records' times */
    size_t selected_count, selected[CTI_LOCATION_KIND_COUNT]; /* locations on all ranks, and those of each kind */
    const size_t *share; /* this rank's locations. Shares in rank order list the selection in order */
    size_t share_count;

    unsigned reads;               /* CTI_READ_ bits of the pass */
    CTI_ARRAY(RunRegion) regions; /* by the reader's index; the pass keeps it up to date */
    const CTI_Faults *faults;     /* after the pass */
    CTI_ARRAY(Task) tasks;        /* each after those that it needs */
} Run;

/* NULL if the module is not in use. */
void *run_state(const Run *run, const Module *module);

/* Brings run->regions up to date, for a module that reads the input itself. */
int run_learn_regions(Run *run);

const CTI_Location *run_location(const Run *run, size_t location);

/* Whether "include" and "exclude" let rows with this name show. */
bool run_shows(const Run *run, const char *name);

/* Collective. Merges the ranks' blobs up a tree, and frees `own`. *whole is for rank 0 to free, and NULL elsewhere. */
int run_reduce(const Run *run, cti_writer own, CTI_Merge *merge, void **whole, size_t *size);

uint64_t run_repair_count(const Run *run);

/* The rest is for rank 0. Each remembers a failure, which then fails the analysis. */

/* Adds an empty table, or gives NULL. The columns end with one that has no name, and need only names and types. */
CTI_Table run_table(const Run *run, const char *name, const CTI_Column columns[]);
#define RUN_TABLE(run, name, ...) run_table(run, name, (const CTI_Column[]){__VA_ARGS__, {0}})

/* If the caller streams this table, passes its stored rows on and drops them. */
int run_flush(const Run *run, CTI_Table table);

/* Text that lasts as long as the analysis. Equal texts are stored once. */
const char *run_keep(const Run *run, const char *text);
const char *run_format(const Run *run, const char *format, ...) CTI_PRINTF(2);

/* Adds to the table "notes" what a reader of the results must know. The command prints it as a warning.
 * A null text adds nothing. */
void run_note(const Run *run, const char *topic, const char *text);

/* For a column of type CTI_COLUMN_LOCATION. */
Cell cell_location(const Run *run, uint64_t location);

/* Text such as "0-3,8,12-15". */
Cell cell_members(const Run *run, const CTI_Id_range ranges[], size_t count);

#endif
