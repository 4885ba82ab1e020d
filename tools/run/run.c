/* cti run. This process copies the ranks' output and passes signals on. The supervisor does the rest. */
#include "backends/local/job.h"
#include "cti/base/checked.h"
#include "tools/run/forward.h"
#include "tools/run/supervisor.h"
#include "tools/verbs/list.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t ranks;
static bool keep_going;
static volatile sig_atomic_t supervisor;

static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    const int saved = errno;
    /* The terminal has sent its own signals to the ranks too. */
    const bool from_keyboard = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
    if (!from_keyboard) (void)sigqueue(supervisor, SUPERVISOR_PASS_ON, (union sigval){.sival_int = number});
    errno = saved;
}

static void pass_signals_on(void)
{
    static const int passed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < CTI_LENGTH(passed); i++) sigaction(passed[i], &action, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
}

static int make_pipes(JobPlan *plan, size_t count, int read_ends[], int write_ends[])
{
    getrlimit(RLIMIT_NOFILE, &plan->descriptor_limit);
    const rlim_t most = plan->descriptor_limit.rlim_max;
    (void)setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
    /* No pipe may take the number of a standard descriptor that is closed. */
    for (int standard = 0; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0) (void)open("/dev/null", O_RDWR);

    for (size_t i = 0; i < count; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return CTI_FAIL(CTI_ERR_SYSTEM, "cannot make pipes for %d ranks: %s", plan->ranks, strerror(errno));
        read_ends[i] = ends[0], write_ends[i] = ends[1];
    }
    return CTI_SUCCESS;
}

static void close_all(size_t count, const int descriptors[])
{
    for (size_t i = 0; i < count; i++) close(descriptors[i]);
}

static int run(Command *command)
{
    if (!ranks) return CTI_FAIL(ERR_USAGE, "run needs -n N, the number of ranks");
    /* A pair of pipes for each rank, and a last pair for the supervisor. */
    static int read_ends[2 * CTI_LOCAL_MAX_RANKS + 2], write_ends[CTI_LENGTH(read_ends)];
    const size_t count = 2 * ranks + 2;
    JobPlan plan = {.ranks = (int)ranks,
                    .keep_going = keep_going,
                    .argv = command->operands,
                    .pipes = write_ends,
                    .command = getpid()};
    CTI_TRY(make_pipes(&plan, count, read_ends, write_ends));

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &plan.signal_mask);
    (void)signal(SIGCHLD, SIG_DFL); /* if it were ignored, children would leave no status */
    supervisor = fork();
    if (supervisor < 0) return CTI_FAIL(CTI_ERR_SYSTEM, "cannot start the job: %s", strerror(errno));
    if (supervisor == 0) {
        close_all(count, read_ends);
        dup2(write_ends[count - 1], STDERR_FILENO);
        _exit(supervise(&plan));
    }
    close_all(count, write_ends);
    pass_signals_on();
    sigprocmask(SIG_SETMASK, &plan.signal_mask, NULL);

    const int forwarded = forward_lines(count, read_ends);
    int status = 0;
    if (waitpid(supervisor, &status, 0) < 0 || !WIFEXITED(status))
        return CTI_FAIL(CTI_ERR_SYSTEM, "the process that supervised the ranks was killed");
    sigprocmask(SIG_SETMASK, &all, NULL); /* its process id may be another's from now on */
    command->status = WEXITSTATUS(status);
    return forwarded;
}

static int option_ranks(const Option *option, const char *text)
{
    return strcmp(text, "p") == 0 ? CTI_FAIL(ERR_USAGE, "write -n, not mpirun's -np") : option_count(option, text);
}

const Verb verb_run = {
    .name = "run",
    .operands = "PROGRAM [ARGS]",
    .question = QUESTION_OTHER,
    .summary = "start a job on this node",
    .description = "Starts N copies of a program as the ranks of one job, over shared memory and with no MPI. Rank 0 "
                   "gets standard input, lines of output stay whole, and signals are passed on. The exit status is "
                   "that of the first rank to fail, and the others are ended 3 seconds after it.",
    .runs_program = true,
    .options =
        (const Option[]){
            {"ranks", 'n', "N", "how many processes to start", option_ranks, &ranks, .least = 1,
             .most = CTI_LOCAL_MAX_RANKS},
            {"keep-going", 0, NULL, "let the other ranks finish when one fails", .parse = option_flag,
             .target = &keep_going},
            {0},
        },
    .examples = (const Example[]){{"-n 4 ./tool input", "Run a tool on four ranks."}, {0}},
    .run = run,
};
