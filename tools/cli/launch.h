/* Starting the ranks that run a verb, and turning what they return into one message and an exit status. */
#ifndef TOOLS_CLI_LAUNCH_H
#define TOOLS_CLI_LAUNCH_H

#include "tools/cli/arguments.h"

typedef enum { EXIT_WHOLE, EXIT_FAILED, EXIT_USAGE, EXIT_PARTIAL } ExitStatus;

/* Gives an ExitStatus, or that of a program that the verb ran. */
int launch_request(const Request *request);

/* Reports a failure that came before the ranks could talk. */
ExitStatus launch_refuse(const Request *request, int result);

/* Runs body on every rank that the launcher and the shared options call for. */
int launch_ranks(int (*body)(void *arg), void *arg);

/* Whether all those ranks are threads of this process. */
bool launch_is_on_threads_alone(void);

/* The threads that a verb would run on in each process. */
int launch_threads(void);

#endif
