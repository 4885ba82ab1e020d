/* Each rule of the findings, on an input that was made for it and on a real one. */
#include "tests/command/command.h"

#include <string.h>

#define ROW(name, time) "\"" name "\" 1 0 " #time " " #time " 0\n"

static yajl_val findings_of(const char *input)
{
    return json_at(json_parse(OUTPUT("profile", "--format=json", input)), "findings");
}

/* The topics of the findings that judge the run, in their order. */
static const char *verdicts(yajl_val findings)
{
    const char *list = "";
    for (size_t i = 0; i < findings->u.array.len; i++) {
        const char *topic = json_text_at(findings->u.array.values[i], "topic");
        if (!strstr("classes cost startup", topic)) list = text_format("%s%s ", list, topic);
    }
    return list;
}

static const char *field(yajl_val findings, const char *topic, const char *key)
{
    for (size_t i = 0; i < findings->u.array.len; i++)
        if (strcmp(json_text_at(findings->u.array.values[i], "topic"), topic) == 0)
            return json_text_at(findings->u.array.values[i], key);
    cr_assert_fail("no finding on %s among %s", topic, verdicts(findings));
    return NULL;
}

static yajl_val real(const char *name)
{
    return findings_of(shared_path(text_format("data/%s", name)));
}

Test(findings, name_the_rank_that_works_most_and_not_one_that_waits)
{
    const char *waits = ROW("solve", 1000) ROW("MPI_Barrier()", 3000);
    yajl_val findings = findings_of(tau_profiles(LIST(waits, waits, ROW("solve", 4000))));
    assert_same_text(verdicts(findings), "balance region ");
    assert_same_text(field(findings, "balance", "text"),
                     "Slowest: rank 2 works 4.00 ms (mean 2.00 ms); the difference is 50% of the run.");
    assert_same_text(field(findings, "balance", "location"), "2.0.0");
    assert_same_text(field(findings, "balance", "amount"), "0.006");
    assert_same_text(field(findings, "balance", "share_of"), "the run");
    assert_same_text(field(findings, "classes", "text"), "12.0 ms of CPU time: 50% computation, 50% collective/sync.");

    const char *writes = ROW("solve", 1000) ROW("MPI_File_write()", 2990) ROW("MPI_Barrier()", 10);
    assert_same_text(field(findings_of(tau_profiles(LIST(waits, writes))), "balance", "location_label"), "rank 1");
    assert_same_text(field(real("public/otf2/casita-late-sender"), "balance", "location_label"), "rank 0");
}

Test(findings, a_near_tie_names_no_single_location)
{
    yajl_val findings = findings_of(tau_profiles(LIST(ROW("solve", 4000), ROW("solve", 1000), ROW("solve", 4001))));
    assert_contains(field(findings, "balance", "text"), "Uneven load: rank 0, rank 2 work about");
    assert_same_text(field(findings, "balance", "location"), "null");
    assert_same_text(verdicts(findings_of(tau_profiles(LIST(ROW("solve", 4000), ROW("solve", 4001))))), "even ");
}

Test(findings, ranks_compare_with_ranks)
{
    const char *main_thread = ROW("setup", 50) ROW("loop", 950);
    assert_same_text(
        verdicts(findings_of(tau_threads(2, LIST(main_thread, ROW("loop", 950), main_thread, ROW("loop", 950))))),
        "even ");
    const char *mostly_serial = ROW("setup", 900) ROW("loop", 100);
    yajl_val findings =
        findings_of(tau_threads(2, LIST(mostly_serial, ROW("loop", 100), mostly_serial, ROW("loop", 100))));
    assert_same_text(verdicts(findings), "serial even ");
    assert_contains(field(findings, "even", "text"), "among ranks");

    findings = real("public/otf2/casita-cuda-simple");
    assert_same_text(verdicts(findings), "serial even streams ");
    assert_contains(field(findings, "even", "text"), "among ranks");
}

Test(findings, threads_compare_within_their_team)
{
    const char *even = ROW("loop", 1000);
    const char *early = ROW("loop", 400) ROW("pthread_barrier_wait", 600);
    assert_contains(OUTPUT("profile", tau_threads(3, LIST(even, even, even, early, early, even))),
                    "Slowest in a team: rank 1 thread 2 works 1.00 ms (mean 600 us)");

    /* With one rank, the main thread's part in its team is known. */
    yajl_val findings = findings_of(tau_threads(3, LIST(ROW("setup", 50) ROW("loop", 1000), early, early)));
    assert_contains(field(findings, "balance", "text"), "rank 0 thread 0 works 1.00 ms");
    assert_same_text(field(real("public/otf2/casita-ompt-nested"), "balance", "location_label"), "rank 0 thread 2");
}

