#include "tools/cli/arguments.h"
#include "tools/manual/manual.h"

#include <string.h>

/* Where it offers nothing, bash falls back on file names. */
static const char opening[] = "# bash completion for cti(1)\n"
                              "_cti()\n"
                              "{\n"
                              "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
                              "    [[ $word == = ]] && word=\n"
                              "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                              "    case $COMP_CWORD:${COMP_WORDS[1]} in\n";

static const char ending[] = "    esac\n"
                             "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                             "}\n"
                             "complete -o default -F _cti cti\n";

static void write_value_case(const Option *option)
{
    if (!option->argument && !option->choices) return;
    printf("        --%s", option->name);
    if (option->letter) printf(" | -%c", option->letter);
    if (strcmp(option->name, "backend") == 0) {
        puts(") words=$(\"$1\" backends --format csv 2>/dev/null | sed -n 's/,true,.*//p') ;;");
    } else if (option->choices) {
        fputs(") words='", stdout);
        for (const char *const *choice = option->choices; *choice; choice++) printf("%s ", *choice);
        puts("' ;;");
    } else {
        puts(strcmp(option->argument, "FILE") == 0 ? ") ;;" : ") compopt +o default 2>/dev/null ;;");
    }
}

static void write_verb_case(const Verb *verb)
{
    const Option *options[MOST_OPTIONS];
    const size_t count = verb_options(verb, options);
    printf("    *:%s)\n        case $previous in\n", verb->name);
    for (size_t i = 0; i < count; i++) write_value_case(options[i]);
    fputs("        *) [[ $word == -* ]] && words='", stdout);
    for (size_t i = 0; i < count; i++) printf("--%s ", options[i]->name);
    puts("--help' ;;\n        esac\n        ;;");
}

void manual_write_completion(void)
{
    fputs(opening, stdout);
    fputs("    1:* | 2:help) words='", stdout);
    for (const Verb *const *verb = verbs; *verb; verb++) printf("%s ", (*verb)->name);
    puts("--help --version' ;;");
    for (const Verb *const *verb = verbs; *verb; verb++) write_verb_case(*verb);
    fputs(ending, stdout);
}
