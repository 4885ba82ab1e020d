#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/list.h"

typedef enum { PART_SUMMARY, PART_LOCATIONS, PART_METADATA } Part;

static Part shown_part;

static const Option options[] = {
    {"show", .help = "what to show (default: summary)", option_choice, &shown_part,
     (const char *const[]){"summary", "locations", "metadata", NULL}},
    {0},
};

/* CSV has room for one table, so there each fact is a row of it. */
static void print_csv_fact(Document *document, const char *group, const char *key, Cell cell, Meaning meaning)
{
    char name[256];
    (void)snprintf(name, sizeof name, "%s%s", group, key);
    const Number number = cell.kind == CELL_TEXT ? (Number){""} : number_exact(cell, meaning, document->scale);
    document_row(document, (Cell[]){cell_text(name), cell.kind == CELL_TEXT ? cell : cell_text(number.text)});
}

static void print_fact(Document *document, Column column, Cell cell)
{
    if (document->format == FORMAT_CSV)
        print_csv_fact(document, "", column.key, cell, column.meaning);
    else
        document_field(document, column, cell);
}

static void print_list(Document *document, const char *group, CTI_Table table, const char *key, const Column columns[])
{
    if (document->format != FORMAT_CSV) print_table(document, table, (Layout){key, .people = columns}, SIZE_MAX);
    for (size_t row = 0; document->format == FORMAT_CSV && row < CTI_Table_row_count(table); row++)
        print_csv_fact(document, group, CTI_Table_text(table, row, 0), table_cell(table, row, columns[1].key),
                       AS_COUNT);
}

static int print_summary(const Input *input)
{
    static const Column csv_columns[] = {{"property", .meaning = AS_LABEL}, {"value", .meaning = AS_LABEL}, {0}};
    static const char *const titles[MOST_COLUMNS] = {"Input",   NULL,    "Format",    "Producer", "Duration",
                                                     "Ticks/s", "Ranks", "Locations", "Regions",  "Events"};
    CTI_Table facts = input_table(input, "info");
    Document document = document_open(input->command->out, shared->format, input->command->verb, input->clock);
    if (document.format == FORMAT_CSV) document_table(&document, "facts", csv_columns);
    for (size_t i = 0; CTI_Table_column(facts, i); i++) {
        Column column = table_column(facts, i);
        column.title = titles[i];
        const Cell cell = table_cell(facts, 0, column.key);
        if (CTI_Table_column(facts, i)->type == CTI_COLUMN_TIME)
            print_fact(&document, (Column){"unit", .meaning = AS_LABEL},
                       cell_text(cell.kind == CELL_NONE ? NULL : scale_unit_name(input->clock)));
        print_fact(&document, column, cell);
    }
    print_list(&document, "locations.", input_table(input, "info.locations"), "location_kinds",
               PEOPLE(SHOW_AS("kind", "Location kind", AS_LABEL, 0), SHOW("count", "Count", 0)));
    print_list(&document, "events.", input_table(input, "info.events"), "event_kinds",
               PEOPLE(SHOW("kind", "Event kind", 0), SHOW("count", "Count", 0)));
    print_list(&document, "metrics.", input_table(input, "info.metrics"), "metrics",
               PEOPLE(SHOW("metric", "Metric", 0), SHOW("unit", "Unit", 0)));
    return result_end(input, &document);
}

static int print_definitions(const Input *input)
{
    const Column *locations =
        PEOPLE(SHOW("location", "Location", 0), SHOW_AS("location", "Id", AS_ID, 0),
               SHOW_AS("kind", "Kind", AS_LABEL, 0), SHOW("process", "Process", 0), SHOW("label", "Label", 0));
    const Column *metadata = PEOPLE(SHOW("key", "Key", 0), SHOW_AS("value", "Value", AS_PROSE, 0));
    Document document = result_open(input);
    if (shown_part == PART_LOCATIONS)
        print_table(&document, input_table(input, "definitions"), (Layout){"locations", .people = locations}, SIZE_MAX);
    else
        print_table(&document, input_table(input, "definitions.metadata"), (Layout){"metadata", .people = metadata},
                    SIZE_MAX);
    if (shown_part == PART_METADATA && !input->about->metadata_count) document_say(&document, "There is no metadata.");
    return document_close(&document);
}

static int analyse(Input *input)
{
    return shown_part == PART_SUMMARY ? input_analyse(input, 1, print_summary, "info")
                                      : input_analyse(input, 1, print_definitions, "definitions");
}

static int run(Command *command)
{
    return input_with(command, analyse);
}

const Verb verb_info = {
    .name = "info",
    .operands = "PATH",
    .question = QUESTION_OTHER,
    .summary = "what an input holds",
    .description = "Shows the producer, the duration from the first event to the last, locations by kind, events by "
                   "kind, and the metrics that --metric can choose. Events are counted, since the numbers that "
                   "archives declare can be wrong.",
    .takes = TAKES_ALL & ~(TAKES_TOP | TAKES_FILTER),
    .options = options,
    .examples = (const Example[]){{"run/", "Summarise a run."},
                                  {"--show locations --kind gpu run/", "List the GPU streams and their ranks."},
                                  {0}},
    .run = run,
};