Test(findings, a_main_thread_compares_with_its_team_among_several_ranks_too)
{
    const char *early = ROW("loop", 400) ROW("pthread_barrier_wait", 600);
    const char *slow = ROW("loop", 1000);
    const char *slow_main = ROW("setup", 700) ROW("loop", 1000);
    const char *early_main = ROW("setup", 700) ROW("loop", 400) ROW("pthread_barrier_wait", 600);
    assert_contains(OUTPUT("profile", tau_threads(3, LIST(slow_main, early, early, slow_main, early, early))),
                    "Slowest in a team: rank 0 thread 0 works 1.00 ms (mean 600 us)");
    assert_contains(OUTPUT("profile", tau_threads(3, LIST(early_main, slow, early, early_main, slow, early))),
                    "Slowest in a team: rank 0 thread 1 works 1.00 ms (mean 600 us)");
}

Test(findings, a_barrier_of_threads_is_no_waiting_among_ranks)
{
    const char *thread = ROW("loop", 400) ROW("pthread_barrier_wait", 600);
    yajl_val findings = findings_of(tau_threads(2, LIST(thread, thread, thread, thread)));
    assert_same_text(verdicts(findings), "waiting even ");
    assert_contains(field(findings, "waiting", "text"), "every worker thread");
    assert_same_text(field(findings, "waiting", "region"), "pthread_barrier_wait");
    assert_same_text(verdicts(real("cube/pycubexr-btmz-checksum")), "waiting serial even ");
}

Test(findings, ranks_without_workers_make_no_worker_idle)
{
    const char *alone = "1 cpu +run@0 -run@1000";
    assert_same_text(
        verdicts(findings_of(written_trace(LIST("0 cpu +run@0 -run@1000", "0 cpu +run@0 -run@1000", alone)))), "even ");
    yajl_val findings = findings_of(written_trace(LIST("0 cpu +run@0 -run@1000", "0 cpu +run@0 -run@400", alone)));
    assert_same_text(field(findings, "serial", "text"),
                     "Each worker thread is idle for 60% of the main thread's time on the 1 rank with workers.");
}

Test(findings, a_file_that_is_cut_short_makes_no_other_rank_slow)
{
    const run_result result = CTI("profile", "--format=json", shared_path("data/cases/damaged/cut-short"));
    assert_same_text(verdicts(json_at(json_parse(assert_status(result, 3).out), "findings")), "");
}

Test(findings, nearly_all_is_not_rounded_to_all)
{
    assert_contains(OUTPUT("profile", tau_profiles(LIST(ROW("solve", 997) ROW("MPI_Barrier()", 3)))),
                    "99.7% computation, 0.3% collective");
}

Test(findings, streams_of_one_rank_are_not_compared_and_the_host_waits_for_them)
{
    yajl_val findings = findings_of(
        written_trace(LIST("0 cpu +main@0 +cudaDeviceSynchronize@100 -cudaDeviceSynchronize@1000 -main@1000",
                           "0 gpu +heavy@100 -heavy@800", "0 gpu +light@800 -light@1000", "0 metric")));
    assert_same_text(verdicts(findings), "device streams ");
    assert_same_text(field(findings, "device", "share"), "0.9");
    assert_contains(field(findings, "classes", "text"), "1.00 ms of CPU time: 90% waiting for a device");

    findings = real("public/otf2/fastotf2-mi300");
    assert_same_text(verdicts(findings), "device streams ");
    assert_same_text(field(findings, "device", "region"), "hipEventSynchronize");
}

Test(findings, gpus_compare_between_ranks)
{
    const char *host = "cpu +main@0 -main@1000";
    yajl_val findings = findings_of(written_trace(
        LIST(text_format("0 %s", host), "0 gpu +k@0 -k@200", text_format("1 %s", host), "1 gpu +k@0 -k@900")));
    assert_contains(field(findings, "balance", "text"), "Slowest on GPUs: rank 1 works 900 us");
    assert_same_text(field(findings, "region", "location_label"), "rank 1 GPU 0");
}

Test(findings, a_workers_own_time_in_the_region_around_it_is_idle)
{
    const char *folder = tau_threads(
        2, LIST(ROW(".TAU application", 600) ROW("loop", 400), ROW(".TAU application", 600) ROW("loop", 400)));
    yajl_val findings = findings_of(folder);
    assert_same_text(verdicts(findings), "serial ");
    assert_same_text(field(findings, "serial", "share"), "0.6");
    assert_same_text(sheet_lines(sheet_parse(CSV("classify", folder)), LIST("location_label", "computation", "idle")),
                     "rank 0 thread 0,1000,0\nrank 0 thread 1,400,600\n");

    findings = real("public/tau/tau2-taudb-parse");
    assert_same_text(verdicts(findings), "serial ");
    assert_contains(field(findings, "serial", "text"), "58% of the main thread's time");
}

Test(findings, serial_time_in_no_region_is_not_blamed_on_a_small_one)
{
    const char *main_thread = ROW(".TAU application", 590) ROW("setup", 10) ROW("loop", 400);
    assert_same_text(field(findings_of(tau_threads(2, LIST(main_thread, ROW("loop", 400)))), "serial", "region"),
                     "null");
}

Test(findings, busy_workers_with_other_regions_are_not_serial)
{
    assert_same_text(verdicts(findings_of(tau_threads(2, LIST(ROW("produce", 1000), ROW("consume", 1000))))), "even ");
}

