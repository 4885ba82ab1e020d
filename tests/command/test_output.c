/* -o, and errors in writing. Each line runs in an empty folder, with a trace as $1. */
#include "tests/command/command.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *shell_output(const char *line)
{
    return assert_status(shell(text_format("set -e; mkdir out; cd out; %s", line), small_trace()), 0).out;
}

Test(output, a_file_gets_what_standard_output_would_and_keeps_its_mode)
{
    assert_same_text(shell_output("umask 022; $CTI profile -o new $1; $CTI profile $1 | cmp - new;"
                                  "echo old > old; chmod 640 old; $CTI profile -o old $1; cmp old new;"
                                  "stat -c '%n %a' $(ls -A)"),
                     "new 644\nold 640\n");
}

Test(output, a_failure_leaves_the_earlier_file_and_nothing_else)
{
    assert_same_text(shell_output("echo earlier > file; $CTI profile -o file absent || echo $?;"
                                  "$CTI profile -o other absent || echo $?;"
                                  "(ulimit -f 0; $CTI export -o file $1 2>&1 || echo $?) | tail -2; cat file; ls -A"),
                     "1\n1\ncti: cannot write file: File too large\n1\nearlier\nfile\n");
}

/* Its warning goes to a pipe that nobody reads, which kills it while the file is open. */
Test(output, so_does_a_signal)
{
    assert_same_text(shell_output("echo earlier > file; rm $1/traces/1.evt; exec 3> >(:); wait $!;"
                                  "env --default-signal=PIPE $CTI profile -o file $1 2>&3 || echo $?; cat file; ls -A"),
                     "141\nearlier\nfile\n");
}

/* Standard error is a full pipe, so the run stops at its first warning, with the file open. */
static void interrupt(const char *trace, int first_signal, int second_signal)
{
    const char *folder = scratch_folder();
    const int watch = inotify_init1(IN_CLOEXEC);
    cr_assert(inotify_add_watch(watch, folder, IN_CREATE) >= 0);
    const run_process process =
        run_start(LIST("sh", "-c", "ulimit -c 0; exec env --default-signal \"$@\" 2>errors", "sh", cti_path(),
                       "profile", "-j4", "-o", text_format("%s/file", folder), trace),
                  (run_options){.folder = scratch_path("")});
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    cr_assert(read(watch, event, sizeof event) > 0);
    close(watch);
    kill(process.pid, first_signal);
    kill(process.pid, second_signal);
    assert_status(run_wait(process), 128 + first_signal);
    cr_assert(rmdir(folder) == 0, "%s left a file", strsignal(first_signal));
}

Test(output, no_signal_that_can_be_caught_leaves_a_draft, .timeout = 60)
{
    const char *trace = small_trace();
    cr_assert(unlink(text_format("%s/traces/1.evt", trace)) == 0 && mkfifo(scratch_path("errors"), 0600) == 0);
    const int errors = open(scratch_path("errors"), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    while (write(errors, "full", 4) > 0) continue;

    const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGVTALRM, SIGPWR, SIGRTMIN};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) interrupt(trace, fatal[i], 0);
    for (int i = 0; i < 20; i++) interrupt(trace, SIGTERM, SIGTERM); /* as timeout(1) sends them */
}

Test(output, a_file_of_the_input_is_never_overwritten)
{
    assert_same_text(
        shell_output("cp -r $1 run; ln -s run/traces/0.evt link; mkdir tau;"
                     "printf '1 templated_functions\\n#\\n\"f\" 1 0 4 4 0\\n0 aggregates\\n' >tau/profile.0.0.0;"
                     "cp tau/profile.0.0.0 copy; ln run/traces.otf2 hard;"
                     "for file in run/traces.* run/traces/* link; do ! $CTI profile -o $file run || exit; done;"
                     "$CTI info -o hard run/traces.otf2 || echo $?; $CTI diff -o tau/profile.0.0.0 run tau 2>&1 || :;"
                     "diff -r $1 run; cmp copy tau/profile.0.0.0;"
                     "$CTI profile -o run/result run; $CTI info -o run/result run"),
        "1\ncti: -o tau/profile.0.0.0 would overwrite a file of a trace or profile; choose another name\n");
}

Test(output, a_name_with_three_numbers_is_refused_only_where_it_may_be_a_tau_profile)
{
    assert_same_text(shell_output("for i in 1 2; do $CTI profile -o result.2026.12.27 $1; done; ls -A"),
                     "result.2026.12.27\n");
    file_write_text(scratch_path("mine.0.0.0"), "1 templated_functions\n#\n\"f\" 1 0 4 4 0\n0 aggregates\n");
    file_write_text(scratch_path("mine.1.0.0"), "");
    assert_refused(CTI("profile", "-o", scratch_path("mine.1.0.0"), scratch_path("mine.0.0.0")), 1, "overwrite");
}

Test(output, links_are_followed_and_stay_links)
{
    assert_same_text(shell_output("mkdir a; ln -s a/second first; ln -s target a/second;"
                                  "$CTI info -o first $1; $CTI profile -o first $1; $CTI profile $1 | cmp - a/target;"
                                  "readlink first a/second; ln -s loop loop; $CTI info -o loop $1 || echo $?"),
                     "a/second\ntarget\n1\n");
}

Test(output, descriptors_and_pipes_are_written_in_place)
{
    assert_same_text(
        shell_output("$CTI profile $1 > plain; $CTI profile -o /dev/stdout $1 | cmp - plain;"
                     "$CTI profile -o - $1 | cmp - plain;"
                     "echo first > log; $CTI profile -o /dev/fd/3 $1 3>> log; tail -n +2 log | cmp - plain;"
                     "mkfifo fifo; $CTI profile -o fifo $1 & cmp fifo plain; wait $!; stat -c %F fifo"),
        "fifo\n");
}

Test(output, write_errors_are_reported)
{
    const char *folder = small_trace();
    assert_refused(CTI("profile", "-o", scratch_path("absent/file"), folder), 1, "absent/file: No such file");
    assert_refused(CTI("profile", "-o", scratch_folder(), folder), 1, "Is a directory");
    assert_refused(CTI("tree", "--format=json", "-o", "/dev/full", folder), 1, "No space left");
    assert_refused(shell("$CTI profile $1 > /dev/full", folder), 1, "standard output: No space left");
    assert_refused(shell("$CTI --help > /dev/full", ""), 1, "standard output: No space left");
}
