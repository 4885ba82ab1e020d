/* Bad arguments. Every rank makes the same mistake, gets an error that names the call, and can carry on. */
#include "../data.h"

static void groups(const party *p)
{
    CTI_Group made = CTI_GROUP_NULL;
    CTI_Group world = CTI_GROUP_WORLD;
    int number = -7;
    uint64_t bytes = 0;
    REFUSED(CTI_Group_size(CTI_GROUP_NULL, &number));
    REFUSED(CTI_Group_size(p->group, NULL));
    REFUSED(CTI_Group_rank(CTI_GROUP_NULL, &number));
    REFUSED(CTI_Group_rank(p->group, NULL));
    REFUSED(CTI_Group_world_rank(p->group, p->size, &number));
    REFUSED(CTI_Group_world_rank(p->group, -1, &number));
    REFUSED(CTI_Group_traffic(CTI_GROUP_NULL, &bytes, &bytes));
    REFUSED(CTI_Group_dup(CTI_GROUP_NULL, &made));
    REFUSED(CTI_Group_dup(p->group, NULL));
    REFUSED(CTI_Group_split(p->group, -2, 0, &made));
    REFUSED(CTI_Group_split(p->group, 0, 0, NULL));
    REFUSED(CTI_Group_split_by_node(p->group, NULL));
    REFUSED(CTI_Group_include(p->group, 1, NULL, &made));
    REFUSED(CTI_Group_include(p->group, 1, &p->size, &made));
    REFUSED(CTI_Group_include(p->group, 2, (int[]){0, 0}, &made));
    REFUSED(CTI_Group_create(p->group, 0, NULL, &made));
    REFUSED(CTI_Group_create(p->group, 2, (int[]){p->rank, p->rank}, &made));
    REFUSED(CTI_Group_create(p->group, 1, &p->rank, NULL));
    REFUSED(CTI_Group_shrink(CTI_GROUP_NULL, &made));
    REFUSED(CTI_Group_shrink(p->group, NULL));
    REFUSED(CTI_Group_failed(p->group, 1, NULL, &(size_t){0}));
    REFUSED(CTI_Group_failed(p->group, 0, NULL, NULL));
    REFUSED(CTI_Group_free(NULL));
    REFUSED(CTI_Group_free(&world));
    CHECK(CTI_Backend_name(CTI_GROUP_NULL) == NULL);
    CHECK(number == -7 && made == CTI_GROUP_NULL);
    SUCCEEDS(CTI_Barrier(p->group));
}

static void messages(const party *p)
{
    int item = 0;
    bool flag = false;
    size_t index = 0;
    CTI_Request request = CTI_REQUEST_NULL;
    REFUSED(CTI_Send(CTI_GROUP_NULL, &item, 1, CTI_INT, 0, 0));
    REFUSED(CTI_Send(p->group, NULL, 1, CTI_INT, 0, 0));
    REFUSED(CTI_Send(p->group, &item, 1, CTI_TYPE_NULL, 0, 0));
    REFUSED(CTI_Send(p->group, &item, 1, CTI_INT, p->size, 0));
    REFUSED(CTI_Send(p->group, &item, 1, CTI_INT, CTI_ANY_SOURCE, 0));
    REFUSED(CTI_Send(p->group, &item, 1, CTI_INT, 0, CTI_ANY_TAG));
    FAILS(CTI_ERR_LIMIT, CTI_Send(p->group, &item, SIZE_MAX / 2, CTI_INT, 0, 0));
    REFUSED(CTI_Recv(p->group, NULL, 1, CTI_INT, 0, 0, NULL));
    REFUSED(CTI_Recv(p->group, &item, 1, CTI_INT, p->size, 0, NULL));
    REFUSED(CTI_Recv(p->group, &item, 1, CTI_INT, -2, 0, NULL));
    REFUSED(CTI_Recv(p->group, &item, 1, CTI_INT, 0, -2, NULL));
    REFUSED(CTI_Sendrecv(p->group, &item, 1, CTI_INT, p->next, 0, &item, 1, CTI_INT, p->size, 0, NULL));
    REFUSED(CTI_Sendrecv(p->group, &item, 1, CTI_INT, p->size, 0, &item, 1, CTI_INT, p->previous, 0, NULL));
    REFUSED(CTI_Probe(p->group, p->size, 0, NULL));
    REFUSED(CTI_Iprobe(p->group, 0, -2, &flag, NULL));
    REFUSED(CTI_Iprobe(p->group, 0, 0, NULL, NULL));
    REFUSED(CTI_Isend(p->group, &item, 1, CTI_INT, p->next, 0, NULL));
    REFUSED(CTI_Isend(p->group, &item, 1, CTI_INT, -1, 0, &request));
    REFUSED(CTI_Irecv(p->group, &item, 1, CTI_INT, p->previous, 0, NULL));
    REFUSED(CTI_Irecv(p->group, &item, 1, CTI_TYPE_NULL, 0, 0, &request));
    REFUSED(CTI_Wait(NULL, NULL));
    REFUSED(CTI_Test(&request, NULL, NULL));
    REFUSED(CTI_Waitall(1, NULL, NULL));
    REFUSED(CTI_Waitany(1, NULL, &index, NULL));
    REFUSED(CTI_Waitany(1, &request, NULL, NULL));
    REFUSED(CTI_Ssend(p->group, &item, 1, CTI_INT, p->size, 0));
    REFUSED(CTI_Issend(p->group, &item, 1, CTI_INT, p->next, -1, &request));
    REFUSED(CTI_Testall(1, &request, NULL, NULL));
    REFUSED(CTI_Testany(1, &request, &index, NULL, NULL));
    REFUSED(CTI_Testany(1, &request, NULL, &flag, NULL));
    REFUSED(CTI_Testsome(1, &request, &index, NULL, NULL));
    REFUSED(CTI_Waitsome(1, &request, NULL, &index, NULL));
    REFUSED(CTI_Waitsome(1, NULL, &index, &index, NULL));
    REFUSED(CTI_Request_peek(request, NULL, NULL));
    REFUSED(CTI_Request_free(&request));
    REFUSED(CTI_Request_free(NULL));
    CHECK(request == CTI_REQUEST_NULL);

    step("no half of a refused call is left behind");
    SUCCEEDS(CTI_Sendrecv(p->group, (int[]){42}, 1, CTI_INT, p->next, 0, &item, 1, CTI_INT, p->previous, 0, NULL));
    EQUAL(item, 42);
}

