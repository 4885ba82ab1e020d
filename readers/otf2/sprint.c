/* The inner loops of the native decoder, where nearly all of a read's time goes.
 *
 * They make no calls and keep their state in locals. Whatever is rare (a new region, a repair, the edge of a window,
 * a clock interval, a chunk or the buffer, a big-endian file) stops them, and native.c takes that one record. */
#include "readers/otf2/native.h"

#include "cti/base/checked.h"

#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

enum {
    TIMESTAMP_SIZE = 9,
    /* A step that starts this far before the end can take a timestamp and an enter or leave with no more checks. */
    MARGIN = TIMESTAMP_SIZE + 8,
    ENTER_TO_LEAVE = CTI_OTF2_Enter ^ CTI_OTF2_Leave,
    FIRST_CACHE_SIZE = 64,
    LARGEST_CACHE_SIZE = 1 << 16,
};

typedef struct {
    const unsigned char *next, *limit; /* limit is MARGIN before the end */
    uint64_t raw_time;
    uint64_t events;
} cursor;

typedef struct {
    cti_frame *top, *ceiling;
    uint64_t now, horizon;
    CTI_Record *out, *out_end;
    const cti_otf2_known_enter *known;
    size_t known_mask;
    cti_otf2_interval clock;
} calls;

/* The bytes of the enter or leave that starts `word`. A bad length stays in them, and so matches nothing. */
INLINE uint64_t own_bytes(uint64_t word)
{
    static const uint64_t masks[8] = {0xFFFF,         0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF,
                                      0xFFFFFFFFFFFF, 0xFFFF,   0xFFFF,     0xFFFF};
    return word & masks[word >> 8 & 7];
}

/* The size of a record with a one-byte length. An enter or leave has its integer's length in the same place. */
INLINE size_t record_size(uint64_t word)
{
    return 2 + (word >> 8 & 0xFF);
}

/* The low bits of the id, which spread the usual runs of ids without a collision. */
INLINE size_t cache_slot(uint64_t bytes, size_t mask)
{
    return bytes >> 16 & mask;
}

/* Passes a timestamp if one is next, and gives the first 8 bytes of the record after it. */
INLINE uint64_t next_word(cursor *at)
{
    if (CTI_LIKELY(*at->next == CTI_OTF2_TIMESTAMP)) {
        at->raw_time = cti_otf2_load(at->next + 1);
        at->next += TIMESTAMP_SIZE;
    }
    return cti_otf2_load(at->next);
}

/* Each of these takes the record at the cursor, or returns false and changes nothing. */

INLINE bool skip(cursor *at, uint64_t word, unsigned wanted)
{
    const uint8_t kind = (uint8_t)word;
    const size_t size = record_size(word);
    if (cti_otf2_needed_for[kind] & wanted || size == 2 + CTI_OTF2_ALL_ONES) return false;
    if ((ptrdiff_t)size - MARGIN >= at->limit - at->next) return false;
    at->next += size;
    at->events += kind != CTI_OTF2_ATTRIBUTES;
    return true;
}

INLINE void record_call(calls *state, CTI_Record_kind kind, const cti_tally *tally, uint64_t cost)
{
    *state->out++ = (CTI_Record){.time = state->now, .kind = (uint8_t)kind, .region = tally->region, .inclusive = cost};
}

INLINE bool enter(cursor *at, calls *state, uint64_t word, uint64_t time, bool recording)
{
    const uint64_t bytes = own_bytes(word);
    const cti_otf2_known_enter *known = &state->known[cache_slot(bytes, state->known_mask)];
    if (CTI_UNLIKELY(known->bytes != bytes || state->top == state->ceiling)) return false;
    cti_tally *tally = known->tally;
    state->now = time;
    cti_frame_open(++state->top, tally, time, bytes ^ ENTER_TO_LEAVE);
    if (recording) record_call(state, CTI_RECORD_ENTER, tally, 0);
    at->next += record_size(word);
    at->events++;
    return true;
}

INLINE bool leave(cursor *at, calls *state, uint64_t word, uint64_t time, bool recording)
{
    const cti_frame *frame = state->top;
    const uint64_t mark = frame->mark;
    if (CTI_UNLIKELY(own_bytes(word) != mark)) return false;
    const cti_tally *tally = frame->tally;
    state->now = time;
    state->top--;
    const uint64_t cost = cti_frame_close(frame, time);
    if (recording) record_call(state, CTI_RECORD_LEAVE, tally, cost);
    at->next += record_size(mark);
    at->events++;
    return true;
}

