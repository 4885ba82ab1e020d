/* The same bytes on every backend and any number of ranks, and bounds on memory and descriptors. */
#include "tests/waits/traces.h"

enum { VIEW_COUNT = 4, TRACED_RANKS = 64 };

static const char *const *view(size_t index, const char *trace)
{
    const char *const *const views[VIEW_COUNT] = {LIST("waits", "--causes"), LIST("waits", "--per-location"),
                                                  LIST("path"), LIST("efficiency")};
    return list_join(views[index], LIST("--format=json", trace));
}

/* Its clocks need aligning. With 330 steps it has several epochs, and plain `waits` samples them. */
static const char *wide_trace(uint64_t steps)
{
    return simulated((simulation){TRACED_RANKS, steps, .seed = 9, .skew = 3000}).folder;
}

static void assert_agrees(run_result result, const char *const arguments[])
{
    const run_result alone = cti_with(list_join(arguments, LIST("-j1")), NULL);
    assert_same_text(assert_status(result, 0).out, alone.out);
    assert_same_text(result.err, alone.err);
}

Test(launches, threads_agree)
{
    const char *const traces[] = {wide_trace(330), wide_trace(30)};
    const char *const jobs[] = {"-j3", "-j100"};
    for (size_t i = 0; i < VIEW_COUNT; i++)
        for (size_t size = 0; size < 2; size++)
            assert_agrees(cti_with(list_join(view(i, traces[size]), LIST(jobs[size])), NULL), view(i, traces[size]));
}

/* A launch is slow, so the backends share the views out. The last job has 100 ranks in 4 processes. */
static void assert_backend_agrees(launch_kind kind, size_t first_view)
{
    const char *trace = wide_trace(10);
    const int processes[] = {1, 3, 4};
    for (size_t i = 0; i < 3; i++) {
        const char *const *arguments = view((first_view + i) % VIEW_COUNT, trace);
        const char *const *argv = list_join(list_join(LIST(cti_path()), arguments), LIST(i == 2 ? "-j25" : "-j1"));
        assert_agrees(launch_with(kind, processes[i], argv, (run_options){.env = LIST("LC_ALL=C", "COLUMNS")}),
                      arguments);
    }
}

Test(launches, pmix_agrees)
{
    assert_backend_agrees(LAUNCH_PMIX, 2);
}

Test(launches, open_mpi_agrees)
{
    assert_backend_agrees(LAUNCH_OPENMPI, 0);
}

Test(bounds, sends_that_never_match_are_given_up_alike_on_any_number_of_ranks)
{
    enum { STEPS = 55000 };
    const simulated_run run = simulated((simulation){4, .steps = STEPS, .lacks_completions = true});
    const run_result alone = assert_status(CTI("waits", "--format=json", "-j1", run.folder), 0);
    cr_assert_lt(alone.peak_kib, 256 * 1000);
    assert_contains(alone.err, "gave up");
    cr_assert_eq(json_count(json_parse(alone.out), "unmatched_sends"), 2 * 4 * STEPS);
    cr_assert_eq(json_count(json_parse(alone.out), "messages"), 4 * STEPS);
    assert_same_text(OUTPUT("waits", "--format=json", "-j3", run.folder), alone.out);
}

Test(bounds, clocks_too_far_apart_to_hold_what_is_pending_are_aligned)
{
    const simulated_run run = simulated((simulation){16, .steps = 8000, .seed = 1, .skew = 3600000000000});
    const run_result result =
        assert_status(CTI("waits", "--format=csv", "--unit=ticks", "--per-location", run.folder), 0);
    assert_contains(CTI("waits", "--no-align", run.folder).err, "gave up");
    assert_same_text(wait_lines(result.out), run.waits);
}

Test(bounds, many_locations_need_few_descriptors)
{
    const simulated_run run = simulated((simulation){300, .steps = 3, .seed = 1});
    const run_result result = shell("ulimit -n 64; exec $CTI waits -j2 --format=csv --unit=ticks $1", run.folder);
    cr_assert_eq(total_time(assert_status(result, 0).out), run.totals.waiting);
}
