/* The blocked transpose. Each file that includes this gets its own copy. */
#ifndef CTI_TYPE_KERNELS_TRANSPOSE_H
#define CTI_TYPE_KERNELS_TRANSPOSE_H

#include "cti/type/kernels/moves.h"

enum { SQUARE_SIDE = 16, BLOCK_BYTES = 256, BLOCK_COLUMNS = 64, CROWDED_STEP = 1024, CROWDED_COLUMNS = 8 };

typedef uint32_t quad __attribute__((vector_size(SQUARE_SIDE), aligned(1), may_alias));
typedef uint64_t pair __attribute__((vector_size(SQUARE_SIDE), aligned(1), may_alias));

CTI_SPECIALISED pair low_halves(pair a, pair b)
{
    return (pair){a[0], b[0]};
}

CTI_SPECIALISED pair high_halves(pair a, pair b)
{
    return (pair){a[1], b[1]};
}

/* Transposes a square of pieces in registers. */
CTI_SPECIALISED void turn_square(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step, size_t width)
{
    if (width == 16) {
        *(pair *)to = *(const pair *)from;
    } else if (width == 8) {
        const pair a = *(const pair *)from;
        const pair b = *(const pair *)(from + from_step);
        *(pair *)to = low_halves(a, b);
        *(pair *)(to + to_step) = high_halves(a, b);
    } else {
        const quad a = *(const quad *)from;
        const quad b = *(const quad *)(from + from_step);
        const quad c = *(const quad *)(from + 2 * from_step);
        const quad d = *(const quad *)(from + 3 * from_step);
        const pair ab_low = (pair)(quad){a[0], b[0], a[1], b[1]};
        const pair cd_low = (pair)(quad){c[0], d[0], c[1], d[1]};
        const pair ab_high = (pair)(quad){a[2], b[2], a[3], b[3]};
        const pair cd_high = (pair)(quad){c[2], d[2], c[3], d[3]};
        *(pair *)to = low_halves(ab_low, cd_low);
        *(pair *)(to + to_step) = high_halves(ab_low, cd_low);
        *(pair *)(to + 2 * to_step) = low_halves(ab_high, cd_high);
        *(pair *)(to + 3 * to_step) = high_halves(ab_high, cd_high);
    }
}

/* Either side of a transpose: lines of adjacent pieces, a step apart. */
typedef struct {
    char *start;
    ptrdiff_t step;
} matrix;

/* Writes a cache line's worth at a time. So `lines` pieces are a multiple of that, and `length` pieces, in each line of
 * `from`, a multiple of a square's side. */
CTI_SPECIALISED void turn_matrix(matrix to, matrix from, size_t lines, size_t length, size_t width)
{
    const ptrdiff_t side = (ptrdiff_t)(SQUARE_SIDE / width);
    for (size_t first = 0; first < length; first += BLOCK_BYTES / width) {
        const size_t end = cti_size_min(first + BLOCK_BYTES / width, length);
        for (size_t line = 0; line < lines; line += CTI_CACHE_LINE / width) {
            const char *source = from.start + (ptrdiff_t)line * from.step + first * width;
            char *target = to.start + (ptrdiff_t)first * to.step + line * width;
            for (size_t at = first; at < end; at += (size_t)side, source += SQUARE_SIDE, target += side * to.step) {
#pragma GCC unroll 4
                for (ptrdiff_t i = 0; i < CTI_CACHE_LINE / SQUARE_SIDE; i++)
                    turn_square(target + i * SQUARE_SIDE, to.step, source + i * side * from.step, from.step, width);
            }
        }
    }
}

/* Any part of a grid, in blocks small enough for the cache to hold whatever the steps are. */
static void move_blocks(const cti_grid *grid, const cti_mover *mover, size_t row, size_t column, size_t rows,
                        size_t columns)
{
    if (rows == 0 || columns == 0) return;
    const size_t block_rows = BLOCK_BYTES / cti_distance(grid->row_step);
    /* Columns a large power of two apart compete for the same few places in the cache. */
    const size_t cached_columns = grid->step % CROWDED_STEP == 0 ? CROWDED_COLUMNS : BLOCK_COLUMNS;
    const size_t block_columns = rows == 1 ? columns : cached_columns;
    cti_grid block = *grid;
    for (size_t r = row; r < row + rows; r += block_rows) {
        block.rows = cti_size_min(block_rows, row + rows - r);
        for (size_t c = column; c < column + columns; c += block_columns) {
            block.count = cti_size_min(block_columns, column + columns - c);
            block.memory = grid->memory + (ptrdiff_t)r * grid->row_step + (ptrdiff_t)c * grid->step;
            block.packed = grid->packed + r * grid->packed_row_step + c * grid->width;
            mover->strided(&block);
        }
    }
}

CTI_SPECIALISED void turn_grid(const cti_grid *grid, const cti_mover *mover, size_t width)
{
    const size_t rows = grid->rows - grid->rows % ((grid->packing ? SQUARE_SIDE : CTI_CACHE_LINE) / width);
    const size_t columns = grid->count - grid->count % ((grid->packing ? CTI_CACHE_LINE : SQUARE_SIDE) / width);
    const matrix memory = {grid->memory, grid->step};
    const matrix packed = {grid->packed, (ptrdiff_t)grid->packed_row_step};
    if (grid->packing)
        turn_matrix(packed, memory, columns, rows, width);
    else
        turn_matrix(memory, packed, rows, columns, width);
    move_blocks(grid, mover, 0, columns, rows, grid->count - columns);
    move_blocks(grid, mover, rows, 0, grid->rows - rows, grid->count);
}

static void transposed(const cti_grid *grid, const cti_mover *mover)
{
    switch (grid->row_step == (ptrdiff_t)grid->width ? grid->width : 0) {
    case 4: turn_grid(grid, mover, 4); break;
    case 8: turn_grid(grid, mover, 8); break;
    case 16: turn_grid(grid, mover, 16); break;
    default: move_blocks(grid, mover, 0, 0, grid->rows, grid->count); break;
    }
}

#endif
