/* The threads that read ahead for a stream. They are the ranks of a CTI_Run. */
#include "analysis/base/require.h"
#include "analysis/records/stream.h"
#include "cti/analysis.h"
#include "cti/collective.h"
#include "cti/interrupt.h"
#include "cti/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    CTI_Stream stream;
    size_t rank;
    CTI_Reader reader;
    RowSource source;
    Ring *ring;
    Chunk *chunk; /* the one that is being filled */
} Worker;

static void wake_everyone(CTI_Stream stream)
{
    pthread_cond_broadcast(&stream->changed);
    for (size_t i = 0; i < stream->request.threads; i++) pthread_cond_signal(&stream->rings[i].has_room);
}

void stream_fail(CTI_Stream stream, int result)
{
    pthread_mutex_lock(&stream->lock);
    if (stream->result == CTI_SUCCESS) {
        stream->result = result;
        (void)snprintf(stream->message, sizeof stream->message, "%s", CTI_Error_message());
    }
    stream->stop = true;
    wake_everyone(stream);
    pthread_mutex_unlock(&stream->lock);
}

void stream_advance(CTI_Stream stream, StreamPhase phase)
{
    pthread_mutex_lock(&stream->lock);
    if (stream->phase < phase) {
        stream->phase = phase;
        wake_everyone(stream);
    }
    pthread_mutex_unlock(&stream->lock);
}

/* Opening */

static int find_code(CTI_Stream stream, Dictionary *dictionary, const char *name, int32_t *code)
{
    pthread_mutex_lock(&stream->lock);
    const int result = dictionary_code(dictionary, name, code);
    pthread_mutex_unlock(&stream->lock);
    return result;
}

static int learn_region(Worker *worker)
{
    CTI_Stream stream = worker->stream;
    const CTI_Region *region = NULL;
    CTI_TRY(CTI_Reader_region(worker->reader, worker->source.regions.count, &region));
    int32_t code = HIDDEN_REGION;
    if (filter_keeps(&stream->request.filter, region->name))
        CTI_TRY(find_code(stream, &stream->region_names, region->name, &code));
    return CTI_ARRAY_PUSH(&worker->source.regions, code);
}

static int learn_counter(Worker *worker)
{
    const CTI_Counter *counter = NULL;
    CTI_TRY(CTI_Reader_counter(worker->reader, worker->source.counters.count, &counter));
    char *scoped = NULL;
    if (*counter->scope && asprintf(&scoped, "%s (%s)", counter->name, counter->scope) < 0) return CTI_OUT_OF_MEMORY();
    int32_t code = 0;
    const int result =
        find_code(worker->stream, &worker->stream->counter_names, scoped ? scoped : counter->name, &code);
    free(scoped);
    return result == CTI_SUCCESS ? CTI_ARRAY_PUSH(&worker->source.counters, code) : result;
}

/* Reading can add regions and counters, so this is also called for each batch of records. */
static int learn_names(Worker *worker)
{
    size_t regions = 0;
    size_t counters = 0;
    CTI_TRY(CTI_Reader_region_count(worker->reader, &regions));
    CTI_TRY(CTI_Reader_counter_count(worker->reader, &counters));
    while (worker->source.regions.count < regions) CTI_TRY(learn_region(worker));
    while (worker->source.counters.count < counters) CTI_TRY(learn_counter(worker));
    return CTI_SUCCESS;
}

/* The fields of samples come last. Most traces have none, and empty columns would cost a quarter more. */
static size_t count_fields(CTI_Stream stream)
{
    const unsigned kinds = stream->request.kinds;
    const bool has_samples =
        kinds == ALL_KINDS ? stream->counter_names.names.texts.count > 0 : kinds >> CTI_RECORD_COUNTER & 1;
    const Field *fields = stream->request.format->fields;
    size_t count = 0;
    while (fields[count].name && (has_samples || fields[count].role != FIELD_COUNTER)) count++;
    return count;
}

static int settle_columns(CTI_Stream stream)
{
    stream->field_count = count_fields(stream);
    CTI_TRY(dictionary_sort(&stream->region_names));
    return dictionary_sort(&stream->counter_names);
}

/* Collective. Workers may know different names, so the order in which they add them is a matter of timing. */
static int list_names(Worker *worker)
{
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, learn_names(worker)));
    worker->source.regions.count = worker->source.counters.count = 0;
    return CTI_Agree(CTI_GROUP_WORLD, worker->rank == 0 ? settle_columns(worker->stream) : CTI_SUCCESS);
}