static void roots(const party *p)
{
    void *in = patterned(8 * (size_t)p->size, 0);
    void *out = poisoned(8 * (size_t)p->size);
    size_t size = 0;
    for (int root = -1; root <= p->size; root += p->size + 1) {
        REFUSED(CTI_Bcast(p->group, out, 8, root));
        REFUSED(CTI_Gather(p->group, in, out, 8, root));
        REFUSED(CTI_Scatter(p->group, in, out, 8, root));
        REFUSED(CTI_Gatherv(p->group, in, out, 8, root));
        REFUSED(CTI_Scatterv(p->group, in, out, 8, root));
        REFUSED(CTI_Bcast_alloc(p->group, in, 8, root, &out, &size));
        REFUSED(CTI_Gatherv_alloc(p->group, in, 8, root, &out, &size));
        REFUSED(CTI_Scatterv_alloc(p->group, in, in, root, &out, &size));
        REFUSED(CTI_Bcast_typed(p->group, out, 1, CTI_INT, root));
        REFUSED(CTI_Gather_typed(p->group, in, 1, CTI_INT, out, 1, CTI_INT, root));
        REFUSED(CTI_Scatter_typed(p->group, in, 1, CTI_INT, out, 1, CTI_INT, root));
        REFUSED(CTI_Reduce(p->group, in, out, 1, CTI_INT, CTI_SUM, root));
    }
    SAME_BUFFER(out, poisoned(8 * (size_t)p->size), 8 * (size_t)p->size);
    SUCCEEDS(CTI_Barrier(p->group));
}

static void collectives(const party *p)
{
    void *data = patterned(8 * (size_t)p->size, 0);
    size_t size = 0;
    REFUSED(CTI_Barrier(CTI_GROUP_NULL));
    REFUSED(CTI_Agree(CTI_GROUP_NULL, CTI_SUCCESS));
    REFUSED(CTI_Bcast(p->group, NULL, 8, 0));
    REFUSED(CTI_Gather(p->group, NULL, data, 8, 0));
    REFUSED(CTI_Scatter(p->group, data, NULL, 8, 0));
    REFUSED(CTI_Allgather(p->group, data, NULL, 8));
    REFUSED(CTI_Alltoall(p->group, NULL, data, 8));
    REFUSED(CTI_Gatherv(p->group, NULL, data, 8, 0));
    REFUSED(CTI_Scatterv(p->group, data, NULL, 8, 0));
    REFUSED(CTI_Allgatherv(p->group, NULL, data, 8));
    REFUSED(CTI_Alltoallv(p->group, data, NULL, data, NULL));
    REFUSED(CTI_Bcast_alloc(p->group, data, 8, 0, NULL, &size));
    REFUSED(CTI_Gatherv_alloc(p->group, data, 8, 0, NULL, &size));
    REFUSED(CTI_Allgatherv_alloc(p->group, data, 8, NULL, &size));
    REFUSED(CTI_Alltoallv_alloc(p->group, data, NULL, &data, NULL));
    REFUSED(CTI_Bcast_typed(p->group, data, 1, CTI_TYPE_NULL, 0));
    REFUSED(CTI_Allgather_typed(p->group, data, 1, CTI_INT, data, 1, CTI_TYPE_NULL));
    if (p->size > 1) FAILS(CTI_ERR_LIMIT, CTI_Allgather(p->group, data, data, SIZE_MAX / 2 + 1));
    SUCCEEDS(CTI_Barrier(p->group));
}

