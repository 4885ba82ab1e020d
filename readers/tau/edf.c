#include "readers/tau/edf.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define METADATA_SEPARATOR " | "
#define CLOCK_PREFIX "TauTraceClockOffset"

enum { TAG_SEND = -7, TAG_RECEIVE = -8, TAG_MONOTONIC = 1 };

typedef struct {
    int64_t id, tag;
    const char *group;
    char *name;
    const char *kind;
} definition;

/* Old versions put a group that holds spaces in quotes. */
static const char *cut_group(char **rest)
{
    *rest += strspn(*rest, " \t");
    char *closing = **rest == '"' ? strchr(*rest + 1, '"') : NULL;
    if (!closing) return cti_tau_cut_word(rest);
    const char *group = *rest + 1;
    *closing = 0;
    *rest = closing + 1;
    return group;
}

static int parse_definition(const cti_tau_text *text, char *line, definition *parsed)
{
    if (!cti_tau_parse_integer(cti_tau_cut_word(&line), &parsed->id))
        return CTI_TAU_MALFORMED(text, "expected an event's id");
    parsed->group = cut_group(&line);

    /* The tag is the last word before the name, since a group such as "A | B" may be written bare. */
    bool tagged = false;
    while (*(line += strspn(line, " \t")) && *line != '"')
        tagged = cti_tau_parse_integer(cti_tau_cut_word(&line), &parsed->tag);
    parsed->name = tagged ? cti_tau_cut_quoted(&line) : NULL;
    if (!parsed->name) return CTI_TAU_MALFORMED(text, "expected a group, a tag and a name in quotes");
    parsed->kind = cti_tau_cut_word(&line);

    static const char *const kinds[] = {"EntryExit", "TriggerValue", "none", "par", NULL};
    for (const char *const *kind = kinds; *kind; kind++)
        if (strcmp(parsed->kind, *kind) == 0) return CTI_SUCCESS;
    if (*parsed->kind && text->line_ended) return CTI_SUCCESS;
    return CTI_TAU_MALFORMED(text, "cut short: expected the event's kind");
}

static cti_tau_event_kind classify(const definition *parsed)
{
    if (strcmp(parsed->kind, "EntryExit") == 0) return CTI_TAU_EVENT_CALL;
    if (strcmp(parsed->kind, "TriggerValue") == 0)
        return parsed->tag == TAG_MONOTONIC ? CTI_TAU_EVENT_COUNTER : CTI_TAU_EVENT_USER;
    if (parsed->tag == TAG_SEND) return CTI_TAU_EVENT_SEND;
    if (parsed->tag == TAG_RECEIVE) return CTI_TAU_EVENT_RECEIVE;
    if (strcmp(parsed->name, "FLUSH_CLOSE") == 0) return CTI_TAU_EVENT_CLOSE;
    return strcmp(parsed->name, "CONT_EVENT") == 0 ? CTI_TAU_EVENT_CONTINUATION : CTI_TAU_EVENT_TRACER;
}

static int add_event(cti_tau_edf *edf, int64_t id, cti_tau_event event)
{
    CTI_TRY(CTI_ARRAY_PUSH(&edf->events, event));
    return cti_map_put(&edf->event_of_id, (uint64_t)id, edf->events.count - 1);
}

static int define(cti_tau_edf *edf, const definition *parsed)
{
    cti_tau_event event = {.kind = classify(parsed)};
    char *separator = strstr(parsed->name, METADATA_SEPARATOR);
    if (event.kind == CTI_TAU_EVENT_CALL) {
        const char *name = cti_tau_normalise_name(parsed->name);
        const CTI_Class time_class = strcmp(parsed->group, "TRACER") == 0 ? CTI_CLASS_OTHER : CTI_CLASS_BY_NAME;
        CTI_TRY(cti_catalog_add_region(edf->catalog, name, parsed->group, time_class, &event.index));
    } else if (event.kind == CTI_TAU_EVENT_COUNTER) {
        size_t counter = 0;
        CTI_TRY(cti_names_intern(&edf->counters, cti_tau_normalise_name(parsed->name), &counter));
        event.index = (uint32_t)counter;
    } else if (event.kind == CTI_TAU_EVENT_USER && separator) {
        *separator = 0;
        CTI_TRY(cti_tau_metadata_add(&edf->metadata, parsed->name, separator + strlen(METADATA_SEPARATOR)));
    } else if (event.kind == CTI_TAU_EVENT_USER && strncmp(parsed->name, CLOCK_PREFIX, strlen(CLOCK_PREFIX)) != 0) {
        event.is_sampled = true;
        CTI_TRY(cti_catalog_add_counter(edf->catalog, (CTI_Counter){cti_tau_normalise_name(parsed->name), "", ""},
                                        &event.index));
    }
    edf->defines_close |= event.kind == CTI_TAU_EVENT_CLOSE;
    return add_event(edf, parsed->id, event);
}

