#include "tests/support/run.h"

#include "tests/support/files.h"
#include "tests/support/text.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60, GRACE_SECONDS = 3 };

/* A file rather than a pipe, so that nobody has to drain it. */
static int open_capture(void)
{
    const int file = memfd_create("output", MFD_CLOEXEC);
    cr_assert(file >= 0 && fcntl(file, F_SETFL, O_APPEND) == 0, "cannot capture output: %s", strerror(errno));
    return file;
}

static const char *close_capture(int file, size_t *size)
{
    const char *text = file_read(text_format("/proc/self/fd/%d", file), size);
    close(file);
    return text;
}

static _Noreturn void become(const char *const argv[], run_options options, run_process process)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(process.out, STDOUT_FILENO);
    dup2(process.err, STDERR_FILENO);
    unsetenv("BXFI_MAP"); /* it would make a Criterion program take itself for this test's worker */
    for (const char *const *entry = options.env; entry && *entry; entry++) {
        if (strchr(*entry, '='))
            putenv((char *)*entry);
        else
            unsetenv(*entry);
    }
    if (!options.folder || chdir(options.folder) == 0) execvp(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(127);
}

run_process run_start(const char *const argv[], run_options options)
{
    run_process process = {.command = argv[0], .out = open_capture(), .err = open_capture()};
    process.seconds = options.seconds ? options.seconds : DEFAULT_SECONDS;
    for (size_t i = 1; argv[i]; i++) process.command = text_format("%s %s", process.command, argv[i]);
    process.pid = fork();
    if (process.pid == 0) become(argv, options, process);
    cr_assert(process.pid > 0, "cannot start %s: %s", process.command, strerror(errno));
    return process;
}

static bool ends_within(pid_t pid, int seconds)
{
    for (long waited_ms = 0; waited_ms < seconds * 1000L; waited_ms += 2) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid) return true;
        usleep(2000);
    }
    return false;
}

static const char *describe(run_result result)
{
    return text_format("%s\n--- standard output\n%.4000s\n--- standard error\n%.8000s", result.command, result.out,
                       result.err);
}

run_result run_wait(run_process process)
{
    const bool in_time = ends_within(process.pid, process.seconds);
    if (!in_time) {
        kill(-process.pid, SIGTERM); /* lets a launcher end its ranks, which have process groups of their own */
        ends_within(process.pid, GRACE_SECONDS);
    }
    kill(-process.pid, SIGKILL);

    int status = 0;
    struct rusage usage = {0};
    wait4(process.pid, &status, 0, &usage);
    run_result result = {.command = process.command, .peak_kib = usage.ru_maxrss};
    result.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    result.out = close_capture(process.out, &result.out_size);
    result.err = close_capture(process.err, NULL);
    cr_assert(in_time, "still running after %d s: %s", process.seconds, describe(result));
    return result;
}

run_result run_with(const char *const argv[], run_options options)
{
    return run_wait(run_start(argv, options));
}

run_result run(const char *const argv[])
{
    return run_with(argv, (run_options){0});
}

run_result assert_status(run_result result, int status)
{
    cr_assert(result.status == status, "status %d, expected %d: %s", result.status, status, describe(result));
    return result;
}

bool program_installed(const char *name)
{
    return run(LIST("sh", "-c", "command -v \"$0\"", name)).status == 0;
}
