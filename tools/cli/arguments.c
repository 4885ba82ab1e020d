#include "tools/cli/arguments.h"

#include "tools/cli/shared.h"

#include <assert.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>

/* What getopt_long returns for the option at index 0, if that has no letter. */
enum { FIRST_CODE = UCHAR_MAX + 1 };

typedef struct {
    const Option *options[MOST_OPTIONS];
    size_t count;
    struct option longs[MOST_OPTIONS + 2];
    char letters[2 * MOST_OPTIONS + 4];
} Syntax;

static size_t append(const Option *table, const Option *options[MOST_OPTIONS], size_t count)
{
    for (; table && table->name; table++) {
        assert(count < MOST_OPTIONS);
        options[count++] = table;
    }
    return count;
}

size_t verb_options(const Verb *verb, const Option *options[MOST_OPTIONS])
{
    size_t count = append(verb->options, options, 0);
    for (const OptionGroup *group = shared_groups; group->options; group++)
        if (verb->takes & group->bit) count = append(group->options, options, count);
    return count;
}

static void describe_syntax(const Verb *verb, Syntax *syntax)
{
    *syntax = verb->runs_program ? (Syntax){.letters = "+:h"} : (Syntax){.letters = ":h"};
    syntax->count = verb_options(verb, syntax->options);
    char *letter = syntax->letters + strlen(syntax->letters);
    for (size_t i = 0; i < syntax->count; i++) {
        const Option *option = syntax->options[i];
        const bool has_value = option->argument || option->choices;
        syntax->longs[i] = (struct option){option->name, has_value ? required_argument : no_argument, NULL,
                                           option->letter ? option->letter : FIRST_CODE + (int)i};
        if (option->letter) *letter++ = option->letter;
        if (option->letter && has_value) *letter++ = ':';
    }
    syntax->longs[syntax->count] = (struct option){"help", no_argument, NULL, 'h'};
}

static const Option *find_option(const Syntax *syntax, int code)
{
    for (size_t i = 0; i < syntax->count; i++)
        if (syntax->longs[i].val == code) return syntax->options[i];
    return NULL;
}

static int explain_refusal(const Syntax *syntax, int code, const char *word)
{
    const Option *option = find_option(syntax, optopt);
    if (option) return CTI_FAIL(ERR_USAGE, "--%s %s value", option->name, code == ':' ? "needs a" : "takes no");
    if (optopt && optopt != 'h') return CTI_FAIL(ERR_USAGE, "unknown option '-%c'", optopt);
    return CTI_FAIL(ERR_USAGE, "unknown option '%s'", word);
}

int verb_check_operands(const Verb *verb, int count, char *const *operands)
{
    if (verb->runs_program && count > 0) return CTI_SUCCESS;
    int wanted = *verb->operands != '\0';
    for (const char *c = verb->operands; *c; c++) wanted += *c == ' ';
    if (count < wanted) return CTI_FAIL(ERR_USAGE, "%s needs %s", verb->name, verb->operands);
    if (count > wanted && !strstr(verb->operands, "..."))
        return CTI_FAIL(ERR_USAGE, "unexpected argument '%s'", operands[wanted]);
    return CTI_SUCCESS;
}

/* argv[0] is the verb. */
static int parse_options(int argc, char **argv, Request *request)
{
    Syntax syntax;
    describe_syntax(request->verb, &syntax);
    for (int code = 0; (code = getopt_long(argc, argv, syntax.letters, syntax.longs, NULL)) != -1;) {
        if (code == 'h') {
            request->kind = REQUEST_HELP;
            return CTI_SUCCESS;
        }
        const Option *option = find_option(&syntax, code);
        if (!option) return explain_refusal(&syntax, code, argv[optind - 1]);
        const int result = option->parse(option, optarg);
        if (result != CTI_SUCCESS) return CTI_FAIL(result, "--%s '%s': %s", option->name, optarg, CTI_Error_message());
    }
    request->operands = argv + optind;
    return verb_check_operands(request->verb, argc - optind, request->operands);
}

static int find_verb(const char *name, const Verb **found)
{
    for (const Verb *const *verb = verbs; *verb; verb++) {
        if (strcmp((*verb)->name, name) != 0) continue;
        *found = *verb;
        return CTI_SUCCESS;
    }
    if (*name == '-') return CTI_FAIL(ERR_USAGE, "expected a verb before '%s', as in: cti profile PATH", name);
    return CTI_FAIL(ERR_USAGE, "unknown verb '%s'", name);
}

int arguments_parse(int argc, char **argv, Request *request)
{
    *request = (Request){REQUEST_RUN, NULL, NULL};
    if (argc < 2) return CTI_FAIL(ERR_USAGE, "expected a verb, as in: cti profile PATH");
    if (strcmp(argv[1], "--version") == 0) {
        request->kind = REQUEST_VERSION;
        return CTI_SUCCESS;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        request->kind = REQUEST_HELP;
        return argc > 2 ? find_verb(argv[2], &request->verb) : CTI_SUCCESS;
    }
    CTI_TRY(find_verb(argv[1], &request->verb));
    return parse_options(argc - 1, argv + 1, request);
}
