#include "backends/shm/arrival.h"

#include "cti/base/clock.h"
#include "cti/base/long_start.h"

#include <stdio.h>

enum { RANKS_NAMED = 8, NAMES_SIZE = RANKS_NAMED * sizeof ", rank 2147483647" + sizeof " and more" };

static const char *name_missing(const cti_arrival_wait *wait, char text[NAMES_SIZE])
{
    const cti_placement *place = wait->place;
    int named = 0;
    for (int index = 0, length = 0; index < place->node_size && named <= RANKS_NAMED; index++) {
        const int rank = cti_node_rank(place, index);
        if (rank == place->rank || wait->has_arrived(wait->arg, rank)) continue;
        const size_t room = NAMES_SIZE - (size_t)length;
        length += named < RANKS_NAMED ? snprintf(text + length, room, "%srank %d", named ? ", " : "", rank)
                                      : snprintf(text + length, room, " and more");
        named++;
    }
    return named ? text : place->node_size < place->size ? "ranks on other nodes" : "the launcher";
}

static bool is_lowest_present(const cti_arrival_wait *wait)
{
    for (int index = 0; index < wait->place->node_index; index++)
        if (wait->has_arrived(wait->arg, cti_node_rank(wait->place, index))) return false;
    return true;
}

int cti_arrival_wait_check(cti_arrival_wait *wait, uint64_t *pause)
{
    const cti_placement *place = wait->place;
    const CTI_Backend_host *host = place->host;
    const bool polls = host->size > offsetof(CTI_Backend_host, poll_host) && host->poll_host;
    if (polls) host->poll_host();
    *pause = polls ? CTI_MILLISECOND : 100 * CTI_MILLISECOND;

    if (!wait->start) wait->start = cti_clock_now();
    const uint64_t waited = cti_clock_now() - wait->start;
    char names[NAMES_SIZE];
    if (host->timeout && waited > host->timeout)
        return host->fail(CTI_ERR_TIMEOUT, "rank %d gave up after CTI_TIMEOUT, waiting for %s", place->rank,
                          name_missing(wait, names));
    if (!wait->announced && waited > cti_long_start_time(place->size)) {
        wait->announced = true;
        if (is_lowest_present(wait)) cti_long_start_announce(place->rank, name_missing(wait, names));
    }
    return CTI_SUCCESS;
}
