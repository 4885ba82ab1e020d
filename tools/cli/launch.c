#include "tools/cli/launch.h"

#include "cti.h"
#include "cti/base/checked.h"
#include "cti/base/settings.h"
#include "tools/cli/help.h"
#include "tools/cli/notice.h"
#include "tools/cli/output.h"
#include "tools/cli/shared.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2, DESCRIPTORS_PER_RANK = 4 };

/* What the thread ranks of a process share. */
typedef struct {
    const Request *request;
    _Atomic ExitStatus status;
} Job;

static bool was_asked_for(const char *backend)
{
    const char *asked = shared->backend ? shared->backend : cti_setting_get(CTI_SETTING_BACKEND);
    return asked && strcmp(asked, backend) == 0;
}

static bool is_first_process(void)
{
    return CTI_Launcher_rank() <= 0 || was_asked_for("serial");
}

static ExitStatus exit_status(int result, bool partial)
{
    if (result == CTI_SUCCESS) return partial ? EXIT_PARTIAL : EXIT_WHOLE;
    return result == ERR_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

static void report_failure(const Verb *verb, int result)
{
    notice_error(CTI_Error_message());
    if (result != ERR_USAGE) return;
    if (verb)
        fprintf(stderr, "Try 'cti %s --help'.\n", verb->name);
    else
        help_print(stderr, NULL);
}

/* Such a failure is nearly always everyone's, and the first process tells it. The others wait, since a launcher may
 * end the job as soon as one exits. One that outlives the wait tells it too if the first may know nothing of it: under
 * a PMIx launcher, which would have ended the job by then, or if the failure is about who is in the job. */
ExitStatus launch_refuse(const Request *request, int result)
{
    const bool first = is_first_process();
    if (!first) (void)sleep(GRACE_SECONDS);
    const bool is_about_members = result == CTI_ERR_PEER || result == CTI_ERR_STATE || result == CTI_ERR_TIMEOUT;
    if (first || is_about_members || (result != ERR_USAGE && getenv("PMIX_RANK")))
        report_failure(request->verb, result);
    return exit_status(result, false);
}

static int serve(const Request *request, Command *command)
{
    switch (request->kind) {
    case REQUEST_HELP: help_print(command->out, request->verb); return CTI_SUCCESS;
    case REQUEST_VERSION: fprintf(command->out, "cti %s\n", CTI_Version()); return CTI_SUCCESS;
    default: command->verb = request->verb->name; return request->verb->run(command);
    }
}

static ExitStatus run_alone(const Request *request)
{
    if (!is_first_process()) return EXIT_WHOLE;
    Command command = {.operands = request->operands, .ranks = 1};
    int result = output_open(request->kind == REQUEST_RUN ? shared->output : NULL, request->operands, &command.out);
    if (result == CTI_SUCCESS) result = output_close(command.out, serve(request, &command));
    if (result != CTI_SUCCESS) report_failure(request->verb, result);
    return exit_status(result, command.partial);
}

static int close_output(FILE *out, int result)
{
    if (result != ERR_VERDICT) return output_close(out, result);
    CTI_TRY(output_close(out, CTI_SUCCESS));
    return result;
}

static int run_rank(void *arg)
{
    Job *job = arg;
    Command command = {.operands = job->request->operands};
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &command.rank));
    CTI_TRY(CTI_Group_size(CTI_GROUP_WORLD, &command.ranks));

    int result = CTI_Agree(CTI_GROUP_WORLD,
                           command.rank ? CTI_SUCCESS : output_open(shared->output, command.operands, &command.out));
    if (result == CTI_SUCCESS) result = CTI_Agree(CTI_GROUP_WORLD, serve(job->request, &command));
    if (command.out) result = close_output(command.out, result);
    if (command.rank == 0 && result != CTI_SUCCESS) report_failure(job->request->verb, result);

    /* No rank leaves before rank 0 has had its say. */
    int status = (int)exit_status(result, command.partial);
    if (CTI_Bcast(CTI_GROUP_WORLD, &status, sizeof status, 0) != CTI_SUCCESS) status = EXIT_FAILED;
    job->status = (ExitStatus)status;
    return CTI_SUCCESS;
}

bool launch_is_on_threads_alone(void)
{
    const char *backend = cti_setting_get(CTI_SETTING_BACKEND);
    return CTI_Launcher_size() == 0 && (!backend || strcmp(backend, "threads") == 0);
}

int launch_threads(void)
{
    if (shared->jobs) return (int)shared->jobs;
    cpu_set_t cores;
    if (!launch_is_on_threads_alone() || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
    const size_t affordable = cti_size_max(1, (size_t)sysconf(_SC_OPEN_MAX) / DESCRIPTORS_PER_RANK);
    return (int)cti_size_min((size_t)CPU_COUNT(&cores), affordable);
}

int launch_ranks(int (*body)(void *arg), void *arg)
{
    if (shared->backend && setenv("CTI_BACKEND", shared->backend, true) != 0) return CTI_OUT_OF_MEMORY();
    const int threads = launch_threads();
    if (launch_is_on_threads_alone()) return CTI_Run(threads, body, arg);

    if (threads > 1 && was_asked_for("serial"))
        return CTI_FAIL(ERR_USAGE, "the serial backend has one rank, so it cannot run -j %d", threads);
    CTI_TRY(CTI_Init(NULL, NULL));
    const int result = threads > 1 ? CTI_Run_across(CTI_GROUP_WORLD, threads, body, arg) : body(arg);
    (void)CTI_Finalize(); /* the result is out, or its failure is the one to tell */
    return result;
}

static int run_program(const Request *request)
{
    Command command = {.operands = request->operands};
    const int result = request->verb->run(&command);
    if (result == CTI_SUCCESS) return command.status;
    report_failure(request->verb, result);
    return (int)exit_status(result, false);
}

int launch_request(const Request *request)
{
    if (request->kind == REQUEST_RUN && request->verb->runs_program) return run_program(request);
    output_handle_signals();
    if (request->kind != REQUEST_RUN || !(request->verb->takes & TAKES_INPUT)) return (int)run_alone(request);
    Job job = {request, EXIT_FAILED};
    const int result = launch_ranks(run_rank, &job);
    return (int)(result == CTI_SUCCESS ? job.status : launch_refuse(request, result));
}
