/* Writes a small OTF2 trace in parallel, through CTI and with no MPI:  demo_trace [--fixed] DIR [RANKS]
 *
 * The ranks play an ocean model on a two-dimensional grid. Each keeps a simulated clock, and messages and collectives
 * carry those clocks, so ranks wait for each other as real ones would and every run writes the same times.
 * One rank is slow in compute_fluxes, unless the run is --fixed, and those along the coast have extra work.
 * docs/tutorial.md finds that out. */
#include <cti.h>
#include <otf2-cti.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_RANKS = 16, MOST_RANKS = 1024, STEPS = 60, STEPS_PER_CHECKPOINT = 20, SOLVER_ITERATIONS = 4 };
enum { US = 1000, MS = 1000 * US, LATENCY = 6 * US, BYTES_PER_NS = 2, WORLD = 0 };

#define REGION_LIST(X)                    \
    X(main, FUNCTION, COMPILER)           \
    X(read_input, FUNCTION, COMPILER)     \
    X(build_mesh, FUNCTION, COMPILER)     \
    X(time_step, FUNCTION, COMPILER)      \
    X(compute_fluxes, FUNCTION, COMPILER) \
    X(limit_slopes, FUNCTION, COMPILER)   \
    X(flood_coast, FUNCTION, COMPILER)    \
    X(advect_tracers, FUNCTION, COMPILER) \
    X(exchange_halos, FUNCTION, COMPILER) \
    X(pack_halo, FUNCTION, COMPILER)      \
    X(solve_pressure, FUNCTION, COMPILER) \
    X(apply_stencil, FUNCTION, COMPILER)  \
    X(dot_product, FUNCTION, COMPILER)    \
    X(checkpoint, FUNCTION, COMPILER)     \
    X(fread, FILE_IO, NONE)               \
    X(MPI_File_write_at, FILE_IO, MPI)    \
    X(MPI_Sendrecv, POINT2POINT, MPI)     \
    X(MPI_Bcast, COLL_ONE2ALL, MPI)       \
    X(MPI_Allreduce, COLL_ALL2ALL, MPI)   \
    X(MPI_Barrier, BARRIER, MPI)          \
    X(MPI_Init, FUNCTION, MPI)            \
    X(MPI_Finalize, FUNCTION, MPI)

#define ENUMERATOR(name, role, paradigm) IN_##name,
typedef enum { REGION_LIST(ENUMERATOR) REGION_COUNT } region;

typedef struct {
    const char *folder;
    bool fixed;
} options;

typedef struct {
    OTF2_EvtWriter *writer;
    bool fixed;
    int rank, ranks, columns;
    uint64_t now; /* nanoseconds */
    uint64_t noise;
} model;

static void check(int status)
{
    if (status == CTI_SUCCESS) return;
    (void)fprintf(stderr, "demo_trace: %s\n", CTI_Error_message());
    (void)CTI_Abort(CTI_GROUP_WORLD, EXIT_FAILURE);
}

static void check_otf2(OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS) check(CTI_Error_set(CTI_ERR_SYSTEM, "%s", OTF2_Error_GetDescription(code)));
}

/* The model */

/* Takes that long, give or take 4%. */
static void spend(model *self, uint64_t time)
{
    self->noise = self->noise * 6364136223846793005U + 1442695040888963407U;
    self->now += time * (960 + (self->noise >> 33) % 81) / 1000;
}

static void enter(model *self, region name)
{
    spend(self, US);
    check_otf2(OTF2_EvtWriter_Enter(self->writer, NULL, self->now, name));
}

static void leave(model *self, region name)
{
    spend(self, US);
    check_otf2(OTF2_EvtWriter_Leave(self->writer, NULL, self->now, name));
}

static void work(model *self, region name, uint64_t time)
{
    enter(self, name);
    spend(self, time);
    leave(self, name);
}

/* Nobody leaves before the last has come. */
static void collective(model *self, region name, OTF2_CollectiveOp operation, uint64_t sent, uint64_t received)
{
    const uint32_t root = operation == OTF2_COLLECTIVE_OP_BCAST ? 0 : OTF2_UNDEFINED_UINT32;
    enter(self, name);
    check_otf2(OTF2_EvtWriter_MpiCollectiveBegin(self->writer, NULL, self->now));
    check(CTI_Allreduce(CTI_GROUP_WORLD, &self->now, &self->now, 1, CTI_UINT64, CTI_MAX));
    spend(self, 4 * LATENCY + (sent + received) / BYTES_PER_NS);
    check_otf2(OTF2_EvtWriter_MpiCollectiveEnd(self->writer, NULL, self->now, operation, WORLD, root, sent, received));
    leave(self, name);
}

/* On a grid that wraps around. */
static int neighbour(const model *self, int east, int south)
{
    const int rows = self->ranks / self->columns;
    const int row = (self->rank / self->columns + south + rows) % rows;
    return row * self->columns + (self->rank + east + self->columns) % self->columns;
}

