#include "tests/waits/simulation.h"

#include "tests/support/random.h"
#include "tests/waits/archive.h"

#include <inttypes.h>
#include <stdlib.h>

// clang-format off
#define REGIONS(X) \
    X(main) X(smooth) X(halo) X(migrate) X(restrict) X(decide) X(MPI_Init) X(MPI_Finalize) X(MPI_Isend) X(MPI_Irecv) \
    X(MPI_Wait) X(MPI_Waitall) X(MPI_Ssend) X(MPI_Recv) X(MPI_Sendrecv) X(MPI_Allreduce) X(MPI_Reduce) X(MPI_Bcast) \
    X(MPI_Allgather) X(MPI_Barrier)
// clang-format on
#define ENUMERATOR(name) IN_##name,
#define NAME(name) #name,
typedef enum { REGIONS(ENUMERATOR) REGION_TOTAL } region;
static const char *const names[] = {REGIONS(NAME)};

/* Each region here has one pattern at most. */
static const char *const patterns[REGION_TOTAL] = {
    [IN_MPI_Wait] = "late_sender",      [IN_MPI_Waitall] = "late_sender",     [IN_MPI_Recv] = "late_sender",
    [IN_MPI_Sendrecv] = "late_sender",  [IN_MPI_Ssend] = "late_receiver",     [IN_MPI_Allreduce] = "wait_at_nxn",
    [IN_MPI_Allgather] = "wait_at_nxn", [IN_MPI_Barrier] = "wait_at_barrier", [IN_MPI_Reduce] = "early_reduce",
    [IN_MPI_Bcast] = "late_broadcast"};

enum { US = 1000, TICKS_PER_EVENT = 40, TRANSFER = 900, BYTES = 4096, ROOT = 1, RING_TAG = 0 };
enum { LEFT, RIGHT, SIDES };

typedef struct {
    OTF2_EvtWriter *out;
    uint64_t now, ahead;
    uint64_t entered, sent[SIDES];
    uint64_t waited[REGION_TOTAL];
} process;

typedef struct {
    simulation plan;
    process *ranks;
    uint64_t step;
    rng random;
} world;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `rank` is declared
#define EACH_RANK(rank, self) for (process *rank = (self)->ranks; rank < (self)->ranks + (self)->plan.ranks; rank++)
#define WRITE(kind, rank, ...) (void)OTF2_EvtWriter_##kind((rank)->out, NULL, (rank)->now + (rank)->ahead, __VA_ARGS__)

static uint32_t beside(const world *self, const process *rank, int side)
{
    return ((uint32_t)(rank - self->ranks) + (side == RIGHT ? 1 : self->plan.ranks - 1)) % self->plan.ranks;
}

static void enter(process *rank, region name)
{
    rank->entered = rank->now += TICKS_PER_EVENT;
    WRITE(Enter, rank, name);
}

static void leave(process *rank, region name)
{
    rank->now += TICKS_PER_EVENT;
    WRITE(Leave, rank, name);
}

/* The call that the rank has just entered needs a partner, who arrives then. */
static void wait_until(process *rank, region name, uint64_t time)
{
    const uint64_t waited = time > rank->now ? time - rank->now : 0;
    rank->waited[name] += waited;
    rank->now += waited + TRANSFER;
}

static void compute(world *self, region name, uint64_t time, uint32_t slow_rank, uint64_t delay, uint64_t period)
{
    if (self->plan.turning_step && self->step >= self->plan.turning_step)
        slow_rank = (slow_rank + self->plan.ranks / 2) % self->plan.ranks;
    EACH_RANK(rank, self)
    {
        enter(rank, name);
        rank->now += time + (self->plan.seed ? rng_below(&self->random, time / 5) : 0);
        if (!self->plan.even && rank == &self->ranks[slow_rank] && self->step % period == 0) rank->now += delay;
        leave(rank, name);
    }
}

/* Of a message that travels to that side. */
static uint32_t halo_tag(const world *self, int side)
{
    return 1 + (uint32_t)side + (self->plan.lacks_completions ? SIDES * (uint32_t)self->step : 0);
}

