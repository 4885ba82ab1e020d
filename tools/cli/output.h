/* Where the result goes. A regular file is written beside its place and renamed at the end, so that a run that fails
 * or is interrupted leaves an earlier file as it was. */
#ifndef TOOLS_CLI_OUTPUT_H
#define TOOLS_CLI_OUTPUT_H

#include <stdio.h>

/* Has a signal that ends the process remove the unfinished file. Only a program should call this, not a library. */
void output_handle_signals(void);

/* NULL and "-" mean standard output. Refuses to replace one of `inputs`, which ends with NULL, or a file that is named
 * like part of a trace or profile. A process has one output at a time. */
int output_open(const char *path, char *const inputs[], FILE **out);

/* Fails if a write has, so that a long run can stop early. */
int output_check(FILE *out);

/* Keeps what was written if result is CTI_SUCCESS. Returns result, or else the first write error. */
int output_close(FILE *out, int result);

#endif