INLINE bool step(cursor *at, calls *state, unsigned wanted, bool recording, bool correcting)
{
    const uint64_t word = next_word(at);
    const uint8_t kind = (uint8_t)word;
    if (CTI_UNLIKELY(kind != CTI_OTF2_Enter && kind != CTI_OTF2_Leave)) return skip(at, word, wanted);
    if (correcting && CTI_UNLIKELY(at->raw_time > state->clock.end)) return false;
    const uint64_t time = correcting ? cti_otf2_interpolate(&state->clock, at->raw_time) : at->raw_time;
    if (CTI_UNLIKELY(time < state->now || time > state->horizon)) return false;
    if (recording && CTI_UNLIKELY(state->out == state->out_end)) return false;
    return kind == CTI_OTF2_Enter ? enter(at, state, word, time, recording) : leave(at, state, word, time, recording);
}

INLINE void follow_calls(const cti_otf2_native *self, cti_sink *sink, cursor *at, bool recording, bool correcting)
{
    const unsigned wanted = self->wanted;
    calls state = {
        .top = sink->stack.top,
        .ceiling = cti_stack_ceiling(&sink->stack),
        .now = sink->now,
        .horizon = cti_sink_horizon(sink),
        .known = self->known,
        .known_mask = self->known_mask,
    };
    if (correcting) state.clock = self->files.local.intervals.items[self->files.local.interval];
    if (recording) {
        state.out = sink->records.items + sink->records.count;
        state.out_end = sink->records.items + CTI_SINK_BATCH;
    }
    while (at->next < at->limit && step(at, &state, wanted, recording, correcting)) continue;
    sink->stack.top = state.top;
    sink->now = sink->value = state.now;
    if (recording) sink->records.count = (size_t)(state.out - sink->records.items);
}

INLINE void skip_calls(cursor *at, unsigned wanted)
{
    while (at->next < at->limit && skip(at, next_word(at), wanted)) continue;
}

void cti_otf2_sprint(cti_otf2_native *self, cti_sink *sink)
{
    cti_otf2_chunks *chunks = &self->files.events;
    cti_file *file = &chunks->file;
    if (chunks->big_endian || self->wanted & (CTI_READ_COUNTS | CTI_OTF2_READ_COUNTER) || !sink->fed) return;
    const size_t usable = cti_size_min(cti_file_at_hand(file), chunks->chunk_end - cti_file_offset(file));
    if (usable <= MARGIN) return;

    cursor at = {file->next, file->next + usable - MARGIN, self->time, chunks->events};
    const bool recording = cti_sink_records_calls(sink);
    const bool correcting = self->files.local.intervals.count > 0;
    if (!self->known)
        skip_calls(&at, self->wanted);
    else if (recording && correcting)
        follow_calls(self, sink, &at, true, true);
    else if (recording)
        follow_calls(self, sink, &at, true, false);
    else if (correcting)
        follow_calls(self, sink, &at, false, true);
    else
        follow_calls(self, sink, &at, false, false);
    file->next = at.next;
    self->time = at.raw_time;
    chunks->events = at.events;
}

/* The cache starts small, since most locations of a wide trace meet few regions. */
static int grow_cache(cti_otf2_native *self)
{
    const size_t size = self->known ? 4 * (self->known_mask + 1) : FIRST_CACHE_SIZE;
    cti_otf2_known_enter *grown = calloc(size, sizeof *grown);
    if (!grown) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; self->known && i <= self->known_mask; i++)
        if (self->known[i].bytes) grown[cache_slot(self->known[i].bytes, size - 1)] = self->known[i];
    free(self->known);
    self->known = grown;
    self->known_mask = size - 1;
    self->evictions = 0;
    return CTI_SUCCESS;
}

int cti_otf2_learn_enter(cti_otf2_native *self, cti_sink *sink, const unsigned char *record)
{
    if (self->files.events.big_endian || record[1] == CTI_OTF2_ALL_ONES) return CTI_SUCCESS;
    if (sink->phase == CTI_AFTER_WINDOW || sink->status != CTI_SUCCESS) return CTI_SUCCESS;
    if (!self->known || (self->evictions > self->known_mask / 8 && self->known_mask + 1 < LARGEST_CACHE_SIZE))
        CTI_TRY(grow_cache(self));
    const uint64_t bytes = own_bytes(cti_otf2_load(record));
    cti_otf2_known_enter *known = &self->known[cache_slot(bytes, self->known_mask)];
    self->evictions += known->bytes != 0 && known->bytes != bytes;
    *known = (cti_otf2_known_enter){bytes, sink->stack.top->tally};
    sink->stack.top->mark = bytes ^ ENTER_TO_LEAVE;
    return CTI_SUCCESS;
}
