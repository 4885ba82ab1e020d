/* The inner loops of the native decoder, where nearly all of a read's time goes.
 *
 * They are bound by the number of instructions, so they make few calls, keep their state in locals, and recognise an
 * enter or leave by its undecoded bytes. Whatever is rare (a new region, a repair, the edge of a window, a clock
 * interval, a chunk or the buffer, a big-endian file) stops them, and native.c decodes that record. */
#include "readers/otf2/native/native.h"

#include "cti/base/checked.h"

#define INLINE CTI_OTF2_INLINE

enum {
    TIMESTAMP_SIZE = 9,
    /* Room for an enter, a leave and their timestamps, so that a step needs only one check of the buffer's end. */
    MARGIN = 2 * (TIMESTAMP_SIZE + 8),
    ENTER_TO_LEAVE = CTI_OTF2_Enter ^ CTI_OTF2_Leave,
};

typedef struct {
    const unsigned char *next, *limit; /* limit is MARGIN before the end */
    uint64_t raw_time, last_raw_time;  /* the latter is the end of the clock's interval */
    uint64_t events;
    unsigned wanted;
} cursor;

typedef struct {
    bool recording, correcting; /* constants, so that each of the four loops has only what it needs */
    cti_call *top, *last_slot;
    uint64_t now, phase_end;
    CTI_Record *out, *out_end;
    cti_otf2_enter_cache cache;
    cti_otf2_interval clock;
} call_state;

/* The byte after the kind: the length of the fields, or for an enter or leave that of its integer. */
INLINE size_t length_of(const unsigned char *record)
{
    return record[1];
}

/* For each length, the bits of a word that lie past an enter or leave. A length that is not valid keeps the whole
 * word, which then matches no enter that has been decoded. */
static const uint64_t bits_past_record[256] = {~0ULL << 16, ~0ULL << 24, ~0ULL << 32, ~0ULL << 40, ~0ULL << 48};

/* The enter or leave at `record` as one number, which is never 0. */
INLINE uint64_t key_of(const unsigned char *record, size_t length)
{
    return cti_otf2_load(record) | bits_past_record[length];
}

/* A calling context's id comes after a length. Its key leaves that out, and so has the same form. */
INLINE uint64_t context_key_of(const unsigned char *record)
{
    return (key_of(record + 1, length_of(record + 1)) & ~UINT64_C(0xFF)) | *record;
}

/* Whether the record at the cursor has a one-byte length, and ends before the bytes do. */
INLINE bool fits(const cursor *at, size_t length)
{
    return length != CTI_OTF2_ALL_ONES && (ptrdiff_t)length + 2 - MARGIN < at->limit - at->next;
}

INLINE void pass_timestamp(cursor *at)
{
    if (CTI_UNLIKELY(*at->next != CTI_OTF2_TIMESTAMP)) return;
    at->raw_time = cti_otf2_load(at->next + 1);
    at->next += TIMESTAMP_SIZE;
}

INLINE bool in_interval(const cursor *at)
{
    return CTI_LIKELY(at->raw_time <= at->last_raw_time);
}

INLINE void pass_event(cursor *at, size_t length)
{
    at->next += 2 + length;
    at->events++;
}

/* Whether a timestamp and the leave of the enter just passed are next, as they are for most calls. */
INLINE bool leave_follows(const cursor *at, uint64_t enter_key, size_t length)
{
    return CTI_LIKELY(*at->next == CTI_OTF2_TIMESTAMP) &&
           CTI_LIKELY((key_of(at->next + TIMESTAMP_SIZE, length) ^ enter_key) == ENTER_TO_LEAVE);
}

/* The time of the latest timestamp, and whether a call at that time needs no repair or clipping. */
INLINE bool usable_time(const cursor *at, const call_state *state, uint64_t *time)
{
    if (state->correcting && !in_interval(at)) return false;
    *time = state->correcting ? cti_otf2_interpolate(&state->clock, at->raw_time) : at->raw_time;
    return CTI_LIKELY(*time >= state->now) && CTI_LIKELY(*time <= state->phase_end);
}

