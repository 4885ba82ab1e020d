#include "tools/cli/result.h"

#include "tools/cli/notice.h"
#include "tools/cli/shared.h"

#include <string.h>

typedef struct {
    char text[256];
} Phrase;

static Number since_start(const Input *input, uint64_t time)
{
    return number_readable(cell_integer(time > input->start ? time - input->start : 0), AS_AMOUNT, input->clock);
}

static Phrase describe_span(const Input *input)
{
    Phrase phrase = {""};
    const Cell duration = table_cell(input_table(input, "runs"), 0, "duration"); /* none yet while rows stream */
    if (shared_selection("from") || shared_selection("to"))
        (void)snprintf(phrase.text, sizeof phrase.text, ", from %s to %s", since_start(input, input->about->from).text,
                       shared_selection("to") ? since_start(input, input->about->to).text : "the end");
    else if (duration.kind != CELL_NONE)
        (void)snprintf(phrase.text, sizeof phrase.text, ", %s",
                       number_readable(duration, AS_AMOUNT, input->clock).text);
    return phrase;
}

static Phrase describe_phase(const Input *input)
{
    Phrase phrase;
    char label[CTI_LABEL_SIZE];
    const char *within = input->about->within;
    (void)snprintf(phrase.text, sizeof phrase.text, "%s%.200s%s", within ? ", within " : "",
                   within ? CTI_Region_label(within, label) : "", input->about->no_startup ? ", without start-up" : "");
    return phrase;
}

static Phrase describe_locations(const Input *input)
{
    const size_t *counts = input->selected_by_kind;
    Phrase phrase = {""};
    size_t used = 0;
    if (input->selected < input->about->location_count)
        used = (size_t)snprintf(phrase.text, sizeof phrase.text, "%zu of ", input->selected);
    used += (size_t)snprintf(phrase.text + used, sizeof phrase.text - used, "%s",
                             counted(input->about->location_count, "location").text);
    if (counts[CTI_LOCATION_CPU] == input->selected) return phrase;
    const char *separator = " (";
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++) {
        if (!counts[kind]) continue;
        used += (size_t)snprintf(phrase.text + used, sizeof phrase.text - used, "%s%zu %s", separator, counts[kind],
                                 CTI_Location_kind_name((CTI_Location_kind)kind));
        separator = ", ";
    }
    (void)snprintf(phrase.text + used, sizeof phrase.text - used, ")");
    return phrase;
}

/* The warning about repairs has told of the estimates already. */
void result_warn(const Input *input)
{
    CTI_Table notes = input_table(input, "notes");
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++)
        if (!table_size(notes, row, "warning") && strcmp(table_cell(notes, row, "topic").text, "estimate") != 0)
            notice_warning("%s", table_cell(notes, row, "text").text);
}

void result_say_notes(Document *document, const Input *input)
{
    CTI_Table notes = input_table(input, "notes");
    const bool has_several_runs = CTI_Table_row_count(input_table(input, "runs")) > 1;
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++)
        if (!table_size(notes, row, "warning"))
            document_say(document, "%s%s%s.", has_several_runs ? input[table_size(notes, row, "run")].path : "",
                         has_several_runs ? ": " : "", table_cell(notes, row, "text").text);
    if (document->format == FORMAT_CSV) result_warn(input);
}

const char *result_kind_title(const Input *input)
{
    return input->selected_by_kind[CTI_LOCATION_GPU] || input->selected_by_kind[CTI_LOCATION_OTHER] ? "Kind" : NULL;
}

Document result_open(const Input *input)
{
    Document document = document_open(input->command->out, shared->format, input->command->verb, input->scale);
    const bool names_metric = shared_selection("metric") || !input->metric->ticks_per_second;
    document_say(&document, "%s: %s%s%s%s%s", input->about->summary, describe_locations(input).text,
                 describe_span(input).text, describe_phase(input).text, names_metric ? ", measured in " : "",
                 names_metric ? input->metric->name : "");
    document_field(&document, (Column){"input", .meaning = AS_LABEL}, cell_text(input->about->path));
    document_field(&document, (Column){"input_format", .meaning = AS_LABEL}, cell_text(input->about->format));
    document_field(&document, (Column){"metric", .meaning = AS_LABEL}, cell_text(input->metric->name));
    document_field(&document, (Column){"unit", .meaning = AS_LABEL}, cell_text(scale_unit_name(input->scale)));
    document_field(&document, (Column){"ticks_per_second", .meaning = AS_COUNT},
                   input->scale.ticks_per_second ? cell_integer(input->scale.ticks_per_second) : (Cell){0});
    document_field(&document, (Column){"selected_locations", .meaning = AS_COUNT}, cell_integer(input->selected));
    if (input->about->no_startup)
        document_field(&document, (Column){"no_startup", .meaning = AS_LABEL}, cell_bool(true));
    if (input->about->within)
        document_field(&document, (Column){"within", .meaning = AS_LABEL}, cell_text(input->about->within));
    if (!input->stream) result_say_notes(&document, input);
    return document;
}

void result_field(Document *document, CTI_Table table, const char *column)
{
    document_field(document, table_column(table, CTI_Table_find(table, column)), table_cell(table, 0, column));
}

void result_note_no_regions(Document *document)
{
    document_say(document, shared->filter_options.count ? "No region that ran passes --include and --exclude."
                                                        : "No region ran in what was selected.");
}

void result_note_cut(Document *document, size_t shown, size_t total, const char *noun)
{
    if (shown < total) document_say(document, "%zu of %s; --top 0 shows all.", shown, counted(total, noun).text);
}

void result_note_omitted(Document *document, CTI_Table table, size_t most, const char *noun)
{
    const size_t rows = CTI_Table_row_count(table);
    result_note_cut(document, cti_size_min(most, rows), rows + CTI_Table_omitted_count(table), noun);
}

int result_end(const Input *input, Document *document)
{
    static const Column damage_columns[] = {{"message", .meaning = AS_LABEL}, {0}};
    CTI_Table notes = input_table(input, "notes");
    result_field(document, input_table(input, "runs"), "repairs");
    result_field(document, input_table(input, "runs"), "partial");
    result_field(document, input_table(input, "runs"), "estimated");
    result_field(document, input_table(input, "runs"), "sampled");
    if (document->json) print_table(document, notes, (Layout){.key = "notes"}, SIZE_MAX);
    if (document->json) document_table(document, "damage", damage_columns);
    size_t damaged = 0;
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++) {
        if (strcmp(table_cell(notes, row, "topic").text, "damage") != 0) continue;
        document_row(document, (Cell[]){table_cell(notes, row, "text")});
        damaged++;
    }
    if (damaged)
        document_say(document, "This result is partial: %s could not be read whole.", counted(damaged, "file").text);
    return document_close(document);
}

int result_close(const Input *input, Document *document)
{
    if (input->stream) result_say_notes(document, input);
    document->scale = input->clock;
    result_field(document, input_table(input, "runs"), "duration");
    return result_end(input, document);
}
