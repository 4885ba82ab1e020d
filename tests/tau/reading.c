#include "tests/tau/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ABOUT, METADATA, ROWS, VALUES, PATHS, USER_EVENTS, MESSAGES, DAMAGE, WARNINGS, LOCATIONS, TEXTS };

typedef struct {
    CTI_Reader reader;
    unsigned what;
    const char *location;
    FILE *texts[TEXTS];
} listing;

static void check(int status)
{
    cr_assert(status == CTI_SUCCESS, "%s", CTI_Error_message());
}

char *replaced(const char *text, const char *part, const char *by)
{
    char *result = lasting_memory(strlen(text) + text_count(text, part) * strlen(by) + 1);
    char *end = result;
    for (const char *found; (found = strstr(text, part)); text = found + strlen(part))
        end = stpcpy(mempcpy(end, text, (size_t)(found - text)), by);
    stpcpy(end, text);
    return result;
}

void gzip_files(const char *pattern)
{
    if (!WITH_ZLIB) cr_skip_test("built without zlib");
    assert_status(run(list_join(LIST("gzip", "-f"), paths_matching(scratch_path(pattern)))), 0);
}

static const char *region_name(const listing *list, size_t index)
{
    const CTI_Region *region = NULL;
    check(CTI_Reader_region(list->reader, index, &region));
    return region->name;
}

static int list_messages(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    const listing *list = arg;
    for (const CTI_Record *record = records; record < records + count; record++)
        fprintf(list->texts[MESSAGES], "%s%s %s %u tag %u: %" PRIu64 " bytes at %" PRIu64 "\n", list->location,
                record->kind == CTI_RECORD_REMOTE_SEND ? text_format(" for %u", record->sender) : "",
                record->kind == CTI_RECORD_RECEIVE ? "from" : "to", record->message.peer, record->message.tag,
                record->message.bytes, record->time);
    return CTI_SUCCESS;
}

static void list_values(const listing *list, const CTI_Location_summary *summary)
{
    const CTI_Input *input = NULL;
    check(CTI_Reader_input(list->reader, &input));
    const CTI_Values *values = summary->values;
    for (size_t row = 0; row < summary->row_count; row++) {
        fprintf(list->texts[VALUES], "%s %s", list->location, region_name(list, summary->rows[row].region));
        for (size_t i = 0; i < input->selected_metric_count; i++, values++)
            fprintf(list->texts[VALUES], " %Lg/%Lg", values->inclusive, values->exclusive);
        fputc('\n', list->texts[VALUES]);
    }
}

static const char *tree_path(const listing *list, const CTI_Tree_row tree[], size_t node)
{
    if (node == SIZE_MAX) return "";
    return text_format("%s/%s", tree_path(list, tree, tree[node].parent), region_name(list, tree[node].region));
}

static void list_summary(const listing *list, const CTI_Location_summary *summary)
{
    for (size_t i = 0; i < summary->tree_count; i++)
        fprintf(list->texts[PATHS], "%s %s: %g %Lg %Lg\n", list->location, tree_path(list, summary->tree, i),
                summary->tree[i].calls, summary->tree[i].inclusive, summary->tree[i].exclusive);
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        const char *name = region_name(list, row->region);
        if (strpbrk(name, ",\"")) name = text_format("\"%s\"", replaced(name, "\"", "\"\""));
        fprintf(list->texts[ROWS], "%s,%s,%.17g,%.17Lg,%.17Lg\n", list->location, name, row->calls, row->inclusive,
                row->exclusive);
    }
    if (summary->values) list_values(list, summary);
    for (size_t i = 0; i < summary->path_count; i++) {
        const CTI_Path_row *path = &summary->paths[i];
        fprintf(list->texts[PATHS], "%s ", list->location);
        for (size_t at = 0; at < path->depth; at++)
            fprintf(list->texts[PATHS], "/%s", region_name(list, path->regions[at]));
        fprintf(list->texts[PATHS], ": %g %Lg %Lg\n", path->calls, path->inclusive, path->exclusive);
    }
    for (size_t i = 0; i < summary->user_event_count; i++) {
        const CTI_User_event_row *event = &summary->user_events[i];
        fprintf(list->texts[USER_EVENTS], "%s %s: %g from %g to %g, mean %g, squares %g\n", list->location, event->name,
                event->count, event->min, event->max, event->mean, event->sum_of_squares);
    }
    for (size_t i = 0; i < summary->peer_count; i++)
        fprintf(list->texts[MESSAGES], "%s to %d: %" PRIu64 " messages, %" PRIu64 " bytes\n", list->location,
                summary->peers[i].peer, summary->peers[i].messages, summary->peers[i].bytes);
    if (summary->damage) fprintf(list->texts[DAMAGE], "%s\n", summary->damage);
}

