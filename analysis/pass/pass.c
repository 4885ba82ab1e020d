/* Running an analysis: one pass over each input for all its modules, then their merges, and then their tables. */
#include "analysis/pass/analysis.h"
#include "cti/collective.h"

#include <string.h>

static bool shows_a_time(const Run *run)
{
    for (size_t i = 0; i < run->input->measure_count; i++) {
        const CTI_Measure *measure = &run->input->measures[i];
        if (measure->divisor == SIZE_MAX && run_selected_metric(run, measure->metric)->ticks_per_second) return true;
    }
    return false;
}

static int describe(Run *run, CTI_Group group)
{
    run->group = group;
    CTI_TRY(CTI_ARRAY_RESERVE(&run->tasks, 1)); /* so that loops over no tasks have an array too */
    CTI_TRY(CTI_Group_rank(group, &run->rank));
    CTI_TRY(CTI_Group_size(group, &run->ranks));
    CTI_TRY(CTI_Reader_input(run->reader, &run->input));
    CTI_TRY(CTI_Reader_metric(run->reader, run->input->metric, &run->metric));
    run->scale = (Scale){run->metric->ticks_per_second, run->analysis->unit};
    if (!run->scale.ticks_per_second && run->scale.unit < UNIT_TICKS && !shows_a_time(run))
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s is a count, which cannot be shown in --unit %s", run->metric->name,
                        unit_names[run->scale.unit]);
    run->clock = (Scale){run->input->ticks_per_second, run->analysis->unit};
    for (size_t i = 0; i < run->input->location_count; i++) {
        const CTI_Location *location = run_location(run, i);
        run->selected[location->kind] += location->selected;
        run->selected_count += location->selected;
        if (location->kind == CTI_LOCATION_CPU && !is_main_thread(location))
            CTI_TRY(cti_map_put(&run->threaded_ranks, (uint64_t)location->rank, 0));
    }
    run->measures_clock = run->input->has_records && run->input->metric == 0;
    run->has_window = run->input->from > 0 || run->input->to < UINT64_MAX;
    run->first_time = UINT64_MAX;
    return CTI_SUCCESS;
}

static int check_measures(const Run *run)
{
    if (!run_has_measures(run)) return CTI_SUCCESS;
    for (size_t i = 0; i < run->tasks.count; i++)
        if (run->tasks.items[i].named && run->tasks.items[i].module->takes_measures) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                    "several metrics and ratios are only for tables of regions, in profile and in the report on one "
                    "run; select one metric, such as %s",
                    run->metric->name);
}

static int begin_tasks(Run *run)
{
    CTI_TRY(check_measures(run));
    bool reads_by_itself = false;
    for (size_t i = run->tasks.count; i-- > 0;) {
        const Task *task = &run->tasks.items[i];
        if (task->named && !task->module->takes_any_metric && run->metric->combination != CTI_COMBINE_SUM)
            return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s is a %s, which does not add up as %s needs; a profile can show it",
                            run->metric->name, run->metric->combination == CTI_COMBINE_MIN ? "minimum" : "maximum",
                            task->module->name);
        run->reads |= task->module->reads;
        reads_by_itself |= task->module->prepare != NULL;
        if (task->module->begin) CTI_TRY(task->module->begin(run, task->state));
    }
    if (!run->input->has_records || !run->reads) return CTI_SUCCESS;

    /* Only a profile shows the sending calls that hold no message, and the counts that repairs are weighed against. */
    const bool reads_calls = run->reads & (CTI_READ_CALLS | CTI_READ_PROFILE);
    run->ignores_repairs = !reads_calls && !reads_by_itself;
    if (!reads_calls || !run->measures_clock || run->input->within) run->reads |= CTI_READ_PROFILE;
    return CTI_SUCCESS;
}

static int add_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    Run *run = arg;
    CTI_TRY(run_learn_regions(run));
    for (const Task *task = run->tasks.items; task < run->tasks.items + run->tasks.count; task++)
        if (task->module->add_records) CTI_TRY(task->module->add_records(run, task->state, location, records, count));
    return CTI_SUCCESS;
}

static void measure_location(Run *run, size_t location, const CTI_Location_summary *summary)
{
    const bool has_events = summary->last_time || summary->row_count || summary->count_count;
    run->has_call_paths |= summary->tree_count || summary->path_count;
    if (!run->input->has_records || !has_events) return;
    const uint64_t offset = run_hidden_offset(run, location);
    if (summary->first_time - offset < run->first_time) run->first_time = summary->first_time - offset;
    if (summary->last_time - offset > run->last_time) run->last_time = summary->last_time - offset;
    if (summary->duration > run->longest) run->longest = summary->duration;
    if (run->measures_clock && run_location(run, location)->kind != CTI_LOCATION_METRIC)
        run->measured += summary->duration;
    for (size_t i = 0; !run->measures_clock && i < summary->row_count; i++)
        run->measured += (uint64_t)summary->rows[i].exclusive;
}

static int combine_measures(Run *run)
{
    /* The largest complement is that of the earliest time. */
    uint64_t ends[] = {~run->first_time, run->last_time, run->longest, run->has_call_paths};
    uint64_t halves[] = {(uint64_t)(run->measured >> 32), (uint32_t)run->measured};
    CTI_TRY(CTI_Allreduce(run->group, ends, ends, CTI_LENGTH(ends), CTI_UINT64, CTI_MAX));
    CTI_TRY(CTI_Allreduce(run->group, halves, halves, 2, CTI_UINT64, CTI_SUM));
    run->first_time = ~ends[0];
    run->last_time = ends[1];
    run->longest = ends[2];
    run->has_call_paths = ends[3];
    run->measured = ((cti_uint128)halves[0] << 32) + halves[1];
    return CTI_SUCCESS;
}

