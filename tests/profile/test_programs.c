/* The verbs and the examples, as users run them. */
#include "tests/profile/table.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *cti(void)
{
    return build_path("tools/cti");
}

static const char *output_of(const char *const arguments[])
{
    return assert_status(run(list_join(LIST(cti()), arguments)), 0).out;
}

/* A TAU profile of 12 ranks. Ranks 4 to 6 compute while the rest wait. */
static const char *planted_run(void)
{
    for (int rank = 0; rank < 12; rank++) {
        const int work = (rank >= 4 && rank <= 6 ? 900 : 100) + rank;
        file_write_text(scratch_path(text_format("run/profile.%d.0.0", rank)),
                        text_format("3 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n"
                                    "\"main\" 1 2 2.5 1002.5 0 GROUP=\"TAU_DEFAULT\"\n"
                                    "\"=work\033[2J\" 1 0 %d %d 0 GROUP=\"TAU_DEFAULT\"\n"
                                    "\"MPI_Barrier()\" 1 0 %d %d 0 GROUP=\"MPI\"\n0 aggregates\n",
                                    work, work, 1000 - work, 1000 - work));
    }
    return scratch_path("run");
}

Test(verbs, hist_bins_the_regions_that_it_keeps)
{
    const char *input = planted_run();
    cr_assert_str_eq(output_of(LIST("hist", "--bins", "2", "--format", "csv", "--unit", "us", input)),
                     "region,bin,low,high,count,kind\n"
                     "MPI_Barrier(),0,94,497,3,cpu\nMPI_Barrier(),1,497,900,9,cpu\n"
                     "'=work\033[2J,0,100,503,9,cpu\n'=work\033[2J,1,503,906,3,cpu\n");
    const char *table = output_of(LIST("hist", "--keep", "0", input));
    assert_contains(table, "on each of 12 locations");
    CHECK(!strchr(table, '\033'));
    assert_status(run(LIST(cti(), "hist", "--bins", "0", input)), 2);
    assert_status(run(LIST(cti(), "hist", "--keep", "101", input)), 2);
}

Test(verbs, cluster_finds_and_explains_the_planted_ranks)
{
    const char *input = planted_run();
    const char *csv = output_of(LIST("cluster", "--format", "csv", input));
    assert_contains(csv, "location,cluster,location_label,rank,kind\n0.0.0,0,rank 0,0,cpu\n");
    assert_contains(csv, "3.0.0,0,rank 3,3,cpu\n4.0.0,1,rank 4,4,cpu\n5.0.0,1,rank 5,5,cpu\n6.0.0,1,rank "
                         "6,6,cpu\n7.0.0,0,rank 7,7,cpu\n");
    assert_contains(output_of(LIST("cluster", "--format", "json", input)), "\"0.0.0-3.0.0,7.0.0-11.0.0\"");
    assert_contains(output_of(LIST("cluster", "--locations", "7-", input)), "One cluster");
    assert_contains(output_of(LIST("cluster", "-k", "500", input)), "only 12 distinct profiles");
}

Test(verbs, classify_sorts_each_locations_time)
{
    const char *input = planted_run();
    cr_assert_str_eq(output_of(LIST("classify", "--locations", "3-4", "--format", "csv", "--unit", "us", input)),
                     "location,class,computation,point_to_point,collective,io,other,idle,device_wait,outside,kind,"
                     "location_label,rank\n"
                     "3.0.0,collective,105.5,0,897,0,0,0,0,0,cpu,rank 3,3\n"
                     "4.0.0,computation,906.5,0,96,0,0,0,0,0,cpu,rank 4,4\n");
    assert_contains(output_of(LIST("classify", input)), "rank 4-6");
}

Test(verbs, huge_ticks_stay_exact)
{
    const char *input = shared_path("data/cases/otf2/huge-ticks");
    const run_result profile = run(LIST(cti(), "profile", "--format", "csv", "--unit", "ticks", input));
    if (strstr(profile.err, "built without")) cr_skip_test("OTF2 is not built");
    assert_contains(profile.out, "main,3,3,55340232221128654839,55340232221128654839,18446744073709551612,"
                                 "18446744073709551613,18446744073709551614,0.816496580927726,2,0,");
    assert_contains(output_of(LIST("hist", "--bins", "2", "--format", "csv", "--unit", "ticks", input)),
                    "main,0,18446744073709551612,18446744073709551613,1,cpu\n"
                    "main,1,18446744073709551613,18446744073709551614,2,cpu\n");
}

static void check_same_output(launch_kind kind)
{
    const char *input = planted_run();
    for (const char *const *verb = LIST("hist", "cluster", "classify"); *verb; verb++) {
        const char *expected = output_of(LIST(*verb, "-j", "1", "--format", "json", input));
        const char *const *command = LIST(cti(), *verb, "--format", "json", input);
        const run_result found =
            kind == LAUNCH_SERIAL ? run(list_join(command, LIST("-j", "17"))) : launch(kind, 3, command);
        CHECK(same_text(assert_status(found, 0).out, expected));
    }
}

Test(verbs, same_output_on_threads)
{
    check_same_output(LAUNCH_SERIAL);
}
Test(verbs, same_output_on_pmix)
{
    check_same_output(LAUNCH_PMIX);
}
Test(verbs, same_output_on_mpi)
{
    check_same_output(LAUNCH_OPENMPI);
}