INLINE void take_call(call_state *state, CTI_Record_kind kind, uint64_t time, uint32_t region, uint64_t cost)
{
    state->now = time;
    if (!state->recording) return;
    CTI_Record *record = state->out++;
    record->time = time;
    record->kind = (uint8_t)kind;
    record->clipped = false;
    record->operation = 0;
    record->region = region;
    if (kind == CTI_RECORD_LEAVE) record->inclusive = cost;
}

/* Each of these takes the record at the cursor if it can, and says whether the loop may go on. */

INLINE bool skip(cursor *at)
{
    const unsigned kind = *at->next;
    const size_t length = length_of(at->next);
    if (cti_otf2_needed_for[kind] & at->wanted || !fits(at, length) || !in_interval(at)) return false;
    pass_event(at, length);
    at->events -= kind == CTI_OTF2_ATTRIBUTES;
    return true;
}

/* A calling context's enter opens only its own call if the rest of its path is open already. */
INLINE bool continues_path(const call_state *state, size_t slot)
{
    const uint64_t caller = state->cache.callers ? state->cache.callers[slot] : 0;
    return caller ? caller == state->top->leave_key : !cti_call_is_unwound(state->top);
}

INLINE bool enter(cursor *at, call_state *state, uint64_t key, size_t length, bool is_region)
{
    const size_t slot = cti_otf2_enter_cache_slot(&state->cache, key);
    uint64_t start = 0;
    uint64_t end = 0;
    if (CTI_UNLIKELY(state->cache.keys[slot] != key) || !usable_time(at, state, &start)) return false;
    if (!is_region && !continues_path(state, slot)) return false;
    cti_tally *tally = state->cache.tallies[slot];
    cti_tally *parent = state->top->tally;
    const uint32_t region = tally->region;
    cti_tally_count(tally, parent);
    pass_event(at, length);
    take_call(state, CTI_RECORD_ENTER, start, region, 0);

    /* A call that makes no other need not go on the stack. */
    if (is_region && leave_follows(at, key, length) && (pass_timestamp(at), usable_time(at, state, &end))) {
        cti_tally_charge(tally, parent, end - start);
        pass_event(at, length);
        take_call(state, CTI_RECORD_LEAVE, end, region, end - start);
        return true;
    }
    cti_call_open(++state->top, tally, start, key ^ ENTER_TO_LEAVE);
    return state->top != state->last_slot;
}

INLINE bool leave(cursor *at, call_state *state, uint64_t key, size_t length)
{
    uint64_t end = 0;
    if (CTI_UNLIKELY(key != state->top->leave_key) || !usable_time(at, state, &end)) return false;
    const cti_call *call = state->top--;
    const uint32_t region = call->tally->region;
    pass_event(at, length);
    take_call(state, CTI_RECORD_LEAVE, end, region, cti_call_close(call, end));
    return true;
}

INLINE bool step(cursor *at, call_state *state)
{
    if (state->recording && CTI_UNLIKELY(state->out >= state->out_end)) return false;
    pass_timestamp(at);
    const unsigned char *record = at->next;
    const unsigned kind = *record;
    const size_t length = length_of(record);
    if (CTI_LIKELY(kind == CTI_OTF2_Enter)) return enter(at, state, key_of(record, length), length, true);
    if (CTI_LIKELY(kind == CTI_OTF2_Leave)) return leave(at, state, key_of(record, length), length);
    if (CTI_LIKELY((kind | ENTER_TO_LEAVE) != CTI_OTF2_CallingContextLeave)) return skip(at);
    if (!fits(at, length) || length_of(record + 1) >= length) return false;
    return kind == CTI_OTF2_CallingContextEnter ? enter(at, state, context_key_of(record), length, false)
                                                : leave(at, state, context_key_of(record), length);
}

static __attribute__((noinline)) bool decode_mpi(cti_otf2_native *self, const unsigned char *record, uint64_t raw_time)
{
    const uint8_t kind = *record;
    cti_otf2_fields fields = {.next = record + (cti_otf2_has_no_length(kind) ? 1 : 2),
                              .end = record + 2 + length_of(record)};
    return cti_otf2_decode_mpi(self, kind, cti_otf2_correct_time(&self->files.local, raw_time), &fields) && !fields.bad;
}