static int read_location(Run *run, size_t location)
{
    const CTI_Location_summary *summary = NULL;
    CTI_TRY(CTI_Reader_read(run->reader, location, run->reads, add_records, run, &summary));
    if (summary->unreadable) return CTI_SUCCESS;
    measure_location(run, location, summary);
    CTI_TRY(run_learn_regions(run));
    for (const Task *task = run->tasks.items; task < run->tasks.items + run->tasks.count; task++)
        if (task->module->end_location) CTI_TRY(task->module->end_location(run, task->state, location, summary));
    return CTI_SUCCESS;
}

static int read_and_merge(Run *run)
{
    int result = CTI_SUCCESS;
    CTI_TRY(CTI_Reader_share(run->reader, &run->share, &run->share_count));
    for (const Task *task = run->tasks.items; task < run->tasks.items + run->tasks.count; task++)
        if (task->module->prepare) CTI_TRY(CTI_Agree(run->group, task->module->prepare(run, task->state)));
    for (size_t i = 0; run->reads && i < run->share_count && result == CTI_SUCCESS; i++)
        result = read_location(run, run->share[i]);
    for (const Task *task = run->tasks.items; task < run->tasks.items + run->tasks.count; task++)
        if (task->module->end_pass) result = task->module->end_pass(run, task->state, result);
    CTI_TRY(CTI_Agree(run->group, result));
    CTI_TRY(combine_measures(run));

    /* The first call fails if nothing was readable. The second adds what merges met by reading again. */
    CTI_TRY(CTI_Reader_faults(run->reader, &run->faults));
    for (const Task *task = run->tasks.items; task < run->tasks.items + run->tasks.count; task++)
        if (task->module->merge) CTI_TRY(CTI_Agree(run->group, task->module->merge(run, task->state)));
    return CTI_Reader_faults(run->reader, &run->faults);
}

static int publish(CTI_Analysis analysis)
{
    Run *run = analysis->runs;
    CTI_TRY(notes_publish(run, analysis->run_count));
    for (const Task *task = run->tasks.items; task < run->tasks.items + run->tasks.count; task++) {
        if (task->named && task->module->publish) CTI_TRY(task->module->publish(run, task->state));
        if (task->named && task->module->compare) CTI_TRY(task->module->compare(run, analysis->run_count));
    }
    findings_publish(run);
    CTI_TRY(analysis_status(analysis));
    if (!analysis->stream.table) return CTI_SUCCESS;
    CTI_Table streamed = CTI_Analysis_table(analysis, analysis->stream.table);
    if (!streamed) return CTI_FAIL(CTI_ERR_NOT_FOUND, "there is no table '%s' to stream", analysis->stream.table);
    return run_flush(run, streamed);
}

int CTI_Analysis_run(CTI_Analysis analysis)
{
    if (!analysis) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the analysis is null", __func__);
    if (analysis->has_run) return CTI_FAIL(CTI_ERR_STATE, "%s: the analysis has run", __func__);
    analysis->has_run = true;
    CTI_Group group;
    CTI_TRY(CTI_Group_dup(analysis->group, &group));
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < analysis->run_count && result == CTI_SUCCESS; i++)
        result = describe(&analysis->runs[i], group);
    for (size_t i = 0; i < analysis->run_count && result == CTI_SUCCESS; i++) result = begin_tasks(&analysis->runs[i]);
    result = CTI_Agree(group, result);
    for (size_t i = 0; i < analysis->run_count && result == CTI_SUCCESS; i++)
        result = read_and_merge(&analysis->runs[i]);
    if (result == CTI_SUCCESS) result = CTI_Agree(group, analysis->runs[0].rank == 0 ? publish(analysis) : CTI_SUCCESS);
    (void)CTI_Group_free(&group);
    while (result != CTI_SUCCESS && analysis->tables.count)
        table_free(analysis->tables.items[--analysis->tables.count]);
    return result;
}

static int publish_round(Run *run, const CTI_News *round)
{
    const bool is_time = strcmp(CTI_Statistics_counter_name(round->statistics, round->counter), "time") == 0;
    run->round = round;
    run->scale = (Scale){is_time ? units_per_second(UNIT_NS) : 0, UNIT_DEFAULT};
    const Module *const modules[] = {&profile_module, &user_events_module, round->histograms ? &hist_module : NULL,
                                     round->clusters ? &cluster_module : NULL,
                                     round->classes ? &classify_module : NULL};
    for (size_t i = 0; i < CTI_LENGTH(modules); i++) {
        if (!modules[i]) continue;
        CTI_TRY(analysis_add_task(run, modules[i], true));
        CTI_TRY(modules[i]->publish(run, run_state(run, modules[i])));
    }
    run->analysis->has_run = true;
    return analysis_status(run->analysis);
}

int CTI_Analysis_of_round(const CTI_News *round, CTI_Analysis *made)
{
    if (!round || round->kind != CTI_NEWS_ROUND || !made)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: needs the news of a round, and a handle", __func__);
    CTI_Analysis analysis = NULL;
    CTI_TRY(analysis_create(CTI_GROUP_NULL, (CTI_Reader[]){NULL}, 1, &analysis));
    const int result = publish_round(analysis->runs, round);
    if (result == CTI_SUCCESS)
        *made = analysis;
    else
        (void)CTI_Analysis_free(&analysis);
    return result;
}
