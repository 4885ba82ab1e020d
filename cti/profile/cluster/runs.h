/* Which cluster each location is in, as ascending runs of ids, so that neighbours who agree cost nothing. */
#ifndef CTI_PROFILE_CLUSTER_RUNS_H
#define CTI_PROFILE_CLUSTER_RUNS_H

#include "cti/cluster.h"
#include "cti/profile/model/exchange.h"

typedef struct {
    CTI_Id_range ids;
    size_t cluster;
} cti_run;

/* A zeroed one is empty. */
typedef struct {
    cti_writer writer;
    cti_run open;
    bool started;
} cti_run_writer;

/* Fails unless the run comes after all earlier ones. */
int cti_runs_add(cti_run_writer *runs, cti_run run);

/* Hands over the bytes. */
cti_writer cti_runs_finish(cti_run_writer *runs);

cti_run cti_run_read(cti_cursor *cursor);
cti_merge cti_runs_merge;

#endif
