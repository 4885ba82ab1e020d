#include "tools/cli/result.h"

#include "tools/cli/faults.h"
#include "tools/cli/shared.h"

typedef struct {
    char text[256];
} Phrase;

static Number since_start(const Input *input, uint64_t time)
{
    const uint64_t start = input->about->start;
    return number_readable(cell_integer(time > start ? time - start : 0), AS_AMOUNT, input->clock);
}

static Phrase describe_span(const Input *input)
{
    Phrase phrase = {""};
    const CTI_Input *about = input->about;
    if (shared->from.text || shared->to.text)
        (void)snprintf(phrase.text, sizeof phrase.text, ", from %s to %s", since_start(input, input->from).text,
                       shared->to.text ? since_start(input, input->to).text : "the end");
    else if (about->end > about->start)
        (void)snprintf(phrase.text, sizeof phrase.text, ", %s", since_start(input, about->end).text);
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
                                 kind_names[kind]);
        separator = ", ";
    }
    (void)snprintf(phrase.text + used, sizeof phrase.text - used, ")");
    return phrase;
}

Document result_open(const Input *input)
{
    Document document = document_open(input->command->out, shared->format, input->command->verb, input->scale);
    const bool names_metric = shared->metric || !input->metric->ticks_per_second;
    document_say(&document, "%s: %s%s%s%s", input->about->summary, describe_locations(input).text,
                 describe_span(input).text, names_metric ? ", measured in " : "",
                 names_metric ? input->metric->name : "");
    document_field(&document, (Column){"input", .meaning = AS_LABEL}, cell_text(input->about->path));
    document_field(&document, (Column){"input_format", .meaning = AS_LABEL}, cell_text(input->about->format));
    document_field(&document, (Column){"metric", .meaning = AS_LABEL}, cell_text(input->metric->name));
    document_field(&document, (Column){"unit", .meaning = AS_LABEL}, cell_text(scale_unit_name(input->scale)));
    document_field(&document, (Column){"ticks_per_second", .meaning = AS_COUNT},
                   input->scale.ticks_per_second ? cell_integer(input->scale.ticks_per_second) : (Cell){0});
    document_field(&document, (Column){"selected_locations", .meaning = AS_COUNT}, cell_integer(input->selected));
    return document;
}

Cell cell_location(const Input *input, size_t location)
{
    return cell_text(input_location(input, location)->name);
}

void result_note_no_regions(Document *document)
{
    document_say(document, filter_is_set(&shared->filter) ? "No region that ran passes --include and --exclude."
                                                          : "No region ran in what was selected.");
}

void result_note_cut(Document *document, size_t shown, size_t total, const char *noun)
{
    if (shown < total) document_say(document, "%zu of %s; --top 0 shows all.", shown, counted(total, noun).text);
}

int result_close(const Input *input, Document *document)
{
    static const Column damage_columns[] = {{"message", .meaning = AS_LABEL}, {0}};
    const CTI_Faults *faults = input->faults;
    document_field(document, (Column){"repairs", .meaning = AS_COUNT}, cell_integer(faults_repair_count(faults)));
    document_field(document, (Column){"partial", .meaning = AS_LABEL}, cell_bool(faults->damage_count));
    if (document->format == FORMAT_JSON) {
        document_table(document, "damage", damage_columns);
        for (size_t i = 0; i < faults->damage_count; i++)
            document_row(document, (Cell[]){cell_text(faults->damage[i])});
    }
    if (faults->damage_count)
        document_say(document, "This result is partial: %s could not be read whole.",
                     counted(faults->damage_count, "file").text);
    return document_close(document);
}
