#include "cti/base/settings.h"
#include "cti/runtime.h"
#include "tools/cli/shared.h"
#include "tools/cli/verb.h"
#include "tools/manual/manual.h"

/* Keeps roff from taking a character for markup, or from setting it in a form that a shell would not accept. */
static void put(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        switch (*text) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '`': fputs("\\(ga", stdout); break;
        case '^': fputs("\\(ha", stdout); break;
        default: putchar(*text);
        }
    }
}

static void put_line(const char *text)
{
    put(text);
    putchar('\n');
}

static void put_term(const char *term, const char *meaning)
{
    printf(".TP\n.B %s\n", term);
    put_line(meaning);
}

static void put_options(const Option *options)
{
    for (const Option *option = options; option && option->name; option++) {
        char argument[OPTION_ARGUMENT_SIZE];
        puts(".TP");
        if (option->letter) printf("\\fB\\-%c\\fR, ", option->letter);
        fputs("\\fB\\-\\-", stdout);
        put(option->name);
        fputs("\\fR \\fI", stdout);
        put(option_argument(option, argument));
        puts("\\fR");
        put_line(option->help);
    }
}

static void put_shared_names(const Verb *verb)
{
    const char *separator = ".PP\nShared options: ";
    for (const OptionGroup *group = shared_groups; group->options; group++) {
        for (const Option *option = group->options; option->name && (verb->takes & group->bit); option++) {
            printf("%s\\fB\\-\\-%s\\fR", separator, option->name);
            separator = ", ";
        }
    }
    if (verb->takes) puts(".");
}

static void put_verb(const Verb *verb)
{
    printf(".SS cti %s [OPTIONS] %s\n", verb->name, verb->operands);
    put_line(verb->description);
    put_options(verb->options);
    put_shared_names(verb);
    for (const Example *example = verb->examples; example->arguments; example++) {
        printf(".TP\n$ cti %s ", verb->name);
        put_line(example->arguments);
        put_line(example->purpose);
    }
}

static void put_environment(void)
{
    puts(".SH ENVIRONMENT");
#define PUT_SETTING(name, help) put_term("CTI_" #name, help);
    CTI_SETTING_LIST(PUT_SETTING)
#undef PUT_SETTING
    put_term("COLUMNS", "the width that tables fit (default: the terminal's, or else 120)");
}

static void put_exit_status(void)
{
    puts(".SH EXIT STATUS");
    put_term("0", "the result is whole; events may have been repaired, with a warning");
    put_term("1", "the run failed, or --strict or --threshold was not met");
    put_term("2", "the command line is wrong");
    put_term("3", "the result is partial; each damaged file is named on standard error");
}

void manual_write_page(void)
{
    printf(".TH CTI 1 \"\" \"CTI %s\" \"User Commands\"\n.nh\n.ad l\n", CTI_Version());
    puts(".SH NAME\ncti \\- analyse the traces and profiles of parallel programs");
    puts(".SH SYNOPSIS\n.B cti\n.I VERB\n.RI [ OPTIONS ]\n.I PATH\n.br\n.B cti\n.RI [ VERB ]\n.B \\-\\-help\n.br\n"
         ".B cti \\-\\-version");
    puts(".SH DESCRIPTION");
    put_line("cti shows where the time went in a parallel run, and which rank is slow. PATH is an OTF2 or Cube file, "
             "or a folder with an OTF2 archive, TAU profiles, TAU traces or a Cube profile. Alone, cti reads it on "
             "every core; under mpirun or srun, on every rank. The result is the same.");
    puts(".SH VERBS");
    for (const Verb *const *verb = verbs; *verb; verb++) put_verb(*verb);
    puts(".SH SHARED OPTIONS");
    for (const OptionGroup *group = shared_groups; group->options; group++) put_options(group->options);
    put_environment();
    put_exit_status();
    puts(".SH SEE ALSO\n.BR mpirun (1),\n.BR srun (1),\n.BR regex (7)\n.PP");
    put_line("docs/commands.md, in CTI's source, says what each number means.");
}
