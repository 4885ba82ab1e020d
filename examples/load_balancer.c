/* Removes an imbalance with a view. Items near the start of an array cost up to four times as much as the rest, so
 * equal shares leave rank 0 behind. After each step, every rank sees what all shares cost, and moves the boundaries.
 *
 *   load_balancer 4             four thread ranks
 *   mpirun -n 4 load_balancer   four processes, on any backend
 *
 * The program keeps its own numbers and loads them into a profile, as a host tool would. It counts iterations, so
 * that it balances alike on a busy machine; with CTI_Timers_snapshot the same view would show time. */
#include <cti.h>

#include <stdio.h>
#include <stdlib.h>

#define TRY(call)                                 \
    do {                                          \
        const int status = (call);                \
        if (status != CTI_SUCCESS) return status; \
    } while (0)

enum { ITEMS = 12000, STEPS = 8, LEAST_COST = 100 };

typedef struct {
    int rank, ranks;
    size_t *bounds; /* rank r has the items from bounds[r] up to bounds[r + 1]; room for the next ones follows */
    CTI_Profile profile;
    CTI_Region_row work;
    CTI_View view;
} Balancer;

/* Returns the iterations that the item took. */
static uint64_t process(size_t item)
{
    const uint64_t cost = item < ITEMS / 4 ? 4 * LEAST_COST : LEAST_COST;
    volatile double root = 1;
    for (uint64_t i = 0; i < cost; i++) root = (root + (double)item / root) / 2;
    return cost;
}

static int work(Balancer *balancer)
{
    balancer->work.calls++;
    for (size_t item = balancer->bounds[balancer->rank]; item < balancer->bounds[balancer->rank + 1]; item++)
        balancer->work.exclusive.whole += process(item);
    balancer->work.inclusive = balancer->work.exclusive;
    const CTI_Profile_location location = {
        .id = CTI_LOCATION_ID(balancer->rank, 0), .regions = &balancer->work, .region_count = 1};
    TRY(CTI_Profile_clear(balancer->profile));
    return CTI_Profile_add(balancer->profile, &location);
}

/* Cuts the total into equal parts, taking the items within each old share to cost the same. */
static void move_bounds(Balancer *balancer, const CTI_View_record *costs, double mean)
{
    size_t *old = balancer->bounds;
    size_t *moved = old + balancer->ranks + 1;
    int share = 0;
    double before = 0;
    for (int rank = 1; rank < balancer->ranks; rank++) {
        while (before + costs[share].exclusive <= rank * mean) before += costs[share++].exclusive;
        const double part = (rank * mean - before) / costs[share].exclusive;
        moved[rank] = old[share] + (size_t)(part * (double)(old[share + 1] - old[share]));
    }
    for (int rank = 1; rank < balancer->ranks; rank++) old[rank] = moved[rank];
}

static int step(Balancer *balancer, int number)
{
    const CTI_View_record *costs = NULL;
    size_t count = 0;
    TRY(work(balancer));
    TRY(CTI_View_fetch(balancer->view, CTI_GROUP_WORLD, CTI_VIEW_ALL_TO_ALL, 0, CTI_VIEW_CHANGE, &costs, &count));
    double mean = 0;
    double max = 0;
    for (size_t i = 0; i < count; i++) {
        mean += costs[i].exclusive / (double)count;
        if (costs[i].exclusive > max) max = costs[i].exclusive;
    }
    if (balancer->rank == 0)
        printf("step %d: imbalance %.2f, rank 0 has %zu items\n", number, max / mean, balancer->bounds[1]);
    move_bounds(balancer, costs, mean);
    return CTI_SUCCESS;
}

static int balance(Balancer *balancer)
{
    TRY(CTI_Group_rank(CTI_GROUP_WORLD, &balancer->rank));
    TRY(CTI_Group_size(CTI_GROUP_WORLD, &balancer->ranks));
    const size_t ranks = (size_t)balancer->ranks;
    balancer->bounds = calloc(2 * (ranks + 1), sizeof *balancer->bounds);
    if (!balancer->bounds) return CTI_Error_set(CTI_ERR_MEMORY, "out of memory");
    for (size_t rank = 1; rank <= ranks; rank++) balancer->bounds[rank] = ITEMS * rank / ranks;

    const CTI_Profile_options options = {.counters = (const char *[]){"iterations"}, .counter_count = 1};
    TRY(CTI_Profile_create(&options, &balancer->profile));
    TRY(CTI_Profile_define_region(balancer->profile, "work", CTI_CLASS_COMPUTATION, &balancer->work.region));
    TRY(CTI_View_create(balancer->profile, "work", 0, &balancer->view));
    for (int number = 1; number <= STEPS; number++) TRY(step(balancer, number));
    return CTI_SUCCESS;
}

static int run_rank(void *unused)
{
    (void)unused;
    Balancer balancer = {0};
    const int result = balance(&balancer);
    CTI_View_free(&balancer.view);
    CTI_Profile_free(&balancer.profile);
    free(balancer.bounds);
    return result;
}

static int run_process(void)
{
    TRY(CTI_Init(NULL, NULL));
    TRY(run_rank(NULL));
    return CTI_Finalize();
}

int main(int argc, char **argv)
{
    const int result = argc > 1 ? CTI_Run((int)strtol(argv[1], NULL, 10), run_rank, NULL) : run_process();
    if (result != CTI_SUCCESS) fprintf(stderr, "load_balancer: %s\n", CTI_Error_message());
    return result == CTI_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
