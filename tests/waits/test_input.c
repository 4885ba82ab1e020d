/* Clocks that disagree, what cannot be matched, selections and profiles. */
#include "tests/waits/traces.h"

#include <string.h>
#include <unistd.h>

static run_result waits_csv(const char *trace, const char *option)
{
    return CTI("waits", "--per-location", "--format=csv", "--unit=ticks", option, trace);
}

Test(clocks, are_aligned_by_collectives)
{
    const simulated_run run = simulated((simulation){6, .steps = 30, .seed = 1, .skew = 55000000});
    const run_result result = assert_status(waits_csv(run.folder, "-j4"), 0);
    assert_same_text(wait_lines(result.out), run.waits);
    assert_contains(result.err, "aligned");
    cr_assert_null(strstr(result.err, "violation"), "%s", result.err);
    cr_assert_eq(json_count(JSON("path", run.folder), "clock_offsets/0/offset"), 5 * 55000000);
    cr_assert_eq(total_time(CSV("path", run.folder)), run.totals.span);
}

Test(clocks, are_aligned_by_messages_alone)
{
    /* Rank 1 is 1000 ahead, and each message takes 2. */
    const char *trace =
        RUN("0-1 MPI_Bsend send 1; 1-52 MPI_Recv recv 1", "1000-1002 MPI_Recv recv 0; 1050-1051 MPI_Bsend send 0");
    cr_assert_eq(json_count(JSON("waits", trace), "clock_offsets/0/offset"), 1000);
    assert_same_text(WAITS(trace), "late_sender,0,MPI_Recv,49\n");
}

Test(clocks, that_agree_are_left_alone)
{
    const simulated_run run = simulated((simulation){4, .steps = 5, .seed = 1});
    cr_assert_eq(json_count(JSON("waits", run.folder), "clock_offsets"), 0);
    assert_same_text(CTI("waits", run.folder).err, "");
}

Test(clocks, stay_as_recorded_on_request_or_if_the_archive_has_offsets)
{
    const simulation skewed = {4, .steps = 5, .seed = 1, .skew = 20000};
    simulation corrected = skewed;
    corrected.has_clock_offsets = true;
    const run_result asked = waits_csv(simulated(skewed).folder, "--no-align");
    const run_result given = waits_csv(simulated(corrected).folder, "-j2");
    assert_contains(asked.err, "clock violations");
    assert_same_text(given.err, asked.err);
    assert_same_text(given.out, asked.out);
}

Test(clocks, violations_give_no_wait_longer_than_its_call)
{
    const char *trace =
        RUN("10-20 MPI_Recv recv 1; 30-40 MPI_Barrier barrier", "50-51 MPI_Bsend send 0; 90-95 MPI_Barrier barrier");
    assert_same_text(WAITS(trace, "--no-align"), "late_sender,0,MPI_Recv,10\nwait_at_barrier,0,MPI_Barrier,10\n");
    cr_assert_eq(json_count(JSON("waits", "--no-align", trace), "violations"), 2);
    cr_assert_eq(total_time(CSV("waits", "--causes", "--no-align", trace)), 20);
    cr_assert_eq(total_time(CSV("path", "--no-align", trace)), 85);
}

Test(clocks, are_not_shifted_because_a_send_is_missing)
{
    /* The first receive's send has no record, so it is paired with the second's. */
    const char *trace = RUN("0-10 MPI_Recv recv 1; 40-60 MPI_Recv recv 1", "5-6 MPI_Sendrecv; 50-51 MPI_Bsend send 0");
    cr_assert_eq(json_count(JSON("waits", trace), "clock_offsets"), 0);
}

Test(unmatched, messages_are_counted_and_the_rest_is_found)
{
    const char *trace = RUN("0-1 MPI_Send tag 1 send 1; 2-3 MPI_Send tag 2 send 1; 10-60 MPI_Recv recv 1",
                            "0-9 MPI_Recv tag 3 recv 2; 50-55 MPI_Send send 0", "0-1 idle");
    for (const char *const *jobs = LIST("-j1", "-j2", "-j5"); *jobs; jobs++) {
        const run_result result = assert_status(waits_csv(trace, *jobs), 0);
        assert_contains(result.err, "2 sends and 1 receive could not be matched");
        assert_same_text(wait_lines(result.out), "late_sender,0,MPI_Recv,40\n");
    }
}

Test(unmatched, a_collective_that_a_rank_lacks_is_measured_among_the_others)
{
    const run_result result =
        assert_status(waits_csv(RUN("10-60 MPI_Barrier barrier", "50-60 MPI_Barrier barrier", "0-99 work"), "-j3"), 0);
    assert_contains(result.err, "1 collective could not be matched on every member");
    assert_same_text(wait_lines(result.out), "wait_at_barrier,0,MPI_Barrier,40\n");
}

