/* -o, and errors in writing. Each line runs in an empty folder, with a trace as $1. */
#include "tests/command/command.h"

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
                                  "(ulimit -f 0; $CTI export -o file $1 2>&1 || echo $?) | cat; cat file; ls -A"),
                     "1\n1\ncti: cannot write file: File too large\n1\nearlier\nfile\n");
}

/* Its warning goes to a pipe that nobody reads, which kills it while the file is open. */
Test(output, so_does_a_signal)
{
    assert_same_text(shell_output("echo earlier > file; rm $1/traces/1.evt; exec 3> >(:); wait $!;"
                                  "env --default-signal=PIPE $CTI profile -o file $1 2>&3 || echo $?; cat file; ls -A"),
                     "141\nearlier\nfile\n");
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
