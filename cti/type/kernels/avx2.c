/* AVX2 cannot mask single bytes, so its tiles only pack. They read the gaps between their runs, which share a page
 * with those runs, and nothing beyond them. */
#include <immintrin.h>

#define VECTOR_SIZE 32
#include "cti/type/kernels/moves.h"

CTI_SPECIALISED void nontemporal_line(char *to, const char *from)
{
    _mm256_stream_si256((__m256i *)to, _mm256_loadu_si256((const __m256i_u *)from));
    _mm256_stream_si256((__m256i *)to + 1, _mm256_loadu_si256((const __m256i_u *)from + 1));
}

#define move_listed move_any
#include "cti/type/kernels/loops.h"
#include "cti/type/kernels/nontemporal.h"
#include "cti/type/kernels/transpose.h"

enum { LANE = CTI_LANE_SIZE, MAX_LANES = CTI_TILE_SIZE / LANE };

/* A shuffle reaches one lane of memory, so a tile is the union of up to four. The last ends where the tile does. */
typedef struct {
    __m256i picks[MAX_LANES];
    size_t last;
} lane_shuffles;

CTI_SPECIALISED size_t lane_offset(const lane_shuffles *shuffles, size_t lane, size_t lanes)
{
    return lane + 1 < lanes ? lane * LANE : shuffles->last;
}

CTI_SPECIALISED lane_shuffles plan_shuffles(const cti_tile *tile, size_t lanes)
{
    lane_shuffles shuffles = {.last = tile->span - LANE};
    const __m256i places = _mm256_loadu_si256((const __m256i_u *)tile->to_packed);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; lane++) {
        /* The sum has its top bit set, which gives a zero, for each place outside the lane. */
        const __m256i within = _mm256_sub_epi8(places, _mm256_set1_epi8((char)lane_offset(&shuffles, lane, lanes)));
        shuffles.picks[lane] = _mm256_adds_epu8(within, _mm256_set1_epi8(0x70));
    }
    return shuffles;
}

/* It discards what it reads from a gap, so a thread that writes the gap meanwhile does no harm. */
__attribute__((no_sanitize("address", "thread"))) static inline __m256i load_lane(const char *memory)
{
    return _mm256_broadcastsi128_si256(*(const __m128i_u *)memory);
}

CTI_SPECIALISED __m256i pack_tile(const char *memory, const lane_shuffles *shuffles, size_t lanes)
{
    __m256i packed = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; lane++) {
        const __m256i bytes = load_lane(memory + lane_offset(shuffles, lane, lanes));
        packed = _mm256_or_si256(packed, _mm256_shuffle_epi8(bytes, shuffles->picks[lane]));
    }
    return packed;
}

CTI_SPECIALISED void pack_tiles(cti_grid grid, const cti_tile *tile, size_t lanes)
{
    const lane_shuffles shuffles = plan_shuffles(tile, lanes);
    size_t left = grid.count * grid.width;
    /* A store may be wider than its tile, as long as the next tiles overwrite the excess. */
    for (; left >= VECTOR_SIZE; left -= grid.width, grid.memory += grid.step, grid.packed += grid.width) {
        if (grid.ahead) prefetch_tile(&grid);
        _mm256_storeu_si256((__m256i_u *)grid.packed, pack_tile(grid.memory, &shuffles, lanes));
    }
    for (; left > 0; left -= grid.width, grid.memory += grid.step, grid.packed += grid.width) {
        const __m256i packed = pack_tile(grid.memory, &shuffles, lanes);
        move_short(grid.packed, (const char *)&packed, grid.width);
    }
}

static void tiled(const cti_grid *grid, const cti_tile *tile)
{
    switch ((tile->span + LANE - 1) / LANE) {
    case 1: pack_tiles(*grid, tile, 1); break;
    case 2: pack_tiles(*grid, tile, 2); break;
    case 3: pack_tiles(*grid, tile, 3); break;
    default: pack_tiles(*grid, tile, MAX_LANES); break;
    }
}

const cti_kernels cti_avx2_kernels = {
    .name = "avx2",
    .movers = movers,
    .transposed = transposed,
    .listed = listed,
    .tiled = tiled,
    .tile_size = VECTOR_SIZE,
    .nontemporal = &nontemporal,
    .fence = fence,
};
