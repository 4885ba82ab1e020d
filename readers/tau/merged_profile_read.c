#include "readers/tau/merged_profile.h"

#include "readers/tau/xml.h"

#include <stdlib.h>
#include <string.h>

/* A timer's line holds an id, two counts, and two values for each metric. */
enum { MAX_METRICS = 256, LEADING_NUMBERS = 3 };

typedef struct {
    const cti_tau_merged_profile *file;
    size_t scope;
    cti_tau_profile *profiles; /* the first also gets the user events and the metadata */
    size_t profile_count;
    cti_tau_text *text;
    cti_tau_token token;
    size_t metric_count;
    size_t columns[CTI_MAX_SELECTED_METRICS]; /* of each profile's metric */
} thread_reader;

static int find(thread_reader *reader, cti_tau_id_kind kind, double id, const cti_tau_definition **definition)
{
    *definition = cti_tau_merged_profile_find(reader->file, reader->scope, kind, id);
    return *definition ? CTI_SUCCESS : CTI_TAU_MALFORMED(reader->text, "id %.0f is not defined", id);
}

static int find_columns(thread_reader *reader, char *ids)
{
    reader->metric_count = 0;
    for (size_t i = 0; i < reader->profile_count; i++) reader->columns[i] = CTI_ABSENT;
    for (char *word; *(word = cti_tau_cut_word(&ids)); reader->metric_count++) {
        if (reader->metric_count == MAX_METRICS)
            return CTI_TAU_MALFORMED(reader->text, "more than %d metrics", MAX_METRICS);
        double id = 0;
        const cti_tau_definition *metric = NULL;
        CTI_TRY(cti_tau_parse_numbers(reader->text, word, 1, &id));
        CTI_TRY(find(reader, CTI_TAU_METRIC_ID, id, &metric));
        for (size_t i = 0; i < reader->profile_count; i++)
            if (strcmp(metric->name, reader->profiles[i].metric) == 0) reader->columns[i] = reader->metric_count;
    }
    for (size_t i = 0; i < reader->profile_count; i++)
        if (reader->columns[i] == CTI_ABSENT)
            return CTI_TAU_MALFORMED(reader->text, "this thread did not measure %.200s", reader->profiles[i].metric);
    return CTI_SUCCESS;
}

static int add_timer(thread_reader *reader, char *line)
{
    double numbers[LEADING_NUMBERS + 2 * MAX_METRICS];
    const cti_tau_definition *timer = NULL;
    CTI_TRY(cti_tau_parse_numbers(reader->text, line, LEADING_NUMBERS + 2 * reader->metric_count, numbers));
    CTI_TRY(find(reader, CTI_TAU_TIMER_ID, numbers[0], &timer));
    for (size_t i = 0; i < reader->profile_count; i++) {
        const double *values = &numbers[LEADING_NUMBERS + 2 * reader->columns[i]];
        CTI_TRY(cti_tau_profile_add_timer(&reader->profiles[i], timer->name, timer->groups,
                                          (const double[]){numbers[1], numbers[2], values[0], values[1]}));
    }
    return CTI_SUCCESS;
}

static int add_user_event(thread_reader *reader, char *line)
{
    double numbers[1 + CTI_TAU_USER_EVENT_NUMBERS];
    const cti_tau_definition *event = NULL;
    CTI_TRY(cti_tau_parse_numbers(reader->text, line, 1 + CTI_TAU_USER_EVENT_NUMBERS, numbers));
    CTI_TRY(find(reader, CTI_TAU_USER_EVENT_ID, numbers[0], &event));
    return cti_tau_profile_add_user_event(reader->profiles, event->name, numbers + 1);
}

static int next_token(thread_reader *reader)
{
    CTI_TRY(cti_tau_xml_next(reader->text, CTI_TAU_UNTIL_TAG_OR_LINE_END, &reader->token));
    return reader->token.at_end ? CTI_TAU_MALFORMED(reader->text, "cut short: expected </profile_xml>") : CTI_SUCCESS;
}

static int read_lines(thread_reader *reader, int (*add)(thread_reader *, char *))
{
    do {
        CTI_TRY(next_token(reader));
        char *line = reader->token.text;
        if (line[strspn(line, " \t")]) CTI_TRY(add(reader, line));
    } while (!*reader->token.tag);
    return CTI_SUCCESS;
}

static int read_timers(thread_reader *reader)
{
    char *ids = NULL;
    CTI_TRY(cti_tau_xml_attribute(reader->text, &reader->token, "metrics", &ids));
    const int status = find_columns(reader, ids);
    free(ids);
    CTI_TRY(status);
    return read_lines(reader, add_timer);
}

static void go_to(cti_tau_text *text, cti_tau_position position)
{
    cti_file_seek(&text->file, position.offset);
    text->line_number = position.line_number;
    text->line_ended = false;
}

static int read_thread(thread_reader *reader)
{
    const cti_tau_scope *scope = &reader->file->scopes.items[reader->scope];
    if (scope->metadata.offset) {
        go_to(reader->text, scope->metadata);
        CTI_TRY(cti_tau_metadata_read(reader->text, &reader->profiles->metadata));
    }
    if (!scope->profile.offset) return CTI_SUCCESS;
    go_to(reader->text, scope->profile);
    do {
        CTI_TRY(next_token(reader));
        if (cti_tau_xml_is(&reader->token, "interval_data")) CTI_TRY(read_timers(reader));
        if (cti_tau_xml_is(&reader->token, "atomic_data")) CTI_TRY(read_lines(reader, add_user_event));
    } while (!cti_tau_xml_is(&reader->token, "/profile"));
    return CTI_SUCCESS;
}

int cti_tau_merged_profile_read(cti_tau_merged_profile *file, size_t location, cti_tau_profile profiles[], size_t count)
{
    thread_reader reader = {file, file->scope_of_location.items[location], profiles, count, .text = &file->text};
    CTI_TRY(read_thread(&reader));

    /* Threads past the damage are unknown, so the last one that is known reports it. */
    const bool reports_damage = file->damage && location + 1 == file->scope_of_location.count;
    return reports_damage ? CTI_FAIL(CTI_ERR_FORMAT, "%s", file->damage) : CTI_SUCCESS;
}
