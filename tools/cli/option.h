/* Options as tables, from which come the parser, --help, the man page and the shell completion. */
#ifndef TOOLS_CLI_OPTION_H
#define TOOLS_CLI_OPTION_H

#include "cti/base/status.h"

/* Results beside CTI's error codes. */
enum {
    ERR_USAGE = 1000, /* the command line is wrong, and the exit status is 2 */
    ERR_VERDICT,      /* the output is whole and is kept, but fails a test that the user set */
};

typedef struct Option Option;

/* Stores the value at option->target, or fails with what was expected, such as "expected a whole number". */
typedef int OptionParser(const Option *option, const char *text);

/* A table of them ends with one that has no name. Targets are written before any rank starts, and only read after. */
struct Option {
    const char *name;
    char letter;          /* its short form, or 0 */
    const char *argument; /* such as "N". NULL for a flag, and for choices */
    const char *help;     /* a phrase in lower case, with the default */
    OptionParser *parse;
    void *target;
    const char *const *choices; /* ends with NULL */
    size_t least, most;         /* for option_count. No most means no limit */
};

int option_flag(const Option *option, const char *text);    /* bool */
int option_text(const Option *option, const char *text);    /* const char *, not empty */
int option_count(const Option *option, const char *text);   /* size_t */
int option_percent(const Option *option, const char *text); /* double: 5 or 5% gives 0.05 */
int option_share(const Option *option, const char *text);   /* double: likewise, up to 100% */
int option_choice(const Option *option, const char *text);  /* int or an enum: the index in choices */
int option_choices(const Option *option, const char *text); /* unsigned: a bit for each choice in a comma list */

/* Of what one of the above stores. */
size_t option_target_size(const Option *option);

enum { OPTION_ARGUMENT_SIZE = 160 };

/* What follows the option's name: "N", "table|csv|json", or "" for a flag. */
const char *option_argument(const Option *option, char text[OPTION_ARGUMENT_SIZE]);

#endif
