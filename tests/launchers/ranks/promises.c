/* Scenarios in which nothing may go wrong. */
#include "scenario.h"
#include "tests/support/random.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Ranks that never spoke to rank 0 finalise while it waits for anybody, and must not be taken for dead. Rank 1 stays
 * away for longer than a verdict on them takes. */
int strangers_finalise(void)
{
    if (rank == 0) return CTI_Recv(WORLD, NULL, 0, CTI_BYTE, CTI_ANY_SOURCE, 0, NULL);
    if (rank != 1) return CTI_SUCCESS;
    sleep(2);
    return CTI_Send(WORLD, NULL, 0, CTI_BYTE, 0, 0);
}

/* The first message between two ranks leaves while its receiver is outside CTI, and arrives while its sender is. */
int absent_peers(void)
{
    char message[CTI_EAGER_LIMIT];
    memset(message, rank, sizeof message);
    if (rank == 0) {
        must(CTI_Send(WORLD, message, sizeof message, CTI_BYTE, ranks - 1, 0));
        give_signal("sent");
        await_signal("received");
    } else if (rank == ranks - 1) {
        await_signal("sent");
        must(CTI_Recv(WORLD, message, sizeof message, CTI_BYTE, 0, 0, NULL));
        expect(message[0] == 0 && message[sizeof message - 1] == 0, "a message");
        give_signal("received");
    }
    return CTI_SUCCESS;
}

/* More unmatched messages than any provider holds, from senders that finalise at once. */
int flood(void)
{
    enum { MESSAGES = 6000, LONGEST = 300 };
    int message[LONGEST] = {0};
    for (int i = 0; rank != 0 && i < MESSAGES; i++) {
        message[0] = i;
        must(CTI_Send(WORLD, message, 1 + (size_t)i % LONGEST, CTI_INT, 0, 0));
    }
    for (int sender = ranks - 1; rank == 0 && sender > 0; sender--) {
        for (int i = 0; i < MESSAGES; i++) {
            must(CTI_Recv(WORLD, message, LONGEST, CTI_INT, sender, 0, NULL));
            expect(message[0] == i, "the order of messages");
        }
    }
    return CTI_SUCCESS;
}

/* For a second, one rank is outside CTI and the others wait for it. Nobody's threads may spin meanwhile. */
int rest(void)
{
    must(checked_sum(WORLD, 1));
    const clock_t start = clock();
    if (rank == victim) sleep(1);
    must(CTI_Barrier(WORLD));
    expect(clock() - start < CLOCKS_PER_SEC / 5, "a thread was spinning");
    return CTI_SUCCESS;
}

/* A rank that has waited long enough to sleep gets a message when it comes, and not at its next check of its peers. */
int wake(void)
{
    enum { ROUNDS = 9, PROMPT_NANOSECONDS = 15000000 };
    int prompt = 0;
    for (int round = 0; round < ROUNDS; round++) {
        must(CTI_Barrier(WORLD));
        if (rank == 0) usleep(40000);
        uint64_t sent = CTI_Time(); /* the hosts of these tests share a clock */
        must(CTI_Bcast(WORLD, &sent, sizeof sent, 0));
        prompt += CTI_Time() - sent < PROMPT_NANOSECONDS;
    }
    expect(prompt > ROUNDS / 2, "a sleeping rank was not woken");
    return CTI_SUCCESS;
}

int rejoin(void)
{
    for (int round = 0; round < 6; round++) {
        must(checked_sum(WORLD, 5000));
        if (rank == round) usleep(50000); /* so that the others are back before it has left */
        must(CTI_Finalize());
        must(CTI_Init(NULL, NULL));
    }
    return checked_sum(WORLD, 1);
}