/* A receive's request is its side, and a send's is SIDES more. */
static void complete(const world *self, process *rank, int request)
{
    if (self->plan.lacks_completions) return;
    if (request >= SIDES)
        WRITE(MpiIsendComplete, rank, (uint64_t)request);
    else
        WRITE(MpiIrecv, rank, beside(self, rank, request), ALL_RANKS, halo_tag(self, !request), BYTES,
              (uint64_t)request);
}

static void finish_halos(const world *self, process *rank)
{
    const uint64_t sent[SIDES] = {self->ranks[beside(self, rank, LEFT)].sent[RIGHT],
                                  self->ranks[beside(self, rank, RIGHT)].sent[LEFT]};
    if (self->step % 2) {
        enter(rank, IN_MPI_Waitall);
        wait_until(rank, IN_MPI_Waitall, sent[LEFT] > sent[RIGHT] ? sent[LEFT] : sent[RIGHT]);
        for (int request = 0; request < 2 * SIDES; request++) complete(self, rank, request);
        leave(rank, IN_MPI_Waitall);
        return;
    }
    for (int request = 0; request < 2 * SIDES; request++) {
        enter(rank, IN_MPI_Wait);
        if (request < SIDES) wait_until(rank, IN_MPI_Wait, sent[request]);
        complete(self, rank, request);
        leave(rank, IN_MPI_Wait);
    }
}

static void exchange_halos(world *self)
{
    EACH_RANK(rank, self)
    {
        enter(rank, IN_halo);
        for (int request = 0; request < 2 * SIDES; request++) {
            const int side = request % SIDES;
            const region name = request < SIDES ? IN_MPI_Irecv : IN_MPI_Isend;
            enter(rank, name);
            rank->sent[side] = rank->now;
            if (request < SIDES)
                WRITE(MpiIrecvRequest, rank, (uint64_t)request);
            else
                WRITE(MpiIsend, rank, beside(self, rank, side), ALL_RANKS, halo_tag(self, side), BYTES,
                      (uint64_t)request);
            leave(rank, name);
        }
    }
    EACH_RANK(rank, self)
    {
        finish_halos(self, rank);
        leave(rank, IN_halo);
    }
}

static void send_right(const world *self, process *rank, region name)
{
    enter(rank, name);
    WRITE(MpiSend, rank, beside(self, rank, RIGHT), ALL_RANKS, RING_TAG, BYTES);
}

static void receive_from_left(const world *self, process *rank, region name)
{
    wait_until(rank, name, self->ranks[beside(self, rank, LEFT)].entered);
    WRITE(MpiRecv, rank, beside(self, rank, LEFT), ALL_RANKS, RING_TAG, BYTES);
    leave(rank, name);
}

static void migrate(world *self)
{
    EACH_RANK(rank, self) enter(rank, IN_migrate);
    if (self->step % 2) {
        EACH_RANK(rank, self) send_right(self, rank, IN_MPI_Sendrecv);
        EACH_RANK(rank, self) receive_from_left(self, rank, IN_MPI_Sendrecv);
    }
    for (uint32_t first = 0; first < 2 && self->step % 2 == 0; first++) {
        for (uint32_t i = first; i < self->plan.ranks; i += 2) {
            process *sender = &self->ranks[i];
            process *receiver = &self->ranks[beside(self, sender, RIGHT)];
            send_right(self, sender, IN_MPI_Ssend);
            enter(receiver, IN_MPI_Recv);
            wait_until(sender, IN_MPI_Ssend, receiver->entered);
            receive_from_left(self, receiver, IN_MPI_Recv);
            leave(sender, IN_MPI_Ssend);
        }
    }
    EACH_RANK(rank, self) leave(rank, IN_migrate);
}

