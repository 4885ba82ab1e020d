#include "analysis/waits/base/processes.h"

#include "analysis/pass/module.h"

#include <stdlib.h>

static int compare_threads(const void *left, const void *right, void *processes)
{
    const Run *run = ((const Processes *)processes)->run;
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const int order = ORDER(run_location(run, a)->rank, run_location(run, b)->rank);
    return order ? order : ORDER(a, b);
}

static int list_processes(Processes *processes)
{
    const Run *run = processes->run;
    for (uint32_t location = 0; location < run->input->location_count; location++) {
        processes->by_location[location] = NO_PROCESS;
        if (run_location(run, location)->kind == CTI_LOCATION_CPU)
            CTI_TRY(CTI_ARRAY_PUSH(&processes->threads, location));
    }
    if (!processes->threads.count) return CTI_SUCCESS;
    qsort_r(processes->threads.items, processes->threads.count, sizeof(uint32_t), compare_threads, processes);

    for (uint32_t thread = 0; thread < processes->threads.count; thread++) {
        const uint32_t location = processes->threads.items[thread];
        const int rank = run_location(run, location)->rank;
        if (process_of_rank(processes, (uint32_t)rank) == NO_PROCESS) {
            CTI_TRY(cti_map_put(&processes->by_rank, (uint32_t)rank, processes->list.count));
            CTI_TRY(CTI_ARRAY_PUSH(&processes->list, (Process){.rank = rank, .first_thread = thread}));
        }
        processes->by_location[location] = (uint32_t)processes->list.count - 1;
        processes->list.items[processes->list.count - 1].thread_count++;
    }
    return CTI_SUCCESS;
}

int processes_init(Processes *processes, const Run *run)
{
    *processes = (Processes){.run = run};
    processes->by_location = calloc(run->input->location_count + 1, sizeof(uint32_t));
    processes->own_thread = calloc(run->input->location_count + 1, sizeof(uint32_t));
    if (!processes->by_location || !processes->own_thread) return CTI_OUT_OF_MEMORY();
    CTI_TRY(CTI_ARRAY_RESERVE(&processes->communicators, run->input->communicator_count + 1));
    processes->communicators.count = run->input->communicator_count;
    processes->communicators.items[processes->communicators.count].loaded = true;
    CTI_TRY(list_processes(processes));
    for (size_t i = 0; i < processes->list.count; i++) {
        const int owner = (int)(i * (size_t)run->ranks / processes->list.count);
        processes->list.items[i].owner = owner;
        processes->first_own += owner < run->rank;
        processes->own_end += owner <= run->rank;
    }
    for (uint32_t i = 0, own = 0; i < processes->threads.count; i++) {
        const uint32_t location = processes->threads.items[i];
        if (owner_of_location(processes, location) == run->rank) processes->own_thread[location] = own++;
    }
    return CTI_SUCCESS;
}

void processes_free(Processes *processes)
{
    for (size_t i = 0; i < processes->communicators.capacity; i++)
        free(processes->communicators.items[i].members.items);
    free(processes->communicators.items);
    free(processes->list.items);
    free(processes->threads.items);
    free(processes->by_location);
    free(processes->own_thread);
    cti_map_free(&processes->by_rank);
}

static int compare_members(const void *left, const void *right)
{
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

int communicator_load(const Processes *processes, uint32_t index, Communicator *made)
{
    const CTI_Communicator *about = NULL;
    CTI_TRY(CTI_Reader_communicator(processes->run->reader, index, &about));
    made->loaded = true;
    if (about->kind == CTI_COMMUNICATOR_INTER) return CTI_SUCCESS;
    made->is_team = about->kind == CTI_COMMUNICATOR_TEAM;
    made->size = about->kind == CTI_COMMUNICATOR_SELF ? 1 : (uint32_t)about->size;
    for (size_t i = 0; i < about->size; i++) {
        const uint32_t member = made->is_team ? about->members[i] : process_of_rank(processes, about->members[i]);
        if (member != NO_PROCESS) CTI_TRY(CTI_ARRAY_PUSH(&made->members, member));
    }
    if (!made->members.count) return CTI_SUCCESS;
    made->master = made->members.items[0];
    qsort(made->members.items, made->members.count, sizeof(uint32_t), compare_members);
    return CTI_SUCCESS;
}

bool communicator_holds(const Processes *processes, const Communicator *communicator, uint32_t location)
{
    if (!communicator->is_team && communicator->members.count == processes->list.count) return true;
    const uint32_t member = communicator->is_team ? location : processes->by_location[location];
    return communicator->members.count &&
           bsearch(&member, communicator->members.items, communicator->members.count, sizeof member, compare_members);
}
