/* cti run, and the local backend. */
#include "site.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const *cti_run(const char *const arguments[])
{
    if (!launch_available(LAUNCH_LOCAL)) cr_skip_test("the command is not built");
    return list_join(LIST(build_path("tools/cti"), "run"), arguments);
}

static run_result run_script(const char *ranks, const char *script)
{
    return run(cti_run(LIST("-n", ranks, "sh", "-c", script)));
}

/* The command is "$@". */
static run_result run_in_shell(const char *shell, const char *const arguments[])
{
    return run(list_join(LIST("sh", "-c", shell, "sh"), cti_run(arguments)));
}

Test(run, the_backend_conforms)
{
    assert_conforms((job){LOCAL, 2}, "local");
    assert_conforms((job){LOCAL, 5}, "local");
    assert_profiles_as_alone((job){LOCAL, 3});
}

Test(run, one_rank_is_local_too_and_nothing_else_is_loaded)
{
    assert_contains(run_scenario((job){LOCAL, 1}, "describe"), "local, 1 on the node, libfabric 0, MPI 0");
}

Test(run, init_may_follow_finalize)
{
    assert_reports(run_scenario((job){LOCAL, 3}, "rejoin"), 3, "] done");
}

Test(run, arguments_after_the_program_are_its_own)
{
    cr_assert_str_eq(assert_status(run(cti_run(LIST("-n1", "printf", "%s|", "-n", "--help", "", "a b"))), 0).out,
                     "-n|--help||a b|");
}

