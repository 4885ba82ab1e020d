/* From OTF2's groups, communicators and windows to the catalog's communicators.
 *
 * Each paradigm has one list of all its locations, and its groups hold positions in that list. For MPI, a position is
 * a world rank. */
#include "readers/otf2/definitions/definitions.h"

#include <stdlib.h>
#include <string.h>

static size_t location_list(const cti_otf2_definitions *definitions, OTF2_Paradigm paradigm)
{
    return cti_map_get(&definitions->list_by_paradigm, paradigm);
}

/* Whether the members of a paradigm's groups are threads and GPU streams, and not processes. */
static bool has_teams(const cti_otf2_definitions *definitions, OTF2_Paradigm paradigm)
{
    switch (paradigm) {
    case OTF2_PARADIGM_MPI:
    case OTF2_PARADIGM_SHMEM:
    case OTF2_PARADIGM_GASPI:
    case OTF2_PARADIGM_UPC: return false;
    case OTF2_PARADIGM_OPENMP:
    case OTF2_PARADIGM_PTHREAD: return true;
    default: return location_list(definitions, paradigm) != CTI_ABSENT;
    }
}

static int allocate_members(cti_otf2_group *group, uint32_t size)
{
    group->size = size;
    group->members = calloc(size + (size_t)1, sizeof *group->members);
    return group->members ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

static int resolve_list(const cti_otf2_definitions *definitions, const cti_otf2_group_definition *defined,
                        cti_otf2_group *list)
{
    cti_catalog *catalog = definitions->archive->catalog;
    list->is_team = has_teams(definitions, defined->paradigm);
    list->peers = list;
    CTI_TRY(allocate_members(list, defined->size));
    for (uint32_t i = 0; i < list->size; i++) {
        const size_t location = cti_otf2_find_location(definitions, defined->members[i]);
        if (defined->paradigm == OTF2_PARADIGM_MPI)
            list->members[i] = i;
        else if (location == CTI_ABSENT)
            list->members[i] = CTI_OTF2_UNDEFINED;
        else
            list->members[i] = list->is_team ? (uint32_t)location : (uint32_t)catalog->locations.items[location].rank;
    }
    return CTI_SUCCESS;
}

/* A TAU that writes a wrong list of MPI locations writes the same list as the members of MPI_COMM_WORLD. */
static bool copies_wrong_world(const cti_otf2_definitions *definitions, const cti_otf2_group_definition *defined)
{
    if (!definitions->world_repeats || defined->paradigm != OTF2_PARADIGM_MPI) return false;
    const cti_otf2_group_definition *world = &definitions->groups.items[location_list(definitions, OTF2_PARADIGM_MPI)];
    return defined->size == world->size &&
           memcmp(defined->members, world->members, world->size * sizeof(uint64_t)) == 0;
}

static int resolve_group(const cti_otf2_definitions *definitions, const cti_otf2_group_definition *defined,
                         cti_otf2_group *group)
{
    const cti_otf2_archive *archive = definitions->archive;
    const size_t index = location_list(definitions, defined->paradigm);
    const cti_otf2_group *list = index == CTI_ABSENT ? &archive->all_ranks : &archive->groups.items[index];
    group->is_self = defined->type == OTF2_GROUP_TYPE_COMM_SELF;
    group->is_team = has_teams(definitions, defined->paradigm);
    group->peers = defined->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS ? list : group;
    CTI_TRY(allocate_members(group, group->is_self ? 0 : defined->size));
    const bool is_world = copies_wrong_world(definitions, defined);
    for (uint32_t i = 0; i < group->size; i++) {
        const uint64_t position = is_world ? i : defined->members[i];
        const bool listed = position < list->size && group->is_team == list->is_team;
        group->members[i] = listed ? list->members[position] : CTI_OTF2_UNDEFINED;
    }
    if (group->is_team != list->is_team) group->peers = group;
    return CTI_SUCCESS;
}

static int resolve_groups(const cti_otf2_definitions *definitions)
{
    cti_otf2_archive *archive = definitions->archive;
    CTI_TRY(allocate_members(&archive->all_ranks, definitions->rank_count));
    for (uint32_t rank = 0; rank < definitions->rank_count; rank++) archive->all_ranks.members[rank] = rank;

    const cti_otf2_group_definition *defined = definitions->groups.items;
    CTI_TRY(CTI_ARRAY_RESERVE(&archive->groups, definitions->groups.count));
    archive->groups.count = definitions->groups.count;
    for (size_t i = 0; i < archive->groups.count; i++)
        if (defined[i].type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
            CTI_TRY(resolve_list(definitions, &defined[i], &archive->groups.items[i]));
    for (size_t i = 0; i < archive->groups.count; i++)
        if (defined[i].type != OTF2_GROUP_TYPE_COMM_LOCATIONS)
            CTI_TRY(resolve_group(definitions, &defined[i], &archive->groups.items[i]));
    return CTI_SUCCESS;
}

static const cti_otf2_group *find_group(const cti_otf2_definitions *definitions, OTF2_GroupRef id)
{
    const size_t index = cti_map_get(&definitions->group_by_id, id);
    return index == CTI_ABSENT ? NULL : &definitions->archive->groups.items[index];
}

/* One without its groups stays undefined, which gives a warning if an event uses it. */
static int add_communicator(const cti_otf2_definitions *definitions, const cti_otf2_comm_definition *defined)
{
    cti_otf2_archive *archive = definitions->archive;
    const cti_otf2_comm comm = {find_group(definitions, defined->group), find_group(definitions, defined->other_group)};
    if (!comm.group || (!comm.other_group && defined->other_group != OTF2_UNDEFINED_GROUP)) return CTI_SUCCESS;
    const uint32_t index = (uint32_t)archive->comms.count;
    CTI_Communicator shown = {CTI_COMMUNICATOR_RANKS, comm.group->members, .size = comm.group->size};
    if (comm.group->is_team) shown.kind = CTI_COMMUNICATOR_TEAM;
    if (comm.group->is_self) shown.kind = CTI_COMMUNICATOR_SELF;
    if (comm.other_group) {
        shown.kind = CTI_COMMUNICATOR_INTER;
        shown.other_members = comm.other_group->members;
        shown.other_size = comm.other_group->size;
        for (uint32_t i = 0; i < comm.group->size; i++)
            CTI_TRY(cti_map_put(&archive->first_sides, cti_pair(index, comm.group->members[i]), 0));
    }
    CTI_TRY(CTI_ARRAY_PUSH(&archive->comms, comm));
    CTI_TRY(CTI_ARRAY_PUSH(&archive->catalog->communicators, shown));
    return cti_map_put(&archive->comm_by_id, defined->id, index);
}

int cti_otf2_resolve_communicators(const cti_otf2_definitions *definitions)
{
    CTI_TRY(resolve_groups(definitions));
    for (size_t i = 0; i < definitions->comms.count; i++)
        CTI_TRY(add_communicator(definitions, &definitions->comms.items[i]));
    return CTI_SUCCESS;
}
