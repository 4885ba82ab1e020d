#include "cti/profile/cluster/runs.h"

#include "cti/profile/model/results.h"

static void write_open_run(cti_run_writer *runs)
{
    if (!runs->started) return;
    cti_put(&runs->writer, runs->open.ids.first);
    cti_put(&runs->writer, runs->open.ids.last - runs->open.ids.first);
    cti_put(&runs->writer, runs->open.cluster);
}

int cti_runs_add(cti_run_writer *runs, cti_run run)
{
    if (runs->started && run.ids.first <= runs->open.ids.last) return CTI_REPEATED_LOCATION(run.ids.first);
    if (runs->started && run.cluster == runs->open.cluster && run.ids.first == runs->open.ids.last + 1) {
        runs->open.ids.last = run.ids.last;
        return CTI_SUCCESS;
    }
    write_open_run(runs);
    runs->open = run;
    runs->started = true;
    return CTI_SUCCESS;
}

cti_writer cti_runs_finish(cti_run_writer *runs)
{
    write_open_run(runs);
    return runs->writer;
}

cti_run cti_run_read(cti_cursor *cursor)
{
    cti_run run = {.ids.first = cti_get(cursor)};
    run.ids.last = run.ids.first + cti_get_at_most(cursor, UINT64_MAX - run.ids.first);
    run.cluster = cti_get(cursor);
    return run;
}

static uint64_t next_id(cti_cursor cursor)
{
    return cti_get(&cursor);
}

int cti_runs_merge(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged)
{
    (void)arg;
    cti_run_writer runs = {.writer = *merged};
    int status = CTI_SUCCESS;
    while (status == CTI_SUCCESS && (lower->left || upper->left)) {
        const bool lower_is_next = !upper->left || (lower->left && next_id(*lower) < next_id(*upper));
        status = cti_runs_add(&runs, cti_run_read(lower_is_next ? lower : upper));
    }
    *merged = cti_runs_finish(&runs);
    return status;
}
