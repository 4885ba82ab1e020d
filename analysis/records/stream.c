/* The caller's side of a stream: it joins the workers' chunks into batches. */
#include "analysis/records/stream.h"

#include "cti/interrupt.h"

#include <stdlib.h>

/* Call it under the lock, which it lets go of for a while. Fails once the stream has. */
static int wait_for_change(CTI_Stream stream)
{
    if (stream->result != CTI_SUCCESS) return CTI_FAIL(stream->result, "%s", stream->message);
    const struct timespec deadline = background_deadline();
    if (pthread_cond_timedwait(&stream->changed, &stream->lock, &deadline) == 0) return CTI_SUCCESS;
    pthread_mutex_unlock(&stream->lock);
    const int result = CTI_Interrupt_poll();
    pthread_mutex_lock(&stream->lock);
    return result;
}

static int await_phase(CTI_Stream stream, StreamPhase phase)
{
    int result = CTI_SUCCESS;
    pthread_mutex_lock(&stream->lock);
    while (result == CTI_SUCCESS && (stream->phase < phase || stream->result != CTI_SUCCESS))
        result = wait_for_change(stream);
    pthread_mutex_unlock(&stream->lock);
    return result;
}

static int await_chunk(CTI_Stream stream, const Ring *ring)
{
    int result = CTI_Interrupt_poll();
    pthread_mutex_lock(&stream->lock);
    while (result == CTI_SUCCESS && (ring->filled == ring->taken || stream->result != CTI_SUCCESS))
        result = wait_for_change(stream);
    pthread_mutex_unlock(&stream->lock);
    return result;
}

static void free_stream(CTI_Stream stream)
{
    for (size_t i = 0; stream->rings && i < stream->request.threads; i++) {
        pthread_cond_destroy(&stream->rings[i].has_room);
        free(stream->rings[i].chunks);
    }
    free(stream->rings);
    pthread_cond_destroy(&stream->changed);
    pthread_mutex_destroy(&stream->lock);
    dictionary_free(&stream->location_names);
    dictionary_free(&stream->region_names);
    dictionary_free(&stream->kind_names);
    dictionary_free(&stream->counter_names);
    cti_names_free(&stream->warnings);
    free(stream->locations.items);
    stream_request_free(&stream->request);
    free(stream);
}

static int start(CTI_Stream stream)
{
    for (const char *const *name = record_kind_names; *name; name++)
        CTI_TRY(dictionary_code(&stream->kind_names, *name, &(int32_t){0}));
    stream->rings = calloc(stream->request.threads, sizeof *stream->rings);
    if (!stream->rings) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < stream->request.threads; i++) pthread_cond_init(&stream->rings[i].has_room, NULL);
    return background_start(&stream->first_worker, stream_work, stream);
}

int CTI_Stream_open(const char *table, const char *path, const CTI_Attribute options[], size_t count,
                    CTI_Stream *stream)
{
    if (!table || !path || (count && !options) || !stream)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", __func__);
    CTI_Stream made = calloc(1, sizeof *made);
    if (!made) return CTI_OUT_OF_MEMORY();
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    int result = stream_request_parse(table, path, options, count, &made->request);
    if (result == CTI_SUCCESS) result = start(made);
    if (result != CTI_SUCCESS) {
        free_stream(made);
        return result;
    }
    result = await_phase(made, STREAM_READING);
    if (result == CTI_SUCCESS)
        *stream = made;
    else
        (void)CTI_Stream_close(&made);
    return result;
}

int CTI_Stream_close(CTI_Stream *stream)
{
    if (!stream) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the handle's address is null", __func__);
    if (!*stream) return CTI_SUCCESS;
    stream_fail(*stream, CTI_ERR_STATE);
    (void)pthread_join((*stream)->first_worker, NULL);
    free_stream(*stream);
    *stream = NULL;
    return CTI_SUCCESS;
}

static Vector vector_for(CTI_Stream stream, const Field *field)
{
    const double per_unit = field->role == FIELD_TIME ? stream->clock : stream->metric;
    switch (field->role) {
    case FIELD_LOCATION: return (Vector){field->name, VECTOR_NAME, .dictionary = &stream->location_names};
    case FIELD_REGION: return (Vector){field->name, VECTOR_NAME, .dictionary = &stream->region_names};
    case FIELD_KIND: return (Vector){field->name, VECTOR_NAME, .dictionary = &stream->kind_names};
    case FIELD_COUNTER: return (Vector){field->name, VECTOR_NAME, .dictionary = &stream->counter_names};
    case FIELD_PLAIN: return (Vector){field->name, .type = field->type};
    default: return (Vector){field->name, .type = per_unit > 0 ? VECTOR_DOUBLE : VECTOR_UINT64};
    }
}

static int copy_rows(CTI_Stream stream, const Chunk *chunk, size_t first, size_t count, Vector vectors[])
{
    const Field *fields = stream->request.format->fields;
    for (size_t i = 0; i < stream->field_count; i++) {
        const char *values = (const char *)chunk + fields[i].values + first * vector_value_size(vectors[i].type);
        const bool *is_valid = fields[i].is_valid ? (const bool *)chunk + fields[i].is_valid + first : NULL;
        CTI_TRY(vector_append(&vectors[i], values, is_valid, count));
    }
    return CTI_SUCCESS;
}

static int take_rows(CTI_Stream stream, size_t rows, Vector vectors[])
{
    while (vectors->count < rows && stream->next_location < stream->locations.count) {
        Ring *ring = &stream->rings[stream->next_location % stream->request.threads];
        CTI_TRY(await_chunk(stream, ring));
        const Chunk *chunk = &ring->chunks[ring->taken % RING_CHUNKS];
        const size_t count = cti_size_min(rows - vectors->count, chunk->count - stream->next_row);
        CTI_TRY(copy_rows(stream, chunk, stream->next_row, count, vectors));
        stream->next_row += count;
        if (stream->next_row < chunk->count) break;

        stream->next_row = 0;
        stream->next_location += chunk->ends_location;
        pthread_mutex_lock(&stream->lock);
        ring->taken++;
        pthread_mutex_unlock(&stream->lock);
        pthread_cond_signal(&ring->has_room);
    }
    if (vectors->count == rows) return CTI_SUCCESS;
    stream_advance(stream, STREAM_TAKEN);
    return await_phase(stream, STREAM_ENDED);
}

int CTI_Stream_next(CTI_Stream stream, size_t rows, struct ArrowSchema *schema, struct ArrowArray *batch)
{
    if (!stream || !schema || !batch) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", __func__);
    const RowFormat *format = stream->request.format;
    Vector vectors[MOST_FIELDS] = {0};
    const size_t count = stream->field_count;
    for (size_t i = 0; i < count; i++) vectors[i] = vector_for(stream, &format->fields[i]);

    int result = take_rows(stream, rows, vectors);
    pthread_mutex_lock(&stream->lock);
    if (result == CTI_SUCCESS) result = vectors_export(vectors, count, format->name, schema, batch);
    pthread_mutex_unlock(&stream->lock);
    for (size_t i = 0; i < count; i++) vector_free(&vectors[i]);
    if (result != CTI_SUCCESS) stream_fail(stream, result);
    return result;
}

const char *CTI_Stream_warning(CTI_Stream stream, size_t index)
{
    return stream && index < stream->warnings.texts.count ? stream->warnings.texts.items[index] : NULL;
}

bool CTI_Stream_is_partial(CTI_Stream stream)
{
    return stream && stream->partial;
}
