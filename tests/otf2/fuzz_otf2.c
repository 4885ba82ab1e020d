/* Fuzzes the native decoder. An input is a byte of choices, two bytes that give the size of a local definition file,
 * that file, and an event file. Beyond not crashing, the inner loops must agree with the decoder that takes one record
 * at a time. */
#include "readers/core/reader.h"
#include "readers/otf2/native/native.h"
#include "tests/otf2/generate.h"

#include <cti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX / 2];

static void insist(bool holds)
{
    if (!holds) abort();
}

static void remove_folder(void)
{
    remove_trace(folder);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    insist(CTI_Init(argc, argv) == CTI_SUCCESS);
    make_trace_folder(folder, sizeof folder);
    insist(atexit(remove_folder) == 0);
    generate_trace(folder, &(trace_shape){.locations = 1, .events = 1, .contexts = true, .counters = true});
    return 0;
}

static void replace_file(const char *extension, const uint8_t *data, size_t size)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/traces/0.%s", folder, extension);
    (void)remove(path); /* truncating would make some file systems flush */
    FILE *file = fopen(path, "wb");
    insist(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

typedef struct {
    uint64_t hash;
    uint64_t latest;
    int64_t depth;
} result;

static void mix(result *self, uint64_t value)
{
    self->hash = (self->hash + value + 1) * 0x9E3779B97F4A7C15U ^ self->hash >> 31;
}

static int take(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    result *self = arg;
    for (const CTI_Record *record = records; record != records + count; record++) {
        mix(self, record->time + record->kind + location);
        if (record->kind > CTI_RECORD_LEAVE) {
            mix(self, record->message.bytes + record->message.peer); /* the bytes are also a counter's value */
            if (record->kind == CTI_RECORD_COUNTER) mix(self, record->counter);
            continue;
        }
        mix(self, record->region + (record->kind == CTI_RECORD_LEAVE ? record->inclusive : 0));
        self->depth += record->kind == CTI_RECORD_ENTER ? 1 : -1;
        insist(self->depth >= 0 && record->time >= self->latest);
        self->latest = record->time;
    }
    return CTI_SUCCESS;
}

static uint64_t read_all(CTI_Reader reader, unsigned what)
{
    result self = {0};
    const CTI_Location_summary *summary = NULL;
    insist(CTI_Reader_read(reader, 0, what, take, &self, &summary) == CTI_SUCCESS && self.depth == 0);
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        insist(row->exclusive <= row->inclusive);
        mix(&self, row->region + (uint64_t)(row->calls + row->child_calls));
        mix(&self, (uint64_t)row->inclusive + 3 * (uint64_t)row->exclusive + 5 * (uint64_t)summary->longest[i]);
    }
    for (size_t i = 0; summary->values && i < summary->row_count * reader->catalog.input.selected_metric_count; i++)
        mix(&self, (uint64_t)summary->values[i].inclusive + 3 * (uint64_t)summary->values[i].exclusive);
    for (size_t i = 0; i < summary->count_count; i++) mix(&self, summary->counts[i].count);
    mix(&self, summary->first_time + 3 * summary->last_time);
    for (const char *c = summary->damage; c && *c; c++) mix(&self, (uint64_t)*c);
    return self.hash;
}

/* A reader keeps each undefined region and each sentence of damage, so it is replaced now and then. */
static CTI_Reader current_reader(void)
{
    static CTI_Reader reader;
    static unsigned uses;
    if (uses++ % 1000 == 0) {
        insist(!reader || CTI_Reader_close(&reader) == CTI_SUCCESS);
        insist(CTI_Reader_open(CTI_GROUP_WORLD, folder, CTI_DECODER_NATIVE, &reader) == CTI_SUCCESS);
    }
    return reader;
}

static int open_stepwise(void *state, cti_otf2_archive *archive, const cti_request *request)
{
    const int status = cti_otf2_native_decoder.open(state, archive, request);
    ((cti_otf2_native *)state)->no_fast_path = true;
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3) return 0;
    const unsigned choices = data[0];
    const size_t split = 3 + (data[1] | (size_t)data[2] << 8);
    if (split > size) return 0;
    replace_file("def", data + 3, split - 3);
    replace_file("evt", data + split, size - split);

    CTI_Reader reader = current_reader();
    cti_lookahead_free(&reader->lookahead); /* it was for other files */
    reader->lookahead = (cti_lookahead){0};
    cti_otf2_archive *archive = reader->state;
    /* Real chunks are larger than any input. */
    archive->event_chunk_size = archive->definition_chunk_size = choices & 1 ? 64 : 1 << 18;
    static const char *const counters[] = {"misses", "time,misses", "misses,time,cycles"};
    insist(CTI_Reader_select_metric(reader, choices & 2 ? counters[size % 3] : "time") == CTI_SUCCESS);
    insist(CTI_Reader_select_window(reader, choices & 4 ? 9000 : 0, choices & 8 ? 40000 : UINT64_MAX) == CTI_SUCCESS);
    const unsigned what =
        (choices & 128 ? CTI_READ_COUNTS : 0) | (choices & 16 ? CTI_READ_PROFILE : 0) |
        (choices & 32 ? CTI_READ_CALLS : 0) |
        (choices & 64 ? CTI_READ_RECORDS & ~(CTI_READ_CALLS | (choices & 8 ? CTI_READ_REQUESTS : 0)) : 0);
    cti_otf2_decoder stepwise = cti_otf2_native_decoder;
    stepwise.open = open_stepwise;
    archive->decoder = &stepwise;
    const uint64_t expected = read_all(reader, what);
    archive->decoder = &cti_otf2_native_decoder;
    insist(read_all(reader, what) == expected);
    return 0;
}
