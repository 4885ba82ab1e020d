/* The kernels that differ between instruction sets only in the width of a move. Each file that includes this gets its
 * own copy, and has defined move_listed. */
#ifndef CTI_TYPE_KERNELS_LOOPS_H
#define CTI_TYPE_KERNELS_LOOPS_H

#include "cti/type/kernels/moves.h"

/* For each class of width: the widest in it, and the head and tail for move_ends. */
/* clang-format off */
#define WIDTH_CLASSES(X)                                                                  \
    X(1, 1, 0)    X(2, 2, 0)    X(3, 2, 1)    X(4, 4, 0)    X(7, 4, 4)    X(8, 8, 0)      \
    X(12, 8, 4)   X(15, 8, 8)   X(16, 16, 0)  X(24, 16, 8)  X(31, 16, 16) X(32, 32, 0)    \
    X(48, 32, 16) X(63, 32, 32) X(64, 64, 0)  X(96, 64, 32) X(128, 64, 64) X(SIZE_MAX, 0, 0)
/* clang-format on */

CTI_SPECIALISED void prefetch_piece(const char *memory, size_t width, size_t head, prefetch_target target)
{
    prefetch_line(memory, target);
    if (head == 0 || head == 64)
        for (size_t at = CTI_CACHE_LINE; at < cti_size_min(width, CTI_PREFETCH_BYTES); at += CTI_CACHE_LINE)
            prefetch_line(memory + at, target);
    if (head == 0 || head >= 32) prefetch_line(memory + width - 1, target);
}

CTI_SPECIALISED void move_piece(bool packing, char *memory, char *packed, size_t width, size_t head, size_t tail)
{
    move_ends(packing ? packed : memory, packing ? memory : packed, width, head, tail);
}

/* The loop's own overhead matters only for narrow pieces that are in the cache. */
CTI_SPECIALISED bool is_unrolled(bool prefetch, size_t head)
{
    return !prefetch && head > 0 && head <= 16;
}

CTI_SPECIALISED void strided_rows(cti_grid grid, bool packing, bool prefetch, prefetch_target target, size_t head,
                                  size_t tail)
{
    for (size_t row = 0; row < grid.rows; row++) {
        char *memory = grid.memory + (ptrdiff_t)row * grid.row_step;
        char *packed = grid.packed + row * grid.packed_row_step;
        size_t left = grid.count;
        for (; is_unrolled(prefetch, head) && left >= 4; left -= 4) {
#pragma GCC unroll 2
            for (int half = 0; half < 2; half++, memory += 2 * grid.step, packed += 2 * grid.packed_step) {
                move_piece(packing, memory, packed, grid.width, head, tail);
                move_piece(packing, memory + grid.step, packed + grid.packed_step, grid.width, head, tail);
            }
        }
        for (; left > 0; left--, memory += grid.step, packed += grid.packed_step) {
            if (prefetch) prefetch_piece(memory + grid.ahead, grid.width, head, target);
            if (prefetch && target == TO_SECOND_LEVEL) prefetch_packed(packed);
            move_piece(packing, memory, packed, grid.width, head, tail);
        }
    }
}

CTI_SPECIALISED void indexed_row(cti_grid grid, const int32_t offsets[], bool packing, bool prefetch, size_t head,
                                 size_t tail)
{
    size_t i = 0;
    for (; is_unrolled(prefetch, head) && i + 4 <= grid.count; i += 4) {
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++, grid.packed += grid.packed_step)
            move_piece(packing, grid.memory + offsets[i + j], grid.packed, grid.width, head, tail);
    }
    for (; i < grid.count; i++, grid.packed += grid.packed_step) {
        if (prefetch) prefetch_piece(grid.memory + offsets[i + (size_t)grid.ahead], grid.width, head, TO_FIRST_LEVEL);
        move_piece(packing, grid.memory + offsets[i], grid.packed, grid.width, head, tail);
    }
}

CTI_SPECIALISED void strided_either_way(const cti_grid *grid, bool prefetch, prefetch_target target, size_t head,
                                        size_t tail)
{
    grid->packing ? strided_rows(*grid, true, prefetch, target, head, tail)
                  : strided_rows(*grid, false, prefetch, target, head, tail);
}

CTI_SPECIALISED void strided_class(const cti_grid *grid, size_t head, size_t tail)
{
    if (!grid->ahead)
        strided_either_way(grid, false, TO_FIRST_LEVEL, head, tail);
    else if (grid->uncached)
        strided_either_way(grid, true, TO_SECOND_LEVEL, head, tail);
    else
        strided_either_way(grid, true, TO_FIRST_LEVEL, head, tail);
}

CTI_SPECIALISED void indexed_class(const cti_grid *grid, const int32_t offsets[], size_t head, size_t tail)
{
    if (grid->ahead)
        grid->packing ? indexed_row(*grid, offsets, true, true, head, tail)
                      : indexed_row(*grid, offsets, false, true, head, tail);
    else
        grid->packing ? indexed_row(*grid, offsets, true, false, head, tail)
                      : indexed_row(*grid, offsets, false, false, head, tail);
}

#define DEFINE_KERNELS(widest, head, tail)                                      \
    static void strided_##widest(const cti_grid *grid)                          \
    {                                                                           \
        strided_class(grid, head, tail);                                        \
    }                                                                           \
    static void indexed_##widest(const cti_grid *grid, const int32_t offsets[]) \
    {                                                                           \
        indexed_class(grid, offsets, head, tail);                               \
    }
WIDTH_CLASSES(DEFINE_KERNELS)
#undef DEFINE_KERNELS

#define LIST_KERNELS(widest, head, tail) {widest, strided_##widest, indexed_##widest},
static const cti_mover movers[] = {WIDTH_CLASSES(LIST_KERNELS)};
#undef LIST_KERNELS

CTI_SPECIALISED size_t listed_runs(bool packing, char *memory, const cti_part parts[], char *packed, size_t size)
{
    const cti_part *part = parts;
    for (; size > 0 && !part->layout.node && part->layout.size <= size; part++) {
        const size_t width = part->layout.size;
        move_listed(packing ? packed : memory + part->offset, packing ? memory + part->offset : packed, width);
        packed += width;
        size -= width;
    }
    return (size_t)(part - parts);
}

static size_t listed(bool packing, char *memory, const cti_part parts[], char *packed, size_t size)
{
    return packing ? listed_runs(true, memory, parts, packed, size) : listed_runs(false, memory, parts, packed, size);
}

#endif