static void reductions(const party *p)
{
    void *data = patterned(64, 0);
    size_t size = 0;
    CTI_Op op = CTI_SUM;
    CTI_Type mixed = CTI_TYPE_NULL;
    SUCCEEDS(CTI_Type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, 8}, (CTI_Type[]){CTI_DOUBLE, CTI_INT64}, &mixed));
    REFUSED(CTI_Reduce(p->group, NULL, data, 1, CTI_INT, CTI_SUM, 0));
    REFUSED(CTI_Allreduce(p->group, data, NULL, 1, CTI_INT, CTI_SUM));
    REFUSED(CTI_Allreduce(p->group, data, data, 1, CTI_INT, CTI_OP_NULL));
    REFUSED(CTI_Allreduce(p->group, data, data, 1, CTI_DOUBLE, CTI_BXOR));
    REFUSED(CTI_Allreduce(p->group, data, data, 1, CTI_DOUBLE_COMPLEX, CTI_MIN));
    REFUSED(CTI_Allreduce(p->group, data, data, 1, CTI_INT, CTI_MINLOC));
    REFUSED(CTI_Allreduce(p->group, data, data, 1, CTI_DOUBLE_LOC, CTI_SUM));
    REFUSED(CTI_Allreduce(p->group, data, data, 1, mixed, CTI_SUM));
    REFUSED(CTI_Scan(p->group, data, data, 1, CTI_TYPE_NULL, CTI_SUM));
    REFUSED(CTI_Exscan(CTI_GROUP_NULL, data, data, 1, CTI_INT, CTI_SUM));
    REFUSED(CTI_Reduce_blobs(p->group, data, 8, NULL, NULL, 0, &data, &size));
    REFUSED(CTI_Op_create(NULL, NULL, &op));
    REFUSED(CTI_Op_free(&op));
    REFUSED(CTI_Op_free(NULL));
    SUCCEEDS(CTI_Type_free(&mixed));
    SUCCEEDS(CTI_Barrier(p->group));
}

static void ignore(const CTI_Event_info *info, void *param)
{
    (void)info;
    (void)param;
}

static void events(const party *p)
{
    int event = 0;
    const char *name = NULL;
    CTI_Event handle = CTI_EVENT_NULL;
    CTI_Event_callback *callback = NULL;
    CTI_Group group = CTI_GROUP_NULL;
    void *param = NULL;
    REFUSED(CTI_Event_query(NULL, &event));
    REFUSED(CTI_Event_name(-1, &name));
    REFUSED(CTI_Event_name(CTI_EVENT_COUNT, &name));
    REFUSED(CTI_Event_register(CTI_GROUP_NULL, 0, ignore, NULL, &handle));
    REFUSED(CTI_Event_register(p->group, CTI_EVENT_COUNT, ignore, NULL, &handle));
    REFUSED(CTI_Event_register(p->group, 0, NULL, NULL, &handle));
    REFUSED(CTI_Event_register(p->group, 0, ignore, NULL, NULL));
    REFUSED(CTI_Event_activate(handle));
    REFUSED(CTI_Event_deactivate(handle));
    REFUSED(CTI_Event_get(handle, &group, &event));
    REFUSED(CTI_Event_get_callback(handle, &callback, &param));
    REFUSED(CTI_Event_set_callback(handle, ignore, NULL));
    REFUSED(CTI_Event_release(NULL));
}

const conformance_case argument_cases[] = {
    {"argument.groups", groups, 1},
    {"argument.messages", messages, 1},
    {"argument.roots", roots, 1},
    {"argument.collectives", collectives, 1},
    {"argument.reductions", reductions, 1},
    {"argument.events", events, 1},
    {0},
};