static bool is_loaded(const char *library)
{
    return dlopen(library, RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

static int count_handlers(void)
{
    static const int watched[] = {SIGINT, SIGILL, SIGABRT, SIGBUS, SIGSEGV, SIGTERM};
    int count = 0;
    for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) {
        struct sigaction action;
        sigaction(watched[i], NULL, &action);
        count += action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    }
    return count;
}

int describe(void)
{
    CTI_Group node = CTI_GROUP_NULL;
    int neighbours = 0;
    must(CTI_Group_split_by_node(WORLD, &node));
    must(CTI_Group_size(node, &neighbours));
    report("%s, %d on the node, libfabric %d, MPI %d, handlers %d", CTI_Backend_name(WORLD), neighbours,
           is_loaded("libfabric.so.1"), is_loaded("libmpi.so.40") || is_loaded("libmpich.so.12"), count_handlers());
    return checked_sum(WORLD, 100000);
}

/* Private memory only: shared rings are of a fixed size, and become resident as they are first used. */
static long private_kib(void)
{
    char line[256];
    long kib = -1;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) abort();
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "RssAnon:", strlen("RssAnon:")) == 0) kib = strtol(line + strlen("RssAnon:"), NULL, 10);
    fclose(status);
    return kib;
}

static int send_to_ended_thread(void *unused)
{
    (void)unused;
    static const char message[CTI_EAGER_LIMIT];
    for (int i = 0; rank == 0 && i < 10000; i++)
        if (CTI_Send(WORLD, message, sizeof message, CTI_BYTE, 1, 0) != CTI_SUCCESS) break;
    return CTI_SUCCESS;
}

/* 80 MB go to a thread that has ended. Its router must neither keep them nor stop receiving. */
int flood_across(void)
{
    must(CTI_Run_across(WORLD, 1, send_to_ended_thread, NULL));
    struct rusage usage;
    expect(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 50000, "the messages were kept");
    return CTI_SUCCESS;
}

enum { SOAK_BYTES = 1 << 20 };

static void random_operation(rng *random, char *in, char *out)
{
    const size_t size = rng_below(random, (uint64_t)SOAK_BYTES >> rng_below(random, 20));
    const int root = (int)rng_below(random, (uint64_t)ranks), colours = 1 + root % 3;
    CTI_Group part = CTI_GROUP_NULL;
    memset(in, rank, size);
    switch (rng_below(random, 6)) {
    case 0: must(CTI_Barrier(WORLD)); break;
    case 1: must(checked_sum(WORLD, 1 + size / 64)); break;
    case 2:
        must(CTI_Bcast(WORLD, in, size, root));
        expect(size == 0 || in[size - 1] == root, "a broadcast");
        break;
    case 3: must(CTI_Alltoall(WORLD, in, out, size / (size_t)ranks)); break;
    case 4:
        must(CTI_Sendrecv(WORLD, in, size, CTI_BYTE, (rank + root) % ranks, 0, out, size, CTI_BYTE,
                          (rank + ranks - root) % ranks, 0, NULL));
        expect(size == 0 || out[size - 1] == (rank + ranks - root) % ranks, "a message");
        break;
    default:
        must(CTI_Group_split(WORLD, rank % colours, -rank, &part));
        must(checked_sum(part, 3));
        must(CTI_Group_free(&part));
    }
}

/* Returns the operations that it ran. */
static long operate_for(rng *random, uint64_t seconds)
{
    static char in[SOAK_BYTES], out[SOAK_BYTES];
    const uint64_t end = CTI_Time() + seconds * 1000000000;
    long operations = 0;
    for (bool more = true; more; operations += 100) {
        for (int i = 0; i < 100; i++) random_operation(random, in, out);
        more = CTI_Time() < end;
        must(CTI_Bcast(WORLD, &more, sizeof more, 0));
    }
    return operations;
}

/* The first quarter lets pools and the allocator reach their size. */
int soak(void)
{
    enum { SECONDS = 120, SLACK_KIB = 512 };
    rng random = {1};
    operate_for(&random, SECONDS / 4);
    const long before = private_kib();
    const long operations = operate_for(&random, SECONDS - SECONDS / 4);
    const long after = private_kib();
    report("%s: %ld KiB, and %ld KiB after %ld operations", after - before <= SLACK_KIB ? "steady" : "grew", before,
           after, operations);
    return CTI_SUCCESS;
}
