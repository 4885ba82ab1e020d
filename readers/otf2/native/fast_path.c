/* The inner loops of the native decoder, where nearly all of a read's time goes.
 *
 * They are bound by the number of instructions, so they make few calls, keep little in registers, and recognise an
 * enter or leave by its undecoded bytes. Whatever is rare (a new region, a repair, a time that goes back, the edge of a
 * window, a clock interval, a chunk or the buffer, a big-endian file) stops them, and native.c decodes that record. */
#include "readers/otf2/native/native.h"

#include "cti/base/checked.h"

enum {
    TIMESTAMP_SIZE = 9,
    /* Room for an enter, a leave and their timestamps, so that a step needs only one check of the buffer's end. */
    MARGIN = 2 * (TIMESTAMP_SIZE + 8),
    ENTER_TO_LEAVE = CTI_OTF2_Enter ^ CTI_OTF2_Leave,
};

/* Constants, so that each loop has only what it needs. */
typedef struct {
    enum { SKIP_CALLS, ADD_UP_CALLS, RECORD_CALLS } calls;
    enum { ANY_TIMES, BOUNDED_TIMES, CORRECTED_TIMES } times; /* corrected ones are bounded too */
    enum { ONLY_TIME, WITH_COUNTERS } metrics;                /* that are selected */
} mode;

/* What changes at every event, and so stays in registers. */
typedef struct {
    const unsigned char *next;
    uint64_t time, raw_time; /* of the latest timestamp. The latter is as the file has it, if it is corrected */
    uint64_t leaf_calls;     /* passed so far */
    cti_call *top;
    CTI_Record *out;
} cursor;

/* The rest of a run of the loops. */
typedef struct {
    cti_otf2_native *decoder;
    cti_sink *sink;
    cursor at;                  /* between loops */
    const unsigned char *limit; /* MARGIN before the end of the bytes */
    uint64_t last_time;         /* before the window's next edge */
    cti_otf2_interval clock;
    cti_otf2_enter_cache cache;
    unsigned wanted;
    const cti_call *last_slot;
    const CTI_Record *out_end;

    uint64_t call_time, other_time; /* of the latest enter or leave, and of the latest other event */
    uint64_t enters, leaves;        /* of regions, but for those of leaf calls */
    uint64_t other_events;
    CTI_Count_row *counts; /* by kind, or NULL. The loops add only the other events */
} run;

/* The byte after the kind: the length of the fields, or for an enter or leave that of its integer. */
CTI_SPECIALISED size_t length_of(const unsigned char *record)
{
    return record[1];
}

/* For each length, the bits of a word that belong to an enter or leave. */
static const uint64_t bits_of_record[256] = {0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF};

/* The enter or leave at `record` as one number, which is 0 only if its length is not valid. */
CTI_SPECIALISED uint64_t key_of(const unsigned char *record, size_t length)
{
    return cti_otf2_load(record) & bits_of_record[length];
}

/* A calling context's id comes after a length. Its key leaves that out, and so has the same form. */
CTI_SPECIALISED uint64_t context_key_of(const unsigned char *record)
{
    return (key_of(record + 1, length_of(record + 1)) & ~UINT64_C(0xFF)) | *record;
}

/* Whether the record has a one-byte length, and ends before the limit. */
CTI_SPECIALISED bool fits(const run *state, const unsigned char *record)
{
    return length_of(record) != CTI_OTF2_ALL_ONES && (ptrdiff_t)length_of(record) + 2 < state->limit - record;
}

CTI_SPECIALISED bool has_room(const run *state, mode how, const cursor *at)
{
    return CTI_LIKELY(at->next < state->limit) && (how.calls != RECORD_CALLS || CTI_LIKELY(at->out < state->out_end));
}

/* Each function below that gives a bool takes the next record or records if it can, and says whether it did. */

/* The time must not go back, nor cross an edge. */
CTI_SPECIALISED bool take_time(const run *state, mode how, cursor *at, const unsigned char *timestamp)
{
    const uint64_t raw_time = cti_otf2_load(timestamp + 1);
    const bool corrected = how.times == CORRECTED_TIMES;
    if (corrected && CTI_UNLIKELY(raw_time > state->clock.end)) return false;
    const uint64_t time = corrected ? cti_otf2_interpolate(&state->clock, raw_time) : raw_time;
    if (CTI_UNLIKELY(time < at->time) || (how.times != ANY_TIMES && CTI_UNLIKELY(time > state->last_time)))
        return false;
    at->time = time;
    if (corrected) at->raw_time = raw_time;
    at->next = timestamp + TIMESTAMP_SIZE;
    return true;
}

