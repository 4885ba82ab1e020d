#include "tools/cli/help.h"

#include "tools/cli/arguments.h"
#include "tools/print/text.h"

enum { HELP_WIDTH = 80, VERB_INDENT = 14, OPTION_INDENT = 26 };

const char help_introduction[] =
    "cti shows where the time went in a parallel run, and which rank is slow. PATH is an OTF2 or Cube file, or a "
    "folder with an OTF2 archive, TAU profiles, TAU traces or a Cube profile. Alone, cti reads it on every core; under "
    "mpirun or srun, on every rank. The result is the same.";

/* Ends a line that already holds `used` columns with text at an indent. */
static void print_beside(FILE *out, int used, int indent, const char *text)
{
    if (used + 2 > indent)
        fprintf(out, "\n%*s", indent, "");
    else
        fprintf(out, "%*s", indent - used, "");
    text_wrap(out, text, (size_t)indent, HELP_WIDTH);
}

static void print_verbs(FILE *out)
{
    fputs("Usage: cti VERB [OPTIONS] PATH\n\n", out);
    text_wrap(out, help_introduction, 0, HELP_WIDTH);
    fputs("\nVerbs:\n", out);
    for (const Verb *const *verb = verbs; *verb; verb++)
        print_beside(out, fprintf(out, "  %s", (*verb)->name), VERB_INDENT, (*verb)->summary);
    fputs("\nExamples:\n"
          "  cti profile run/traces.otf2\n"
          "  mpirun -n 64 cti profile --format csv -o profile.csv run/\n"
          "\n"
          "cti VERB --help gives a verb's options, and cti --version the version.\n"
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
