/* cti-conformance: runs the suite on the backend that CTI_Init chooses, or on threads. */
#include "suite.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    selection chosen;
    int threads;
    bool across;
    bool list;
} options;

static uint64_t parse_number(const struct argp_state *state, const char *text, uint64_t low, uint64_t high)
{
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (errno || *text < '0' || *text > '9' || *end || value < low || value > high)
        argp_error(state, "'%s' is not a number from %ju to %ju", text, (uintmax_t)low, (uintmax_t)high);
    return value;
}

static void take_patterns(const struct argp_state *state, selection *chosen)
{
    chosen->patterns = state->argv + state->next;
    chosen->pattern_count = (size_t)(state->argc - state->next);
    for (size_t i = 0; i < chosen->pattern_count; i++)
        if (conformance_list(&(selection){.patterns = chosen->patterns + i, .pattern_count = 1}, NULL) == 0)
            argp_error(state, "no case matches '%s'; --list '*' shows them all", chosen->patterns[i]);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case 'l': given->list = true; return 0;
    case 's': given->chosen.seed = parse_number(state, text, 0, UINT64_MAX); return 0;
    case 'a':
    case 't':
        given->across = key == 'a';
        given->threads = (int)parse_number(state, text, 1, CTI_MAX_THREAD_RANKS);
        return 0;
    case ARGP_KEY_ARGS: take_patterns(state, &given->chosen); return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static int run_suite(void *chosen)
{
    return conformance_run(CTI_GROUP_WORLD, chosen, stdout) ? CTI_SUCCESS
                                                            : CTI_Error_set(CTI_ERR_BACKEND, "not all cases passed");
}

static int run(options *given)
{
    if (given->threads && !given->across) return CTI_Run(given->threads, run_suite, &given->chosen);
    int result = CTI_Init(NULL, NULL);
    if (result != CTI_SUCCESS) return result;
    result = given->across ? CTI_Run_across(CTI_GROUP_WORLD, given->threads, run_suite, &given->chosen)
                           : run_suite(&given->chosen);
    const int finalized = CTI_Finalize();
    return finalized != CTI_SUCCESS ? finalized : result;
}

int main(int argc, char **argv)
{
    static const struct argp_option flags[] = {
        {"threads", 't', "N", 0, "Run on N threads of this process, through CTI_Run", 0},
        {"across", 'a', "N", 0, "Run on N threads of every launched rank, through CTI_Run_across", 0},
        {"seed", 's', "N", 0, "Seed the random cases (default 1)", 0},
        {"list", 'l', NULL, 0, "Print the names of the selected cases, and run none", 0},
        {0},
    };
    static const struct argp parser = {
        .options = flags,
        .parser = parse_option,
        .args_doc = "[PATTERN...]",
        .doc = "Checks that a CTI backend does all that the API promises.\v"
               "A PATTERN selects cases by name, as in 'reduce.*'. With none, all run except 'huge.*', which need "
               "about 2.1 GiB of memory for each rank. Set CTI_TIMEOUT to turn a hang into a failure.\n\n"
               "Example:\n  CTI_BACKEND_PATH=. CTI_BACKEND=mine mpirun -n 4 cti-conformance",
    };
    options given = {.chosen.seed = 1};
    argp_err_exit_status = EXIT_USAGE;
    if (argp_parse(&parser, argc, argv, 0, NULL, &given) != 0) return EXIT_USAGE;
    if (given.list) {
        conformance_list(&given.chosen, stdout);
    } else if (run(&given) != CTI_SUCCESS) {
        (void)fprintf(stderr, "cti-conformance: %s\n", CTI_Error_message());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
