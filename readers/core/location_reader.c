#include "readers/core/location_reader.h"

#include "cti/interrupt.h"

#include <stdlib.h>

/* Gives the selected window on the location's own clock. False if it ends before that clock starts. */
static bool find_window(const cti_location_reader *self, cti_window *window)
{
    const CTI_Input *input = &self->reader->catalog.input;
    if (input->to <= self->offset) return false;
    window->first = input->from > self->offset ? input->from - self->offset : 0;
    if (input->to < UINT64_MAX) window->last = input->to - 1 - self->offset;
    return true;
}

static int end_at_finalize(cti_sink *sink, bool sees_calls, bool *has_window)
{
    sink->closes_at_finalize = sees_calls;
    if (sees_calls && sink->window.first == 0) return CTI_SUCCESS; /* it will meet the call, and needs no time */
    cti_startup startup;
    CTI_TRY(cti_startup_and_shutdown_of(sink->reader, sink->location, &startup));
    if (!startup.has_finalize || startup.finalize_start > sink->window.last) return CTI_SUCCESS;
    *has_window = startup.finalize_start > 0;
    sink->window.last = sees_calls ? startup.finalize_start : startup.finalize_start - 1;
    return CTI_SUCCESS;
}

/* Narrows the sink's window to the time between start-up and shutdown. */
static int leave_out_startup(cti_sink *sink, bool *has_window)
{
    cti_startup startup;
    CTI_TRY(cti_startup_of(sink->reader, sink->location, &startup));
    const bool sees_calls = startup.is_known && startup.caller == sink->location && cti_sink_follows_calls(sink);
    CTI_TRY(end_at_finalize(sink, sees_calls, has_window));

    /* At tick 0, only a sink that sees the calls has anything to leave out. */
    const bool cuts_start = sees_calls ? startup.has_init : startup.init_end > 0;
    if (cuts_start && startup.init_end >= sink->window.first) {
        sink->window.first = startup.init_end;
        sink->opens_after_init = sees_calls;
        sink->phase = CTI_BEFORE_WINDOW;
    }
    *has_window &= sink->window.first <= sink->window.last;
    return CTI_SUCCESS;
}

static int apply_phases(cti_location_reader *self, bool *has_window)
{
    const CTI_Input *input = &self->reader->catalog.input;
    cti_sink *sink = &self->sink;
    if (input->within) {
        sink->follows_within = sink->what & CTI_READ_COUNTS || sink->others.count;
        CTI_TRY(cti_within_create(sink->what, &self->within));
        sink->what |= CTI_READ_CALLS;
    }
    return input->no_startup && *has_window ? leave_out_startup(sink, has_window) : CTI_SUCCESS;
}

static bool notes_faults(const cti_location_reader *self)
{
    return !(self->sink.what & (CTI_READ_AHEAD | CTI_READ_NO_FAULTS));
}

/* Damage becomes self->damage and success. Other failures pass through. */
static int note_damage(cti_location_reader *self, int status)
{
    if (notes_faults(self)) return cti_reader_note_damage(self->reader, self->location, status, &self->damage);
    if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) return status;
    self->damage = ""; /* reading the location itself will say what it is */
    return CTI_SUCCESS;
}

int cti_location_reader_open(cti_location_reader *self, CTI_Reader reader, size_t location, unsigned what,
                             bool many_open)
{
    const bool ahead = what & CTI_READ_AHEAD;
    *self = (cti_location_reader){.reader = reader, .location = location};
    if (reader->offsets && !ahead) self->offset = reader->offsets[location];
    cti_window window = {0, UINT64_MAX};
    bool has_window = ahead || find_window(self, &window);
    CTI_TRY(cti_sink_init(&self->sink, reader, location, what, window));
    if (!ahead && !(what & CTI_READ_WHOLE)) CTI_TRY(apply_phases(self, &has_window));
    if (!has_window) return CTI_SUCCESS;

    const CTI_Input *input = &reader->catalog.input;
    const cti_request request = {location,  ahead ? 0 : input->metric,   self->sink.what,
                                 many_open, input->selected_metrics + 1, .other_count = self->sink.others.count};
    void *events = NULL;
    const int status = reader->format->open_events(reader->state, &request, &events);
    if (status == CTI_SUCCESS) self->events = events;
    return note_damage(self, status);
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
    cti_within_free(self->within);
}

