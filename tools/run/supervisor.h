/* The process that starts a job's ranks, watches them and ends them. It is a child of the command and not the command
 * itself, so that it can clean up when that is killed, and never waits for a reader of the output. */
#ifndef TOOLS_RUN_SUPERVISOR_H
#define TOOLS_RUN_SUPERVISOR_H

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

/* The command queues it to the supervisor, with the number of a signal for the ranks as its value. */
#define SUPERVISOR_PASS_ON SIGRTMIN

typedef struct {
    int ranks;
    bool keep_going;
    char *const *argv;
    const int *pipes; /* write ends: each rank's standard output and error, in turn */
    pid_t command;

    /* As the command was started with, for the ranks. */
    sigset_t signal_mask;
    struct rlimit descriptor_limit;
} JobPlan;

/* Call it with all signals blocked. Gives the job's exit status, once no process of the job is left. */
int supervise(const JobPlan *plan);

#endif