/* Also true if there is none. */
CTI_SPECIALISED bool pass_timestamp(const run *state, mode how, cursor *at)
{
    return CTI_UNLIKELY(*at->next != CTI_OTF2_TIMESTAMP) || take_time(state, how, at, at->next);
}

CTI_SPECIALISED bool pass_attributes(const run *state, cursor *at)
{
    if (*at->next != CTI_OTF2_ATTRIBUTES || !fits(state, at->next)) return false;
    at->next += 2 + length_of(at->next);
    return true;
}

CTI_SPECIALISED void pass_other(run *state, cursor *at, unsigned kind, size_t length)
{
    at->next += 2 + length;
    state->other_time = at->time;
    state->other_events++;
    if (CTI_UNLIKELY(state->counts)) state->counts[kind].count++;
}

CTI_SPECIALISED void pass_call(run *state, cursor *at, unsigned kind, size_t length)
{
    state->call_time = at->time;
    if (kind != CTI_OTF2_Enter && kind != CTI_OTF2_Leave) {
        pass_other(state, at, kind, length);
        return;
    }
    at->next += 2 + length;
    if (kind == CTI_OTF2_Enter) state->enters++;
    if (kind == CTI_OTF2_Leave) state->leaves++;
}

CTI_SPECIALISED void record_call(mode how, cursor *at, CTI_Record_kind kind, uint64_t time, const cti_tally *tally,
                                 uint64_t cost)
{
    if (how.calls != RECORD_CALLS) return;
    const uint32_t region = tally->region;
    CTI_Record *record = at->out++;
    record->time = time;
    record->kind = (uint8_t)kind;
    record->clipped = false;
    record->operation = 0;
    record->region = region;
    if (kind == CTI_RECORD_LEAVE) record->inclusive = cost;
}

CTI_SPECIALISED bool skip(run *state, cursor *at)
{
    const unsigned kind = *at->next;
    if (CTI_UNLIKELY(cti_otf2_needed_for[kind] & state->wanted) || CTI_UNLIKELY(!fits(state, at->next))) return false;
    pass_other(state, at, kind, length_of(at->next));
    return true;
}

CTI_SPECIALISED bool take_metric(run *state, cursor *at)
{
    if (state->wanted & CTI_READ_COUNTERS || !fits(state, at->next)) return false;
    const size_t length = length_of(at->next);
    cti_otf2_fields fields = {.next = at->next + 2, .end = at->next + 2 + length};
    const uint32_t metric = cti_otf2_map(&state->decoder->files.local.metrics, cti_otf2_u32(&fields));
    cti_otf2_decode_counters(state->decoder, metric, &fields);
    if (!fields.bad) pass_other(state, at, CTI_OTF2_Metric, length);
    return !fields.bad;
}

/* Brings the sink's metrics to an enter or leave, which must then be taken. None may go back. */
CTI_SPECIALISED bool move_metrics(cti_sink *sink, uint64_t time)
{
    const uint64_t value = sink->by_counter ? sink->counter : time;
    if (value < sink->value || (sink->others.count && !cti_other_metrics_move_to(&sink->others, time))) return false;
    sink->value = value;
    return true;
}

/* The first metric's, at an enter or leave. */
CTI_SPECIALISED uint64_t value_at(const run *state, mode how, const cursor *at)
{
    return how.metrics == ONLY_TIME ? at->time : state->sink->value;
}

/* An enter, a timestamp and the leave. Most calls make no other. */
CTI_SPECIALISED bool pass_leaf_call(run *state, mode how, cursor *at, uint64_t key, size_t length)
{
    const unsigned char *timestamp = at->next + 2 + length;
    if (CTI_UNLIKELY((key_of(timestamp + TIMESTAMP_SIZE, length) ^ key) != ENTER_TO_LEAVE) ||
        CTI_UNLIKELY(*timestamp != CTI_OTF2_TIMESTAMP) || CTI_UNLIKELY(!take_time(state, how, at, timestamp)))
        return false;
    at->next += 2 + length;
    at->leaf_calls++;
    state->call_time = at->time;
    return true;
}