static void collective(world *self, region name, OTF2_CollectiveOp operation, uint32_t communicator)
{
    const uint32_t size = communicator_size(self->plan.ranks, communicator);
    const bool has_root = name == IN_MPI_Bcast || name == IN_MPI_Reduce;
    uint64_t latest = 0;
    for (uint32_t i = 0; i < size; i++) {
        process *rank = &self->ranks[communicator_member(self->plan.ranks, communicator, i)];
        enter(rank, name);
        (void)OTF2_EvtWriter_MpiCollectiveBegin(rank->out, NULL, rank->now + rank->ahead);
        if (rank->now > latest) latest = rank->now;
    }
    for (uint32_t i = 0; i < size; i++) {
        process *rank = &self->ranks[communicator_member(self->plan.ranks, communicator, i)];
        const bool sends = name != IN_MPI_Barrier && (name != IN_MPI_Bcast || i == ROOT);
        const bool receives = name != IN_MPI_Barrier && (name != IN_MPI_Reduce || i == ROOT);
        const uint64_t awaited = name == IN_MPI_Bcast ? self->ranks[ROOT].entered : latest;
        wait_until(rank, name, receives || !has_root ? awaited : 0);
        WRITE(MpiCollectiveEnd, rank, operation, communicator, has_root ? ROOT : OTF2_UNDEFINED_UINT32, sends * BYTES,
              receives * BYTES);
        leave(rank, name);
    }
}

static void run_step(world *self)
{
    compute(self, IN_smooth, 50 * US, self->plan.ranks / 3, 36 * US, 3);
    exchange_halos(self);
    migrate(self);
    compute(self, IN_restrict, 12 * US, self->plan.ranks - 1, 30 * US, 4);
    collective(self, IN_MPI_Allreduce, OTF2_COLLECTIVE_OP_ALLREDUCE, EVEN_RANKS);
    collective(self, IN_MPI_Allreduce, OTF2_COLLECTIVE_OP_ALLREDUCE, ODD_RANKS);
    collective(self, IN_MPI_Reduce, OTF2_COLLECTIVE_OP_REDUCE, ALL_RANKS);
    compute(self, IN_decide, 2 * US, ROOT, 20 * US, 5);
    collective(self, IN_MPI_Bcast, OTF2_COLLECTIVE_OP_BCAST, ALL_RANKS);
    collective(self, IN_MPI_Allgather, OTF2_COLLECTIVE_OP_ALLGATHER, ALL_RANKS);
    if (self->step % 8) return;
    EACH_RANK(rank, self) rank->now += self->plan.seed ? rng_below(&self->random, US) : 0;
    collective(self, IN_MPI_Barrier, OTF2_COLLECTIVE_OP_BARRIER, ALL_RANKS);
}

/* All leave at one time. Returns the latest enter. */
static uint64_t start_or_finish(world *self, region name)
{
    uint64_t latest = 0;
    EACH_RANK(rank, self)
    {
        enter(rank, name);
        if (rank->now > latest) latest = rank->now;
    }
    EACH_RANK(rank, self)
    {
        rank->now = latest + 8 * US;
        leave(rank, name);
    }
    return latest;
}

simulation_totals simulate(const char *folder, simulation plan, FILE *waits)
{
    simulation_totals totals = {0};
    world self = {plan, calloc(plan.ranks, sizeof(process)), .random = {plan.seed}};
    archive *trace = archive_open(folder, (archive_shape){plan.ranks, .has_clock_offsets = plan.has_clock_offsets});
    if (!self.ranks) abort();
    for (region name = 0; name < REGION_TOTAL; name++) archive_region(trace, names[name]);
    for (uint32_t i = 0; i < plan.ranks; i++)
        self.ranks[i] = (process){archive_writer(trace, i), .ahead = i * 7 % plan.ranks * plan.skew};

    EACH_RANK(rank, &self) enter(rank, IN_main);
    const uint64_t start = start_or_finish(&self, IN_MPI_Init);
    for (; self.step < plan.steps; self.step++) run_step(&self);
    totals.span = start_or_finish(&self, IN_MPI_Finalize) - start;
    EACH_RANK(rank, &self)
    {
        leave(rank, IN_main);
        for (region name = 0; name < REGION_TOTAL; name++) {
            totals.waiting += rank->waited[name];
            if (waits && rank->waited[name])
                (void)fprintf(waits, "%s,%td,%s,%" PRIu64 "\n", patterns[name], rank - self.ranks, names[name],
                              rank->waited[name]);
        }
    }
    totals.events = archive_close(trace, self.ranks->now + (plan.ranks - 1) * plan.skew);
    free(self.ranks);
    return totals;
}