INLINE bool take_mpi(cti_otf2_native *self, cursor *at)
{
    const size_t length = length_of(at->next);
    if (!(cti_otf2_needed_for[*at->next] & at->wanted) || !fits(at, length) || !in_interval(at)) return false;
    if (!decode_mpi(self, at->next, at->raw_time)) return false;
    pass_event(at, length);
    return true;
}

/* A loop that records calls also takes MPI's events, which are many in the reads that want both. The call would cost
 * the other loops registers, so they stop for each one. */
INLINE bool record_mpi(cti_otf2_native *self, cti_sink *sink, cursor *at, call_state *state)
{
    if (!state->recording || state->out >= state->out_end) return false;
    sink->stack.top = state->top;
    sink->records.count = (size_t)(state->out - sink->records.items);
    const bool taken = take_mpi(self, at);
    state->out = sink->records.items + sink->records.count;
    return taken && state->top != state->last_slot;
}

INLINE cursor follow_calls(cti_otf2_native *self, cti_sink *sink, cursor at, bool recording, bool correcting)
{
    call_state state = {
        .recording = recording,
        .correcting = correcting,
        .top = sink->stack.top,
        .last_slot = cti_stack_last_slot(&sink->stack),
        .now = sink->now,
        .phase_end = cti_sink_phase_end(sink),
        .cache = self->cache,
    };
    if (!state.cache.keys || state.top == state.last_slot) return at;
    if (correcting) state.clock = self->files.local.intervals.items[self->files.local.interval];
    if (recording) {
        state.out = sink->records.items + sink->records.count;
        state.out_end = sink->records.items + CTI_SINK_BATCH;
    }
    while (CTI_LIKELY(at.next < at.limit) && (step(&at, &state) || record_mpi(self, sink, &at, &state))) continue;
    sink->stack.top = state.top;
    sink->now = sink->value = state.now;
    if (recording) sink->records.count = (size_t)(state.out - sink->records.items);
    return at;
}

INLINE bool skip_call(cursor *at, size_t length)
{
    const uint64_t key = key_of(at->next, length);
    if (!in_interval(at)) return false;
    pass_event(at, length);
    if (!leave_follows(at, key, length)) return true;
    pass_timestamp(at);
    if (!in_interval(at)) return false;
    pass_event(at, length);
    return true;
}

/* Branching on the usual lengths lets the processor predict where the next record starts, and not wait for the load. */
INLINE bool skip_any(cursor *at)
{
    pass_timestamp(at);
    const uint16_t head = (uint16_t)cti_otf2_load(at->next) | ENTER_TO_LEAVE;
    if (head == (CTI_OTF2_Leave | 1 << 8)) return skip_call(at, 1);
    if (head == (CTI_OTF2_Leave | 2 << 8)) return skip_call(at, 2);
    return skip(at);
}

/* Each loop is a function of its own, which gives it all the registers. */
#define LOOP(name) static __attribute__((noinline)) void name(cti_otf2_native *self, cti_sink *sink, cursor *start)

LOOP(add_up)
{
    *start = follow_calls(self, sink, *start, false, false);
}

LOOP(add_up_corrected)
{
    *start = follow_calls(self, sink, *start, false, true);
}

LOOP(record)
{
    *start = follow_calls(self, sink, *start, true, false);
}

LOOP(record_corrected)
{
    *start = follow_calls(self, sink, *start, true, true);
}

LOOP(skip_calls)
{
    (void)self, (void)sink;
    cursor at = *start;
    while (CTI_LIKELY(at.next < at.limit) && skip_any(&at)) continue;
    *start = at;
}

