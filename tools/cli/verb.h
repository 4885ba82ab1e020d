/* What a verb is, and what it is given. To add one, define a Verb and name it in verbs/list.h. */
#ifndef TOOLS_CLI_VERB_H
#define TOOLS_CLI_VERB_H

#include "tools/cli/option.h"

#include <stdio.h>

/* The shared options, by what they are for. */
enum {
    TAKES_FORMAT = 1 << 0,    /* --format */
    TAKES_UNIT = 1 << 1,      /* --unit */
    TAKES_TOP = 1 << 2,       /* --top */
    TAKES_OUTPUT = 1 << 3,    /* -o */
    TAKES_FILTER = 1 << 4,    /* --include, --exclude */
    TAKES_SELECTION = 1 << 5, /* --ranks, --locations, --kind, --from, --to, --no-startup, --within */
    TAKES_METRIC = 1 << 6,    /* --metric */
    TAKES_INPUT = 1 << 7,     /* -j, --backend, --decoder, --strict. Without it a verb runs alone, with no CTI_Init */
    TAKES_ALL = (1 << 8) - 1,
};

/* One rank's part in a run of a verb. */
typedef struct {
    const char *verb;
    char *const *operands; /* ends with NULL */
    int rank, ranks;       /* in CTI_GROUP_WORLD */
    bool is_query;         /* called through cti/query.h, which sets the format to CSV */
    FILE *out;    /* where the result goes; NULL but on rank 0. The frame closes it, and reports write errors */
    bool partial; /* on rank 0, makes the exit status 3 */
    char damage[CTI_ERROR_TEXT_SIZE]; /* the first that made it partial */
    int status;                       /* the exit status, from a verb that runs a program */
} Command;

typedef struct {
    const char *arguments; /* what follows "cti VERB" */
    const char *purpose;
} Example;

/* The headings under which --help lists the verbs. */
typedef enum {
    QUESTION_WHERE,
    QUESTION_WHY,
    QUESTION_WHEN,
    QUESTION_WHO,
    QUESTION_COMPARE,
    QUESTION_OTHER,
    QUESTION_COUNT,
} Question;

typedef struct {
    const char *name;
    const char *operands;    /* one word for each: "PATH", "A B" or "". "PATH..." is one or more */
    Question question;       /* that it answers */
    const char *summary;     /* a phrase in lower case that fits half a line of --help */
    const char *description; /* one paragraph */
    unsigned takes;
    bool runs_program;       /* its operands are a command line, which ends the options */
    const Option *options;   /* its own, or NULL */
    const Example *examples; /* ends with an empty one */

    /* Runs on every rank. Ranks may fail alone after their last collective, and must CTI_Agree before any other.
     * Rank 0 then prints the error text, once. */
    int (*run)(Command *command);
} Verb;

/* Ends with NULL. */
extern const Verb *const verbs[];

#endif
