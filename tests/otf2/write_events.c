/* What a generated location does. */
#include "tests/otf2/writers.h"
#include "tests/support/random.h"

enum { DEEPEST = 40, PHASES = 20, EVENTS_PER_PHASE = 1000, CALLS_PER_ROUND = 8 };

typedef struct {
    OTF2_EvtWriter *writer;
    const trace_shape *shape;
    size_t location;
    rng random;
    uint64_t time;
    uint64_t written;
    uint64_t cycles, misses;
    uint32_t stack[DEEPEST];
    size_t depth;
    OTF2_AttributeList *attributes; /* of the next enter or leave, which empties it; or NULL */
} walk;

static uint32_t id_here(const walk *self, uint32_t id, uint32_t count)
{
    return id < count ? local_id(self->shape, self->location, id, count) : id;
}

/* Of any width from 0 to 8 bytes, and now and then all ones. */
static uint64_t any_width(walk *self)
{
    const uint64_t bytes = rng_below(&self->random, 10);
    return bytes == 9 ? UINT64_MAX : bytes ? rng_next(&self->random) >> (64 - 8 * bytes) : 0;
}

static void write_counters(walk *self)
{
    const OTF2_Type types[] = {OTF2_TYPE_UINT64, OTF2_TYPE_DOUBLE, OTF2_TYPE_UINT64};
    const OTF2_MetricValue values[] = {{.unsigned_int = self->cycles += rng_below(&self->random, 100000)},
                                       {.floating_point = 99.5},
                                       {.unsigned_int = self->misses += 1}};
    const uint32_t metric = id_here(self, self->location % 2 ? METRIC_INSTANCE : METRIC_CLASS, METRIC_COUNT);
    must(OTF2_EvtWriter_Metric(self->writer, NULL, self->time, metric, 3, types, values));
}

/* A call's arguments and result, as tracers of I/O and memory record them. */
static void add_attributes(walk *self, bool entering)
{
    const uint64_t size = rng_below(&self->random, 1 << 16);
    must(OTF2_AttributeList_AddUint64(self->attributes, entering ? ATTRIBUTE_SIZE : ATTRIBUTE_RESULT, size));
    if (!entering) return;
    must(OTF2_AttributeList_AddUint64(self->attributes, ATTRIBUTE_ADDRESS, 0x7F0000000000 + 4096 * size));
    must(OTF2_AttributeList_AddUint64(self->attributes, ATTRIBUTE_FLAGS, size % 4));
}

