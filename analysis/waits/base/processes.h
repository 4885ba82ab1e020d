/* The traced processes, their threads and their communicators. Every rank of the analysis knows them all, and reads a
 * run of whole processes, since a process's threads share its requests and the order of its messages. */
#ifndef ANALYSIS_WAITS_BASE_PROCESSES_H
#define ANALYSIS_WAITS_BASE_PROCESSES_H

#include "analysis/pass/run.h"
#include "cti/base/map.h"

#define NO_PROCESS UINT32_MAX

typedef struct {
    int rank;                            /* in the traced run */
    int owner;                           /* the rank of the analysis that reads it */
    uint32_t first_thread, thread_count; /* in Processes.threads */
} Process;

typedef struct {
    bool loaded;
    bool is_team;
    uint32_t size;               /* 0 for an inter-communicator, and for one that is not defined */
    uint32_t master;             /* of a team: a location */
    CTI_ARRAY(uint32_t) members; /* ascending: a team's locations, or else those processes that are in the trace */
} Communicator;

typedef struct {
    const Run *run;
    CTI_ARRAY(Process) list;     /* by ascending rank */
    CTI_ARRAY(uint32_t) threads; /* the CPU locations, by process */
    uint32_t *by_location;       /* the process, or NO_PROCESS for a location that is no CPU thread */
    uint32_t *own_thread;        /* by location: its place among the threads that this rank reads */
    cti_map by_rank;
    uint32_t first_own, own_end;           /* the processes that this rank reads */
    CTI_ARRAY(Communicator) communicators; /* and after them one for all that are not defined */
} Processes;

/* processes_free ends it, whatever the result. */
int processes_init(Processes *processes, const Run *run);
void processes_free(Processes *processes);

/* The index in list, or NO_PROCESS. */
static inline uint32_t process_of_rank(const Processes *processes, uint32_t rank)
{
    return (uint32_t)cti_map_get(&processes->by_rank, rank);
}

static inline int owner_of_location(const Processes *processes, uint32_t location)
{
    return processes->list.items[processes->by_location[location]].owner;
}

int communicator_load(const Processes *processes, uint32_t index, Communicator *made);

/* By the reader's index. */
static inline int communicator_get(Processes *processes, uint32_t index, const Communicator **communicator)
{
    Communicator *found = &processes->communicators.items[cti_size_min(index, processes->communicators.count)];
    *communicator = found;
    return CTI_LIKELY(found->loaded) ? CTI_SUCCESS : communicator_load(processes, index, found);
}

/* Whether the location is in the team, or its process is in the communicator. */
bool communicator_holds(const Processes *processes, const Communicator *communicator, uint32_t location);

#endif