static void list_input(listing *list, reading *result)
{
    const CTI_Input *input = NULL;
    check(CTI_Reader_input(list->reader, &input));
    result->start = input->start;
    result->end = input->end;
    fprintf(list->texts[ABOUT], "%s; %s;", input->summary, input->producer);
    for (size_t i = 0; i < input->metric_count; i++) {
        const CTI_Metric *metric = NULL;
        check(CTI_Reader_metric(list->reader, i, &metric));
        fprintf(list->texts[ABOUT], " %s%s", metric->name, metric->ticks_per_second ? "*" : "");
    }
    for (size_t i = 0; i < input->metadata_count; i++)
        fprintf(list->texts[METADATA], "%s: %s\n", input->metadata[i].key, input->metadata[i].value);

    for (size_t i = 0; i < input->location_count; i++) {
        const CTI_Location *location = NULL;
        const CTI_Location_summary *summary = NULL;
        check(CTI_Reader_location(list->reader, i, &location));
        list->location = location->name;
        fprintf(list->texts[LOCATIONS], "%s: %s %u of rank %d\n", location->name,
                CTI_Location_kind_name(location->kind), location->number_in_process, location->rank);
        check(CTI_Reader_read(list->reader, i, list->what, list_messages, list, &summary));
        list_summary(list, summary);
        result->invalid_values += summary->invalid_values;
    }

    const CTI_Faults *faults = NULL;
    if (CTI_Reader_faults(list->reader, &faults) != CTI_SUCCESS) return;
    for (size_t i = 0; i < faults->warning_count; i++)
        fprintf(list->texts[WARNINGS], "%s\n", faults->warnings[i] + strlen(input->path) + strlen(": "));
}

reading read_input(const char *path, const char *metric)
{
    return read_input_with(path, metric, 0);
}

reading read_input_with(const char *path, const char *metric, unsigned what)
{
    listing list = {.what = CTI_READ_PROFILE | CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_REMOTE_SENDS | what};
    char *texts[TEXTS];
    size_t sizes[TEXTS];
    for (int i = 0; i < TEXTS; i++) list.texts[i] = open_memstream(&texts[i], &sizes[i]);

    reading result = {.error = ""};
    check(CTI_Init(NULL, NULL));
    if (CTI_Reader_open(CTI_GROUP_WORLD, path, CTI_DECODER_AUTO, &list.reader) == CTI_SUCCESS) {
        if (metric) check(CTI_Reader_select_metric(list.reader, metric));
        list_input(&list, &result);
        check(CTI_Reader_close(&list.reader));
    } else {
        result.error = text_format("%s", CTI_Error_message());
    }
    check(CTI_Finalize());

    const char **kept[TEXTS] = {&result.about,    &result.metadata,    &result.rows,     &result.values,
                                &result.paths,    &result.user_events, &result.messages, &result.damage,
                                &result.warnings, &result.locations};
    for (int i = 0; i < TEXTS; i++) {
        fclose(list.texts[i]);
        *kept[i] = text_format("%s", texts[i]);
        free(texts[i]);
    }
    return result;
}

reading read_profile_bytes(const char *bytes, size_t size)
{
    file_write(scratch_path("one/profile.0.0.0"), bytes, size);
    return read_input(scratch_path("one"), NULL);
}

reading read_profile(const char *text)
{
    return read_profile_bytes(text, strlen(text));
}

void assert_lines(const char *found, const char *expected)
{
    const char *framed = text_format("\n%s", found);
    for (const char *line = expected, *end; (end = strchr(line, '\n')); line = end + 1)
        assert_contains(framed, text_format("\n%.*s\n", (int)(end - line), line));
    cr_assert(strlen(found) == strlen(expected), "found:\n%s\nexpected:\n%s", found, expected);
}

void assert_whole(reading result, const char *rows)
{
    assert_lines(text_format("%s%s", result.error, result.damage), "");
    assert_lines(result.rows, rows);
}