static void write_call(walk *self, bool entering, uint32_t region, uint64_t longest_gap)
{
    const uint32_t id = id_here(self, region, REGION_COUNT);
    const uint32_t context = self->shape->mapped ? id : CONTEXT_BASE + id;
    self->time += (self->shape->irregular ? 0 : 1) + rng_below(&self->random, longest_gap);
    self->written++;
    if (self->shape->counters) write_counters(self);
    if (self->attributes) add_attributes(self, entering);
    if (!self->shape->contexts)
        must((entering ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(self->writer, self->attributes, self->time, id));
    else if (entering)
        must(OTF2_EvtWriter_CallingContextEnter(self->writer, self->attributes, self->time, context, 1));
    else
        must(OTF2_EvtWriter_CallingContextLeave(self->writer, self->attributes, self->time, context));
}

static void enter(walk *self, uint32_t region, uint64_t longest_gap)
{
    write_call(self, true, self->stack[self->depth++] = region, longest_gap);
}

static void leave(walk *self, uint64_t longest_gap)
{
    write_call(self, false, self->stack[--self->depth], longest_gap);
}

static void write_round(walk *self)
{
    const uint32_t phase = (uint32_t)(1 + self->written / EVENTS_PER_PHASE % PHASES);
    const uint32_t next_rank = (uint32_t)((self->location + 1) % self->shape->locations);
    enter(self, phase, 500);
    for (uint32_t call = 0; call < CALLS_PER_ROUND; call++) {
        enter(self, 1 + PHASES + (phase * 23 + call * 7) % (REGION_COUNT - PHASES - 1), 500);
        if (call == 3) {
            must(OTF2_EvtWriter_MpiSend(self->writer, NULL, self->time += 5, next_rank,
                                        id_here(self, COMM_WORLD, COMM_COUNT), 7, 4096));
            self->written++;
        }
        leave(self, 5000);
    }
    leave(self, 3);
}

static void write_communication(walk *self)
{
    OTF2_EvtWriter *writer = self->writer;
    const uint32_t peer = (uint32_t)rng_below(&self->random, self->shape->locations);
    const uint32_t comm = id_here(self, (uint32_t)rng_below(&self->random, COMM_COUNT), COMM_COUNT);
    const uint32_t tag = (uint32_t)any_width(self);
    const uint64_t bytes = any_width(self);
    const OTF2_CollectiveOp op = (OTF2_CollectiveOp)rng_below(&self->random, 17);
    const uint64_t time = self->time += rng_below(&self->random, 3);
    self->written++;
    switch (rng_below(&self->random, 6)) {
    case 0: must(OTF2_EvtWriter_MpiSend(writer, NULL, time, peer, comm, tag, bytes)); break;
    case 1: must(OTF2_EvtWriter_MpiIsend(writer, NULL, time, peer, comm, tag, bytes, time)); break;
    case 2: must(OTF2_EvtWriter_MpiRecv(writer, NULL, time, peer, comm, tag, bytes)); break;
    case 3: must(OTF2_EvtWriter_MpiIrecv(writer, NULL, time, peer, comm, tag, bytes, time)); break;
    case 4: must(OTF2_EvtWriter_MpiCollectiveEnd(writer, NULL, time, op, comm, peer, bytes, tag)); break;
    default: must(OTF2_EvtWriter_NonBlockingCollectiveComplete(writer, NULL, time, op, comm, peer, tag, bytes, time));
    }
}

static void write_fault(walk *self)
{
    switch (rng_below(&self->random, 3)) {
    case 0: write_call(self, false, (uint32_t)rng_below(&self->random, REGION_COUNT), 9); break;
    case 1: self->depth -= self->depth > 1; break;
    default:
        enter(self, rng_below(&self->random, 2) ? UINT32_MAX : 70000 + (uint32_t)rng_below(&self->random, 3), 9);
        leave(self, 9);
    }
}

static void write_anything(walk *self)
{
    const uint64_t choice = rng_below(&self->random, 1000);
    if (choice < 2 && self->shape->every_kind)
        write_other_kinds(self->writer, self->time, any_width(self));
    else if (choice < 8 && self->shape->faulty)
        write_fault(self);
    else if (choice < 20 && self->shape->flushes)
        must(OTF2_EvtWriter_BufferFlush(self->writer, NULL, self->time, self->time + rng_below(&self->random, 9000)));
    else if (choice < 100)
        write_communication(self);
    else if (self->depth == 1 || (self->depth < DEEPEST - 1 && choice < 530))
        /* Half of the calls go to a few regions, which makes them recur. */
        enter(self, (uint32_t)rng_below(&self->random, choice % 2 ? 6 : REGION_COUNT), 20);
    else
        leave(self, 3000);
}

uint64_t write_events(OTF2_EvtWriter *writer, const trace_shape *shape, size_t location)
{
    walk self = {writer, shape, location, .random = {shape->seed << 20 | location}, .time = 1000};
    if (shape->events == 0) return self.time;
    if (shape->attributes) self.attributes = OTF2_AttributeList_New();
    enter(&self, 0, 1);
    for (uint32_t i = 0; i < shape->more_regions; i++) {
        enter(&self, REGION_COUNT + i, 500);
        leave(&self, 5000);
    }
    while (self.written < shape->events) (shape->irregular ? write_anything : write_round)(&self);
    while (self.depth > (shape->faulty ? 2 : 0)) leave(&self, 3);
    if (self.attributes) must(OTF2_AttributeList_Delete(self.attributes));
    return self.time;
}
