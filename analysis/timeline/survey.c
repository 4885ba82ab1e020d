#include "analysis/timeline/survey.h"

#include "analysis/timeline/skew.h"
#include "analysis/waits/tables/source.h"
#include "cti/collective.h"

#include <stdlib.h>

typedef struct {
    const Run *run;
    bool is_wanted;
    bool judges_clocks;    /* since nothing else has the whole trace replayed */
    uint64_t start;        /* of the trace */
    CTI_ARRAY(Span) spans; /* beside the run's share, as recorded */
    uint8_t has_clock_offsets;
    Skew skew;
} Survey;

int survey_want_axis(const Run *run, size_t intervals)
{
    ((Survey *)run_state(run, &survey_module))->is_wanted = true;
    if (intervals <= MOST_INTERVALS) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "%zu intervals are too many; the most is %d", intervals, MOST_INTERVALS);
}

int spans_join(CTI_Group group, Span *span)
{
    uint64_t ends[] = {~span->from, span->to}; /* the largest complement is that of the earliest time */
    CTI_TRY(CTI_Allreduce(group, ends, ends, 2, CTI_UINT64, CTI_MAX));
    *span = (Span){~ends[0], ends[1]};
    return CTI_SUCCESS;
}

Span span_of_events(const CTI_Location_summary *summary)
{
    return summary->last_time ? (Span){summary->first_time, summary->last_time} : (Span){UINT64_MAX, 0};
}

static int add_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    Survey *survey = arg;
    return skew_add_records(&survey->skew, survey->run, location, records, count);
}

static int read_location(const Run *run, Survey *survey, size_t location, Span *span)
{
    const unsigned what =
        CTI_READ_ENDS | CTI_READ_WHOLE | CTI_READ_NO_FAULTS | (survey->judges_clocks ? SKEW_READS : 0);
    const CTI_Location_summary *summary = NULL;
    CTI_TRY(CTI_Reader_read(run->reader, location, what, add_records, survey, &summary));
    skew_end_location(&survey->skew);
    survey->has_clock_offsets |= summary->has_clock_offsets;
    *span = span_of_events(summary);
    return CTI_SUCCESS;
}

static int read_ends(const Run *run, Survey *survey, Span *selected)
{
    Span span;
    for (size_t i = 0; i < run->share_count; i++) {
        CTI_TRY(read_location(run, survey, run->share[i], &span));
        CTI_TRY(CTI_ARRAY_PUSH(&survey->spans, span));
        *selected = span_joined(*selected, span);
    }
    if (!survey->judges_clocks) return CTI_SUCCESS;
    /* A location must have the same times in every selection, so the others have their say on the clocks. */
    for (size_t i = (size_t)run->rank; i < run->input->location_count; i += (size_t)run->ranks)
        if (!run_location(run, i)->selected) CTI_TRY(read_location(run, survey, i, &span));
    return CTI_SUCCESS;
}

/* Collective. Reads with no window and no offsets, and then restores both. */
static int read_as_recorded(const Run *run, Survey *survey, Span *selected)
{
    const Span window = {run->input->from, run->input->to};
    int result = CTI_Reader_select_window(run->reader, 0, UINT64_MAX);
    if (result == CTI_SUCCESS) result = CTI_Reader_select_offsets(run->reader, NULL);
    if (result == CTI_SUCCESS) result = read_ends(run, survey, selected);
    if (result == CTI_SUCCESS) result = CTI_Reader_select_offsets(run->reader, run->offsets);
    if (result == CTI_SUCCESS) result = CTI_Reader_select_window(run->reader, window.from, window.to);
    CTI_TRY(CTI_Agree(run->group, result));
    return spans_join(run->group, selected);
}

/* Collective. A trace that corrects its own clocks is never aligned. */
static int judge_clocks(const Run *run, Survey *survey)
{
    bool suspected = false;
    CTI_TRY(skew_is_suspected(&survey->skew, run->group, &suspected));
    CTI_TRY(CTI_Allreduce(run->group, &survey->has_clock_offsets, &survey->has_clock_offsets, 1, CTI_UINT8, CTI_MAX));
    if (suspected && !survey->has_clock_offsets) source_of(run)->check = CHECK_START;
    return CTI_SUCCESS;
}

static int prepare(Run *run, void *state)
{
    Survey *survey = state;
    survey->run = run;
    WaitSource *source = source_of(run);
    source->check = source->wanted.matching || source->by_whole_trace ? CHECK_ALL : CHECK_NOTHING;
    survey->judges_clocks = source->align && source->check == CHECK_NOTHING;
    if (!survey->is_wanted) return CTI_SUCCESS;
    Span selected = {UINT64_MAX, 0};
    CTI_TRY(read_as_recorded(run, survey, &selected));
    if (survey->judges_clocks) CTI_TRY(judge_clocks(run, survey));
    survey->start = earlier_of(selected.from, selected.to);
    if (run->selected_count == run->input->location_count) return CTI_SUCCESS;
    return CTI_Reader_span(run->reader, &survey->start, NULL);
}

static int find_own_span(const Run *run, const Survey *survey, Span *all)
{
    for (size_t i = 0; i < run->share_count; i++) {
        const Span recorded = survey->spans.items[i];
        if (recorded.from > recorded.to) continue;
        const uint64_t offset = run->offsets ? run->offsets[run->share[i]] : 0;
        Span working;
        CTI_TRY(CTI_Reader_working_time(run->reader, run->share[i], &working.from, &working.to));
        const Span span = span_within((Span){recorded.from + offset, recorded.to + offset}, working);
        if (span.from <= span.to) *all = span_joined(*all, span);
    }
    return CTI_SUCCESS;
}

int survey_span(const Run *run, Span *span)
{
    *span = (Span){UINT64_MAX, 0};
    CTI_TRY(CTI_Agree(run->group, find_own_span(run, run_state(run, &survey_module), span)));
    CTI_TRY(spans_join(run->group, span));
    *span = span_within(*span, (Span){run->input->from, run->input->to});
    return CTI_SUCCESS;
}

Cell cell_since_start(const Run *run, uint64_t time)
{
    return cell_integer(excess_of(time, ((const Survey *)run_state(run, &survey_module))->start));
}

static void free_survey(void *state)
{
    Survey *survey = state;
    free(survey->spans.items);
    skew_free(&survey->skew);
}

MODULE(survey_module, "survey", .state_size = sizeof(Survey), .prepare = prepare, .free = free_survey);
