#include "tools/run/supervisor.h"

#include "backends/local/job.h"
#include "cti/base/clock.h"
#include "cti/base/status.h"
#include "tools/cli/notice.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND_ENDED (SIGRTMIN + 1)

/* From the first failure to SIGTERM, and from that to SIGKILL. */
#define GRACE_TIME (3 * CTI_SECOND)
#define TERMINATION_TIME CTI_SECOND

enum { SIGNALLED = 128 }; /* plus the signal, as an exit status */

typedef struct {
    const JobPlan *plan;
    cti_shm_memory table;
    pid_t pids[CTI_LOCAL_MAX_RANKS]; /* 0 for a rank that is not running */
    int running;
    bool failed, terminating;
    int status;
    uint64_t deadline; /* for the ranks that still run, or 0 */
} Supervisor;

static const CTI_Backend_host host = {.size = sizeof host, .fail = CTI_Error_set};

static bool set_number(const char *variable, int number)
{
    char text[16];
    (void)snprintf(text, sizeof text, "%d", number);
    return setenv(variable, text, true) == 0;
}

static int describe_job(Supervisor *self)
{
    cti_shm_key key;
    CTI_TRY(cti_shm_memory_create(&host, cti_shm_table_size(self->plan->ranks), &key, &self->table));
    for (int rank = 0; rank < self->plan->ranks; rank++) CTI_TRY(cti_shm_memory_lock(&host, &self->table, rank));

    static const char *const outer[] = {CTI_LOCAL_OUTER_VARIABLES, NULL};
    for (const char *const *variable = outer; *variable; variable++) unsetenv(*variable);
    char text[64];
    (void)snprintf(text, sizeof text, CTI_LOCAL_JOB_FORMAT, key.process, key.descriptor, key.nonce);
    const bool set = setenv(CTI_LOCAL_JOB, text, true) == 0 && set_number(CTI_LOCAL_SIZE, self->plan->ranks);
    return set ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

/* In the new process. Returns only on failure, with errno set. */
static void become_rank(const JobPlan *plan, int rank, pid_t supervisor)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != supervisor) return;
    (void)prctl(PR_SET_PTRACER, supervisor); /* where Yama is on, this lets the ranks copy from each other's memory */
    const int *pipes = plan->pipes + 2 * (size_t)rank;
    if ((rank > 0 && dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0) ||
        dup2(pipes[0], STDOUT_FILENO) < 0 || dup2(pipes[1], STDERR_FILENO) < 0 || !set_number(CTI_LOCAL_RANK, rank) ||
        setrlimit(RLIMIT_NOFILE, &plan->descriptor_limit) != 0)
        return;
    sigprocmask(SIG_SETMASK, &plan->signal_mask, NULL);
    execvp(plan->argv[0], plan->argv);
}

static int start_rank(Supervisor *self, int rank)
{
    const JobPlan *plan = self->plan;
    const pid_t supervisor = getpid();
    int report[2]; /* closed by a successful exec, and else given the error */
    const pid_t pid = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) return CTI_FAIL(CTI_ERR_SYSTEM, "cannot start rank %d: %s", rank, strerror(errno));
    if (pid == 0) {
        become_rank(plan, rank, supervisor);
        _exit(write(report[1], &(int){errno}, sizeof(int)) < 0);
    }
    self->pids[rank] = pid;
    self->running++;
    close(plan->pipes[2 * (size_t)rank]);
    close(plan->pipes[2 * (size_t)rank + 1]);
    close(report[1]);
    int error = 0;
    const bool started = read(report[0], &error, sizeof error) == 0;
    close(report[0]);
    return started ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_SYSTEM, "cannot run %s: %s", plan->argv[0], strerror(error));
}

static void signal_ranks(const Supervisor *self, int number)
{
    for (int rank = 0; rank < self->plan->ranks; rank++)
        if (self->pids[rank]) kill(self->pids[rank], number);
}

