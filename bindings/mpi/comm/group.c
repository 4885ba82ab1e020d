#include "bindings/mpi/comm/group.h"

#include <stdlib.h>
#include <string.h>

int groups_predefine(void)
{
    Group *empty = NULL;
    return object_create((Object){KIND_GROUP, .handle = MPI_GROUP_EMPTY}, sizeof *empty, &empty);
}

int group_create(int room, Group **made)
{
    return object_create((Object){.kind = KIND_GROUP}, sizeof **made + (size_t)room * sizeof(int), made);
}

int group_of_comm(const Comm *comm, bool peers, Group **made)
{
    const int size = peers ? comm->peers : comm->size;
    const int first = peers ? comm->first_peer : comm->first;
    CTI_TRY(group_create(size, made));
    (*made)->size = size;
    for (int i = 0; i < size; i++) (void)CTI_Group_world_rank(comm->group, first + i, &(*made)->members[i]);
    return MPI_SUCCESS;
}

int group_own_rank(const Group *group)
{
    int own = 0;
    (void)CTI_Group_rank(CTI_GROUP_WORLD, &own);
    for (int rank = 0; rank < group->size; rank++)
        if (group->members[rank] == own) return rank;
    return MPI_UNDEFINED;
}

int group_ranks_by_process(const Group *group, int **ranks)
{
    int processes = 0;
    CTI_TRY(CTI_Group_size(CTI_GROUP_WORLD, &processes));
    *ranks = malloc((size_t)processes * sizeof **ranks);
    if (!*ranks) return CTI_OUT_OF_MEMORY();
    for (int process = 0; process < processes; process++) (*ranks)[process] = MPI_UNDEFINED;
    for (int rank = 0; rank < group->size; rank++) (*ranks)[group->members[rank]] = rank;
    return MPI_SUCCESS;
}

/* Ends a call that makes a group: the program gets it, or MPI_GROUP_EMPTY in its place. */
static int hand_over(int status, Group *made, MPI_Group *newgroup)
{
    if (status == MPI_SUCCESS) status = NEED(newgroup);
    const bool kept = status == MPI_SUCCESS && made->size > 0;
    if (status == MPI_SUCCESS) *newgroup = kept ? made->object.handle : MPI_GROUP_EMPTY;
    if (!kept) object_release(made);
    return status;
}

int PMPI_Comm_group(MPI_Comm comm, MPI_Group *group)
{
    Comm *found = NULL;
    Group *made = NULL;
    STEP(comm, find_comm(comm, &found));
    STEP(comm, group_of_comm(found, false, &made));
    return OUTCOME(comm, hand_over(MPI_SUCCESS, made, group));
}

int PMPI_Comm_remote_group(MPI_Comm comm, MPI_Group *group)
{
    Comm *found = NULL;
    Group *made = NULL;
    STEP(comm, find_intercomm(comm, &found));
    STEP(comm, group_of_comm(found, true, &made));
    return OUTCOME(comm, hand_over(MPI_SUCCESS, made, group));
}

int PMPI_Group_free(MPI_Group *group)
{
    Group *found = NULL;
    STEP(SELF, NEED(group));
    STEP(SELF, find_group(*group, &found));
    object_release(found);
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}

int PMPI_Group_size(MPI_Group group, int *size)
{
    Group *found = NULL;
    STEP(SELF, find_group(group, &found));
    return OUTCOME(SELF, give_int(found->size, size));
}

int PMPI_Group_rank(MPI_Group group, int *rank)
{
    Group *found = NULL;
    STEP(SELF, find_group(group, &found));
    return OUTCOME(SELF, give_int(group_own_rank(found), rank));
}

static int check_member(const Group *group, MPI_Count rank)
{
    if (rank >= 0 && rank < group->size) return MPI_SUCCESS;
    return FAIL(MPI_ERR_RANK, "there is no rank %jd in a group of %d", (intmax_t)rank, group->size);
}

int PMPI_Group_translate_ranks(MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[])
{
    Group *from = NULL;
    Group *to = NULL;
    int *ranks = NULL;
    STEP(SELF, find_group(group1, &from));
    STEP(SELF, find_group(group2, &to));
    STEP(SELF, NEED_ARRAY(ranks1, n));
    STEP(SELF, NEED_ARRAY(ranks2, n));
    for (int i = 0; i < n; i++)
        if (ranks1[i] != MPI_PROC_NULL) STEP(SELF, check_member(from, ranks1[i]));
    STEP(SELF, group_ranks_by_process(to, &ranks));
    for (int i = 0; i < n; i++)
        ranks2[i] = ranks1[i] == MPI_PROC_NULL ? MPI_PROC_NULL : ranks[from->members[ranks1[i]]];
    free(ranks);
    return MPI_SUCCESS;
}

/* Leaves *result as it is if the groups are identical, and never makes it more alike. */
static int compare(const Group *a, const Group *b, int *result)
{
    if (a->size != b->size) *result = MPI_UNEQUAL;
    if (*result == MPI_UNEQUAL || memcmp(a->members, b->members, (size_t)a->size * sizeof(int)) == 0)
        return MPI_SUCCESS;
    int *ranks = NULL;
    CTI_TRY(group_ranks_by_process(b, &ranks));
    *result = MPI_SIMILAR;
    for (int i = 0; i < a->size; i++)
        if (ranks[a->members[i]] == MPI_UNDEFINED) *result = MPI_UNEQUAL;
    free(ranks);
    return MPI_SUCCESS;
}