/* Every part of a trace gets the names of all selected locations, so that their codes agree. */
static int list_locations(CTI_Stream stream, CTI_Reader reader, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const CTI_Location *location = NULL;
        CTI_TRY(CTI_Reader_location(reader, i, &location));
        if (!location->selected) continue;
        int32_t code = 0;
        CTI_TRY(dictionary_code(&stream->location_names, location->name, &code));
        CTI_TRY(CTI_ARRAY_PUSH(&stream->locations, (StreamLocation){i, code}));
    }
    const size_t first = stream->locations.count * stream->request.part / stream->request.parts;
    const size_t end = stream->locations.count * (stream->request.part + 1) / stream->request.parts;
    for (size_t i = first; i < end; i++) stream->locations.items[i - first] = stream->locations.items[i];
    stream->locations.count = end - first;
    return CTI_SUCCESS;
}

static int describe_input(CTI_Stream stream, CTI_Reader reader)
{
    const StreamRequest *request = &stream->request;
    const CTI_Input *input = NULL;
    const CTI_Metric *metric = NULL;
    CTI_TRY(CTI_Reader_input(reader, &input));
    CTI_TRY(CTI_Reader_metric(reader, input->metric, &metric));
    CTI_TRY(require_trace(input, request->format->name));
    if (!input->ticks_per_second && request->unit < UNIT_TICKS)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s has no timer resolution, so its times are in ticks", request->path);
    stream->clock = ticks_per_unit((Scale){input->ticks_per_second, request->unit});
    stream->metric = ticks_per_unit((Scale){metric->ticks_per_second, request->unit});
    return list_locations(stream, reader, input->location_count);
}

/* Collective. */
static int open_input(Worker *worker)
{
    CTI_Stream stream = worker->stream;
    const StreamRequest *request = &stream->request;
    CTI_TRY(CTI_Reader_open_with(CTI_GROUP_WORLD, request->path, request->selection.items, request->selection.count,
                                 &worker->reader));
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, worker->rank == 0 ? describe_input(stream, worker->reader) : CTI_SUCCESS));
    worker->source = (RowSource){stream->clock, stream->metric, .kinds = request->kinds,
                                 .shows_no_region = filter_keeps(&request->filter, "")};
    CTI_TRY(CTI_Reader_span(worker->reader, &worker->source.origin, NULL));
    return list_names(worker);
}

/* Reading */

static int begin_chunk(Worker *worker)
{
    CTI_Stream stream = worker->stream;
    Ring *ring = worker->ring;
    pthread_mutex_lock(&stream->lock);
    while (ring->filled - ring->taken == RING_CHUNKS && !stream->stop)
        pthread_cond_wait(&ring->has_room, &stream->lock);
    pthread_mutex_unlock(&stream->lock);
    CTI_TRY(CTI_Interrupt_poll());
    if (!ring->chunks) ring->chunks = malloc(RING_CHUNKS * sizeof *ring->chunks);
    if (!ring->chunks) return CTI_OUT_OF_MEMORY();
    worker->chunk = &ring->chunks[ring->filled % RING_CHUNKS];
    worker->chunk->count = 0;
    return CTI_SUCCESS;
}

static void end_chunk(Worker *worker, bool ends_location)
{
    worker->chunk->ends_location = ends_location;
    pthread_mutex_lock(&worker->stream->lock);
    worker->ring->filled++;
    pthread_mutex_unlock(&worker->stream->lock);
    pthread_cond_signal(&worker->stream->changed);
}

static int add_records(size_t location, const CTI_Record *records, size_t count, void *arg)
{
    (void)location;
    Worker *worker = arg;
    CTI_TRY(learn_names(worker));
    while (count) {
        const size_t some = cti_size_min(count, CHUNK_ROWS - worker->chunk->count);
        CTI_TRY(worker->stream->request.format->add(&worker->source, records, some, worker->chunk));
        records += some;
        count -= some;
        if (worker->chunk->count < CHUNK_ROWS) continue;
        end_chunk(worker, false);
        CTI_TRY(begin_chunk(worker));
    }
    return CTI_SUCCESS;
}

