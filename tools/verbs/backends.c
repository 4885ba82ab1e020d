#include "cti/runtime.h"
#include "tools/cli/launch.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

#include <string.h>

static const Column columns[] = {
    {"backend", "Backend", .meaning = AS_LABEL},
    {"available", "Available", .meaning = AS_LABEL},
    {"chosen", .meaning = AS_LABEL},
    {"detail", "Detail", .meaning = AS_PROSE},
    {"module", .meaning = AS_NAME},
    {0},
};

typedef struct {
    Document document;
    char chosen[64]; /* empty if CTI_Init would fail */
    char reason[CTI_ERROR_TEXT_SIZE];
} Listing;

static void print_backend(const CTI_Backend_info *info, void *arg)
{
    Listing *listing = arg;
    document_row(&listing->document, (Cell[]){cell_text(info->name), cell_bool(info->available),
                                              cell_bool(info->available && strcmp(info->name, listing->chosen) == 0),
                                              cell_text(info->detail), cell_text(info->module)});
}

static int run(Command *command)
{
    Listing listing = {.document = document_open(command->out, shared->format, command->verb, (Scale){0})};
    const char *name = "";
    const char *reason = NULL;
    if (CTI_Backend_choice(&name, &reason) != CTI_SUCCESS) reason = CTI_Error_message();
    (void)snprintf(listing.chosen, sizeof listing.chosen, "%s", name);
    (void)snprintf(listing.reason, sizeof listing.reason, "%s", reason);

    Document *document = &listing.document;
    document_table(document, "backends", columns);
    const int listed = CTI_Backend_list(print_backend, &listing);
    document_field(document, (Column){"chosen", "Chosen", .meaning = AS_LABEL},
                   cell_text(*listing.chosen ? listing.chosen : NULL));
    document_field(document, (Column){"reason", *listing.chosen ? "Because" : "None works", .meaning = AS_LABEL},
                   cell_text(listing.reason));
    document_field(document, (Column){"threads", .meaning = AS_COUNT}, cell_integer(launch_threads()));
    document_gap(document);
    document_say(document, "cti itself would run %s in each process; -j changes that.",
                 counted((uint64_t)launch_threads(), "thread rank").text);
    CTI_TRY(document_close(document));
    return listed;
}

const Verb verb_backends = {
    .name = "backends",
    .operands = "",
    .question = QUESTION_OTHER,
    .summary = "what can carry the ranks",
    .description = "Lists the backends that can carry ranks, says what is missing for those that cannot, and shows "
                   "which one a program would get here, and why. Run it under a launcher to see the choice there.",
    .takes = TAKES_FORMAT | TAKES_OUTPUT,
    .examples = (const Example[]){{"", "See what this machine offers."}, {0}},
    .run = run,
};
