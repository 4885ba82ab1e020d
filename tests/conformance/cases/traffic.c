/* Seeded random traffic against a model of matching. Every rank derives each round's messages from the seed, and so
 * knows what each of its receives must get. */
#include "../layout.h"

#include <string.h>

enum { GROUPS = 2, TAGS = 3, SENDS = 12, LARGEST = 60000, JOB_ROUNDS = 48 };

typedef struct {
    int key;
    int from, to, group, tag;
    size_t size;
    bool taken;
} message;

typedef struct {
    int group, peer, tag;
    size_t room;
} planned_receive;

typedef struct {
    const party *p;
    const CTI_Group *groups;
    uint64_t random;
    message *inbox; /* in sending order for each sender */
    size_t incoming;
    planned_receive *receives;
    /* The receives, and then the sends. */
    laid_out *data;
    CTI_Request *requests;
    CTI_Status *statuses;
} traffic_round;

/* Half of all messages go to a near rank, so that several are on their way between one pair. */
static message message_at(const party *p, int round, int from, int index)
{
    static const size_t limits[] = {1, 100, 100, CTI_EAGER_LIMIT + 500, LARGEST};
    message made = {.key = pair_key(round * SENDS + index, from), .from = from};
    uint64_t random = scramble(p->seed) ^ scramble((uint64_t)made.key);
    made.to = (from + (int)random_below(&random, index % 2 ? 2 : (size_t)p->size) + 1) % p->size;
    made.group = (int)random_below(&random, GROUPS);
    made.tag = (int)random_below(&random, TAGS);
    made.size = layout_size(random_below(&random, limits[random_below(&random, LENGTH(limits))]));
    return made;
}

/* The model: a receive takes the earliest message of its sender that fits. */
static message *take(const traffic_round *self, int group, int from, int tag)
{
    for (message *each = self->inbox; each < self->inbox + self->incoming; each++) {
        if (each->taken || each->group != group || each->from != from) continue;
        if (tag != CTI_ANY_TAG && each->tag != tag) continue;
        each->taken = true;
        return each;
    }
    return NULL;
}

/* Receives that name their sender come first, then those that name a tag, then those that name neither. In that order
 * no wildcard can take a message that a later receive depends on. Some named ones are too small. */
static void plan_receives(traffic_round *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->incoming; i++) {
        const message *like = &self->inbox[random_below(&self->random, self->incoming)];
        if (like->taken) continue;
        planned_receive made = {like->group, like->from, random_below(&self->random, 3) ? like->tag : CTI_ANY_TAG, 0};
        const size_t size = take(self, made.group, made.peer, made.tag)->size;
        made.room = random_below(&self->random, 8) ? size : layout_size(size / 2);
        self->receives[count++] = made;
    }
    for (int named = 1; named >= 0; named--)
        for (const message *each = self->inbox; each < self->inbox + self->incoming; each++)
            if (!each->taken && (each->tag == 0) == named)
                self->receives[count++] =
                    (planned_receive){each->group, CTI_ANY_SOURCE, named ? 0 : CTI_ANY_TAG, LARGEST};
    for (size_t i = 0; i < self->incoming; i++) self->inbox[i].taken = false;
}

static traffic_round plan_round(const party *p, const CTI_Group *groups, int round)
{
    traffic_round self = {.p = p, .groups = groups, .random = scramble(p->seed + 1) + (uint64_t)round * 7919};
    self.random ^= scramble((uint64_t)p->rank);
    self.inbox = scratch((size_t)p->size * SENDS * sizeof *self.inbox);
    for (int from = 0; from < p->size; from++)
        for (int index = 0; index < SENDS; index++) {
            self.inbox[self.incoming] = message_at(p, round, from, index);
            self.incoming += self.inbox[self.incoming].to == p->rank;
        }
    const size_t slots = self.incoming + SENDS;
    self.receives = poisoned(slots * sizeof *self.receives);
    self.data = poisoned(slots * sizeof *self.data);
    self.statuses = poisoned(slots * sizeof *self.statuses);
    self.requests = memset(scratch(slots * sizeof(CTI_Request)), 0, slots * sizeof(CTI_Request));
    plan_receives(&self);
    return self;
}