static void shift(model *self, int east, int south, uint64_t bytes)
{
    const int to = neighbour(self, east, south);
    const int from = neighbour(self, -east, -south);
    uint64_t sent_at = 0;
    work(self, IN_pack_halo, bytes / 4);
    enter(self, IN_MPI_Sendrecv);
    check_otf2(OTF2_EvtWriter_MpiSend(self->writer, NULL, self->now, (uint32_t)to, WORLD, 0, bytes));
    check(CTI_Sendrecv(CTI_GROUP_WORLD, &self->now, 1, CTI_UINT64, to, 0, &sent_at, 1, CTI_UINT64, from, 0, NULL));
    if (sent_at > self->now) self->now = sent_at;
    spend(self, LATENCY + bytes / BYTES_PER_NS);
    check_otf2(OTF2_EvtWriter_MpiRecv(self->writer, NULL, self->now, (uint32_t)from, WORLD, 0, bytes));
    leave(self, IN_MPI_Sendrecv);
}

static void exchange_halos(model *self, uint64_t bytes)
{
    enter(self, IN_exchange_halos);
    for (int way = -1; way <= 1; way += 2) {
        shift(self, way, 0, bytes);
        shift(self, 0, way, bytes / 4);
    }
    leave(self, IN_exchange_halos);
}

static void solve_pressure(model *self)
{
    enter(self, IN_solve_pressure);
    for (int iteration = 0; iteration < SOLVER_ITERATIONS; iteration++) {
        work(self, IN_apply_stencil, 2 * MS);
        exchange_halos(self, 8192);
        enter(self, IN_dot_product);
        spend(self, 300 * US);
        collective(self, IN_MPI_Allreduce, OTF2_COLLECTIVE_OP_ALLREDUCE, sizeof(double), sizeof(double));
        leave(self, IN_dot_product);
    }
    leave(self, IN_solve_pressure);
}

static void time_step(model *self, uint64_t step)
{
    /* The slow rank gets slower as the run goes on, as a node does that overheats. */
    const bool slow = !self->fixed && self->rank == self->ranks * 7 / 10;
    enter(self, IN_time_step);
    enter(self, IN_compute_fluxes);
    spend(self, 14 * MS + (slow ? 6 * MS + step * 250 * US : 0));
    work(self, IN_limit_slopes, 4 * MS);
    leave(self, IN_compute_fluxes);
    if (self->rank < self->columns) work(self, IN_flood_coast, 5 * MS);
    exchange_halos(self, 262144);
    work(self, IN_advect_tracers, 7 * MS);
    solve_pressure(self);
    leave(self, IN_time_step);
}

/* The ranks leave together. */
static void start_up(model *self)
{
    enter(self, IN_MPI_Init);
    self->now = 700 * MS;
    leave(self, IN_MPI_Init);
}

static void run_model(model *self)
{
    enum { INPUT_BYTES = 4 << 20 };
    enter(self, IN_main);
    start_up(self);
    enter(self, IN_read_input);
    if (self->rank == 0) work(self, IN_fread, 70 * MS);
    collective(self, IN_MPI_Bcast, OTF2_COLLECTIVE_OP_BCAST, self->rank == 0 ? INPUT_BYTES : 0, INPUT_BYTES);
    leave(self, IN_read_input);
    work(self, IN_build_mesh, 90 * MS);
    for (uint64_t step = 1; step <= STEPS; step++) {
        time_step(self, step);
        if (step % STEPS_PER_CHECKPOINT != 0) continue;
        enter(self, IN_checkpoint);
        work(self, IN_MPI_File_write_at, 80 * MS);
        collective(self, IN_MPI_Barrier, OTF2_COLLECTIVE_OP_BARRIER, 0, 0);
        leave(self, IN_checkpoint);
    }
    work(self, IN_MPI_Finalize, MS);
    leave(self, IN_main);
}

/* The archive */

static OTF2_StringRef define_string(OTF2_GlobalDefWriter *writer, const char *text)
{
    static OTF2_StringRef count; /* only rank 0 writes definitions */
    check_otf2(OTF2_GlobalDefWriter_WriteString(writer, count, text));
    return count++;
}

static void define_region(OTF2_GlobalDefWriter *writer, region id, const char *text, OTF2_RegionRole role,
                          OTF2_Paradigm paradigm)
{
    const OTF2_StringRef name = define_string(writer, text);
    check_otf2(OTF2_GlobalDefWriter_WriteRegion(writer, id, name, name, name, role, paradigm, OTF2_REGION_FLAG_NONE,
                                                OTF2_UNDEFINED_STRING, 0, 0));
}

