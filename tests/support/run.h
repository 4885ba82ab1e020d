/* Running a command under a time limit. */
#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
    const char *const *env; /* "NAME=value" sets and "NAME" unsets; the last mention holds */
    const char *folder;     /* to start in */
    int seconds;            /* 0 means 60 */
} run_options;

typedef struct {
    const char *command; /* as one line, for messages */
    int status;          /* the exit code, or 128 plus the signal */
    const char *out;
    size_t out_size;
    const char *err;
    long peak_kib; /* resident memory of its largest process */
} run_result;

/* Runs argv, found on PATH, with no standard input. Past the time limit it is killed, and the test fails. */
run_result run(const char *const argv[]);
run_result run_with(const char *const argv[], run_options options);

/* The two halves of run_with, for a test that does something meanwhile. */
typedef struct {
    const char *command;
    pid_t pid; /* also its process group */
    int out;
    int err;
    int seconds; /* counted from run_wait */
} run_process;

run_process run_start(const char *const argv[], run_options options);
run_result run_wait(run_process process);

/* Fails the test, showing the command and its output, unless it ended with this status. Returns result. */
run_result assert_status(run_result result, int status);

/* Whether PATH has this program. */
bool program_installed(const char *name);

#endif
