#include "library.h"

#include <cti.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status)
{
    if (status == CTI_SUCCESS) return;
    fprintf(stderr, "%s\n", CTI_Error_message());
    exit(EXIT_FAILURE);
}

int library_start(void)
{
    int rank = 0;
    check(CTI_Init(NULL, NULL));
    check(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    return rank;
}

void library_end(void)
{
    check(CTI_Finalize());
}

void library_send(const void *buffer, size_t size, int peer)
{
    check(CTI_Send(CTI_GROUP_WORLD, buffer, size, CTI_BYTE, peer, 0));
}

void library_receive(void *buffer, size_t size, int peer)
{
    check(CTI_Recv(CTI_GROUP_WORLD, buffer, size, CTI_BYTE, peer, 0, NULL));
}

void library_barrier(void)
{
    check(CTI_Barrier(CTI_GROUP_WORLD));
}

void library_bcast(void *buffer, size_t size)
{
    check(CTI_Bcast(CTI_GROUP_WORLD, buffer, size, 0));
}

void library_sum(const int64_t *in, int64_t *out, size_t count)
{
    check(CTI_Allreduce(CTI_GROUP_WORLD, in, out, count, CTI_INT64, CTI_SUM));
}

void library_ibarrier(void)
{
    CTI_Request request = CTI_REQUEST_NULL;
    check(CTI_Ibarrier(CTI_GROUP_WORLD, &request));
    check(CTI_Wait(&request, NULL));
}

void library_isum(const int64_t *in, int64_t *out, size_t count)
{
    CTI_Request request = CTI_REQUEST_NULL;
    check(CTI_Iallreduce(CTI_GROUP_WORLD, in, out, count, CTI_INT64, CTI_SUM, &request));
    check(CTI_Wait(&request, NULL));
}

static CTI_Request requests[LIBRARY_REQUESTS];

void library_start_send(size_t request, const int64_t *number, int peer, int tag)
{
    check(CTI_Isend(CTI_GROUP_WORLD, number, 1, CTI_INT64, peer, tag, &requests[request]));
}

void library_start_receive(size_t request, int64_t *number, int peer, int tag)
{
    check(CTI_Irecv(CTI_GROUP_WORLD, number, 1, CTI_INT64, peer, tag, &requests[request]));
}

void library_wait_any(size_t count)
{
    size_t index = 0;
    check(CTI_Waitany(count, requests, &index, NULL));
}

void library_wait_all(size_t count)
{
    check(CTI_Waitall(count, requests, NULL));
}
