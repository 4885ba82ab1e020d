#include "cti/coll/subset.h"

#include "cti/base/map.h"

#include <stdlib.h>

static int node_of(CTI_Group group, int rank)
{
    return cti_endpoint_node(group->endpoint, cti_group_member(group, rank));
}

static cti_subset make_subset(CTI_Group group, int rank, int size, const int *members, bool on_one_node)
{
    cti_subset subset = {.rank = rank, .size = size, .members = members, .slot = cti_slot_of(size, rank)};
    subset.flat = on_one_node && group->endpoint->crowded && size > 2 && size <= CTI_FLAT_RANKS_LIMIT;
    subset.slot_ranks = cti_slot_ranks(size, subset.slot);
    for (int bit = 1; bit < cti_slot_count(size); bit *= 2)
        subset.partners[subset.slot_levels++] = cti_slot_ranks(size, subset.slot ^ bit).first;
    return subset;
}

static int find_nodes(CTI_Group group, cti_topology *topology)
{
    const size_t size = (size_t)group->size;
    int *nodes = topology->storage;
    int *node_ranks = nodes + size;
    int *leaders = node_ranks + size;
    int *neighbours = leaders + size; /* first used to count the ranks of each node */
    cti_map numbers = {0};
    int status = CTI_SUCCESS;
    for (int rank = 0; rank < group->size && status == CTI_SUCCESS; rank++) {
        size_t number = cti_map_get(&numbers, (uint64_t)node_of(group, rank));
        if (number == CTI_ABSENT) {
            number = numbers.count;
            leaders[number] = rank;
            status = cti_map_put(&numbers, (uint64_t)node_of(group, rank), number);
        }
        nodes[rank] = (int)number;
        node_ranks[rank] = neighbours[number]++;
    }
    const int node_count = (int)numbers.count;
    cti_map_free(&numbers);
    CTI_TRY(status);

    const int own = nodes[group->rank];
    topology->node = make_subset(group, node_ranks[group->rank], neighbours[own], neighbours, true);
    for (int rank = 0; rank < group->size; rank++)
        if (nodes[rank] == own) neighbours[node_ranks[rank]] = rank;
    topology->leaders = make_subset(group, own, node_count, leaders, false);
    topology->node_of = nodes;
    topology->node_rank_of = node_ranks;
    topology->hierarchical = node_count < group->size;
    return CTI_SUCCESS;
}

int cti_topology_make(CTI_Group group)
{
    bool one_node = true;
    for (int rank = 1; rank < group->size && one_node; rank++) one_node = node_of(group, rank) == node_of(group, 0);

    cti_topology *topology = calloc(1, sizeof *topology + (one_node ? 0 : 4 * (size_t)group->size * sizeof(int)));
    if (!topology) return CTI_OUT_OF_MEMORY();
    topology->everyone = make_subset(group, group->rank, group->size, NULL, one_node);
    const int status = one_node ? CTI_SUCCESS : find_nodes(group, topology);
    if (status == CTI_SUCCESS)
        group->topology = topology;
    else
        free(topology);
    return status;
}