static int read_locations(Worker *worker)
{
    CTI_Stream stream = worker->stream;
    const unsigned what = record_kinds_reads(stream->request.kinds);
    for (size_t i = worker->rank; i < stream->locations.count; i += stream->request.threads) {
        worker->source.location = stream->locations.items[i].code;
        worker->source.calls_begun = 0;
        CTI_TRY(begin_chunk(worker));
        CTI_TRY(CTI_Reader_read(worker->reader, stream->locations.items[i].index, what, add_records, worker, NULL));
        end_chunk(worker, true);
    }
    return CTI_SUCCESS;
}

/* Ending */

/* The caller may take any time over its rows, and a collective would count that against CTI_TIMEOUT. */
static int await_caller(const Worker *worker)
{
    CTI_Stream stream = worker->stream;
    pthread_mutex_lock(&stream->lock);
    while (stream->phase < STREAM_TAKEN && !stream->stop) pthread_cond_wait(&worker->ring->has_room, &stream->lock);
    pthread_mutex_unlock(&stream->lock);
    return CTI_Interrupt_poll();
}

static int keep_warning(CTI_Stream stream, const char *text, bool is_damage)
{
    if (is_damage && stream->request.strict) return CTI_FAIL(CTI_ERR_FORMAT, "--strict forbids damage: %s", text);
    if (is_damage) stream->partial = true;
    return cti_names_intern(&stream->warnings, text, &(size_t){0});
}

static int keep_notes(CTI_Stream stream, CTI_Analysis analysis)
{
    CTI_Table notes = CTI_Analysis_table(analysis, "notes");
    for (size_t row = 0; row < CTI_Table_row_count(notes); row++) {
        const char *topic = CTI_Table_text(notes, row, CTI_Table_find(notes, "topic"));
        const char *text = CTI_Table_text(notes, row, CTI_Table_find(notes, "text"));
        CTI_TRY(keep_warning(stream, text, strcmp(topic, "damage") == 0));
    }
    return CTI_SUCCESS;
}

/* Collective. An analysis of nothing tells of the faults that the reader has met. */
static int find_warnings(const Worker *worker)
{
    CTI_Stream stream = worker->stream;
    /* Where nothing of one part could be read, the others may be whole. */
    const CTI_Faults *faults = NULL;
    int result = CTI_Reader_faults(worker->reader, &faults);
    if (result == CTI_ERR_FORMAT && stream->request.parts > 1)
        return worker->rank == 0 ? keep_warning(stream, CTI_Error_message(), true) : CTI_SUCCESS;
    CTI_TRY(result);

    CTI_Analysis analysis = NULL;
    result = CTI_Analysis_create(CTI_GROUP_WORLD, &worker->reader, 1, &analysis);
    if (result == CTI_SUCCESS && stream->request.strict) result = CTI_Analysis_set(analysis, "strict", "true");
    result = CTI_Agree(CTI_GROUP_WORLD, result);
    if (result == CTI_SUCCESS) result = CTI_Analysis_run(analysis);
    if (result == CTI_SUCCESS) result = keep_notes(stream, analysis);
    (void)CTI_Analysis_free(&analysis);
    return result;
}

static int serve(Worker *worker)
{
    CTI_TRY(open_input(worker));
    stream_advance(worker->stream, STREAM_READING);
    int result = read_locations(worker);
    if (result == CTI_SUCCESS) result = await_caller(worker);
    if (result != CTI_SUCCESS) stream_fail(worker->stream, result);
    CTI_TRY(CTI_Agree(CTI_GROUP_WORLD, result));
    return find_warnings(worker);
}

static int run_worker(void *arg)
{
    CTI_Stream stream = arg;
    background_enter(&stream->stop);
    int rank = 0;
    CTI_TRY(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    Worker worker = {.stream = stream, .rank = (size_t)rank, .ring = &stream->rings[rank]};
    const int result = serve(&worker);
    if (result != CTI_SUCCESS) stream_fail(stream, result);
    (void)CTI_Reader_close(&worker.reader);
    free(worker.source.regions.items);
    free(worker.source.counters.items);
    free(worker.source.open_calls.items);
    return result;
}

void *stream_work(void *arg)
{
    CTI_Stream stream = arg;
    const int result = CTI_Run((int)stream->request.threads, run_worker, stream);
    if (result != CTI_SUCCESS) stream_fail(stream, result);
    stream_advance(stream, STREAM_ENDED);
    return NULL;
}