Test(findings, a_late_start_is_no_imbalance)
{
    const char *early = "cpu +MPI_Init@0 -MPI_Init@900 +MPI_Barrier@990 -MPI_Barrier@1000";
    const char *late = "2 cpu +MPI_Init@500 -MPI_Init@900 +MPI_Barrier@990 -MPI_Barrier@1000";
    yajl_val findings = findings_of(written_trace(LIST(text_format("0 %s", early), text_format("1 %s", early), late)));
    assert_same_text(verdicts(findings), "late even ");
    assert_contains(field(findings, "late", "text"), "rank 2 starts 500 us after");
    assert_contains(field(findings, "startup", "text"), "--no-startup");

    findings = real("public/otf2/sstmacro-mpi-coverage");
    assert_same_text(verdicts(findings), "late even ");
    assert_contains(field(findings, "late", "text"), "rank 8 starts 56");
    assert_contains(field(findings, "classes", "text"), "outside any region");
}

Test(findings, time_outside_any_region_is_computation)
{
    const char *folder = written_trace(LIST("0 cpu +MPI_Init@0 -MPI_Init@10 +MPI_Barrier@200 -MPI_Barrier@1000",
                                            "1 cpu +MPI_Init@0 -MPI_Init@10 +MPI_Barrier@990 -MPI_Barrier@1000"));
    assert_contains(field(findings_of(folder), "balance", "text"), "rank 1 works 980 us");
    assert_same_text(sheet_lines(sheet_parse(CSV("classify", folder)), LIST("computation", "outside")),
                     "190,190\n980,980\n");
    assert_same_text(sheet_at(sheet_parse(CSV("profile", folder)), 0, "share"), "0.405");
    assert_same_text(sheet_at(sheet_parse(CSV("tree", folder)), 0, "share"), "0.405");
}

/* Each clock starts at its own zero, so rank 0 seems to end early. */
Test(findings, a_rank_that_was_late_once_is_not_slow)
{
    const char *late = "0 cpu +work@0 +MPI_Barrier@400 -MPI_Barrier@400 +MPI_Barrier@900 -MPI_Barrier@900 -work@900";
    const char *prompt = "cpu +work@0 +MPI_Barrier@400 -MPI_Barrier@480 +MPI_Barrier@980 -MPI_Barrier@980 -work@980";
    yajl_val findings =
        findings_of(written_trace(LIST(late, text_format("1 %s", prompt), text_format("2 %s", prompt))));
    assert_same_text(verdicts(findings), "late even ");
    assert_contains(field(findings, "late", "text"),
                    "Late once, at start-up: rank 0 delays the first MPI_Barrier by about 80.0 us");

    const char *lingers = "1 cpu +work@0 +MPI_Barrier@400 -MPI_Barrier@400 +MPI_Barrier@900 -MPI_Barrier@980 -work@980";
    assert_same_text(verdicts(findings_of(written_trace(LIST(late, lingers)))), "even ");

    findings = real("eztrace/balanced");
    assert_same_text(verdicts(findings), "late even ");
    assert_same_text(field(findings, "late", "location_label"), "rank 0");
}

Test(findings, equal_totals_with_much_waiting_are_not_an_even_load)
{
    const char *rank = ROW("solve", 400) ROW("MPI_Allreduce()", 600);
    yajl_val findings = findings_of(tau_profiles(LIST(rank, rank)));
    assert_same_text(verdicts(findings), "waiting ");
    assert_contains(field(findings, "waiting", "text"), "Even in total only");
    assert_same_text(field(findings, "waiting", "share"), "0.6");

    findings = real("eztrace/moving-hot-spot");
    assert_same_text(verdicts(findings), "waiting late ");
    assert_same_text(field(findings, "waiting", "region"), "MPI_Allreduce");
}

Test(findings, a_region_on_one_rank_of_many_is_in_the_default_tables)
{
    const char *kernels = "";
    for (int i = 0; i < 30; i++) kernels = text_format("%s\"kernel%d\" 1 0 1000 1000 0\n", kernels, i);
    const char *rows[41] = {0};
    for (size_t rank = 0; rank < 40; rank++)
        rows[rank] = text_format("%s%s", kernels, rank == 7 ? ROW("serial_io", 15000) : ROW("MPI_Barrier()", 15000));
    const char *folder = tau_profiles(rows);
    assert_contains(OUTPUT("profile", folder), "\nserial_io ");
    assert_contains(OUTPUT("tree", folder), "\nserial_io ");
    cr_assert_null(strstr(OUTPUT("tree", "--top=5", folder), "serial_io"));
    yajl_val findings = findings_of(folder);
    assert_same_text(field(findings, "region", "region"), "serial_io");
    assert_same_text(field(findings, "region", "location_label"), "rank 7");
}

Test(findings, are_the_same_on_any_number_of_ranks)
{
    for (const char *const *name =
             LIST("public/otf2/casita-cuda-simple", "public/tau/lbm-openmp-16", "eztrace/balanced");
         *name; name++) {
        const char *folder = shared_path(text_format("data/%s", *name));
        assert_same_text(OUTPUT("profile", "--format=json", "-j7", folder),
                         OUTPUT("profile", "--format=json", "-j1", folder));
    }
}