static void start_send(traffic_round *self, const message *what, size_t slot)
{
    laid_out *data = &self->data[slot];
    *data = layout_make(random_below(&self->random, LAYOUT_COUNT), what->size, 1);
    layout_fill(data, 0, what->key);
    SUCCEEDS(CTI_Isend(self->groups[what->group], data->buffer, data->count, data->type, what->to, what->tag,
                       &self->requests[slot]));
}

static void start_receive(traffic_round *self, size_t slot)
{
    const planned_receive *what = &self->receives[slot];
    laid_out *data = &self->data[slot];
    *data = layout_make(random_below(&self->random, LAYOUT_COUNT), what->room, 1);
    SUCCEEDS(CTI_Irecv(self->groups[what->group], data->buffer, data->count, data->type, what->peer, what->tag,
                       &self->requests[slot]));
}

/* A request's result is judged later, from its status. */
static void poll_one(traffic_round *self)
{
    const size_t slot = random_below(&self->random, self->incoming + SENDS);
    bool complete = false;
    if (self->requests[slot]) (void)CTI_Test(&self->requests[slot], &complete, &self->statuses[slot]);
}

/* Starts all sends and receives in a random order, with polls and one collective among them. */
static void exchange(traffic_round *self, int round)
{
    const size_t slots = self->incoming + SENDS;
    const size_t collective_at = random_below(&self->random, slots);
    for (size_t sent = 0, posted = 0; sent + posted < slots;) {
        if (sent + posted == collective_at) SUCCEEDS(CTI_Barrier(self->groups[round % GROUPS]));
        if (random_below(&self->random, slots - sent - posted) < SENDS - sent) {
            const message what = message_at(self->p, round, self->p->rank, (int)sent);
            start_send(self, &what, self->incoming + sent++);
        } else {
            start_receive(self, posted++);
        }
        poll_one(self);
    }
    for (size_t slot = 0; slot < slots;) {
        CTI_Status status = {0};
        slot = slots;
        (void)CTI_Waitany(slots, self->requests, &slot, &status);
        if (slot < slots) self->statuses[slot] = status;
    }
}

static void check_receive(const traffic_round *self, size_t slot)
{
    const planned_receive *asked = &self->receives[slot];
    const CTI_Status *status = &self->statuses[slot];
    const message *wanted =
        take(self, asked->group, asked->peer == CTI_ANY_SOURCE ? status->peer : asked->peer, asked->tag);
    CHECK(wanted != NULL);
    if (!wanted) return;
    EQUAL(status->peer, wanted->from);
    EQUAL(status->tag, wanted->tag);
    EQUAL(status->size, wanted->size);
    EQUAL(status->error, wanted->size > asked->room ? CTI_ERR_TRUNCATED : CTI_SUCCESS);
    layout_check(&self->data[slot], 1, wanted->key, wanted->size < asked->room ? wanted->size : asked->room);
}

static void random_traffic(const party *p)
{
    CTI_Group groups[GROUPS] = {p->group};
    SUCCEEDS(CTI_Group_dup(p->group, &groups[1]));
    for (int round = 0; round <= JOB_ROUNDS / p->size; round++) {
        step("seed %ju, round %d", (uintmax_t)p->seed, round);
        traffic_round self = plan_round(p, groups, round);
        exchange(&self, round);
        for (size_t slot = 0; slot < self.incoming + SENDS; slot++) {
            if (slot < self.incoming)
                check_receive(&self, slot);
            else
                EQUAL(self.statuses[slot].error, CTI_SUCCESS);
            layout_free(&self.data[slot]);
        }
        /* A wildcard must not see the next round's messages. */
        SUCCEEDS(CTI_Barrier(p->group));
    }
    SUCCEEDS(CTI_Group_free(&groups[1]));
}

const conformance_case traffic_cases[] = {
    {"traffic.random", random_traffic, 1},
    {0},
};
