/* Reading the command line. */
#ifndef TOOLS_CLI_ARGUMENTS_H
#define TOOLS_CLI_ARGUMENTS_H

#include "tools/cli/verb.h"

typedef enum { REQUEST_RUN, REQUEST_HELP, REQUEST_VERSION } RequestKind;

typedef struct {
    RequestKind kind;
    const Verb *verb; /* NULL if none was named */
    char *const *operands;
} Request;

/* Fills the options' targets. request->verb is set on failure too. */
int arguments_parse(int argc, char **argv, Request *request);

/* Fails unless the verb takes that many. */
int verb_check_operands(const Verb *verb, int count, char *const *operands);

enum { MOST_OPTIONS = 48 };

/* Lists a verb's own options and then the shared ones that it takes. Returns how many. */
size_t verb_options(const Verb *verb, const Option *options[MOST_OPTIONS]);

#endif
