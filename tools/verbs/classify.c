#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/groups.h"
#include "tools/verbs/list.h"

enum { LOCATIONS_FOR_PEOPLE = 16 };

static const char *title_if_any(CTI_Table table, const char *column, const char *title)
{
    for (size_t row = 0; row < CTI_Table_row_count(table); row++)
        if (table_number(table, row, column) > 0) return title;
    return NULL;
}

static int print(const Input *input)
{
    CTI_Table table = input_table(input, "classify");
    const Column *columns =
        PEOPLE(SHOW_AS("location", "Location", AS_LABEL, 0), SHOW("class", "Mostly", 1),
               SHOW("computation", "Compute", 0), SHOW("point_to_point", "P2P", 0), SHOW("collective", "Collective", 0),
               SHOW("io", "I/O", 0), SHOW("other", "Other", 0), SHOW("idle", title_if_any(table, "idle", "Idle"), 0),
               SHOW("device_wait", title_if_any(table, "device_wait", "Device wait"), 0),
               SHOW_AS("computation_share", "Computing", AS_BAR, 2));
    const size_t most = shared_row_limit(LOCATIONS_FOR_PEOPLE);
    Document document = result_open(input);
    if (document.format != FORMAT_CSV) print_classes(&document, input->analysis, result_kind_title(input));
    print_table(&document, table, (Layout){"locations", .people = columns}, most);
    result_note_omitted(&document, table, most, "location");
    print_table(&document, input_table(input, "classify.regions"), (Layout){.key = "regions"}, SIZE_MAX);
    print_table(&document, input_table(input, "classify.classes"), (Layout){.key = "classes_by_kind"}, SIZE_MAX);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    return input_analyse(input, 1, print, "classify");
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_classify = {
    .name = "classify",
    .operands = "PATH",
    .question = QUESTION_WHO,
    .summary = "each one's time by class",
    .description = "Sorts each location's exclusive time into computation, point-to-point communication, collectives "
                   "and synchronisation, I/O, idle time, waiting for a device, and other, and labels the location with "
                   "the largest. A region's class comes from its paradigm and role where the input has them, and "
                   "otherwise from its name. JSON lists the class of every region.",
    .takes = TAKES_ALL,
    .examples = (const Example[]){{"trace/", "See whether a run computes or waits."},
                                  {"--from 2s --to 3s trace/", "Look at one phase."},
                                  {"--format csv trace/", "Export every location's classes."},
                                  {0}},
    .run = run,
};