Test(unmatched, different_operations_and_inter_communicators_give_no_waits)
{
    const run_result different = waits_csv(RUN("10-60 MPI_Barrier barrier", "50-60 MPI_Allreduce allreduce"), "-j2");
    assert_contains(different.err, "differ in operation");
    assert_same_text(wait_lines(different.out), "");
    const run_result between = waits_csv(RUN("10-60 MPI_Barrier comm 4 barrier; 60-90 MPI_Recv comm 4 recv 0",
                                             "50-60 MPI_Barrier comm 4 barrier; 80-81 MPI_Send comm 4 send 0"),
                                         "-j2");
    assert_contains(between.err, "2 collective calls on inter-communicators");
    assert_same_text(wait_lines(between.out), "late_sender,0,MPI_Recv,20\n");
}

Test(unmatched, a_lost_or_cut_location_gives_a_partial_result_on_any_number_of_ranks)
{
    const simulated_run run = simulated((simulation){6, .steps = 400, .seed = 1});
    cr_assert_eq(unlink(text_format("%s/traces/2.evt", run.folder)), 0);
    cr_assert_eq(truncate(text_format("%s/traces/4.evt", run.folder), 100000), 0);
    const char *const *const views[] = {LIST("waits"), LIST("waits", "--causes"), LIST("path"), LIST("efficiency")};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        const run_result alone = assert_status(cti_with(list_join(views[i], LIST("-j1", run.folder)), NULL), 3);
        const run_result many = assert_status(cti_with(list_join(views[i], LIST("-j8", run.folder)), NULL), 3);
        assert_contains(alone.err, "could not be matched");
        cr_assert_eq(text_count(alone.err, "2.evt"), 1, "%s", alone.err);
        assert_same_text(many.out, alone.out);
        assert_same_text(many.err, alone.err);
    }
}

Test(coverage, patterns_that_a_trace_cannot_show_are_not_zero)
{
    const char *trace = RUN("0-1 MPI_Irecv; 10-60 MPI_Wait", "50-51 MPI_Isend isend 0 1; 52-53 MPI_Wait");
    const run_result result = assert_status(CTI("waits", "--format=json", trace), 0);
    assert_contains(result.err, "cannot show all waits of late_sender, late_receiver");
    assert_same_text(json_text_at(json_parse(result.out), "patterns/0/time"), "null");
    assert_same_text(json_text_at(json_parse(result.out), "patterns/2/coverage"), "full");
    assert_same_text(sheet_at(sheet_parse(CSV("efficiency", trace)), 0, "transfer"), "");
    assert_contains(CTI("waits", scripted_run(2, LIST("0-9 !$omp~barrier", "5-9 !$omp~barrier"))).err,
                    "wait_at_omp_barrier");
}

Test(coverage, a_profile_holds_no_events)
{
    const char *profile = tau_profiles(LIST("\"main\" 1 0 10 10 0\n"));
    assert_refused(CTI("waits", profile), 1, "holds no events");
    assert_refused(CTI("waits", "--causes", profile), 1, "holds no events");
    assert_refused(CTI("path", "-j2", profile), 1, "holds no events");
}

Test(selection, adjoining_windows_add_up_to_the_whole)
{
    const simulated_run run = simulated((simulation){5, .steps = 20, .seed = 4});
    const char *const *keys = LIST("location", "region");
    const char *const *const views[] = {LIST("waits", "--per-location"), LIST("path")};
    for (size_t i = 0; i < 2; i++) {
        const char *const *view = list_join(views[i], LIST("--format=csv", "--unit=ticks", run.folder));
        const char *const *halves = LIST(cti_with(list_join(view, LIST("--to=777777")), NULL).out,
                                         cti_with(list_join(view, LIST("--from=777777")), NULL).out);
        cr_assert(total_time(halves[0]) && total_time(halves[1]));
        assert_same_text(sums_by(halves, keys, "time"), sums_by(LIST(cti_with(view, NULL).out), keys, "time"));
    }
    cr_assert_eq(total_time(CSV("waits", "--causes", "--from=777777", run.folder)),
                 total_time(CSV("waits", "--from=777777", run.folder)));
}

Test(selection, selected_locations_keep_their_waits_for_the_others)
{
    const char *trace =
        RUN("10-60 MPI_Barrier barrier", "30-60 MPI_Barrier barrier", "10-50 work; 50-60 MPI_Barrier barrier");
    assert_same_text(WAITS(trace, "--locations=0", "-j3"), "wait_at_barrier,0,MPI_Barrier,40\n");
    assert_same_text(CAUSES(trace, "--locations=0"), "2,work,40\n");
}
