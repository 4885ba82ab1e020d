/* The inside of a CTI_Analysis, for the files of this folder. */
#ifndef ANALYSIS_PASS_ANALYSIS_H
#define ANALYSIS_PASS_ANALYSIS_H

#include "analysis/base/filter.h"
#include "analysis/pass/module.h"
#include "cti/base/names.h"

struct CTI_Analysis_s {
    CTI_Group group;
    Filter filter;
    Unit unit;
    bool strict;
    struct {
        const char *table;
        CTI_Rows_callback *callback;
        void *arg;
    } stream;
    bool has_run;
    CTI_ARRAY(CTI_Table) tables;
    cti_names texts;
    int status; /* the first failure to make a table or keep a text */
    size_t run_count;
    Run runs[];
};

/* As CTI_Analysis_create, but a reader may be null. */
int analysis_create(CTI_Group group, const CTI_Reader readers[], size_t count, CTI_Analysis *made);

/* Makes a task for the module in a run, after tasks for all that it needs. */
int analysis_add_task(Run *run, const Module *module, bool named);

/* The first failure that the analysis or one of its tables remembers. */
int analysis_status(CTI_Analysis analysis);

/* Makes the tables "runs" and "notes". */
int notes_publish(Run runs[], size_t count);

/* Makes the table "findings" of what the modules added, with the most at stake first. */
void findings_publish(Run *run);

#endif
