#include "data.h"

#include <string.h>

enum { KIB = 1024, JOB_BYTES = 5 * KIB * KIB, MAX_ROOTS = 16 };

/* At each size where the core changes its algorithm or protocol, and just past it. */
static const size_t sizes[] = {0,
                               1,
                               24,
                               256,
                               257,
                               2000,
                               8 * KIB,
                               8 * KIB + 1,
                               33 * KIB,
                               64 * KIB + 1,
                               128 * KIB - 1,
                               128 * KIB + 1,
                               512 * KIB - 1,
                               512 * KIB,
                               1024 * KIB + 9};

void fill(void *buffer, size_t size, int key)
{
    unsigned char *bytes = buffer;
    uint64_t word = scramble((uint64_t)key);
    const uint64_t stride = scramble(word) | 1;
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word, word += stride) memcpy(bytes + at, &word, sizeof word);
    memcpy(bytes + at, &word, size - at);
}

void *poisoned(size_t size)
{
    return memset(scratch(size + GUARD), POISON, size + GUARD);
}

void *patterned(size_t size, int key)
{
    char *buffer = scratch(size + GUARD);
    fill(buffer, size, key);
    memset(buffer + size, POISON, GUARD);
    return buffer;
}

void *all_parts(const party *p, size_t size, int first_key, int key_step)
{
    char *parts = poisoned(size * (size_t)p->size);
    for (int rank = 0; rank < p->size; rank++) fill(parts + (size_t)rank * size, size, first_key + rank * key_step);
    return parts;
}

party first_ranks(const party *p, int count)
{
    CTI_Group group = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Group_split(p->group, p->rank < count ? 0 : CTI_NO_COLOR, 0, &group));
    return group ? party_of(group, p->seed) : (party){0};
}

void sweep(const party *p, size_t copies, void (*run)(const party *p, size_t size, int root))
{
    for (size_t i = 0; i < LENGTH(sizes) && sizes[i] * copies <= JOB_BYTES; i++) {
        const int root = (int)((i * 5) % (size_t)p->size);
        step("size %zu, root %d", sizes[i], root);
        run(p, sizes[i], root);
    }
    for (int root = p->last; root >= 0; root -= p->size <= MAX_ROOTS ? 1 : p->size / 3) {
        step("root %d", root);
        run(p, 12, root);
    }
}

void sweep_sizes(const party *p, size_t copies, void (*run)(const party *p, size_t size))
{
    for (size_t i = 0; i < LENGTH(sizes) && sizes[i] * copies <= JOB_BYTES; i++) {
        step("size %zu", sizes[i]);
        run(p, sizes[i]);
    }
}
