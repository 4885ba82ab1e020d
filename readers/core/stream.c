#include "readers/core/stream.h"

int cti_stream_open(cti_stream *stream, CTI_Reader reader, size_t location, unsigned what, bool crowded)
{
    const cti_request request = {location, reader->catalog.input.metric, what, crowded};
    void *source = NULL;
    *stream = (cti_stream){.reader = reader, .location = location};
    CTI_TRY(cti_sink_init(&stream->sink, what, reader->window, request.metric != 0));
    const int status = reader->format->open_stream(reader->state, &request, &source);
    if (status == CTI_SUCCESS) stream->source = source;
    return cti_reader_note_damage(reader, location, status, &stream->damage);
}

static void close_source(cti_stream *stream)
{
    if (stream->source) stream->reader->format->close_stream(stream->source);
    stream->source = NULL;
}

void cti_stream_close(cti_stream *stream)
{
    close_source(stream);
    cti_sink_free(&stream->sink);
}

int cti_stream_next(cti_stream *stream)
{
    CTI_Reader reader = stream->reader;
    cti_sink *sink = &stream->sink;
    sink->records.count = 0;
    const int status = reader->format->advance(stream->source, sink);
    CTI_TRY(cti_reader_note_damage(reader, stream->location, status, &stream->damage));
    if (stream->damage || sink->ended || sink->phase == CTI_AFTER_WINDOW) {
        close_source(stream);
        cti_sink_finish(sink);
        cti_reader_note_repairs(reader, stream->location, &sink->repairs);
        reader->read_something |= sink->fed || !stream->damage;
    }
    if (sink->status == CTI_SUCCESS) return CTI_SUCCESS;
    return CTI_FAIL(sink->status, "%s, location %s: %s", reader->catalog.input.path,
                    reader->catalog.locations.items[stream->location].name, CTI_Error_message());
}
