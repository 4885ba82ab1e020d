/* The inner loops of the native decoder, where nearly all of a read's time goes.
 *
 * They are bound by the number of instructions, so they make few calls, keep little in registers, and recognise an
 * enter or leave by its undecoded bytes. Whatever is rare (a new region, a repair, a time that goes back, the edge of a
 * window, a clock interval, a chunk or the buffer, a big-endian file) stops them, and native.c decodes that record. */
#include "readers/otf2/native/native.h"

#include "cti/base/checked.h"

#define INLINE CTI_OTF2_INLINE

enum {
    TIMESTAMP_SIZE = 9,
    /* Room for an enter, a leave and their timestamps, so that a step needs only one check of the buffer's end. */
    MARGIN = 2 * (TIMESTAMP_SIZE + 8),
    ENTER_TO_LEAVE = CTI_OTF2_Enter ^ CTI_OTF2_Leave,
};

/* Constants, so that each loop has only what it needs. */
typedef struct {
    enum { SKIP_CALLS, ADD_UP_CALLS, RECORD_CALLS } calls;
    bool correcting;
} mode;

/* What changes at every event, and so stays in registers. */
typedef struct {
    const unsigned char *next;
    uint64_t time, raw_time; /* of the latest timestamp. The latter is as the file has it, if it is corrected */
    uint64_t events;         /* passed so far */
    cti_call *top;
    CTI_Record *out;
} cursor;

/* The rest of a run of the loops. */
typedef struct {
    cursor at;                  /* between loops */
    const unsigned char *limit; /* MARGIN before the end of the bytes */
    uint64_t last_time;         /* before the window's next edge */
    cti_otf2_interval clock;
    cti_otf2_enter_cache cache;
    unsigned wanted;
    const cti_call *last_slot;
    const CTI_Record *out_end;

    uint64_t now;          /* the time of the latest enter or leave */
    uint64_t counted;      /* the events that are in the counts. The others are those of leaf calls */
    CTI_Count_row *counts; /* by kind, or NULL */
} run;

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

/* Whether the record has a one-byte length, and ends before the limit. */
INLINE bool fits(const run *state, const unsigned char *record)
{
    return length_of(record) != CTI_OTF2_ALL_ONES && (ptrdiff_t)length_of(record) + 2 < state->limit - record;
}

INLINE bool has_room(const run *state, mode how, const cursor *at)
{
    return CTI_LIKELY(at->next < state->limit) && (how.calls != RECORD_CALLS || CTI_LIKELY(at->out < state->out_end));
}

/* The functions below move a cursor, and say whether they could. If not, the caller drops that cursor. */

/* The time must not go back, nor cross an edge. */
INLINE bool pass_timestamp(const run *state, mode how, cursor *at)
{
    uint64_t time = cti_otf2_load(at->next + 1);
    if (how.correcting) {
        if (CTI_UNLIKELY(time > state->clock.end)) return false;
        at->raw_time = time;
        time = cti_otf2_interpolate(&state->clock, time);
    }
    if (CTI_UNLIKELY(time < at->time) || CTI_UNLIKELY(time > state->last_time)) return false;
    at->time = time;
    at->next += TIMESTAMP_SIZE;
    return true;
}

INLINE bool pass_any_timestamp(const run *state, mode how, cursor *at)
{
    return CTI_UNLIKELY(*at->next != CTI_OTF2_TIMESTAMP) || pass_timestamp(state, how, at);
}

INLINE bool pass_attributes(const run *state, cursor *at)
{
    if (*at->next != CTI_OTF2_ATTRIBUTES || !fits(state, at->next)) return false;
    at->next += 2 + length_of(at->next);
    return true;
}

INLINE void pass_event(run *state, cursor *at, unsigned kind, size_t length)
{
    at->next += 2 + length;
    at->events++;
    if (CTI_LIKELY(!state->counts)) return;
    state->counts[kind].count++;
    state->counted++;
}