static uint64_t with_offset(const cti_location_reader *self, uint64_t time)
{
    return time > UINT64_MAX - self->offset ? UINT64_MAX : time + self->offset;
}

cti_window cti_location_reader_span(const cti_location_reader *self)
{
    const cti_within *within = self->within;
    if (!(within ? within->has_calls : self->sink.has_times)) return (cti_window){0, 0};
    const cti_window own = within ? within->span : (cti_window){self->sink.first_time, self->sink.last_time};
    return (cti_window){with_offset(self, own.first), with_offset(self, own.last)};
}

const cti_stack *cti_location_reader_calls(const cti_location_reader *self)
{
    return self->within && self->within->what & CTI_READ_PROFILE ? &self->within->stack : &self->sink.stack;
}

static int note_faults(cti_location_reader *self)
{
    if (!notes_faults(self)) return CTI_SUCCESS;
    self->reader->read_something |= self->sink.has_events || !self->damage;
    return cti_reader_note_sink(self->reader, &self->sink, cti_location_reader_calls(self));
}

int cti_location_reader_next(cti_location_reader *self)
{
    CTI_Reader reader = self->reader;
    cti_sink *sink = &self->sink;
    sink->records.count = 0;
    CTI_TRY(CTI_Interrupt_poll());
    CTI_TRY(note_damage(self, reader->format->advance(self->events, sink)));
    if (self->damage || sink->ended || sink->phase == CTI_AFTER_WINDOW) {
        close_events(self);
        cti_sink_finish(sink);
    }
    if (sink->status != CTI_SUCCESS)
        return CTI_FAIL(sink->status, "%s, location %s: %s", reader->catalog.input.path,
                        reader->catalog.locations.items[self->location].name, CTI_Error_message());
    if (sink->what & CTI_READ_DETAILS) CTI_TRY(CTI_ARRAY_RESERVE(&sink->details, sink->records.count));
    if (self->within) CTI_TRY(cti_within_filter(self->within, sink));
    for (size_t i = 0; self->offset && i < sink->records.count; i++)
        sink->records.items[i].time = with_offset(self, sink->records.items[i].time);
    return self->events ? CTI_SUCCESS : note_faults(self);
}

int CTI_Location_reader_open(CTI_Reader reader, size_t location, unsigned what, CTI_Location_reader *source)
{
    CTI_READER_REQUIRE(reader && source);
    CTI_TRY(cti_reader_check_index(__func__, "location", location, reader->catalog.locations.count));
    CTI_TRY(cti_reader_require_trace(reader, "events need"));
    cti_location_reader *made = malloc(sizeof *made);
    if (!made) return CTI_OUT_OF_MEMORY();
    what &= CTI_READ_RECORDS | CTI_READ_NO_FAULTS | CTI_READ_WHOLE;
    const int status = cti_location_reader_open(made, reader, location, what | CTI_READ_DETAILS, true);
    if (status == CTI_SUCCESS)
        *source = made;
    else
        (void)CTI_Location_reader_close(&made);
    return status;
}

/* With many short locations open, their stacks and their batches' unused room would be most of the memory. */
static void keep_last_batch_only(cti_sink *sink)
{
    cti_stack_free(&sink->stack);
    sink->stack = (cti_stack){0};
    CTI_Record *fitted = realloc(sink->records.items, (sink->records.count + 1) * sizeof *fitted);
    if (!fitted) return;
    sink->records.items = fitted;
    sink->records.capacity = sink->records.count + 1;
}

int CTI_Location_reader_next(CTI_Location_reader source, const CTI_Batch **batch)
{
    CTI_READER_REQUIRE(source && batch);
    cti_sink *sink = &source->sink;
    sink->records.count = 0;
    while (source->events && sink->records.count == 0) CTI_TRY(cti_location_reader_next(source));
    if (!source->events) keep_last_batch_only(sink);
    const cti_window span = cti_location_reader_span(source);
    source->batch = (CTI_Batch){sink->records.items,     sink->details.items, sink->records.count,
                                sink->has_clock_offsets, span.first,          span.last};
    *batch = &source->batch;
    return CTI_SUCCESS;
}

int CTI_Location_reader_close(CTI_Location_reader *source)
{
    CTI_READER_REQUIRE(source);
    if (*source) cti_location_reader_close(*source);
    free(*source);
    *source = NULL;
    return CTI_SUCCESS;
}
