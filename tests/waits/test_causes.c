/* Causes, findings, the critical path and efficiency. */
#include "tests/waits/traces.h"

#include <stdlib.h>
#include <string.h>

/* Rank 0 works 60 longer than rank 1, which passes a message on to rank 2 after 20 of extra work of its own. */
static const char *chain(void)
{
    return RUN(
        "0-10 MPI_Init; 10-80 slow; 80-80 MPI_Bsend send 1; 80-85 MPI_Finalize",
        "0-10 MPI_Init; 10-20 slow; 20-80 MPI_Recv recv 0; 80-100 pack; 100-100 MPI_Bsend send 2; 100-105 MPI_Finalize",
        "0-10 MPI_Init; 10-20 slow; 20-102 MPI_Recv recv 1; 102-110 MPI_Finalize");
}

Test(causes, a_chain_is_followed_back_to_where_it_began)
{
    assert_same_text(
        sheet_lines(sheet_parse(CSV("waits", "--causes", chain())), LIST("location", "region", "time", "direct")),
        "0,slow,120,60\n1,pack,20,20\n");
}

Test(causes, only_what_came_since_the_previous_meeting_counts)
{
    assert_same_text(CAUSES(RUN("0-50 early; 50-50 MPI_Barrier barrier; 50-80 late; 80-80 MPI_Barrier barrier",
                                "0-50 other; 50-50 MPI_Barrier barrier; 50-80 MPI_Barrier barrier")),
                     "0,late,30\n");
}

Test(causes, leaving_the_previous_meeting_late_is_a_delay)
{
    assert_same_text(CAUSES(RUN("0-40 MPI_Init; 40-50 work; 50-50 MPI_Barrier barrier",
                                "5-10 MPI_Init; 10-20 work; 20-50 MPI_Barrier barrier")),
                     "0,MPI_Init,30\n");
}

Test(causes, a_late_start_is_a_delay)
{
    assert_same_text(CAUSES(RUN("30-40 work; 40-40 MPI_Barrier barrier", "0-10 work; 10-40 MPI_Barrier barrier")),
                     "0,(not started),30\n");
}

/* The second run has several epochs. */
Test(causes, planted_delays_come_first_and_all_add_up_to_the_waiting)
{
    for (uint64_t steps = 60; steps <= 6000; steps *= 100) {
        const simulated_run run = simulated((simulation){8, .steps = steps});
        const char *csv = CSV("waits", "--causes", "-j2", run.folder);
        cr_assert_eq(total_time(csv), run.totals.waiting);
        const char *top = CSV("waits", "--causes", "--top=3", "-j1", run.folder);
        assert_same_text(sheet_lines(sheet_parse(top), LIST("location", "region")), "1,decide\n2,smooth\n7,restrict\n");
        cr_assert_gt(total_time(top), run.totals.waiting / 100 * 90);
        cr_assert(strncmp(csv, top, strlen(top)) == 0);
    }
}

Test(causes, with_noise_they_still_add_up)
{
    const simulated_run run = simulated((simulation){7, .steps = 100, .seed = 5});
    cr_assert_eq(total_time(CSV("waits", "--causes", "--call-paths", run.folder)), run.totals.waiting);
}

Test(findings, say_what_waits_for_whom_and_why)
{
    yajl_val result = JSON("waits", chain());
    cr_assert_eq(json_count(result, "findings"), 2);
    assert_contains(json_text_at(result, "findings/0/text"),
                    "wait in MPI_Recv (late sender) for rank 0, because it spends longer in slow");
    cr_assert_eq(json_count(result, "findings/0/time"), 120);
}

Test(findings, a_balanced_run_has_none)
{
    const simulated_run run = simulated((simulation){8, .steps = 20, .even = true});
    cr_assert_eq(json_count(JSON("waits", run.folder), "findings"), 0);
}

Test(findings, an_imbalance_that_moves_is_told_from_one_that_stays)
{
    const char *first = "0-90 work; 90-90 MPI_Barrier barrier";
    const char *rest = "0-10 work; 10-90 MPI_Barrier barrier";
    const char *slow = "90-180 work; 180-180 MPI_Barrier barrier";
    const char *fast = "90-100 work; 100-180 MPI_Barrier barrier";
    const char *moving = RUN(text_format("%s; %s", first, fast), text_format("%s; %s", rest, slow));
    assert_contains(json_text_at(JSON("waits", moving), "findings/0/text"), "the imbalance in work moves");
    const char *staying = RUN(text_format("%s; %s", first, slow), text_format("%s; %s", rest, fast));
    assert_contains(json_text_at(JSON("waits", staying), "findings/0/text"),
                    "for rank 0, because it spends longer in work");
}

Test(findings, a_sample_of_a_long_trace_comes_close_to_the_whole)
{
    const simulated_run run = simulated((simulation){8, .steps = 3000, .seed = 2});
    yajl_val sampled = JSON("waits", "-j3", run.folder);
    yajl_val whole = JSON("waits", "--causes", run.folder);
    assert_same_text(json_text_at(sampled, "findings/0/estimated"), "true");
    assert_same_text(json_text_at(whole, "findings/0/estimated"), "false");
    assert_same_text(json_text_at(sampled, "findings/0/region"), json_text_at(whole, "findings/0/region"));
    cr_assert_float_eq((double)json_count(sampled, "findings/0/time") / (double)json_count(whole, "findings/0/time"), 1,
                       0.05);
    cr_assert_eq(json_count(sampled, "findings/0/time"),
                 json_count(JSON("waits", "-j1", run.folder), "findings/0/time"));
}

Test(findings, a_sample_does_not_miss_a_phase_with_other_causes)
{
    const simulated_run run = simulated((simulation){8, .steps = 2000, .seed = 2, .turning_step = 1100});
    assert_contains(json_text_at(JSON("waits", "-j3", run.folder), "findings/0/text"), "for rank 2 and rank 6,");
}

