/* A mover for long runs whose stores bypass the cache, which saves reading each line before it is written. The file
 * that includes this has defined nontemporal_line and move_listed. */
#ifndef CTI_TYPE_KERNELS_NONTEMPORAL_H
#define CTI_TYPE_KERNELS_NONTEMPORAL_H

#include "cti/type/kernels/moves.h"

/* Lines that the run shares with a gap or a neighbour are stored as usual. */
CTI_SPECIALISED void nontemporal_run(char *to, const char *from, size_t size, const char *later_to,
                                     const char *later_from)
{
    size_t at = -(uintptr_t)to % CTI_CACHE_LINE;
    if (at > 0) move_listed(to, from, at);
    if ((uintptr_t)later_to % CTI_CACHE_LINE > 0) __builtin_prefetch(later_to);
    if ((uintptr_t)(later_to + size) % CTI_CACHE_LINE > 0) __builtin_prefetch(later_to + size);
    if (size > CTI_PREFETCH_BYTES) later_from = from + CTI_PREFETCH_BYTES;
    __builtin_prefetch(later_from);
    for (; at + CTI_CACHE_LINE <= size; at += CTI_CACHE_LINE) {
        __builtin_prefetch(later_from + at + CTI_CACHE_LINE - 1);
        nontemporal_line(to + at, from + at);
    }
    __builtin_prefetch(later_from + size - 1);
    if (at < size) move_listed(to + at, from + at, size - at);
}

static void nontemporal_piece(const cti_grid *grid, char *memory, char *packed, const char *later_memory)
{
    const char *later_packed = packed + (CTI_PREFETCH_BYTES / grid->width + 1) * grid->packed_step;
    if (grid->packing)
        nontemporal_run(packed, memory, grid->width, later_packed, later_memory);
    else
        nontemporal_run(memory, packed, grid->width, later_memory, later_packed);
}

static void nontemporal_strided(const cti_grid *grid)
{
    for (size_t row = 0; row < grid->rows; row++) {
        char *memory = grid->memory + (ptrdiff_t)row * grid->row_step;
        char *packed = grid->packed + row * grid->packed_row_step;
        for (size_t i = 0; i < grid->count; i++, memory += grid->step, packed += grid->packed_step)
            nontemporal_piece(grid, memory, packed, memory + grid->ahead);
    }
}

static void nontemporal_indexed(const cti_grid *grid, const int32_t offsets[])
{
    for (size_t i = 0; i < grid->count; i++)
        nontemporal_piece(grid, grid->memory + offsets[i], grid->packed + i * grid->packed_step,
                          grid->memory + offsets[i + (size_t)grid->ahead]);
}

static const cti_mover nontemporal = {SIZE_MAX, nontemporal_strided, nontemporal_indexed};

static void fence(void)
{
    _mm_sfence();
}

#endif