INLINE void record_call(mode how, cursor *at, CTI_Record_kind kind, uint64_t time, const cti_tally *tally,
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

INLINE bool skip(run *state, cursor *at)
{
    const unsigned kind = *at->next;
    if (CTI_UNLIKELY(cti_otf2_needed_for[kind] & state->wanted) || CTI_UNLIKELY(!fits(state, at->next))) return false;
    pass_event(state, at, kind, length_of(at->next));
    return true;
}

/* Whether a timestamp and the leave come right after this enter, as they do for most calls. */
INLINE bool is_leaf_call(const unsigned char *enter, uint64_t key, size_t length)
{
    const unsigned char *after = enter + 2 + length;
    return (key_of(after + TIMESTAMP_SIZE, length) ^ key) == ENTER_TO_LEAVE && CTI_LIKELY(*after == CTI_OTF2_TIMESTAMP);
}

INLINE bool pass_leaf_call(run *state, mode how, cursor *at, size_t length)
{
    at->next += 2 + length;
    if (CTI_UNLIKELY(!pass_timestamp(state, how, at))) return false;
    at->next += 2 + length;
    at->events += 2;
    return true;
}

/* Such a call need not go on the stack. */
INLINE bool take_leaf_call(run *state, mode how, cursor *at, size_t length, cti_tally *tally)
{
    const uint64_t start = at->time;
    if (CTI_UNLIKELY(!pass_leaf_call(state, how, at, length))) return false;
    const uint64_t cost = at->time - start;
    cti_tally_count(tally, at->top->tally);
    cti_tally_charge(tally, at->top->tally, cost);
    state->now = at->time;
    record_call(how, at, CTI_RECORD_ENTER, start, tally, 0);
    record_call(how, at, CTI_RECORD_LEAVE, at->time, tally, cost);
    return true;
}

/* A calling context's enter opens only its own call if the rest of its path is open already. */
INLINE bool continues_path(const run *state, const cursor *at, size_t slot)
{
    const uint64_t caller = state->cache.callers ? state->cache.callers[slot] : 0;
    return caller ? caller == at->top->leave_key : !cti_call_is_unwound(at->top);
}

INLINE bool enter(run *state, mode how, cursor *at, unsigned kind, uint64_t key, size_t length)
{
    const size_t slot = cti_otf2_enter_cache_slot(&state->cache, key);
    if (CTI_UNLIKELY(state->cache.keys[slot] != key)) return false;
    cti_tally *tally = state->cache.tallies[slot];
    if (kind == CTI_OTF2_Enter && CTI_LIKELY(is_leaf_call(at->next, key, length)))
        return take_leaf_call(state, how, at, length, tally);
    if (kind != CTI_OTF2_Enter && !continues_path(state, at, slot)) return false;
    if (CTI_UNLIKELY(at->top == state->last_slot)) return false;
    cti_tally_count(tally, at->top->tally);
    cti_call_open(++at->top, tally, at->time, key ^ ENTER_TO_LEAVE);
    state->now = at->time;
    record_call(how, at, CTI_RECORD_ENTER, at->time, tally, 0);
    pass_event(state, at, kind, length);
    return true;
}

INLINE bool leave(run *state, mode how, cursor *at, unsigned kind, uint64_t key, size_t length)
{
    if (CTI_UNLIKELY(key != at->top->leave_key)) return false;
    const cti_call *call = at->top--;
    const cti_tally *tally = call->tally;
    const uint64_t cost = cti_call_close(call, at->time);
    state->now = at->time;
    record_call(how, at, CTI_RECORD_LEAVE, at->time, tally, cost);
    pass_event(state, at, kind, length);
    return true;
}

INLINE bool take_context(run *state, mode how, cursor *at)
{
    const size_t length = length_of(at->next);
    if (!fits(state, at->next) || length_of(at->next + 1) >= length) return false;
    const uint64_t key = context_key_of(at->next);
    return *at->next == CTI_OTF2_CallingContextEnter ? enter(state, how, at, CTI_OTF2_CallingContextEnter, key, length)
                                                     : leave(state, how, at, CTI_OTF2_CallingContextLeave, key, length);
}

/* Enters and leaves take one branch, which a processor predicts. Two that look like a leaf call are one of each. */
INLINE bool skip_call(run *state, mode how, cursor *at, size_t length)
{
    if (is_leaf_call(at->next, key_of(at->next, length), length)) return pass_leaf_call(state, how, at, length);
    pass_event(state, at, *at->next, length);
    return true;
}

/* A record's kind and length as one number. Branching on the usual ones lets the processor predict where the next
 * record starts, and not wait for the load. */
#define HEAD(kind, length) (CTI_OTF2_##kind | (length) << 8)

INLINE uint16_t head_of(const unsigned char *record)
{
    return (uint16_t)cti_otf2_load(record);
}

INLINE bool skip_event(run *state, mode how, cursor *at)
{
    const uint16_t head = head_of(at->next) | ENTER_TO_LEAVE;
    if (head == HEAD(Leave, 1)) return skip_call(state, how, at, 1);
    if (head == HEAD(Leave, 2)) return skip_call(state, how, at, 2);
    if (head == HEAD(Leave, 4)) return skip_call(state, how, at, 4);
    (void)pass_attributes(state, at);
    return skip(state, at);
}

INLINE bool take_event(run *state, mode how, cursor *at)
{
    if (CTI_UNLIKELY(!pass_any_timestamp(state, how, at))) return false;
    if (how.calls == SKIP_CALLS) return skip_event(state, how, at);
    do {
        const uint16_t head = head_of(at->next);
        if (head == HEAD(Enter, 2)) return enter(state, how, at, CTI_OTF2_Enter, key_of(at->next, 2), 2);
        if (head == HEAD(Enter, 1)) return enter(state, how, at, CTI_OTF2_Enter, key_of(at->next, 1), 1);
        const size_t length = length_of(at->next);
        const uint64_t key = key_of(at->next, length);
        const uint8_t kind = (uint8_t)key;
        if (CTI_LIKELY(kind == CTI_OTF2_Enter)) return enter(state, how, at, CTI_OTF2_Enter, key, length);
        if (CTI_LIKELY(kind == CTI_OTF2_Leave)) return leave(state, how, at, CTI_OTF2_Leave, key, length);
        if (CTI_UNLIKELY((kind | ENTER_TO_LEAVE) == CTI_OTF2_CallingContextLeave)) return take_context(state, how, at);
    } while (pass_attributes(state, at));
    return skip(state, at);
}

INLINE void take_events(run *state, mode how)
{
    cursor at = state->at;
    for (cursor moved = at; has_room(state, how, &at) && CTI_LIKELY(take_event(state, how, &moved));) at = moved;

    /* A field that the loop does not store needs no register. */
    state->at.next = at.next;
    state->at.time = at.time;
    state->at.events = at.events;
    state->at.top = at.top;
    if (how.correcting) state->at.raw_time = at.raw_time;
    if (how.calls == RECORD_CALLS) state->at.out = at.out;
}

/* Each loop is a function of its own, which gives it all the registers. */
#define LOOP(name, ...)                                    \
    static __attribute__((noinline)) void name(run *state) \
    {                                                      \
        take_events(state, (mode){__VA_ARGS__});           \
    }

LOOP(skip_calls, SKIP_CALLS, .correcting = false)
LOOP(skip_calls_corrected, SKIP_CALLS, .correcting = true)
LOOP(add_up, ADD_UP_CALLS, .correcting = false)
LOOP(add_up_corrected, ADD_UP_CALLS, .correcting = true)
LOOP(record, RECORD_CALLS, .correcting = false)
LOOP(record_corrected, RECORD_CALLS, .correcting = true)

static void (*const loops[][2])(run *state) = {
    [SKIP_CALLS] = {skip_calls, skip_calls_corrected},
    [ADD_UP_CALLS] = {add_up, add_up_corrected},
    [RECORD_CALLS] = {record, record_corrected},
};

/* A call would cost the loops registers, so they stop for each of MPI's events that is wanted. */
static bool take_mpi(cti_otf2_native *self, run *state, mode how)
{
    cursor at = state->at;
    if (at.next >= state->limit || !pass_any_timestamp(state, how, &at)) return false;
    (void)pass_attributes(state, &at);
    const uint8_t kind = *at.next;
    const size_t length = length_of(at.next);
    if (!(cti_otf2_needed_for[kind] & state->wanted) || !fits(state, at.next)) return false;
    cti_otf2_fields fields = {.next = at.next + (cti_otf2_has_no_length(kind) ? 1 : 2), .end = at.next + 2 + length};
    if (!cti_otf2_decode_mpi(self, kind, at.time, &fields) || fields.bad) return false;
    pass_event(state, &at, kind, length);
    state->at = at;
    return true;
}

static void take_all(cti_otf2_native *self, cti_sink *sink, run *state, mode how)
{
    do {
        if (how.calls == RECORD_CALLS) state->at.out = sink->records.items + sink->records.count;
        loops[how.calls][how.correcting](state);
        sink->stack.top = state->at.top;
        if (how.calls == RECORD_CALLS) sink->records.count = (size_t)(state->at.out - sink->records.items);
    } while (!cti_sink_full(sink) && take_mpi(self, state, how));
}

/* False if the latest event lies behind an earlier one, or if the calls have yet to cross an edge. */
static bool start_run(const cti_otf2_native *self, const cti_sink *sink, run *state, mode how)
{
    const cti_otf2_local *local = &self->files.local;
    cursor *at = &state->at;
    *at = (cursor){self->files.events.file.next, self->time, self->time, 0, sink->stack.top, NULL};
    if (how.correcting) {
        state->clock = local->intervals.items[local->interval];
        at->time = cti_otf2_interpolate(&state->clock, self->time);
    }
    const cti_phase phase = cti_sink_phase_at(sink, at->time);
    state->last_time = cti_sink_phase_end(sink, phase);
    state->cache = self->cache;
    state->wanted = self->wanted;
    state->last_slot = cti_stack_last_slot(&sink->stack);
    state->out_end = how.calls == RECORD_CALLS ? sink->records.items + CTI_SINK_BATCH : NULL;
    state->now = sink->now;
    state->counted = 0;
    state->counts = phase == CTI_IN_WINDOW ? sink->counts.items : NULL;
    if (how.calls != SKIP_CALLS && (phase != sink->phase || !self->cache.keys)) return false;
    return at->time >= sink->now && at->time >= sink->last_time;
}

static void end_run(cti_otf2_native *self, cti_sink *sink, const run *state, mode how)
{
    self->files.events.file.next = state->at.next;
    self->files.events.events += state->at.events;
    self->time = how.correcting ? state->at.raw_time : state->at.time;
    if (how.calls != SKIP_CALLS) sink->now = sink->value = state->now;
    cti_sink_note_time(sink, state->at.time);
    if (!state->counts) return;
    const uint64_t leaf_calls = (state->at.events - state->counted) / 2;
    state->counts[CTI_OTF2_Enter].count += leaf_calls;
    state->counts[CTI_OTF2_Leave].count += leaf_calls;
}

void cti_otf2_fast_path(cti_otf2_native *self, cti_sink *sink)
{
    const cti_otf2_chunks *chunks = &self->files.events;
    const cti_file *file = &chunks->file;
    if (self->no_fast_path || sink->follows_within || chunks->big_endian) return;
    if (!sink->has_events || cti_sink_has_flush(sink)) return;
    const size_t usable = cti_size_min(cti_file_buffered(file), chunks->chunk_end - cti_file_offset(file));
    if (usable <= MARGIN) return;

    mode how = {SKIP_CALLS, .correcting = self->files.local.intervals.count > 0};
    if (cti_sink_follows_calls(sink)) how.calls = cti_sink_records_calls(sink) ? RECORD_CALLS : ADD_UP_CALLS;
    run state;
    state.limit = file->next + usable - MARGIN;
    if (!start_run(self, sink, &state, how)) return;
    take_all(self, sink, &state, how);
    if (state.at.events > 0) end_run(self, sink, &state, how);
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
