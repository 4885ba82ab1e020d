/* A launcher starts a script, which runs cti several times, on some ranks only, or under another launcher. */
#include "site.h"

static const char *write_profile(void)
{
    file_write_text(scratch_path("tau/profile.0.0.0"),
                    "1 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n"
                    "\"work\" 1 0 9 9 0 GROUP=\"TAU_DEFAULT\"\n0 aggregates\n");
    return scratch_path("tau");
}

/* The script has the functions `profile` and `chosen`, and the command as $CTI. */
static run_result run_script(job spec, const char *script)
{
    const char *functions = "profile() { \"$CTI\" profile --format csv \"$INPUT\"; }\n"
                            "chosen() { \"$CTI\" backends | grep Chosen | tr -s ' '; }\n";
    spec.env = list_join(LIST(text_format("CTI=%s", build_path("tools/cti")), text_format("INPUT=%s", write_profile())),
                         spec.env);
    return run_job(spec, LIST("sh", "-c", text_format("%s%s", functions, script)));
}

static void assert_runs_in_turn(job spec)
{
    const char *out = assert_status(run_script(spec, "profile && profile && profile"), 0).out;
    cr_assert_eq(text_count(out, "work,"), 3, "%s", out);
}

Test(scripts, one_rank_runs_cti_any_number_of_times)
{
    assert_runs_in_turn((job){MPICH, 1});
    cr_assert_str_eq(run_script((job){MPICH, 1}, "chosen").out, "Chosen serial\n");
}

Test(scripts, several_ranks_do_under_cti_run)
{
    assert_runs_in_turn((job){LOCAL, 3});
}

Test(scripts, a_second_run_under_mpich_says_why_it_fails)
{
    const run_result result = run_script((job){MPICH, 2}, "profile; profile; echo status $?");
    cr_assert(text_count(result.out, "work,") == 1 && text_count(result.out, "status 1\n") == 2, "%s", result.out);
    cr_assert_eq(text_count(result.err, "serves only one MPI program"), 1, "%s", result.err);
}

Test(scripts, serial_is_obeyed_on_any_rank)
{
    const char *script = "[ $PMIX_RANK = 0 ] || { profile; INPUT=/absent profile; true; }";
    const run_result result = assert_status(run_script((job){RINGS, 2, .env = LIST("CTI_BACKEND=serial")}, script), 0);
    assert_contains(result.out, "work,");
    assert_contains(result.err, "/absent");
}

/* Rank 1 joins only once rank 0 has said that it waits. */
static void assert_long_wait_is_told(site where, const char *awaited)
{
    const char *script = "case ${PMIX_RANK-$PMI_RANK} in 0) profile 2>\"$LOG\" ;;\n"
                         "*) until [ -s \"$LOG\" ]; do sleep 0.1; done; profile ;; esac";
    const job spec = {where, 2, .env = LIST(text_format("LOG=%s", scratch_path("log")))};
    assert_contains(assert_status(run_script(spec, script), 0).out, "work,");
    assert_contains(file_read(scratch_path("log"), NULL),
                    text_format("cti: rank 0 is still waiting for %s to", awaited));
}

Test(scripts, a_long_wait_on_pmix_names_the_rank)
{
    assert_long_wait_is_told(RINGS, "rank 1");
}

Test(scripts, a_long_wait_in_mpi_init_is_told)
{
    assert_long_wait_is_told(MPICH, "other ranks");
}

static void assert_inner_launcher_wins(job outer, const char *inner, const char *backend)
{
    const char *script =
        text_format("%1$s \"$CTI\" backends | tr -s ' '; %1$s \"$CTI\" profile --format csv \"$INPUT\"", inner);
    const char *out = assert_status(run_script(outer, script), 0).out;
    cr_assert(text_count(out, text_format("Chosen %s\n", backend)) == 1 && text_count(out, "work,") == 1, "%s", out);
}

#define INNER_MPICH "UCX_TLS=self,sm mpiexec.mpich -launcher fork -hosts 127.0.0.1 -iface lo -n 2"
#define INNER_OPEN_MPI "mpirun.openmpi --oversubscribe -n 2"

Test(scripts, the_innermost_launcher_wins)
{
    assert_inner_launcher_wins((job){RINGS, 1}, INNER_MPICH, "mpi");
    assert_inner_launcher_wins((job){MPICH, 1}, INNER_OPEN_MPI, "pmix");
    assert_inner_launcher_wins((job){MPICH, 1}, "\"$CTI\" run -n 2", "local");
    assert_inner_launcher_wins((job){LOCAL, 1}, INNER_MPICH, "mpi");
}

/* The suite below needs root or a download, so only `./dev test launchers` runs it. */

Test(slow_scripts, slurm)
{
    assert_runs_in_turn((job){SLURM_PMI, 1});
    assert_inner_launcher_wins((job){SLURM, 1}, INNER_MPICH, "mpi");
    const job only_serial = {SLURM_PMI, 2, .env = LIST("CTI_BACKEND=serial")};
    assert_contains(assert_status(run_script(only_serial, "[ $SLURM_PROCID = 1 ] || profile"), 0).out, "work,");
}

Test(slow_scripts, a_later_program_reads_no_keys_of_an_earlier_one)
{
    assert_runs_in_turn((job){PRTERUN_HOSTS, 4});
}
