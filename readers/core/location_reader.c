#include "readers/core/location_reader.h"

int cti_location_reader_open(cti_location_reader *self, CTI_Reader reader, size_t location, unsigned what,
                             bool many_open)
{
    const cti_request request = {location, reader->catalog.input.metric, what, many_open};
    void *events = NULL;
    *self = (cti_location_reader){.reader = reader, .location = location};
    CTI_TRY(cti_sink_init(&self->sink, what, reader->window, request.metric != 0));
    const int status = reader->format->open_events(reader->state, &request, &events);
    if (status == CTI_SUCCESS) self->events = events;
    return cti_reader_note_damage(reader, location, status, &self->damage);
}

static void close_events(cti_location_reader *self)
{
    if (self->events) self->reader->format->close_events(self->events);
    self->events = NULL;
}

void cti_location_reader_close(cti_location_reader *self)
{
    close_events(self);
    cti_sink_free(&self->sink);
}

int cti_location_reader_next(cti_location_reader *self)
{
    CTI_Reader reader = self->reader;
    cti_sink *sink = &self->sink;
    sink->records.count = 0;
    const int status = reader->format->advance(self->events, sink);
    CTI_TRY(cti_reader_note_damage(reader, self->location, status, &self->damage));
    if (self->damage || sink->ended || sink->phase == CTI_AFTER_WINDOW) {
        close_events(self);
        cti_sink_finish(sink);
        cti_reader_note_repairs(reader, self->location, &sink->repairs);
        reader->read_something |= sink->has_events || !self->damage;
    }
    if (sink->status == CTI_SUCCESS) return CTI_SUCCESS;
    return CTI_FAIL(sink->status, "%s, location %s: %s", reader->catalog.input.path,
                    reader->catalog.locations.items[self->location].name, CTI_Error_message());
}