Test(run, bad_usage_is_told_once)
{
    assert_contains(assert_status(run(cti_run(LIST("true"))), 2).err, "needs -n N");
    assert_contains(assert_status(run(cti_run(LIST("-n", "2"))), 2).err, "needs PROGRAM");
    assert_contains(assert_status(run(cti_run(LIST("-np", "2", "true"))), 2).err, "write -n");
    static const char *const counts[] = {"0", "-1", "two", "4097"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        assert_contains(assert_status(run(cti_run(LIST("-n", counts[i], "true"))), 2).err, counts[i]);
    cr_assert_str_eq(assert_status(run(cti_run(LIST("-n", "3", "/absent"))), 1).err,
                     "cti: cannot run /absent: No such file or directory\n");
}

Test(run, standard_input_goes_to_rank_0)
{
    const run_result result = run_in_shell("echo text | \"$@\" | sort",
                                           LIST("-n", "2", "sh", "-c", "echo $CTI_LOCAL_RANK/$CTI_LOCAL_SIZE:$(cat)"));
    cr_assert_str_eq(result.out, "0/2:text\n1/2:\n");
}

Test(run, lines_stay_whole)
{
    const char *script = "r=$CTI_LOCAL_RANK; for i in $(seq 200); do printf \"<$r\"; printf \"$r>\\n\"; done\n"
                         "printf [; head -c 300000 /dev/zero | tr '\\0' $r; echo ]; printf end$r; echo error$r >&2";
    const run_result result = assert_status(run_script("3", script), 0);
    for (int rank = 0; rank < 3; rank++) {
        char *long_line = memset(lasting_memory(300001), '0' + rank, 300000);
        cr_assert_eq(text_count(result.out, text_format("<%d%d>\n", rank, rank)), 200);
        cr_assert_not_null(strstr(result.out, text_format("\n[%s]\n", long_line)));
        cr_assert_not_null(strstr(result.out, text_format("\nend%d", rank)));
        assert_contains(result.err, text_format("error%d\n", rank));
    }
    cr_assert_eq(text_count(result.out, "\n"), 3 * 202 - 1);
}

Test(run, output_that_cannot_be_written)
{
    cr_assert_str_eq(run_in_shell("\"$@\" | head -1", LIST("-n", "2", "yes")).out, "y\n");
    assert_contains(assert_status(run_in_shell("\"$@\" >/dev/full", LIST("-n", "2", "echo")), 1).err, "No space left");
    assert_status(run_in_shell("\"$@\" <&- >&- 2>&-", LIST("-n", "2", "echo")), 0);
}

Test(run, output_that_would_block_is_not_lost)
{
    /* The first dd makes the pipe non-blocking, and the second reads far more slowly than the rank writes. */
    const char *shell = "{ dd oflag=nonblock status=none; \"$@\"; } | dd bs=16 status=none | wc -c";
    const run_result result = run_in_shell(shell, LIST("-n", "1", "head", "-c", "300000", "/dev/zero"));
    cr_assert_str_eq(result.out, "300000\n", "%s%s", result.out, result.err);
}

Test(run, the_first_failure_gives_the_status)
{
    /* Rank 0 fails too, but only once it has seen rank 1 gone. */
    const char *script = text_format("[ $CTI_LOCAL_RANK = 1 ] && exit 7; '%s' describe '%s'; exit 9",
                                     scenario_program(), scratch_folder());
    cr_assert_str_eq(assert_status(run_script("2", script), 7).err, "cti: rank 1 exited with status 7\n");
    assert_contains(assert_status(run_script("1", "kill -KILL $$"), 128 + SIGKILL).err,
                    "rank 0 was killed by signal 9");
}

Test(run, a_rank_that_ends_before_joining_is_named)
{
    const char *folder = scratch_folder();
    const char *script = text_format("[ $CTI_LOCAL_RANK = 1 ] || exec '%s' describe '%s'", scenario_program(), folder);
    assert_status(run_script("3", script), 0);
    assert_reports(file_read(text_format("%s/reports", folder), NULL), 2, "rank 1 ended before it joined");
}

Test(run, the_command_gives_the_cause_when_rank_0_does_not_run_it)
{
    const char *script = text_format("[ $CTI_LOCAL_RANK = 0 ] || exec '%s' profile .", build_path("tools/cti"));
    assert_contains(assert_status(run_script("2", script), 1).err, "rank 0 ended before it joined");
}

Test(run, abort_ends_the_job_at_once)
{
    const char *reports = run_scenario((job){LOCAL, 3, .recover = true}, "abort_job");
    assert_contains(reports, "status 42\n");
    assert_contains(reports, "rank 1 aborted the job with status 42");
}

Test(run, the_backend_needs_its_launcher)
{
    const char *const *argv = LIST(build_path("tests/conformance/cti-conformance"));
    assert_contains(run_with(argv, (run_options){.env = LIST("CTI_BACKEND=local")}).err, "cti run did not start");
    const run_options stale = {.env = LIST("CTI_LOCAL_JOB=0:9:1", "CTI_LOCAL_RANK=0", "CTI_LOCAL_SIZE=2")};
    assert_contains(run_with(argv, stale).err, "is CTI_LOCAL_JOB stale?");
}

/* A job of two ranks, each of which writes a byte to descriptor 3, a FIFO, when it is ready. The FIFO ends for the test
 * only when every process of the job has. */
typedef struct {
    run_process process;
    int fifo;
} watched_job;

static watched_job start_watched(const char *option, const char *prepare, const char *then)
{
    const char *path = scratch_path("fifo");
    cr_assert_eq(mkfifo(path, S_IRUSR | S_IWUSR), 0);
    const int keeper = open(path, O_RDWR | O_CLOEXEC), fifo = open(path, O_RDONLY | O_CLOEXEC);
    const char *script = text_format("exec 3>'%s'; %s\nprintf x >&3; %s", path, prepare, then);
    const run_process process = run_start(cti_run(LIST("-n2", option, "sh", "-c", script)), (run_options){0});
    for (int rank = 0; rank < 2; rank++) cr_assert_eq(read(fifo, &(char){0}, 1), 1);
    close(keeper);
    return (watched_job){process, fifo};
}

static run_result await_all_processes(watched_job job)
{
    cr_assert_eq(read(job.fifo, &(char){0}, 1), 0);
    close(job.fifo);
    return run_wait(job.process);
}

Test(run, signals_are_passed_on, .timeout = 60)
{
    const watched_job job = start_watched("--", "trap 'echo told; exit' TERM; sleep 100 &", "wait");
    kill(job.process.pid, SIGTERM);
    cr_assert_str_eq(await_all_processes(job).out, "told\ntold\n");
}

Test(run, nothing_outlives_a_launcher_that_is_killed, .timeout = 60)
{
    const watched_job job = start_watched("--", "setsid sleep 100 &", "sleep 100");
    kill(job.process.pid, SIGKILL);
    assert_status(await_all_processes(job), 128 + SIGKILL);
}

static const char *const fail_or_linger = "[ $CTI_LOCAL_RANK = 0 ] || exit 5; sleep 5; echo finished";

Test(run, a_failure_ends_the_others_after_a_while, .timeout = 60)
{
    const run_result result =
        assert_status(await_all_processes(start_watched("--", "trap '' TERM", fail_or_linger)), 5);
    cr_assert_str_eq(result.out, "");
    assert_contains(result.err, "--keep-going");
}

Test(run, unless_they_may_keep_going, .timeout = 60)
{
    const run_result result = assert_status(await_all_processes(start_watched("--keep-going", "", fail_or_linger)), 5);
    cr_assert_str_eq(result.out, "finished\n");
}
