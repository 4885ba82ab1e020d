/* The loops that a programmer would write for each layout, with every width known to the compiler. */
#include "cti/base/specialised.h"
#include "tests/bench/type/layouts.h"

#include <string.h>

CTI_SPECIALISED char *move(bool packing, char *restrict memory, char *restrict packed, size_t size)
{
    memcpy(packing ? packed : memory, packing ? memory : packed, size);
    return packed + size;
}

CTI_SPECIALISED char *strided(bool packing, char *memory, char *packed, size_t count, size_t size, size_t stride)
{
    for (size_t i = 0; i < count; i++) packed = move(packing, memory + i * stride, packed, size);
    return packed;
}

CTI_SPECIALISED char *picked(bool packing, char *memory, char *packed, workload work, size_t size)
{
    for (size_t i = 0; i < work.n; i++) packed = move(packing, memory + (size_t)work.picks[i] * size, packed, size);
    return packed;
}

/* Compiles the body that follows once for each direction. */
#define HAND_LOOP(name)                                                                                 \
    CTI_SPECIALISED void name##_body(workload work, bool packing, char *memory, char *packed);          \
    void name(const workload *work, bool packing, char *memory, char *packed)                           \
    {                                                                                                   \
        packing ? name##_body(*work, true, memory, packed) : name##_body(*work, false, memory, packed); \
    }                                                                                                   \
    CTI_SPECIALISED void name##_body(workload work, bool packing, char *memory, char *packed)

HAND_LOOP(hand_milc)
{
    strided(packing, memory, packed, 2 * work.n, 768, 6144);
}

HAND_LOOP(hand_lu)
{
    strided(packing, memory, packed, work.n, 40, 560);
}

HAND_LOOP(hand_mg)
{
    for (size_t i = 1; i <= work.n; i++) packed = strided(packing, memory + i * 9248 + 280, packed, 32, 8, 272);
}

HAND_LOOP(hand_wrf)
{
    for (size_t i = 0; i < 4 * work.n; i++) packed = strided(packing, memory + i * 5120 + 172, packed, 30, 12, 160);
}

HAND_LOOP(hand_lammps)
{
    packed = picked(packing, memory, packed, work, 24);
    for (size_t i = 3; i < 8; i++) packed = picked(packing, memory + i * work.n * WIDEST_GAP * 8, packed, work, 8);
}

HAND_LOOP(hand_specfem)
{
    picked(packing, memory, packed, work, 12);
}

HAND_LOOP(hand_fft)
{
    for (size_t i = 0; i < work.n; i++) packed = strided(packing, memory + i * 16, packed, work.n, 16, work.n * 16);
}

HAND_LOOP(hand_gaps)
{
    for (size_t i = 0; i < work.n; i++) {
        packed = strided(packing, memory + i * 40, packed, 2, 4, 8);
        packed = strided(packing, memory + i * 40 + 16, packed, 2, 8, 16);
    }
}

HAND_LOOP(hand_rec)
{
    strided(packing, memory, packed, work.n, 25, 32);
}

HAND_LOOP(hand_v1)
{
    strided(packing, memory, packed, work.n, 1, 2);
}

HAND_LOOP(hand_v4)
{
    strided(packing, memory, packed, work.n, 4, 8);
}

HAND_LOOP(hand_v8)
{
    strided(packing, memory, packed, work.n, 8, 16);
}