/* Such a call need not go on the stack. */
CTI_SPECIALISED bool take_leaf_call(run *state, mode how, cursor *at, uint64_t key, size_t length, cti_tally *tally)
{
    const uint64_t start = at->time;
    if (CTI_UNLIKELY(!pass_leaf_call(state, how, at, key, length))) return false;
    const uint64_t cost = at->time - start;
    cti_tally_count(tally, at->top->tally);
    cti_tally_charge(tally, at->top->tally, cost);
    record_call(how, at, CTI_RECORD_ENTER, start, tally, 0);
    record_call(how, at, CTI_RECORD_LEAVE, at->time, tally, cost);
    return true;
}

/* A calling context's enter opens only its own call if the rest of its path is open already. */
CTI_SPECIALISED bool continues_path(const run *state, const cursor *at, size_t slot)
{
    const uint64_t caller = state->cache.callers ? state->cache.callers[slot] : 0;
    return caller ? caller == at->top->leave_key : !cti_call_is_unwound(at->top);
}

CTI_SPECIALISED bool enter(run *state, mode how, cursor *at, unsigned kind, uint64_t key, size_t length)
{
    const size_t slot = cti_otf2_enter_cache_slot(&state->cache, key);
    if (CTI_UNLIKELY(state->cache.keys[slot] != key)) return false;
    cti_tally *tally = state->cache.tallies[slot];
    if (how.metrics == ONLY_TIME && kind == CTI_OTF2_Enter &&
        CTI_LIKELY(take_leaf_call(state, how, at, key, length, tally)))
        return true;
    if (kind != CTI_OTF2_Enter && !continues_path(state, at, slot)) return false;
    if (CTI_UNLIKELY(at->top == state->last_slot)) return false;
    if (how.metrics == WITH_COUNTERS) {
        cti_sink *sink = state->sink;
        if (!move_metrics(sink, at->time)) return false;
        if (sink->others.count) cti_sink_check(sink, cti_other_metrics_open_call(&sink->others, tally->region, true));
    }
    cti_tally_count(tally, at->top->tally);
    cti_call_open(++at->top, tally, value_at(state, how, at), key ^ ENTER_TO_LEAVE);
    record_call(how, at, CTI_RECORD_ENTER, at->time, tally, 0);
    pass_call(state, at, kind, length);
    return true;
}

CTI_SPECIALISED bool leave(run *state, mode how, cursor *at, unsigned kind, uint64_t key, size_t length)
{
    if (CTI_UNLIKELY(key != at->top->leave_key)) return false;
    if (how.metrics == WITH_COUNTERS) {
        if (!move_metrics(state->sink, at->time)) return false;
        if (state->sink->others.count) cti_other_metrics_close_call(&state->sink->others);
    }
    const cti_call *call = at->top--;
    const cti_tally *tally = call->tally;
    const uint64_t cost = cti_call_close(call, value_at(state, how, at));
    record_call(how, at, CTI_RECORD_LEAVE, at->time, tally, cost);
    pass_call(state, at, kind, length);
    return true;
}

CTI_SPECIALISED bool take_context(run *state, mode how, cursor *at)
{
    const size_t length = length_of(at->next);
    if (!fits(state, at->next) || length_of(at->next + 1) >= cti_size_min(length, 1 + sizeof(uint32_t))) return false;
    const uint64_t key = context_key_of(at->next);
    return *at->next == CTI_OTF2_CallingContextEnter ? enter(state, how, at, CTI_OTF2_CallingContextEnter, key, length)
                                                     : leave(state, how, at, CTI_OTF2_CallingContextLeave, key, length);
}

/* Enters and leaves take one branch, which a processor predicts. Two that look like a leaf call are one of each. */
CTI_SPECIALISED bool skip_call(run *state, mode how, cursor *at, size_t length)
{
    if (!pass_leaf_call(state, how, at, key_of(at->next, length), length)) pass_other(state, at, *at->next, length);
    return true;
}

/* A record's kind and length as one number. Branching on the usual ones lets the processor predict where the next
 * record starts, and not wait for the load. */
#define HEAD(kind, length) (CTI_OTF2_##kind | (length) << 8)

CTI_SPECIALISED uint16_t head_of(const unsigned char *record)
{
    return (uint16_t)cti_otf2_load(record);
}

CTI_SPECIALISED bool skip_event(run *state, mode how, cursor *at)
{
    const uint16_t head = head_of(at->next) | ENTER_TO_LEAVE;
    if (head == HEAD(Leave, 1)) return skip_call(state, how, at, 1);
    if (head == HEAD(Leave, 2)) return skip_call(state, how, at, 2);
    if (head == HEAD(Leave, 4)) return skip_call(state, how, at, 4);
    (void)pass_attributes(state, at);
    return skip(state, at);
}

