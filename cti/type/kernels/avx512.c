/* AVX-512 F, BW, VL and VBMI. Masks keep every load and store to the bytes that hold data. */
#include <immintrin.h>

#define VECTOR_SIZE 64
#include "cti/type/kernels/moves.h"

/* The mask of the first 1 to 64 bytes. */
CTI_SPECIALISED __mmask64 first_bytes(size_t count)
{
    return UINT64_MAX >> (VECTOR_SIZE - count);
}

CTI_SPECIALISED void move_listed(char *to, const char *from, size_t size)
{
    if (size > VECTOR_SIZE)
        move_long(to, from, size);
    else
        _mm512_mask_storeu_epi8(to, first_bytes(size), _mm512_maskz_loadu_epi8(first_bytes(size), from));
}

CTI_SPECIALISED void nontemporal_line(char *to, const char *from)
{
    _mm512_stream_si512((void *)to, _mm512_loadu_si512(from));
}

#include "cti/type/kernels/loops.h"
#include "cti/type/kernels/nontemporal.h"
#include "cti/type/kernels/transpose.h"

/* A half vector crosses cache lines half as often, so the packed side uses one where that is enough. */
CTI_SPECIALISED void store_packed(char *packed, __mmask64 mask, __m512i bytes, bool half)
{
    if (half)
        _mm256_mask_storeu_epi8(packed, (__mmask32)mask, _mm512_castsi512_si256(bytes));
    else
        _mm512_mask_storeu_epi8(packed, mask, bytes);
}

CTI_SPECIALISED __m512i load_packed(const char *packed, __mmask64 mask, bool half)
{
    return half ? _mm512_castsi256_si512(_mm256_maskz_loadu_epi8((__mmask32)mask, packed))
                : _mm512_maskz_loadu_epi8(mask, packed);
}

CTI_SPECIALISED void move_tiles(cti_grid grid, const cti_tile *tile, bool packing, bool half)
{
    const __m512i places = _mm512_loadu_si512(packing ? tile->to_packed : tile->to_memory);
    const __mmask64 in_memory = tile->mask;
    const __mmask64 in_stream = first_bytes(grid.width);
    for (size_t left = grid.count; left > 0; left--, grid.memory += grid.step, grid.packed += grid.packed_step) {
        if (grid.ahead) prefetch_tile(&grid);
        if (packing) {
            const __m512i bytes = _mm512_maskz_loadu_epi8(in_memory, grid.memory);
            store_packed(grid.packed, in_stream, _mm512_permutexvar_epi8(places, bytes), half);
        } else {
            const __m512i bytes = load_packed(grid.packed, in_stream, half);
            _mm512_mask_storeu_epi8(grid.memory, in_memory, _mm512_permutexvar_epi8(places, bytes));
        }
    }
}

static void tiled(const cti_grid *grid, const cti_tile *tile)
{
    if (grid->width <= VECTOR_SIZE / 2)
        grid->packing ? move_tiles(*grid, tile, true, true) : move_tiles(*grid, tile, false, true);
    else
        grid->packing ? move_tiles(*grid, tile, true, false) : move_tiles(*grid, tile, false, false);
}

const cti_kernels cti_avx512_kernels = {
    .name = "avx512",
    .movers = movers,
    .transposed = transposed,
    .listed = listed,
    .tiled = tiled,
    .tile_size = VECTOR_SIZE,
    .masked = true,
    .nontemporal = &nontemporal,
    .fence = fence,
};