Test(path, goes_back_through_those_that_were_waited_for)
{
    assert_same_text(PATH(chain(), "-j3"), "0,MPI_Init,10\n0,slow,70\n1,pack,20\n2,MPI_Recv,2\n");
}

Test(path, says_what_balancing_would_gain)
{
    yajl_val result = JSON("path", chain());
    cr_assert_eq(json_count(result, "span"), 102);
    assert_same_text(json_text_at(result, "regions/0/region"), "slow");
    cr_assert_eq(json_count(result, "regions/0/mean"), 30);
    cr_assert_eq(json_count(result, "regions/0/imbalance"), 40);
}

Test(path, compares_ranks_with_ranks_and_threads_with_threads)
{
    const char *master = "0-60 serial; 60-90 loop";
    yajl_val result = JSON("path", "-j2", scripted_run(2, LIST(master, master, "60-70 loop", "60-70 loop")));
    assert_same_text(json_text_at(result, "regions/0/region"), "serial");
    cr_assert_eq(json_count(result, "regions/0/imbalance"), 0);
    cr_assert_eq(json_count(result, "regions/1/imbalance"), 10);
}

Test(path, covers_the_whole_trace_without_init_and_finalize)
{
    const char *trace = RUN("5-30 work; 40-41 MPI_Send send 1", "0-45 MPI_Recv recv 0; 45-70 work");
    assert_same_text(PATH(trace), "0,(not started),5\n0,(outside regions),10\n0,work,25\n1,MPI_Recv,5\n1,work,25\n");
}

Test(path, goes_through_the_last_thread_and_back_to_the_master)
{
    const char *trace =
        scripted_run(2, LIST("0-20 serial; 20 . team; 20-30 loop; 30-71 !$omp~barrier; 71 . end_team; 71-90 serial",
                             "22 . team; 22-70 loop; 70-71 !$omp~barrier; 71 . end_team"));
    assert_same_text(PATH(trace), "0,!$omp barrier,1\n0,loop,2\n0,serial,39\n1,loop,48\n");
}

Test(path, ties_go_to_the_lowest_rank)
{
    const char *late = "0-50 work; 50-51 MPI_Barrier barrier";
    assert_same_text(PATH(RUN("0-60 MPI_Barrier barrier", late, late)), "0,MPI_Barrier,10\n1,work,50\n");
}

Test(path, adds_up_to_its_span)
{
    const simulated_run run = simulated((simulation){9, .steps = 200, .seed = 3});
    cr_assert_eq(total_time(CSV("path", "-j4", run.folder)), run.totals.span);
}

static double factor(sheet table, size_t row, const char *column)
{
    return strtod(sheet_at(table, row, column), NULL);
}

Test(efficiency, gives_a_row_of_factors_for_each_run)
{
    /* Useful 60 and 20; the second waits 40, and both spend 20 in MPI_File_write and 20 in transfer. */
    const char *trace = RUN("0-60 work; 60-80 MPI_Barrier barrier; 80-100 MPI_File_write",
                            "0-20 work; 20-80 MPI_Barrier barrier; 80-100 MPI_File_write");
    const char *profile = tau_profiles(LIST("\"main\" 1 1 80 100 0\n\"MPI_Wait()\" 1 0 20 20 0\n",
                                            "\"main\" 1 1 40 100 0\n\"MPI_Wait()\" 1 0 60 60 0\n"));
    const sheet table = sheet_parse(CSV("efficiency", trace, profile));
    const char *const *columns =
        LIST("ranks", "elapsed", "parallel", "load_balance", "communication", "serialisation", "transfer");
    const double wanted[2][7] = {{2, 100, 0.4, 40.0 / 60, 0.6, 0.75, 0.8}, {2, 100000, 0.6, 0.75, 0.8}};
    for (size_t row = 0; row < 2; row++)
        for (size_t i = 0; columns[i]; i++)
            cr_assert_float_eq(factor(table, row, columns[i]), wanted[row][i], 1e-12, "%s in row %zu", columns[i], row);
    assert_same_text(sheet_at(table, 0, "path"), trace);
    assert_same_text(sheet_at(table, 1, "transfer"), "");
}

Test(efficiency, leaves_out_mpi_init_and_mpi_finalize)
{
    const char *trace = RUN("0-500 MPI_Init; 500-560 work; 560-600 MPI_Barrier barrier; 600-700 MPI_Finalize",
                            "0-500 MPI_Init; 500-520 work; 520-600 MPI_Barrier barrier; 600-610 MPI_Finalize");
    const char *const *columns = LIST("elapsed", "parallel", "transfer", "startup");
    assert_same_text(sheet_lines(sheet_parse(CSV("efficiency", "-j2", trace)), columns), "100,0.4,0.6,600\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("efficiency", "--no-startup", trace)), columns), "100,0.4,0.6,0\n");
    const char *waits_in_init =
        RUN("0 +MPI_Init; 0-500 MPI_Barrier barrier; 500 -MPI_Init; 500-560 work; 560-600 MPI_Pack",
            "0 +MPI_Init; 400-500 MPI_Barrier barrier; 500 -MPI_Init; 500-520 work");
    assert_same_text(sheet_lines(sheet_parse(CSV("efficiency", waits_in_init)), columns), "100,0.4,0.6,500\n");
    const char *profile =
        tau_profiles(LIST("\"main\" 1 2 80 600 0\n\"MPI_Init()\" 1 1 400 500 0\n\"MPI_Wait()\" 2 0 120 120 0\n"));
    assert_same_text(sheet_lines(sheet_parse(CSV("efficiency", profile)), columns), "100,0.8,,500\n");
}