/* Counting is a second walk over what a loop has passed, so that it costs the loops nothing. */
static void count_events(cti_otf2_native *self, cti_sink *sink, cursor at, const unsigned char *end)
{
    const bool counting = self->wanted & CTI_READ_COUNTS;
    while (at.next != end) {
        pass_timestamp(&at);
        if (at.next == end) break;
        const uint8_t kind = *at.next;
        pass_event(&at, length_of(at.next));
        if (kind == CTI_OTF2_ATTRIBUTES) continue;
        const uint64_t time = cti_otf2_correct_time(&self->files.local, at.raw_time);
        if (!counting || CTI_UNLIKELY(!cti_sink_count_again(sink, time, kind)))
            cti_otf2_on_any(&self->events, time, kind);
    }
}

/* The same walk finds the first and last time in the window, but is needed only if the loop has crossed an edge. */
static void note_times(cti_otf2_native *self, cti_sink *sink, const cursor *start, const cursor *end)
{
    if (end->events == start->events) return;
    if (!(self->wanted & CTI_READ_COUNTS) && in_interval(end)) {
        const uint64_t first = cti_otf2_correct_time(&self->files.local, start->raw_time);
        const uint64_t last = cti_otf2_correct_time(&self->files.local, end->raw_time);
        const cti_window window = sink->window;
        if ((first < window.first) == (last < window.first) && (first > window.last) == (last > window.last)) {
            cti_sink_note_time(sink, first);
            cti_sink_note_time(sink, last);
            return;
        }
    }
    count_events(self, sink, *start, end->next);
}

typedef void loop(cti_otf2_native *self, cti_sink *sink, cursor *start);

static loop *choose_loop(const cti_otf2_native *self, const cti_sink *sink)
{
    const bool correcting = self->files.local.intervals.count > 0;
    if (!cti_sink_follows_calls(sink)) return skip_calls;
    if (cti_sink_records_calls(sink)) return correcting ? record_corrected : record;
    return correcting ? add_up_corrected : add_up;
}

void cti_otf2_fast_path(cti_otf2_native *self, cti_sink *sink)
{
    cti_otf2_chunks *chunks = &self->files.events;
    cti_file *file = &chunks->file;
    if (self->no_fast_path || chunks->big_endian || !sink->has_events || cti_sink_has_flush(sink)) return;
    const size_t usable = cti_size_min(cti_file_buffered(file), chunks->chunk_end - cti_file_offset(file));
    if (usable <= MARGIN) return;

    const cti_otf2_local *local = &self->files.local;
    const cursor start = {
        .next = file->next,
        .limit = file->next + usable - MARGIN,
        .raw_time = self->time,
        .last_raw_time = local->intervals.count ? local->intervals.items[local->interval].end : UINT64_MAX,
        .events = chunks->events,
        .wanted = self->wanted,
    };
    cursor at = start;
    do choose_loop(self, sink)(self, sink, &at);
    while (!cti_sink_full(sink) && take_mpi(self, &at));
    note_times(self, sink, &start, &at);
    file->next = at.next;
    self->time = at.raw_time;
    chunks->events = at.events;
}

int cti_otf2_cache_enter(cti_otf2_native *self, cti_sink *sink, uint32_t path)
{
    const cti_otf2_chunks *chunks = &self->files.events;
    const unsigned char *record = chunks->file.next - (cti_file_offset(&chunks->file) - chunks->record_start);
    const bool is_region = *record == CTI_OTF2_Enter;
    if (length_of(record) == CTI_OTF2_ALL_ONES || (!is_region && length_of(record + 1) == CTI_OTF2_ALL_ONES))
        return CTI_SUCCESS;
    if (self->no_fast_path || chunks->big_endian || sink->phase == CTI_AFTER_WINDOW || sink->status != CTI_SUCCESS)
        return CTI_SUCCESS;
    const uint64_t key = is_region ? key_of(record, length_of(record)) : context_key_of(record);
    cti_call *call = sink->stack.top;
    call->leave_key = key ^ ENTER_TO_LEAVE;
    const bool has_callers = cti_paths_get(sink->paths, path).depth > 1;
    if (has_callers && call[-1].leave_key <= CTI_UNWOUND_CALL) return CTI_SUCCESS;
    return cti_otf2_enter_cache_put(&self->cache, key, call->tally, has_callers ? call[-1].leave_key : 0);
}