static int read_title(cti_tau_text *text, int64_t *count)
{
    char *line;
    do CTI_TRY(cti_tau_text_line(text, &line));
    while (line && *line == '#');
    if (!line) return CTI_TAU_MALFORMED(text, "the file is empty");
    if (cti_tau_parse_integer(cti_tau_cut_word(&line), count) &&
        strcmp(cti_tau_cut_word(&line), "dynamic_trace_events") == 0)
        return CTI_SUCCESS;
    return CTI_TAU_MALFORMED(text, "expected a count and 'dynamic_trace_events'");
}

static int read_definitions(cti_tau_text *text, cti_tau_edf *edf)
{
    int64_t count = 0;
    CTI_TRY(read_title(text, &count));
    for (;;) {
        char *line;
        CTI_TRY(cti_tau_text_line(text, &line));
        if (!line) break;
        if (*line == '#') continue;
        definition parsed = {0};
        CTI_TRY(parse_definition(text, line, &parsed));
        CTI_TRY(define(edf, &parsed));
    }
    if (edf->events.count == 0) return CTI_TAU_MALFORMED(text, "cut short: no event is defined");

    /* TAU counts one event too many, except in a merged file. */
    if ((int64_t)edf->events.count + 1 >= count) return CTI_SUCCESS;
    return cti_catalog_keep(edf->catalog, &edf->too_few_events,
                            "%s: line %zu: cut short after %zu of %" PRId64 " events", edf->path, text->line_number,
                            edf->events.count, count);
}

int cti_tau_edf_load(const char *path, cti_catalog *catalog, cti_tau_edf **edf)
{
    cti_tau_edf *made = calloc(1, sizeof *made);
    if (!made) return CTI_OUT_OF_MEMORY();
    made->references = 1;
    made->catalog = catalog;
    cti_tau_text text = {0};
    int status = cti_catalog_keep_text(catalog, &made->path, path);
    if (status == CTI_SUCCESS) status = cti_tau_text_open(path, &text);
    if (status == CTI_SUCCESS) status = cti_tau_text_verify(&text, read_definitions(&text, made));
    if (status == CTI_ERR_FORMAT && made->events.count > 0)
        status = cti_catalog_keep_text(catalog, &made->bad_line, CTI_Error_message());
    cti_tau_text_close(&text);
    if (status == CTI_SUCCESS)
        *edf = made;
    else
        cti_tau_edf_release(made);
    return status;
}

void cti_tau_edf_release(cti_tau_edf *edf)
{
    if (!edf || --edf->references > 0) return;
    cti_map_free(&edf->event_of_id);
    free(edf->events.items);
    cti_names_free(&edf->counters);
    cti_tau_metadata_free(&edf->metadata);
    free(edf);
}

int cti_tau_edf_add_undefined(cti_tau_edf *edf, int64_t id, int64_t parameter, size_t *index)
{
    cti_tau_event event = {.kind = CTI_TAU_EVENT_UNDEFINED, .undefined = true};
    if (parameter == 1 || parameter == -1) {
        char name[48];
        (void)snprintf(name, sizeof name, "<region %" PRId64 ">", id);
        event.kind = CTI_TAU_EVENT_CALL;
        CTI_TRY(cti_catalog_add_region(edf->catalog, name, "", CTI_CLASS_BY_NAME, &event.index));
    }
    *index = edf->events.count;
    return add_event(edf, id, event);
}
