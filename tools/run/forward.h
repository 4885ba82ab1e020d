/* Copying what many processes write to pipes onto standard output and error, in whole lines. */
#ifndef TOOLS_RUN_FORWARD_H
#define TOOLS_RUN_FORWARD_H

#include <stddef.h>

/* Takes the pipes' read ends: those at even indices are for standard output, and the others for standard error. The
 * first two may hold prompts. Returns once the last pipe has closed and the others are empty. */
int forward_lines(size_t count, const int pipes[]);

#endif
