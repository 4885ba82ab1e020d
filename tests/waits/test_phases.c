/* Waiting, the critical path and efficiency under --no-startup and --within. */
#include "tests/waits/traces.h"

/* Rank 1 waits for rank 0 before MPI_Init ends, in the first step, between the steps and in the second step. */
static const char *stepping(void)
{
    return RUN("0 +main; 0 +MPI_Init; 8-10 MPI_Barrier barrier; 10 -MPI_Init; "
               "10 +step; 10-30 work; 30-31 MPI_Send send 1; 31 -step; 31-50 output; 50-51 MPI_Send send 1; "
               "60 +step; 60-80 work; 80-81 MPI_Send send 1; 81 -step; 90-100 MPI_Finalize; 100 -main",
               "0 +main; 0 +MPI_Init; 2-10 MPI_Barrier barrier; 12 -MPI_Init; "
               "15 +step; 15-32 MPI_Recv recv 0; 32 -step; 32-52 MPI_Recv recv 0; "
               "70 +step; 70-82 MPI_Recv recv 0; 85 -step; 95-100 MPI_Finalize; 100 -main");
}

Test(phases, waits_count_only_in_the_phase)
{
    const char *trace = stepping();
    assert_same_text(WAITS(trace), "late_sender,1,MPI_Recv,43\nwait_at_barrier,1,MPI_Barrier,6\n");
    assert_same_text(WAITS("--no-startup", trace), "late_sender,1,MPI_Recv,43\n");
    assert_same_text(WAITS("--within=step", trace), "late_sender,1,MPI_Recv,25\n");
    assert_same_text(WAITS("--within=step", "--from=20", "--to=75", trace), "late_sender,1,MPI_Recv,15\n");
    cr_assert_eq(total_time(CSV("waits", "--causes", "--within=step", trace)), 25);
    cr_assert_eq(json_count(JSON("waits", "--within=step", trace), "duration"), 42);
}

Test(phases, the_path_keeps_its_parts_in_the_phase)
{
    const char *trace = stepping();
    assert_same_text(PATH("--within=step", trace), "0,MPI_Send,1\n0,work,40\n1,MPI_Recv,2\n1,step,3\n");
    cr_assert_eq(json_count(JSON("path", "--within=step", trace), "span"), 46);
    cr_assert_eq(total_time(CSV("path", "--no-startup", trace)), 85);
}

Test(phases, efficiency_is_that_of_the_phase)
{
    const char *trace = stepping();
    const char *const *columns = LIST("elapsed", "load_balance");
    assert_same_text(sheet_lines(sheet_parse(CSV("efficiency", "--within=step", trace)), columns), "42,0.5375\n");
    assert_same_text(sheet_at(sheet_parse(CSV("efficiency", "--no-startup", trace)), 0, "elapsed"), "83");
    assert_same_text(
        sheet_lines(sheet_parse(CSV("efficiency", "--within=MPI_Recv", trace)), LIST("elapsed", "parallel")), "49,0\n");
}

Test(phases, efficiency_needs_a_main_thread)
{
    const char *trace = written_trace(LIST("0 cpu +main@0 -main@9", "0 cpu +f@0 -f@9", "0 gpu +k@0 -k@9"));
    for (const char *const *option = LIST("--kind=gpu", "--locations=1", "--within=f"); *option; option++) {
        assert_status(CTI("efficiency", *option, "-j2", trace), 1);
        assert_contains(CTI("efficiency", *option, trace).err, "by its main thread");
    }
    const char *profile = tau_profiles(LIST("\"main\" 1 0 1 1 0\n", "\"f\" 1 0 1 1 0\n"));
    assert_same_text(sheet_at(sheet_parse(CSV("efficiency", "--within=f", profile)), 0, "ranks"), "1");
}

Test(phases, an_export_links_messages_with_both_ends_inside)
{
    cr_assert_eq(text_count(OUTPUT("export", stepping()), "\"ph\":\"s\""), 3);
    cr_assert_eq(text_count(OUTPUT("export", "--within=step", stepping()), "\"ph\":\"s\""), 2);
}

Test(selection, without_cpu_threads_is_refused)
{
    const char *trace = written_trace(LIST("0 cpu +f@0 -f@9", "0 gpu +k@1 -k@5"));
    assert_refused(CTI("waits", "--kind=gpu", trace), 1, "needs CPU threads");
    assert_refused(CTI("path", "--kind=gpu", trace), 1, "needs CPU threads");
    assert_status(CTI("report", "--kind=gpu", "-o", scratch_path("gpu.html"), trace), 0);
}
