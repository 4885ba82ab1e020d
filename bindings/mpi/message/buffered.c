/* Buffered sends. Their copies are allocated as needed, and the attached buffer's size only limits them. */
#include "bindings/mpi/message/buffered.h"

#include <stdlib.h>

typedef struct {
    CTI_Request request;
    void *packed;
    size_t size;
} Copy;

static struct {
    bool attached;
    void *address;
    int size;
    CTI_ARRAY(Copy) copies;
    size_t used;
} state;

/* Frees the copies that have left, after waiting for them if `wait` says so. Gives the first failure. */
static int free_sent(bool wait)
{
    int status = MPI_SUCCESS;
    size_t kept = 0;
    for (size_t i = 0; i < state.copies.count; i++) {
        Copy *copy = &state.copies.items[i];
        bool complete = false;
        const int result = wait ? CTI_Wait(&copy->request, NULL) : CTI_Test(&copy->request, &complete, NULL);
        if (status == MPI_SUCCESS) status = result;
        if (copy->request != CTI_REQUEST_NULL) {
            state.copies.items[kept++] = *copy;
        } else {
            state.used -= copy->size;
            free(copy->packed);
        }
    }
    state.copies.count = kept;
    return status;
}

int buffered_sends_flush(void)
{
    return free_sent(true);
}

static bool has_room(size_t size)
{
    return state.address == MPI_BUFFER_AUTOMATIC || size <= (size_t)state.size - state.used;
}

int buffered_send(const Transfer *transfer)
{
    Copy copy = {0};
    CTI_TRY(buffer_size(&transfer->buffer, &copy.size));
    if (!state.attached) return FAIL(MPI_ERR_BUFFER, "no buffer is attached");
    /* Looking only when the array would grow keeps a long run of sends linear. */
    if (!has_room(copy.size) || state.copies.count == state.copies.capacity) CTI_TRY(free_sent(false));
    if (!has_room(copy.size))
        return FAIL(MPI_ERR_BUFFER, "%zu bytes do not fit the attached buffer, which has %zu of its %d in use",
                    copy.size, state.used, state.size);
    CTI_TRY(CTI_ARRAY_RESERVE(&state.copies, state.copies.count + 1));
    CTI_TRY(buffer_pack(&transfer->buffer, &copy.packed, &copy.size));
    const int status = CTI_Isend(transfer->comm->group, copy.packed, copy.size, CTI_BYTE, transfer->peer, transfer->tag,
                                 &copy.request);
    state.copies.items[state.copies.count++] = copy; /* without a request, it counts as sent */
    state.used += copy.size;
    return status;
}

int PMPI_Buffer_attach(void *buffer, int size)
{
    if (state.attached) return OUTCOME(SELF, FAIL(MPI_ERR_BUFFER, "a buffer is attached already"));
    if (buffer == MPI_BUFFER_AUTOMATIC) size = 0;
    if (size < 0) return OUTCOME(SELF, FAIL(MPI_ERR_ARG, "the size is %d", size));
    state.attached = true;
    state.address = buffer;
    state.size = size;
    return MPI_SUCCESS;
}

int PMPI_Buffer_flush(void)
{
    return OUTCOME(SELF, buffered_sends_flush());
}

int PMPI_Buffer_detach(void *buffer_addr, int *size)
{
    STEP(SELF, NEED(buffer_addr));
    STEP(SELF, give_int(state.size, size));
    STEP(SELF, buffered_sends_flush());
    *(void **)buffer_addr = state.address;
    state.attached = false;
    state.address = NULL;
    state.size = 0;
    return MPI_SUCCESS;
}