static void define_ranks(OTF2_GlobalDefWriter *writer, uint32_t ranks, const uint64_t events[])
{
    const OTF2_StringRef machine = define_string(writer, "machine");
    const OTF2_StringRef thread = define_string(writer, "Master thread");
    const OTF2_StringRef world = define_string(writer, "MPI_COMM_WORLD");
    uint64_t members[MOST_RANKS];
    check_otf2(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine, OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t rank = 0; rank < ranks; rank++) {
        char name[32];
        (void)snprintf(name, sizeof name, "MPI Rank %u", rank);
        check_otf2(OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, define_string(writer, name),
                                                           OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                           OTF2_UNDEFINED_LOCATION_GROUP));
        check_otf2(OTF2_GlobalDefWriter_WriteLocation(writer, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD, events[rank],
                                                      rank));
        members[rank] = rank;
    }
    const OTF2_GroupType types[] = {OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_GROUP_TYPE_COMM_GROUP};
    for (OTF2_GroupRef group = 0; group < 2; group++)
        check_otf2(OTF2_GlobalDefWriter_WriteGroup(writer, group, world, types[group], OTF2_PARADIGM_MPI,
                                                   OTF2_GROUP_FLAG_NONE, ranks, members));
    check_otf2(OTF2_GlobalDefWriter_WriteComm(writer, WORLD, world, 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
}

/* Collective: rank 0 learns how long the run was and how many events each rank wrote, and defines everything. */
static void write_definitions(OTF2_Archive *archive, const model *self, uint64_t my_events)
{
    uint64_t events[MOST_RANKS];
    uint64_t end = 0;
    check(CTI_Gather(CTI_GROUP_WORLD, &my_events, events, sizeof my_events, 0));
    check(CTI_Reduce(CTI_GROUP_WORLD, &self->now, &end, 1, CTI_UINT64, CTI_MAX, 0));
    if (self->rank != 0) return;

    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    check_otf2(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000 * MS, 0, end, OTF2_UNDEFINED_TIMESTAMP));
#define DEFINE(name, role, paradigm) \
    define_region(writer, IN_##name, #name, OTF2_REGION_ROLE_##role, OTF2_PARADIGM_##paradigm);
    REGION_LIST(DEFINE)
    define_ranks(writer, (uint32_t)self->ranks, events);
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

static int write_trace(void *arg)
{
    const options *given = arg;
    model self = {.fixed = given->fixed, .columns = 1};
    check(CTI_Group_rank(CTI_GROUP_WORLD, &self.rank));
    check(CTI_Group_size(CTI_GROUP_WORLD, &self.ranks));
    if (self.ranks > MOST_RANKS) return CTI_Error_set(CTI_ERR_LIMIT, "it runs on at most %d ranks", MOST_RANKS);
    while (self.columns * self.columns < self.ranks || self.ranks % self.columns != 0) self.columns++;
    self.noise = (uint64_t)self.rank;

    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    OTF2_Archive *archive = OTF2_Archive_Open(given->folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                              OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    check_otf2(OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL));
    if (OTF2_CTI_Archive_SetCollectiveCallbacks(archive, CTI_GROUP_WORLD, CTI_GROUP_NULL) != OTF2_SUCCESS)
        return CTI_Error_set(CTI_ERR_SYSTEM, "cannot make a trace in %s", given->folder);
    check_otf2(OTF2_Archive_SetCreator(archive, "CTI's demo_trace"));

    uint64_t events = 0;
    check_otf2(OTF2_Archive_OpenEvtFiles(archive));
    self.writer = OTF2_Archive_GetEvtWriter(archive, (OTF2_LocationRef)self.rank);
    run_model(&self);
    check_otf2(OTF2_EvtWriter_GetNumberOfEvents(self.writer, &events));
    check_otf2(OTF2_Archive_CloseEvtWriter(archive, self.writer));
    check_otf2(OTF2_Archive_CloseEvtFiles(archive));

    /* Ids are global already, so these stay empty, but some tools expect them. */
    check_otf2(OTF2_Archive_OpenDefFiles(archive));
    check_otf2(OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, (OTF2_LocationRef)self.rank)));
    check_otf2(OTF2_Archive_CloseDefFiles(archive));

    write_definitions(archive, &self, events);
    check_otf2(OTF2_Archive_Close(archive));
    return CTI_SUCCESS;
}

/* Under a launcher the job's processes are the ranks. Alone, it makes RANKS threads. */
static int run(options given, int threads)
{
    int processes = 0;
    int status = CTI_Init(NULL, NULL);
    if (status != CTI_SUCCESS) return status;
    check(CTI_Group_size(CTI_GROUP_WORLD, &processes));
    status = processes > 1 ? write_trace(&given) : CTI_Run(threads, write_trace, &given);
    return status == CTI_SUCCESS ? CTI_Finalize() : status;
}

int main(int argc, char **argv)
{
    const bool fixed = argc > 1 && strcmp(argv[1], "--fixed") == 0;
    argc -= fixed;
    argv += fixed;
    char *rest = NULL;
    const long ranks = argc == 3 ? strtol(argv[2], &rest, 10) : DEFAULT_RANKS;
    if (argc < 2 || argc > 3 || argv[1][0] == '-' || (rest && *rest) || ranks < 1 || ranks > MOST_RANKS) {
        (void)fprintf(stderr, "usage: demo_trace [--fixed] DIR [RANKS]   (1 to %d ranks; DIR must hold no trace)\n",
                      MOST_RANKS);
        return 2;
    }
    if (run((options){argv[1], fixed}, (int)ranks) == CTI_SUCCESS) return EXIT_SUCCESS;
    (void)fprintf(stderr, "demo_trace: %s\n", CTI_Error_message());
    return EXIT_FAILURE;
}
