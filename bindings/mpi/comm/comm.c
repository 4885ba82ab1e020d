/* A communicator's life, and what a program can ask of one. */
#include "bindings/mpi/comm/comm.h"

#include "bindings/mpi/core/info.h"

#include <limits.h>
#include <stdlib.h>

static void destroy(Object *object)
{
    Comm *comm = (Comm *)object;
    attributes_discard(&comm->attributes, object);
    object_release(comm->errhandler);
    free(comm->grid);
    (void)CTI_Group_free(&comm->group);
}

static int create(MPI_Comm handle, CTI_Group group, int boundary, Comm **made)
{
    int rank = 0;
    int size = 0;
    int status = CTI_Group_rank(group, &rank);
    if (status == MPI_SUCCESS) status = CTI_Group_size(group, &size);
    if (status == MPI_SUCCESS)
        status = object_create((Object){KIND_COMM, .handle = handle, .destroy = destroy}, sizeof **made, made);
    if (status != MPI_SUCCESS) {
        (void)CTI_Group_free(&group);
        return status;
    }
    Comm *comm = *made;
    comm->group = group;
    comm->first = rank < boundary ? 0 : boundary;
    comm->rank = rank - comm->first;
    comm->size = rank < boundary ? boundary : size - boundary;
    comm->first_peer = boundary - comm->first;
    comm->peers = boundary ? size - comm->size : size;
    return MPI_SUCCESS;
}

/* The world is a copy of CTI's, so that a program can call CTI too. */
int comms_predefine(void)
{
    CTI_Group group = CTI_GROUP_NULL;
    Comm *made = NULL;
    CTI_TRY(CTI_Group_dup(CTI_GROUP_WORLD, &group));
    CTI_TRY(create(MPI_COMM_WORLD, group, 0, &made));
    copy_text("MPI_COMM_WORLD", made->name, sizeof made->name);
    CTI_TRY(CTI_Group_create(made->group, 1, &made->rank, &group));
    CTI_TRY(create(MPI_COMM_SELF, group, 0, &made));
    copy_text("MPI_COMM_SELF", made->name, sizeof made->name);
    return MPI_SUCCESS;
}

int comm_create(const Comm *parent, CTI_Group group, int boundary, Comm **made)
{
    *made = NULL;
    if (group == CTI_GROUP_NULL) return MPI_SUCCESS;
    CTI_TRY(create(NULL, group, boundary, made));
    if (parent->errhandler) (*made)->errhandler = object_hold(parent->errhandler);
    return MPI_SUCCESS;
}

int comm_hand_over(int status, Comm *made, MPI_Comm *newcomm)
{
    if (status == MPI_SUCCESS) status = NEED(newcomm);
    if (newcomm) *newcomm = status == MPI_SUCCESS && made ? made->object.handle : MPI_COMM_NULL;
    if (status != MPI_SUCCESS) object_release(made);
    return status;
}

int PMPI_Comm_free(MPI_Comm *comm)
{
    Comm *found = NULL;
    STEP(SELF, NEED(comm));
    STEP(*comm, find_comm(*comm, &found));
    if (!is_predefined(*comm)) STEP(*comm, attributes_delete_all(&found->attributes, &found->object));
    STEP(*comm, object_free(found));
    *comm = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int find_intracomm(MPI_Comm handle, Comm **found)
{
    CTI_TRY(find_comm(handle, found));
    return is_inter(*found) ? FAIL(MPI_ERR_COMM, "this call does not take an inter-communicator") : MPI_SUCCESS;
}

int find_intercomm(MPI_Comm handle, Comm **found)
{
    CTI_TRY(find_comm(handle, found));
    return is_inter(*found) ? MPI_SUCCESS : FAIL(MPI_ERR_COMM, "this call needs an inter-communicator");
}

int PMPI_Comm_rank(MPI_Comm comm, int *rank)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, give_int(found->rank, rank));
}

int PMPI_Comm_size(MPI_Comm comm, int *size)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, give_int(found->size, size));
}

int PMPI_Comm_remote_size(MPI_Comm comm, int *size)
{
    Comm *found = NULL;
    STEP(comm, find_intercomm(comm, &found));
    return OUTCOME(comm, give_int(found->peers, size));
}

int PMPI_Comm_test_inter(MPI_Comm comm, int *flag)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, give_int(is_inter(found), flag));
}

/* No job is spawned by another. */
int PMPI_Comm_get_parent(MPI_Comm *parent)
{
    return OUTCOME(SELF, comm_hand_over(MPI_SUCCESS, NULL, parent));
}

int PMPI_Comm_set_name(MPI_Comm comm, const char *name)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    STEP(comm, NEED(name));
    copy_text(name, found->name, sizeof found->name);
    return MPI_SUCCESS;
}

int PMPI_Comm_get_name(MPI_Comm comm, char *name, int *resultlen)
{
    Comm *found = NULL;
    if (comm != MPI_COMM_NULL) STEP(comm, find_comm(comm, &found));
    STEP(comm, NEED(name));
    return OUTCOME(comm,
                   give_int(copy_text(found ? found->name : "MPI_COMM_NULL", name, MPI_MAX_OBJECT_NAME), resultlen));
}

int PMPI_Comm_set_info(MPI_Comm comm, MPI_Info info)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, check_hints(info));
}

int PMPI_Comm_get_info(MPI_Comm comm, MPI_Info *info_used)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return PMPI_Info_create(info_used);
}

int PMPI_Comm_set_attr(MPI_Comm comm, int keyval, void *value)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, attribute_set(&found->attributes, &found->object, keyval, value));
}

/* NULL for a key that is not predefined. */
static int *predefined_attribute(int keyval)
{
    static int tag_bound = INT_MAX, io = MPI_ANY_SOURCE, host = MPI_PROC_NULL, zero;
    switch (keyval) {
    case MPI_TAG_UB: return &tag_bound;
    case MPI_IO: return &io;
    case MPI_HOST: return &host;
    case MPI_WTIME_IS_GLOBAL:
    case MPI_APPNUM: return &zero;
    case MPI_LASTUSEDCODE: return &last_error_code;
    case MPI_UNIVERSE_SIZE: return &((Comm *)object_at(MPI_COMM_WORLD, KIND_COMM))->size;
    default: return NULL;
    }
}

int PMPI_Comm_get_attr(MPI_Comm comm, int keyval, void *value, int *flag)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    int *predefined = predefined_attribute(keyval);
    if (!predefined) return OUTCOME(comm, attribute_get(&found->attributes, &found->object, keyval, value, flag));
    STEP(comm, NEED(value));
    *(int **)value = predefined;
    return OUTCOME(comm, give_int(1, flag));
}

int PMPI_Comm_delete_attr(MPI_Comm comm, int keyval)
{
    Comm *found = NULL;
    STEP(comm, find_comm(comm, &found));
    return OUTCOME(comm, attribute_delete(&found->attributes, &found->object, keyval));
}
