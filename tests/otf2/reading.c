#include "tests/otf2/reading.h"

#include "cti/base/array.h"
#include "tests/otf2/baseline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void start_cti(void)
{
    ok(CTI_Init(NULL, NULL));
}

void end_cti(void)
{
    ok(CTI_Finalize());
}

void ok(int status)
{
    if (status != CTI_SUCCESS) cr_assert_fail("%s: %s", CTI_Error_name(status), CTI_Error_message());
}

void assert_fails(int status, int expected, const char *part_of_message)
{
    cr_assert_eq(status, expected, "got %s: %s", CTI_Error_name(status), CTI_Error_message());
    assert_contains(CTI_Error_message(), part_of_message);
}

void assert_same_text(const char *actual, const char *expected)
{
    size_t at = 0;
    while (actual[at] && actual[at] == expected[at]) at++;
    const size_t from = at > 100 ? at - 100 : 0;
    cr_assert_eq(actual[at], expected[at], "at byte %zu, got\n%.300s\nand expected\n%.300s", at, actual + from,
                 expected + from);
}

const char *generated(trace_shape shape)
{
    const char *folder = scratch_folder();
    generate_trace(folder, &shape);
    return folder;
}

CTI_Reader open_reader(const char *path, CTI_Decoder decoder)
{
    CTI_Reader reader = CTI_READER_NULL;
    ok(CTI_Reader_open(CTI_GROUP_WORLD, path, decoder, &reader));
    return reader;
}

size_t location_count(CTI_Reader reader)
{
    const CTI_Input *input = NULL;
    ok(CTI_Reader_input(reader, &input));
    return input->location_count;
}

const char *region_name(CTI_Reader reader, size_t index)
{
    const CTI_Region *region = NULL;
    ok(CTI_Reader_region(reader, index, &region));
    return region->name;
}

const CTI_Faults *faults_of(CTI_Reader reader)
{
    const CTI_Faults *faults = NULL;
    ok(CTI_Reader_faults(reader, &faults));
    return faults;
}

/* A stream that becomes a lasting string. */
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} page;

static void page_open(page *self)
{
    self->out = open_memstream(&self->text, &self->size);
    if (!self->out) abort();
}

static const char *page_close(page *self)
{
    if (fclose(self->out) != 0) abort();
    const char *text = text_format("%s", self->text);
    free(self->text);
    return text;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *sorted_lines(const char *text)
{
    char **lines = lasting_memory((text_count(text, "\n") + 1) * sizeof *lines);
    size_t count = 0;
    char *rest = text_format("%s", text);
    for (char *line = NULL; (line = strtok_r(rest, "\n", &rest));) lines[count++] = line;
    qsort(lines, count, sizeof *lines, by_text);
    page sorted;
    page_open(&sorted);
    for (size_t i = 0; i < count; i++) (void)fprintf(sorted.out, "%s\n", lines[i]);
    return page_close(&sorted);
}

const char *without_quotes(const char *text)
{
    char *copy = lasting_memory(strlen(text) + 1);
    for (char *out = copy; *text; text++)
        if (*text != '"') *out++ = *text;
    return copy;
}

int ignore_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location, (void)records, (void)count, (void)arg;
    return CTI_SUCCESS;
}

const char *baseline_text(const char *anchor)
{
    page rows;
    page_open(&rows);
    baseline_profile(anchor, rows.out);
    return sorted_lines(page_close(&rows));
}

static void write_rows(CTI_Reader reader, size_t index, const CTI_Location_summary *summary, FILE *out)
{
    const CTI_Location *location = NULL;
    ok(CTI_Reader_location(reader, index, &location));
    for (const CTI_Profile_row *row = summary->rows; row && row != summary->rows + summary->row_count; row++)
        (void)fprintf(out, "%s,\"%s\",%.0f,%" PRIu64 ",%" PRIu64 "\n", location->name, region_name(reader, row->region),
                      row->calls, (uint64_t)row->inclusive, (uint64_t)row->exclusive);
}

typedef struct {
    CTI_Reader reader;
    FILE *out; /* or NULL */
    uint64_t hash;
    uint64_t latest;
    CTI_ARRAY(uint32_t) open;
} listener;

static void mix(listener *self, uint64_t value)
{
    self->hash = (self->hash ^ value) * 0x9E3779B97F4A7C15U + (self->hash >> 29);
}

