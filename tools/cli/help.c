#include "tools/cli/help.h"

#include "tools/cli/arguments.h"
#include "tools/print/text.h"

#include <string.h>

enum { HELP_WIDTH = 80, NAME_WIDTH = 10, SUMMARY_WIDTH = 27, OPTION_INDENT = 26 };

/* Ends a line that already holds `used` columns with text at an indent. */
static void print_beside(FILE *out, int used, int indent, const char *text)
{
    if (used + 2 > indent)
        fprintf(out, "\n%*s", indent, "");
    else
        fprintf(out, "%*s", indent - used, "");
    text_wrap(out, text, (size_t)indent, HELP_WIDTH);
}

/* Two to a line, so that all fit a screen of 24 lines. */
static void print_verbs_for(FILE *out, Question question)
{
    const Verb *left = NULL;
    for (const Verb *const *verb = verbs; *verb; verb++) {
        if ((*verb)->question != question) continue;
        if (left) fprintf(out, "%*s", SUMMARY_WIDTH - (int)strlen(left->summary), "");
        fprintf(out, "  %-*s %s%s", NAME_WIDTH, (*verb)->name, (*verb)->summary, left ? "\n" : "");
        left = left ? NULL : *verb;
    }
    if (left) fputc('\n', out);
}

static void print_verbs(FILE *out)
{
    static const char *const questions[QUESTION_COUNT] = {
        [QUESTION_WHERE] = "Where did the time go?",
        [QUESTION_WHY] = "Why is the run slow?",
        [QUESTION_WHEN] = "What happened when?",
        [QUESTION_WHO] = "How do ranks and threads differ?",
        [QUESTION_COMPARE] = "Did the fix help, and does it scale?",
        [QUESTION_OTHER] = "What is in this input, and what runs here?",
    };
    fputs("Usage: cti VERB [OPTIONS] PATH\n"
          "PATH is a parallel run's trace or profile: an OTF2, TAU or Cube file or folder.\n\n",
          out);
    for (Question question = 0; question < QUESTION_COUNT; question++) {
        fprintf(out, "%s\n", questions[question]);
        print_verbs_for(out, question);
    }
    fputs("\ncti VERB --help gives options and examples, and cti --version the version.\n"
          "Exit status: 0 whole result, 1 failure, 2 wrong usage, 3 partial result.\n",
          out);
}

static void print_option(FILE *out, const Option *option)
{
    char buffer[OPTION_ARGUMENT_SIZE];
    const char *argument = option_argument(option, buffer);
    int used = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");
    used += fprintf(out, "--%s%s%s", option->name, *argument ? " " : "", argument);
    print_beside(out, used, OPTION_INDENT, option->help);
}

static void print_verb(FILE *out, const Verb *verb)
{
    fprintf(out, "Usage: cti %s [OPTIONS]%s%s\n\n", verb->name, *verb->operands ? " " : "", verb->operands);
    text_wrap(out, verb->description, 0, HELP_WIDTH);
    fputs("\nOptions:\n", out);
    const Option *options[MOST_OPTIONS];
    const size_t count = verb_options(verb, options);
    for (size_t i = 0; i < count; i++) print_option(out, options[i]);
    print_option(out, &(Option){"help", 'h', .help = "show this text"});
    fputs("\nExamples:\n", out);
    for (const Example *example = verb->examples; example->arguments; example++) {
        fprintf(out, "  cti %s%s%s\n      ", verb->name, *example->arguments ? " " : "", example->arguments);
        text_wrap(out, example->purpose, 6, HELP_WIDTH);
    }
}

void help_print(FILE *out, const Verb *verb)
{
    if (verb)
        print_verb(out, verb);
    else
        print_verbs(out);
}
