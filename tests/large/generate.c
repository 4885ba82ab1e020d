#include "tests/large/generate.h"

#include "tests/otf2/writers.h"
#include "tests/support/random.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFINITION_CHUNK_SIZE = 1 << 22, PATH_DEPTH = 3, MESSAGE_BYTES = 4096 };

static bool receives(const large_trace *trace, size_t rank)
{
    return trace->exchanges && rank < trace->ranks - trace->silent_ranks;
}

/* Returns the last time. */
static uint64_t write_rank(OTF2_EvtWriter *writer, const large_trace *trace, size_t rank)
{
    const size_t count = trace->regions;
    rng random = {rank};
    uint64_t time = rank == 1 ? trace->clock_error : 0;
    must(OTF2_EvtWriter_Enter(writer, NULL, time, 0));
    for (size_t path = rank * trace->paths; path < (rank + 1) * trace->paths; path++) {
        const size_t regions[PATH_DEPTH] = {path / count / count % count, path / count % count, path % count};
        for (size_t i = 0; i < PATH_DEPTH; i++)
            must(OTF2_EvtWriter_Enter(writer, NULL, time += 1 + rng_below(&random, 500), (uint32_t)regions[i]));
        for (size_t i = PATH_DEPTH; i-- > 0;)
            must(OTF2_EvtWriter_Leave(writer, NULL, time += 1 + rng_below(&random, 5000), (uint32_t)regions[i]));
    }
    for (uint32_t step = 0; step < trace->peers; step++) {
        const uint32_t receiver = trace->exchanges ? (uint32_t)((rank + step) % trace->ranks) : step;
        const uint32_t sender = (uint32_t)((rank + trace->ranks - step) % trace->ranks);
        must(OTF2_EvtWriter_MpiSend(writer, NULL, time += 5, receiver, COMM_WORLD, 0, MESSAGE_BYTES));
        if (trace->exchanges) time += 5;
        if (receives(trace, rank))
            must(OTF2_EvtWriter_MpiRecv(writer, NULL, time, sender, COMM_WORLD, 0, MESSAGE_BYTES));
    }
    must(OTF2_EvtWriter_Leave(writer, NULL, ++time, 0));
    return time;
}

/* A region's string has the same id. */
static void define_regions(OTF2_GlobalDefWriter *writer, const large_trace *trace)
{
    enum { NUMBER_SIZE = 16 };
    char *name = malloc(trace->name_length + NUMBER_SIZE);
    if (!name) abort();
    memset(name, 'x', trace->name_length);
    for (uint32_t id = 0; id < trace->regions; id++) {
        (void)snprintf(name + trace->name_length, NUMBER_SIZE, "f%u", id);
        must(OTF2_GlobalDefWriter_WriteString(writer, id, name));
        must(OTF2_GlobalDefWriter_WriteRegion(writer, id, id, id, id, OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, 0,
                                              id, 0, 0));
    }
    free(name);
}

static void define_ranks(OTF2_GlobalDefWriter *writer, const large_trace *trace)
{
    enum { LOCATIONS, WORLD };
    const uint32_t ranks = (uint32_t)trace->ranks;
    const OTF2_StringRef empty = (uint32_t)trace->regions;
    uint64_t *members = calloc(ranks + 1, sizeof *members);
    if (!members) abort();
    must(OTF2_GlobalDefWriter_WriteString(writer, empty, ""));
    must(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, empty, empty, OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t rank = 0; rank < ranks; rank++) {
        const uint64_t events = 2 + trace->paths * PATH_DEPTH * 2 + trace->peers * (receives(trace, rank) ? 2 : 1);
        members[rank] = rank;
        must(OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, empty, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                     OTF2_UNDEFINED_LOCATION_GROUP));
        must(OTF2_GlobalDefWriter_WriteLocation(writer, rank, empty, OTF2_LOCATION_TYPE_CPU_THREAD, events, rank));
    }
    must(OTF2_GlobalDefWriter_WriteGroup(writer, LOCATIONS, empty, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, 0,
                                         ranks, members));
    must(OTF2_GlobalDefWriter_WriteGroup(writer, WORLD, empty, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, ranks,
                                         members));
    must(OTF2_GlobalDefWriter_WriteComm(writer, COMM_WORLD, empty, WORLD, OTF2_UNDEFINED_COMM, 0));
    free(members);
}

static void link_rank(const char *folder, size_t rank, size_t original)
{
    char from[PATH_MAX];
    char to[PATH_MAX];
    (void)snprintf(from, sizeof from, "%s/traces/%zu.evt", folder, original);
    (void)snprintf(to, sizeof to, "%s/traces/%zu.evt", folder, rank);
    if (link(from, to) != 0) abort();
}

void generate_large_trace(const char *folder, const large_trace *trace)
{
    const size_t distinct = trace->distinct_ranks ? trace->distinct_ranks : trace->ranks;
    OTF2_Archive *archive = start_archive(folder, OTF2_CHUNK_SIZE_MIN, DEFINITION_CHUNK_SIZE);
    must(OTF2_Archive_OpenEvtFiles(archive));
    uint64_t end = 0;
    for (size_t rank = 0; rank < distinct; rank++) {
        OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, rank);
        const uint64_t last = write_rank(writer, trace, rank);
        must(OTF2_Archive_CloseEvtWriter(archive, writer));
        if (last > end) end = last;
    }
    must(OTF2_Archive_CloseEvtFiles(archive));
    for (size_t rank = distinct; distinct && rank < trace->ranks; rank++) link_rank(folder, rank, rank % distinct);

    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    must(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, end, OTF2_UNDEFINED_TIMESTAMP));
    define_regions(writer, trace);
    define_ranks(writer, trace);
    must(OTF2_Archive_Close(archive));
}

void generate_cyclic_profile(const char *folder, size_t cycles)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/profile.0.0.0", folder);
    FILE *out = fopen(path, "w");
    if (!out) abort();
    (void)fprintf(out, "%zu templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n",
                  1 + 5 * cycles);
    (void)fprintf(out, "\"main\" 1 %zu 1 %zu 0\n", cycles, 1 + 14 * cycles);
    for (size_t i = 0; i < cycles; i++) {
        (void)fprintf(out, "\"a%zu\" 2 1 10 14 0\n\"b%zu\" 1 1 4 12 0\n", i, i);
        (void)fprintf(out, "\"main => a%zu\" 1 1 2 14 0\n", i);
        (void)fprintf(out, "\"a%zu => b%zu\" 1 1 4 12 0\n\"b%zu => a%zu\" 1 0 8 8 0\n", i, i, i, i);
    }
    (void)fprintf(out, "0 aggregates\n");
    if (fclose(out) != 0) abort();
}
