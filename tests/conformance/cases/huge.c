/* Sizes above 2 GiB, which no int can count. */
#include "../data.h"

#include <string.h>

enum { MARK = 64, MARK_EVERY = 1024 * 1024 - 8 };

static const size_t huge_size = ((size_t)1 << 31) + 40000;

/* Patterns lie about every MiB and at the very end, since filling it all would take longer than moving it. */
static size_t next_mark(size_t at, size_t size)
{
    return at == size - MARK ? size : at + MARK_EVERY < size - 2 * (size_t)MARK ? at + MARK_EVERY : size - MARK;
}

static void mark(char *buffer, size_t size, int key)
{
    for (size_t at = 0; at < size; at = next_mark(at, size)) fill(buffer + at, MARK, key + (int)(at / MARK));
}

static void check_marks(const char *buffer, size_t size, int key)
{
    for (size_t at = 0; at < size; at = next_mark(at, size))
        SAME_BYTES(buffer + at, patterned(MARK, key + (int)(at / MARK)), MARK);
}

static char *marked(size_t size, int key)
{
    char *buffer = scratch(size);
    mark(buffer, size, key);
    return buffer;
}

static void message(const party *p)
{
    if (p->rank == 0) SUCCEEDS(CTI_Send(p->group, marked(huge_size, 1), huge_size, CTI_BYTE, p->last, 0));
    if (p->rank != p->last) return;
    CTI_Status status = {0};
    char *got = scratch(huge_size);
    SUCCEEDS(CTI_Recv(p->group, got, huge_size, CTI_BYTE, 0, 0, &status));
    STATUS_IS(&status, 0, 0, huge_size);
    check_marks(got, huge_size, 1);
}

static void bcast(const party *p)
{
    char *buffer = marked(huge_size, p->rank);
    SUCCEEDS(CTI_Bcast(p->group, buffer, huge_size, p->last));
    check_marks(buffer, huge_size, p->last);
}

/* The last rank's part is the huge one. */
static void gatherv(const party *p)
{
    const size_t small = 4 * (size_t)MARK;
    const size_t size = p->rank == p->last ? huge_size : small;
    char *got = p->rank == 0 ? scratch(small * (size_t)p->last + huge_size) : NULL;
    SUCCEEDS(CTI_Gatherv(p->group, marked(size, p->rank), got, size, 0));
    for (int rank = 0; got && rank < p->size; rank++)
        check_marks(got + small * (size_t)rank, rank == p->last ? huge_size : small, rank);
}

static void allreduce(const party *p)
{
    char *buffer = memset(scratch(huge_size), 0, huge_size);
    if (p->rank == p->last) mark(buffer, huge_size, 1);
    SUCCEEDS(CTI_Allreduce(p->group, buffer, buffer, huge_size, CTI_UINT8, CTI_SUM));
    check_marks(buffer, huge_size, 1);
}

const conformance_case huge_cases[] = {
    {"huge.message", message, 1},
    {"huge.bcast", bcast, 1},
    {"huge.gatherv", gatherv, 1},
    {"huge.allreduce", allreduce, 1},
    {0},
};
