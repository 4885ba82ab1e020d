#include "tools/cli/shared.h"
#include "tools/verbs/list.h"
#include "tools/verbs/waits_common.h"

enum { TABLE_ROWS = 8 };

static void print_part(Document *document, CTI_Table table, Layout layout, const char *noun)
{
    const size_t most = shared_row_limit(TABLE_ROWS);
    if (!CTI_Table_row_count(table)) layout.people = NULL;
    print_table(document, table, layout, most);
    result_note_omitted(document, table, most, noun);
}

static int print(const Input *input)
{
    const Column *by_location = PEOPLE(SHOW("location", "Location", 0), SHOW("region", "Region", 0),
                                       SHOW("time", "On the path", 0), SHOW("share", "Share", 0), BAR("share", 1));
    const Column *by_region =
        PEOPLE(SHOW("region", "Region", 0), SHOW("time", "On the path", 0), SHOW("share", "Share", 2),
               SHOW("mean", "Mean", 1), SHOW("imbalance", "Gain if balanced", 0));
    CTI_Table summary = input_table(input, "path.summary");
    Document document = result_open(input);
    document_say(&document, "The critical path lasts %s.",
                 number_readable(table_cell(summary, 0, "span"), AS_AMOUNT, document.scale).text);
    result_field(&document, summary, "span");
    print_part(&document, input_table(input, "path"), (Layout){"path", .people = by_location}, "row");
    print_part(&document, input_table(input, "path.regions"), (Layout){"regions", .people = by_region}, "region");
    print_clock_offsets(&document, input);
    return result_close(input, &document);
}

static int analyse(Input *input)
{
    return input_analyse(input, 1, print, "path clocks %s", clocks_option());
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_path = {
    .name = "path",
    .operands = "PATH",
    .question = QUESTION_WHY,
    .summary = "the critical path",
    .description = "Shows the chain of work that decides how long a run takes, as time by location and region. It runs "
                   "from MPI_Init to MPI_Finalize, or over the whole trace if that has neither, and never through "
                   "waiting. A region's gain is its time on the path less its mean time on a rank or thread.",
    .takes = TAKES_ALL & ~TAKES_METRIC,
    .options = (const Option[]){OPTION_NO_ALIGN, {0}},
    .examples = (const Example[]){{"trace/", "See what the run's length depends on."},
                                  {"--from 2s --to 3s trace/", "See where the path runs in one second."},
                                  {0}},
    .run = run,
};
