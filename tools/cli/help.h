/* What --help prints. */
#ifndef TOOLS_CLI_HELP_H
#define TOOLS_CLI_HELP_H

#include "tools/cli/verb.h"

/* What the command is for, as one paragraph. */
extern const char help_introduction[];

/* With no verb, lists them. */
void help_print(FILE *out, const Verb *verb);

#endif
