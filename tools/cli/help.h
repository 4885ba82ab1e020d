/* What --help prints. */
#ifndef TOOLS_CLI_HELP_H
#define TOOLS_CLI_HELP_H

#include "tools/cli/verb.h"

/* With no verb, lists them. */
void help_print(FILE *out, const Verb *verb);

#endif