/* The error text says what happened. Only the first failure counts, since it tends to cause the others. */
static void note_failure(Supervisor *self, int status)
{
    if (self->failed) return;
    notice_error(CTI_Error_message());
    self->failed = true;
    self->status = status;
    if (!self->plan->keep_going) self->deadline = cti_clock_deadline(GRACE_TIME);
}

/* False if no such child has ended. A child may also be an orphan that was adopted. */
static bool reap(Supervisor *self, pid_t which)
{
    int status = 0, rank = 0;
    const pid_t pid = waitpid(which, &status, WNOHANG);
    if (pid <= 0) return false;
    while (rank < self->plan->ranks && self->pids[rank] != pid) rank++;
    if (rank == self->plan->ranks) return true;

    self->pids[rank] = 0;
    self->running--;
    cti_shm_memory_unlock(&self->table, rank);
    if (WIFSIGNALED(status))
        note_failure(self, CTI_FAIL(SIGNALLED + WTERMSIG(status), "rank %d was killed by signal %d (%s)", rank,
                                    WTERMSIG(status), strsignal(WTERMSIG(status))));
    else if (WEXITSTATUS(status))
        note_failure(self, CTI_FAIL(WEXITSTATUS(status), "rank %d exited with status %d", rank, WEXITSTATUS(status)));
    return true;
}

/* Gives the signal's number, or 0 once the deadline has passed. */
static int await_signal(const Supervisor *self, siginfo_t *info)
{
    sigset_t all;
    sigfillset(&all);
    const uint64_t now = cti_clock_now();
    const struct timespec left = cti_clock_timespec(self->deadline > now ? self->deadline - now : 0);
    const int number = sigtimedwait(&all, info, self->deadline ? &left : NULL);
    return number < 0 && errno == EAGAIN ? 0 : number;
}

/* Returns when the ranks have ended, or must be killed. */
static void watch(Supervisor *self)
{
    while (self->running) {
        siginfo_t info;
        const int number = await_signal(self, &info);
        if (number == COMMAND_ENDED || (number == 0 && self->terminating)) return;
        if (number == CTI_LOCAL_ABORT_SIGNAL && info.si_code == SI_QUEUE) {
            const int rank = info.si_value.sival_int / CTI_LOCAL_CODES,
                      code = info.si_value.sival_int % CTI_LOCAL_CODES;
            note_failure(self, CTI_FAIL(code, "rank %d aborted the job with status %d", rank, code));
            return;
        }
        if (number == SUPERVISOR_PASS_ON) {
            signal_ranks(self, info.si_value.sival_int);
        } else if (number == SIGCHLD) {
            reap(self, info.si_pid); /* of several that have ended, the signal names the first */
            while (reap(self, -1)) continue;
        } else if (number == 0) {
            notice_error("ending the ranks that still run; --keep-going would let them finish");
            signal_ranks(self, SIGTERM);
            self->terminating = true;
            self->deadline = cti_clock_deadline(TERMINATION_TIME);
        }
    }
}

/* Gives how many there were. */
static int kill_children(void)
{
    FILE *children = fopen("/proc/thread-self/children", "re");
    if (!children) return 0;
    int killed = 0;
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
    for (pid_t pid = 0; fscanf(children, "%d", &pid) == 1;) killed += kill(pid, SIGKILL) == 0;
    (void)fclose(children);
    return killed;
}

/* As a subreaper, this process adopts the children of each one that it kills. */
static void kill_descendants(const Supervisor *self)
{
    signal_ranks(self, SIGKILL);
    for (int killed = 0; (killed = kill_children());)
        while (killed--) wait(NULL);
}

int supervise(const JobPlan *plan)
{
    Supervisor self = {.plan = plan};
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (prctl(PR_SET_PDEATHSIG, COMMAND_ENDED) != 0 || getppid() != plan->command) return EXIT_FAILURE;
    int result = describe_job(&self);
    for (int rank = 0; result == CTI_SUCCESS && rank < plan->ranks; rank++) result = start_rank(&self, rank);
    if (result == CTI_SUCCESS)
        watch(&self);
    else
        note_failure(&self, EXIT_FAILURE);
    kill_descendants(&self);
    return self.status;
}