CTI_SPECIALISED bool take_event(run *state, mode how, cursor *at)
{
    if (CTI_UNLIKELY(!pass_timestamp(state, how, at))) return false;
    if (how.calls == SKIP_CALLS) return skip_event(state, how, at);
    do {
        if (how.metrics == WITH_COUNTERS && *at->next == CTI_OTF2_Metric) return take_metric(state, at);
        const uint16_t head = head_of(at->next);
        if (head == HEAD(Enter, 2)) return enter(state, how, at, CTI_OTF2_Enter, key_of(at->next, 2), 2);
        if (head == HEAD(Enter, 1)) return enter(state, how, at, CTI_OTF2_Enter, key_of(at->next, 1), 1);
        const size_t length = length_of(at->next);
        const uint64_t key = key_of(at->next, length);
        const uint8_t kind = (uint8_t)key;
        if (CTI_LIKELY(kind == CTI_OTF2_Enter)) return enter(state, how, at, CTI_OTF2_Enter, key, length);
        if (CTI_LIKELY(kind == CTI_OTF2_Leave)) return leave(state, how, at, CTI_OTF2_Leave, key, length);
        if (CTI_UNLIKELY((*at->next | ENTER_TO_LEAVE) == CTI_OTF2_CallingContextLeave))
            return take_context(state, how, at);
    } while (pass_attributes(state, at));
    return skip(state, at);
}

CTI_SPECIALISED void take_events(run *state, mode how)
{
    cursor at = state->at;
    while (has_room(state, how, &at) && CTI_LIKELY(take_event(state, how, &at))) continue;

    /* A field that the loop does not store needs no register. */
    state->at.next = at.next;
    state->at.time = at.time;
    state->at.leaf_calls = at.leaf_calls;
    state->at.top = at.top;
    if (how.times == CORRECTED_TIMES) state->at.raw_time = at.raw_time;
    if (how.calls == RECORD_CALLS) state->at.out = at.out;
}

/* Each loop is a function of its own, which gives it all the registers. */
#define LOOP(name, calls, times, metrics)                  \
    static __attribute__((noinline)) void name(run *state) \
    {                                                      \
        take_events(state, (mode){calls, times, metrics}); \
    }

LOOP(skip_bounded, SKIP_CALLS, BOUNDED_TIMES, ONLY_TIME)
LOOP(skip_corrected, SKIP_CALLS, CORRECTED_TIMES, ONLY_TIME)
LOOP(add_up, ADD_UP_CALLS, ANY_TIMES, ONLY_TIME)
LOOP(add_up_bounded, ADD_UP_CALLS, BOUNDED_TIMES, ONLY_TIME)
LOOP(add_up_corrected, ADD_UP_CALLS, CORRECTED_TIMES, ONLY_TIME)
LOOP(record_bounded, RECORD_CALLS, BOUNDED_TIMES, ONLY_TIME)
LOOP(record_corrected, RECORD_CALLS, CORRECTED_TIMES, ONLY_TIME)
LOOP(add_up_counters, ADD_UP_CALLS, BOUNDED_TIMES, WITH_COUNTERS)
LOOP(add_up_counters_corrected, ADD_UP_CALLS, CORRECTED_TIMES, WITH_COUNTERS)
LOOP(record_counters, RECORD_CALLS, BOUNDED_TIMES, WITH_COUNTERS)
LOOP(record_counters_corrected, RECORD_CALLS, CORRECTED_TIMES, WITH_COUNTERS)

/* Counters are read only with calls. */
static void (*const loops[][RECORD_CALLS + 1][CORRECTED_TIMES + 1])(run *state) = {
    [ONLY_TIME][SKIP_CALLS] = {skip_bounded, skip_bounded, skip_corrected},
    [ONLY_TIME][ADD_UP_CALLS] = {add_up, add_up_bounded, add_up_corrected},
    [ONLY_TIME][RECORD_CALLS] = {record_bounded, record_bounded, record_corrected},
    [WITH_COUNTERS][ADD_UP_CALLS] = {add_up_counters, add_up_counters, add_up_counters_corrected},
    [WITH_COUNTERS][RECORD_CALLS] = {record_counters, record_counters, record_counters_corrected},
};