/* For an example that takes a number of thread ranks last. */
static run_process start_example(const char *backend, const char *const command[])
{
    const run_options monitored = {.env = LIST(text_format("CTI_MONITOR=%s", scratch_path("job.cti")))};
    if (same_text(backend, "serial")) return run_start(command, monitored);
    if (same_text(backend, "threads")) return run_start(list_join(command, LIST("4")), monitored);
    return launch_start(same_text(backend, "pmix") ? LAUNCH_PMIX : LAUNCH_OPENMPI, 4, command, monitored);
}

static void check_balancer(const char *backend)
{
    const char *out =
        assert_status(run_wait(start_example(backend, LIST(build_path("examples/load_balancer")))), 0).out;
    assert_contains(out, same_text(backend, "serial") ? "step 1: imbalance 1.00" : "step 1: imbalance 2.29");
    assert_contains(out, "step 8: imbalance 1.00");
}

Test(examples, balancer_on_serial)
{
    check_balancer("serial");
}
Test(examples, balancer_on_threads)
{
    check_balancer("threads");
}
Test(examples, balancer_on_pmix)
{
    check_balancer("pmix");
}
Test(examples, balancer_on_mpi)
{
    check_balancer("mpi");
}

/* Returns once the monitor has written this. */
static void await_output(run_process monitor, const char *text)
{
    char seen[8192] = "";
    for (int tries = 0; pread(monitor.out, seen, sizeof seen - 1, 0) >= 0 && !strstr(seen, text); tries++) {
        siginfo_t ended = {0};
        CHECK(tries < 30000 && waitid(P_PID, (id_t)monitor.pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
              !ended.si_pid);
        usleep(1000);
    }
}

static run_process start_monitor(const char *const options[])
{
    const run_process monitor =
        run_start(list_join(LIST(cti(), "monitor", scratch_path("job.cti")), options), (run_options){0});
    await_output(monitor, "127.0.0.");
    return monitor;
}

static run_process start_solver(const char *backend, const char *rounds)
{
    return start_example(backend, LIST(build_path("examples/monitored_solver"), rounds));
}

static void check_solver(const char *backend)
{
    if (same_text(backend, "pmix") && !launch_available(LAUNCH_PMIX)) cr_skip_test("pmix is not available");
    if (same_text(backend, "mpi") && !launch_available(LAUNCH_OPENMPI)) cr_skip_test("mpi is not available");
    const run_process monitor = start_monitor(LIST("--once", "--every", "2"));
    assert_contains(assert_status(run_wait(start_solver(backend, "4")), 0).out, "after 4 rounds");
    const char *lines = assert_status(run_wait(monitor), 0).out;
    CHECK(text_count(lines, "\n") == 7 && text_count(lines, "{\"format_version\":1,\"event\":") == 7);
    CHECK(text_count(lines, "\"regions\"") == 4 && text_count(lines, "\"clusters\"") == 2);
    assert_contains(
        lines,
        text_format("\"event\":\"left\",\"job\":1,\"program\":\"monitored_solver\",\"backend\":\"%s\"", backend));
    assert_contains(lines, same_text(backend, "serial") ? "\"class\":\"computation\",\"locations\":1,\"calls\":40"
                                                        : "\"class\":\"computation\",\"locations\":4,\"calls\":160");
    CHECK(!file_exists(scratch_path("job.cti")));
}

Test(examples, solver_on_serial)
{
    check_solver("serial");
}
Test(examples, solver_on_threads)
{
    check_solver("threads");
}
Test(examples, solver_on_pmix)
{
    check_solver("pmix");
}
Test(examples, solver_on_mpi)
{
    check_solver("mpi");
}

Test(monitor, listens_where_it_is_told)
{
    const run_process monitor = start_monitor(LIST("--once", "--listen", "127.0.0.2"));
    assert_status(run_wait(start_solver("serial", "1")), 0);
    const char *lines = assert_status(run_wait(monitor), 0).out;
    assert_contains(lines, "127.0.0.2");
    CHECK(text_count(lines, "\"regions\"") == 1);
}

Test(monitor, killed_in_mid_run_leaves_the_job_to_finish)
{
    const run_process monitor = start_monitor(NULL);
    const run_process job = start_solver("threads", "200");
    await_output(monitor, "\"event\":\"round\"");
    CHECK(kill(monitor.pid, SIGKILL) == 0);
    const run_result finished = assert_status(run_wait(job), 0);
    assert_status(run_wait(monitor), 128 + SIGKILL);
    assert_contains(finished.out, "after 200 rounds");
    assert_contains(finished.err, "no monitor");
}

Test(monitor, shows_a_jobs_text_as_text_and_cleans_up_when_interrupted)
{
    const run_process monitor = start_monitor(LIST("--format", "table"));
    const char *program = scratch_path("so\033[2Jlver");
    CHECK(symlink(build_path("examples/monitored_solver"), program) == 0);
    assert_status(run_wait(start_example("serial", LIST(program, "1"))), 0);
    await_output(monitor, "finished after 1 round");
    CHECK(kill(monitor.pid, SIGINT) == 0);
    const char *screen = assert_status(run_wait(monitor), 0).out;
    assert_contains(screen, "so\\x1B[2Jlver: 1 rank on serial");
    assert_contains(screen, "exchange halo");
    CHECK(!strchr(screen, '\033') && !file_exists(scratch_path("job.cti")));
}
