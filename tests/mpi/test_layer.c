/* The cases of cases/, and the ways for a job to end, on the layer and on real MPIs. */
#include "tests/support/support.h"

static const char *cases(void)
{
    return build_path("tests/mpi/cases-cti");
}

static run_result under_cti_run(int ranks, const char *argument)
{
    return run(LIST(build_path("tools/cti"), "run", "-n", text_format("%d", ranks), cases(), argument));
}

static void check_passed(run_result result, int ranks)
{
    assert_contains(assert_status(result, 0).out, text_format("%d ranks passed", ranks));
}

Test(layer, runs_alone)
{
    check_passed(run(LIST(cases())), 1);
}

Test(layer, runs_under_cti_run)
{
    for (int ranks = 2; ranks <= 6; ranks++) check_passed(under_cti_run(ranks, NULL), ranks);
}

Test(layer, an_error_ends_the_job_with_one_line_that_names_the_call)
{
    const char *said = assert_status(run(LIST(cases(), "bad-rank")), 1).err;
    cr_assert_str_eq(said, "cti-mpi: rank 0: MPI_Send: there is no rank 1 in a communicator of 1 (MPI_ERR_RANK)\n");
    said = assert_status(under_cti_run(3, "window"), 1).err;
    assert_contains(said, "rank 2: MPI_Win_create: ");
    cr_assert(text_count(said, "cti-mpi") == 1);
    assert_contains(assert_status(run(LIST(cases(), "too-early")), 1).err, "MPI_Comm_rank: called before MPI_Init");
}

Test(layer, abort_gives_the_job_its_status)
{
    assert_status(under_cti_run(3, "abort"), 7);
    assert_status(under_cti_run(2, "abort-256"), 1);
}

Test(layer, a_rank_that_outlives_another_can_finalize)
{
    const run_result result = run(LIST(build_path("tools/cti"), "run", "--keep-going", "-n", "2", cases(), "die"));
    assert_contains(assert_status(result, 3).out, "finalized: 1");
}

Test(layer, the_wrapper_shows_words_as_a_shell_and_cmake_read_them)
{
    const char *wrapper = build_path("bindings/mpi/cti-mpicc-uninstalled");
    const char *shown = assert_status(run(LIST(wrapper, "-show", "-c", "-I/my tools", "$a \"b\".c")), 0).out;
    assert_contains(shown, " -c -I\"/my tools\" \"\\$a \\\"b\\\".c\"\n");
}

Test(launched, the_same_binary_runs_under_mpirun_through_pmix)
{
    check_passed(launch_with(LAUNCH_PMIX, 4, LIST(cases()), (run_options){.env = LIST("CTI_BACKEND")}), 4);
}

Test(launched, the_cases_hold_on_open_mpi)
{
    check_passed(launch(LAUNCH_OPENMPI, 4, LIST(build_path("tests/mpi/cases-openmpi"))), 4);
}

Test(launched, the_cases_hold_on_mpich)
{
    check_passed(launch(LAUNCH_MPICH, 2, LIST(build_path("tests/mpi/cases-mpich"))), 2);
}