/* A call would cost the loops registers, so they stop at each of MPI's events that is wanted, past its timestamp. */
static bool take_mpi(run *state)
{
    const unsigned char *record = state->at.next;
    const uint8_t kind = *record;
    const size_t length = length_of(record);
    if (!(cti_otf2_needed_for[kind] & state->wanted) || !fits(state, record)) return false;
    cti_otf2_fields fields = {.next = record + (cti_otf2_has_no_length(kind) ? 1 : 2), .end = record + 2 + length};
    if (!cti_otf2_decode_mpi(state->decoder, kind, state->at.time, &fields) || fields.bad) return false;
    pass_other(state, &state->at, kind, length);
    return true;
}

static void take_all(run *state, mode how)
{
    cti_sink *sink = state->sink;
    do {
        if (how.calls == RECORD_CALLS) state->at.out = sink->records.items + sink->records.count;
        loops[how.metrics][how.calls][how.times](state);
        sink->stack.top = state->at.top;
        if (how.calls == RECORD_CALLS) sink->records.count = (size_t)(state->at.out - sink->records.items);
    } while (!cti_sink_full(sink) && take_mpi(state));
}

/* False if the latest event lies behind an earlier one, or if the calls have yet to cross an edge. */
static bool start_run(const cti_otf2_native *self, const cti_sink *sink, run *state, mode how)
{
    const cti_otf2_local *local = &self->files.local;
    cursor *at = &state->at;
    *at = (cursor){self->files.events.file.next, self->time, self->time, 0, sink->stack.top, NULL};
    if (how.times == CORRECTED_TIMES) {
        state->clock = local->intervals.items[local->interval];
        at->time = cti_otf2_interpolate(&state->clock, self->time);
    }
    const cti_phase phase = cti_sink_phase_at(sink, at->time);
    state->last_time = cti_sink_phase_end(sink, phase);
    state->cache = self->cache;
    state->wanted = self->wanted;
    state->last_slot = cti_stack_last_slot(&sink->stack);
    state->out_end = how.calls == RECORD_CALLS ? sink->records.items + CTI_SINK_BATCH : NULL;
    state->call_time = sink->now;
    state->other_time = state->enters = state->leaves = state->other_events = 0;
    state->counts = phase == CTI_IN_WINDOW ? sink->counts.items : NULL;
    if (how.calls != SKIP_CALLS && (phase != sink->phase || !self->cache.keys)) return false;
    return at->time >= sink->now && at->time >= sink->last_time;
}

static void end_run(cti_otf2_native *self, cti_sink *sink, const run *state, mode how)
{
    const uint64_t enters = state->enters + state->at.leaf_calls;
    const uint64_t leaves = state->leaves + state->at.leaf_calls;
    const uint64_t events = enters + leaves + state->other_events;
    self->files.events.file.next = state->at.next;
    self->files.events.events += events;
    self->time = how.times == CORRECTED_TIMES ? state->at.raw_time : state->at.time;
    if (events == 0) return;
    if (how.calls != SKIP_CALLS) sink->now = state->call_time;
    if (how.calls != SKIP_CALLS && how.metrics == ONLY_TIME) sink->value = state->call_time;
    cti_sink_note_time(sink, state->call_time > state->other_time ? state->call_time : state->other_time);
    if (!state->counts) return;
    state->counts[CTI_OTF2_Enter].count += enters;
    state->counts[CTI_OTF2_Leave].count += leaves;
}

void cti_otf2_fast_path(cti_otf2_native *self, cti_sink *sink)
{
    const cti_otf2_chunks *chunks = &self->files.events;
    const cti_file *file = &chunks->file;
    if (self->no_fast_path || sink->follows_within || chunks->big_endian) return;
    if (!sink->has_events || cti_sink_has_flush(sink)) return;
    const size_t usable = cti_size_min(cti_file_buffered(file), chunks->chunk_end - cti_file_offset(file));
    if (usable <= MARGIN) return;

    mode how = {SKIP_CALLS, ANY_TIMES, self->wanted & CTI_OTF2_READ_COUNTER ? WITH_COUNTERS : ONLY_TIME};
    if (cti_sink_phase_end(sink, sink->phase) < UINT64_MAX) how.times = BOUNDED_TIMES;
    if (self->files.local.intervals.count > 0) how.times = CORRECTED_TIMES;
    if (cti_sink_follows_calls(sink)) how.calls = cti_sink_records_calls(sink) ? RECORD_CALLS : ADD_UP_CALLS;
    run state;
    state.decoder = self;
    state.sink = sink;
    state.limit = file->next + usable - MARGIN;
    if (!start_run(self, sink, &state, how)) return;
    take_all(&state, how);
    end_run(self, sink, &state, how);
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