static int take_call(listener *self, const CTI_Record *record)
{
    const bool entering = record->kind == CTI_RECORD_ENTER;
    if (record->time < self->latest) return CTI_Error_set(CTI_ERR_STATE, "time went backwards");
    self->latest = record->time;
    mix(self, record->region * 2 + record->clipped);
    if (self->out)
        (void)fprintf(self->out, "%s%c%s@%" PRIu64, record->clipped ? "~" : "", entering ? '+' : '-',
                      region_name(self->reader, record->region), record->time);
    if (entering) return CTI_ARRAY_PUSH(&self->open, record->region);
    mix(self, record->inclusive);
    if (self->out) (void)fprintf(self->out, "=%" PRIu64, record->inclusive);
    if (self->open.count > 0 && self->open.items[--self->open.count] == record->region) return CTI_SUCCESS;
    return CTI_Error_set(CTI_ERR_STATE, "a leave does not match its enter");
}

static void take_message(listener *self, const CTI_Record *record)
{
    const bool collective = record->kind == CTI_RECORD_COLLECTIVE;
    mix(self, collective ? record->operation : record->message.peer);
    mix(self, collective ? record->collective.sent : record->message.bytes);
    mix(self, collective ? record->collective.received : record->message.tag);
    if (self->out && collective)
        (void)fprintf(self->out, "*%s@%" PRIu64, CTI_Collective_name(record->operation), record->time);
    else if (self->out)
        (void)fprintf(self->out, "%c%" PRIu32 "@%" PRIu64, record->kind == CTI_RECORD_SEND ? '>' : '<',
                      record->message.peer, record->time);
}

static int take(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    listener *self = arg;
    for (const CTI_Record *record = records; record != records + count; record++) {
        if (self->out && self->hash) (void)fputc(' ', self->out);
        mix(self, record->time + location + 1);
        mix(self, record->kind);
        if (record->kind <= CTI_RECORD_LEAVE)
            CTI_TRY(take_call(self, record));
        else
            take_message(self, record);
    }
    return CTI_SUCCESS;
}

static const CTI_Location_summary *listen_to(listener *self, size_t location, unsigned what)
{
    const CTI_Location_summary *summary = NULL;
    ok(CTI_Reader_read(self->reader, location, what, take, self, &summary));
    free(self->open.items);
    if (self->open.count > 0) cr_assert_fail("calls stay open");
    return summary;
}

const char *profile_text(CTI_Reader reader, unsigned what)
{
    page rows;
    page_open(&rows);
    for (size_t i = 0; i < location_count(reader); i++)
        write_rows(reader, i, listen_to(&(listener){.reader = reader}, i, what | CTI_READ_PROFILE), rows.out);
    return sorted_lines(page_close(&rows));
}

const char *record_text(CTI_Reader reader, size_t location, unsigned what)
{
    page words;
    page_open(&words);
    (void)listen_to(&(listener){.reader = reader, .out = words.out}, location, what);
    return page_close(&words);
}

const char *digest(CTI_Reader reader, unsigned what)
{
    page all;
    page_open(&all);
    const CTI_Input *input = NULL;
    ok(CTI_Reader_input(reader, &input));
    for (size_t i = 0; i < location_count(reader); i++) {
        listener self = {.reader = reader};
        const CTI_Location_summary *summary = listen_to(&self, i, what);
        (void)fprintf(all.out, "records %" PRIx64 ", times %" PRIu64 " to %" PRIu64 ", damage %s\n", self.hash,
                      summary->first_time, summary->last_time, summary->damage ? summary->damage : "none");
        write_rows(reader, i, summary, all.out);
        for (size_t row = 0; row < summary->row_count; row++) (void)fprintf(all.out, "%.0Lf\n", summary->longest[row]);
        for (size_t k = 0; summary->values && k < summary->row_count * input->selected_metric_count; k++)
            (void)fprintf(all.out, "%.0Lf %.0Lf\n", summary->values[k].inclusive, summary->values[k].exclusive);
        for (size_t kind = 0; kind < summary->count_count; kind++)
            (void)fprintf(all.out, "%s %" PRIu64 "\n", summary->counts[kind].kind, summary->counts[kind].count);
    }
    return page_close(&all);
}
