#include "tests/support/support.h"

#include <signal.h>

Test(support, captures_both_outputs_and_the_status)
{
    const run_options options = {.env = LIST("GREETING=hello", "HOME"), .folder = scratch_folder()};
    const char *script = "echo $GREETING$HOME; pwd >&2; exit 3";
    const run_result result = assert_status(run_with(LIST("sh", "-c", script), options), 3);
    cr_assert_str_eq(result.out, "hello\n");
    assert_contains(result.err, options.folder);
}

Test(support, reports_a_signal_as_a_shell_does)
{
    const run_process process = run_start(LIST("sleep", "60"), (run_options){0});
    kill(process.pid, SIGKILL);
    assert_status(run_wait(process), 128 + SIGKILL);
}

Test(support, reads_back_a_file_in_new_folders)
{
    file_write(scratch_path("a/b/file"), "x\0y", 3);
    size_t size = 0;
    const char *data = file_read(scratch_path("a/b/file"), &size);
    cr_assert(size == 3 && data[2] == 'y');
}