int PMPI_Group_compare(MPI_Group group1, MPI_Group group2, int *result)
{
    Group *a = NULL;
    Group *b = NULL;
    STEP(SELF, find_group(group1, &a));
    STEP(SELF, find_group(group2, &b));
    STEP(SELF, give_int(MPI_IDENT, result));
    return OUTCOME(SELF, compare(a, b, result));
}

static int compare_sides(const Comm *a, const Comm *b, bool peers, int *result)
{
    Group *of_a = NULL;
    Group *of_b = NULL;
    int status = group_of_comm(a, peers, &of_a);
    if (status == MPI_SUCCESS) status = group_of_comm(b, peers, &of_b);
    if (status == MPI_SUCCESS) status = compare(of_a, of_b, result);
    object_release(of_a);
    object_release(of_b);
    return status;
}

int PMPI_Comm_compare(MPI_Comm comm1, MPI_Comm comm2, int *result)
{
    Comm *a = NULL;
    Comm *b = NULL;
    STEP(comm1, find_comm(comm1, &a));
    STEP(comm1, find_comm(comm2, &b));
    STEP(comm1, give_int(a == b ? MPI_IDENT : MPI_CONGRUENT, result));
    STEP(comm1, compare_sides(a, b, false, result));
    return OUTCOME(comm1, compare_sides(a, b, true, result));
}

/* Appends the members of `from` that are in `other`, or else those that are not. */
static int append_if(Group *made, const Group *from, bool wanted_in_other, const Group *other)
{
    int *ranks = NULL;
    CTI_TRY(group_ranks_by_process(other, &ranks));
    for (int i = 0; i < from->size; i++)
        if ((ranks[from->members[i]] != MPI_UNDEFINED) == wanted_in_other)
            made->members[made->size++] = from->members[i];
    free(ranks);
    return MPI_SUCCESS;
}

typedef enum { UNION, INTERSECTION, DIFFERENCE } SetOperation;

static int combine(MPI_Group group1, SetOperation operation, MPI_Group group2, MPI_Group *newgroup)
{
    Group *a = NULL;
    Group *b = NULL;
    Group *made = NULL;
    CTI_TRY(find_group(group1, &a));
    CTI_TRY(find_group(group2, &b));
    CTI_TRY(group_create(a->size + b->size, &made));
    int status = append_if(made, a, operation != DIFFERENCE, operation == UNION ? a : b);
    if (status == MPI_SUCCESS && operation == UNION) status = append_if(made, b, false, a);
    return hand_over(status, made, newgroup);
}

int PMPI_Group_union(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    return OUTCOME(SELF, combine(group1, UNION, group2, newgroup));
}

int PMPI_Group_intersection(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    return OUTCOME(SELF, combine(group1, INTERSECTION, group2, newgroup));
}

int PMPI_Group_difference(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    return OUTCOME(SELF, combine(group1, DIFFERENCE, group2, newgroup));
}

/* `listed` marks the ranks that were taken already. */
static int append_range(Group *made, const Group *from, const int range[3], bool listed[])
{
    const int last = range[1];
    const int stride = range[2];
    if (stride == 0) return FAIL(MPI_ERR_ARG, "a range has a stride of 0");
    for (MPI_Count rank = range[0]; stride > 0 ? rank <= last : rank >= last; rank += stride) {
        CTI_TRY(check_member(from, rank));
        if (listed[rank]) return FAIL(MPI_ERR_RANK, "rank %jd is listed twice", (intmax_t)rank);
        listed[rank] = true;
        made->members[made->size++] = from->members[rank];
    }
    return MPI_SUCCESS;
}

typedef enum { INCLUDE, EXCLUDE } Selection;

/* Takes either ranks or ranges. */
static int select_ranks(MPI_Group group, Selection selection, int n, const int ranks[], int ranges[][3],
                        MPI_Group *newgroup)
{
    Group *from = NULL;
    Group *made = NULL;
    CTI_TRY(find_group(group, &from));
    if (n < 0 || (n > 0 && !ranks && !ranges)) return FAIL(MPI_ERR_ARG, "there is no list of %d ranks", n);
    CTI_TRY(group_create(from->size, &made));
    bool *listed = calloc((size_t)from->size + 1, sizeof *listed);
    int status = listed ? MPI_SUCCESS : CTI_OUT_OF_MEMORY();
    for (int i = 0; i < n && status == MPI_SUCCESS; i++)
        status = append_range(made, from, ranks ? (int[]){ranks[i], ranks[i], 1} : ranges[i], listed);
    if (status == MPI_SUCCESS && selection == EXCLUDE) {
        made->size = 0;
        for (int rank = 0; rank < from->size; rank++)
            if (!listed[rank]) made->members[made->size++] = from->members[rank];
    }
    free(listed);
    return hand_over(status, made, newgroup);
}

int PMPI_Group_incl(MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    return OUTCOME(SELF, select_ranks(group, INCLUDE, n, ranks, NULL, newgroup));
}

int PMPI_Group_excl(MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    return OUTCOME(SELF, select_ranks(group, EXCLUDE, n, ranks, NULL, newgroup));
}

int PMPI_Group_range_incl(MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    return OUTCOME(SELF, select_ranks(group, INCLUDE, n, NULL, ranges, newgroup));
}

int PMPI_Group_range_excl(MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    return OUTCOME(SELF, select_ranks(group, EXCLUDE, n, NULL, ranges, newgroup));
}
