#include "tests/type/sample.h"

#include "cti/base/checked.h"
#include "cti/type/type.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ENTRIES = 600, MAX_REACH = 1 << 17, MAX_BLOCKS = 80, MAX_MEMBERS = 6, MAX_RANK = 4 };

typedef struct {
    rng *random;
    bool tame;
    const sample *item;
    ptrdiff_t extent; /* the item's */
    size_t room;      /* about how many copies of it may be made */
} builder;

static void must(int status)
{
    if (status == CTI_SUCCESS) return;
    fprintf(stderr, "%s\n", CTI_Error_message());
    abort();
}

static bool one_in(const builder *b, size_t cases)
{
    return rng_below(b->random, cases) == 0;
}

/* Mostly small, and now and then 0 or up to the limit. */
static size_t pick_count(const builder *b, size_t limit)
{
    if (!b->tame && one_in(b, 40)) return 0;
    return 1 + rng_below(b->random, one_in(b, 2) ? cti_size_min(limit, 3) : limit);
}

/* From the start of a block to that of the next, in extents or bytes. Blocks may touch, overlap or go backwards. */
static ptrdiff_t pick_step(const builder *b, size_t block, bool in_bytes)
{
    const ptrdiff_t gap = one_in(b, 4) ? 0 : rng_between(b->random, b->tame ? 1 : -2, one_in(b, 5) ? 24 : 3);
    ptrdiff_t step = ((ptrdiff_t)block + gap) * (in_bytes ? b->extent : 1);
    if (b->tame) return step;
    if (in_bytes && one_in(b, 2)) step += rng_between(b->random, -3, 9);
    return one_in(b, 6) ? -step : step;
}

static sample basic(rng *random, bool tame)
{
#define BASIC(handle, type)                \
    {                                      \
        handle,                            \
        {                                  \
            0, sizeof(type), alignof(type) \
        }                                  \
    }
    static const struct {
        CTI_Type type;
        map_entry entry;
    } basics[] = {BASIC(CTI_CHAR, char),
                  BASIC(CTI_BYTE, char),
                  BASIC(CTI_SHORT, short),
                  BASIC(CTI_INT, int),
                  BASIC(CTI_FLOAT, float),
                  BASIC(CTI_DOUBLE, double),
                  BASIC(CTI_LONG, long),
                  BASIC(CTI_LONG_DOUBLE, long double),
                  BASIC(CTI_DOUBLE_COMPLEX, double _Complex)};
#undef BASIC
    const size_t chosen = rng_below(random, CTI_LENGTH(basics));
    if (tame && basics[chosen].type == CTI_LONG_DOUBLE) return basic(random, tame);
    sample made = {.type = basics[chosen].type};
    map_add(&made.map, basics[chosen].entry);
    return made;
}

static void contiguous(const builder *b, sample *made)
{
    const size_t count = pick_count(b, cti_size_min(b->room, one_in(b, 4) ? 300 : 20));
    must(CTI_Type_contiguous(count, b->item->type, &made->type));
    map_add_block(&made->map, &b->item->map, count, 0);
}

static void vector(const builder *b, sample *made)
{
    const bool in_bytes = one_in(b, 2);
    const size_t count = pick_count(b, cti_size_min(b->room, MAX_BLOCKS));
    const size_t block = pick_count(b, cti_size_min(b->room / (count + 1), 12));
    const ptrdiff_t stride = pick_step(b, block, in_bytes);
    must((in_bytes ? CTI_Type_hvector : CTI_Type_vector)(count, block, stride, b->item->type, &made->type));
    for (size_t i = 0; i < count; i++)
        map_add_block(&made->map, &b->item->map, block, (ptrdiff_t)i * stride * (in_bytes ? 1 : b->extent));
}

static void indexed(const builder *b, sample *made)
{
    const bool equal_blocks = one_in(b, 3);
    const bool in_bytes = !equal_blocks && one_in(b, 2);
    const size_t count = pick_count(b, cti_size_min(b->room, MAX_BLOCKS));
    const size_t longest = cti_size_min(b->room / (count + 1), one_in(b, 3) ? 40 : 4);
    size_t blocks[MAX_BLOCKS] = {pick_count(b, longest)};
    ptrdiff_t offsets[MAX_BLOCKS] = {pick_step(b, 0, in_bytes)};
    for (size_t i = 1; i < count; i++) {
        blocks[i] = equal_blocks ? blocks[0] : pick_count(b, longest);
        offsets[i] = offsets[i - 1] + pick_step(b, blocks[i - 1], in_bytes);
    }
    must(equal_blocks
             ? CTI_Type_indexed_block(count, blocks[0], offsets, b->item->type, &made->type)
             : (in_bytes ? CTI_Type_hindexed : CTI_Type_indexed)(count, blocks, offsets, b->item->type, &made->type));
    for (size_t i = 0; i < count; i++)
        map_add_block(&made->map, &b->item->map, blocks[i], offsets[i] * (in_bytes ? 1 : b->extent));
}

static void subarray(const builder *b, sample *made)
{
    const size_t rank = 1 + rng_below(b->random, MAX_RANK);
    const CTI_Order order = one_in(b, 2) ? CTI_ORDER_C : CTI_ORDER_FORTRAN;
    size_t sizes[MAX_RANK];
    size_t subsizes[MAX_RANK];
    size_t starts[MAX_RANK];
    size_t cells = 1;
    for (size_t i = 0; i < rank; i++) {
        subsizes[i] = pick_count(b, cti_size_min(b->room / (cells + 1), 12));
        starts[i] = rng_below(b->random, 2);
        sizes[i] = starts[i] + subsizes[i] + rng_below(b->random, 3);
        cells *= sizes[i];
    }
    must(CTI_Type_subarray(rank, sizes, subsizes, starts, order, b->item->type, &made->type));
    for (size_t cell = 0; cell < cells; cell++) {
        bool inside = true;
        for (size_t level = 0, rest = cell; level < rank; level++) {
            const size_t i = order == CTI_ORDER_FORTRAN ? level : rank - 1 - level;
            inside &= rest % sizes[i] >= starts[i] && rest % sizes[i] < starts[i] + subsizes[i];
            rest /= sizes[i];
        }
        if (inside) map_add_block(&made->map, &b->item->map, 1, (ptrdiff_t)cell * b->extent);
    }
    map_resize(&made->map, 0, (ptrdiff_t)cells * b->extent);
}

/* An extent of one basic item interleaves the copies, as in a transposed matrix. */
static void resized(const builder *b, sample *made)
{
    const ptrdiff_t unit = b->item->map.entries.count > 0 ? (ptrdiff_t)b->item->map.entries.items->size : 1;
    const ptrdiff_t lower_bound = b->tame ? 0 : rng_between(b->random, -9, 9);
    const ptrdiff_t extent = !b->tame && one_in(b, 2) ? unit * rng_between(b->random, -1, 2) : pick_step(b, 1, true);
    must(CTI_Type_resized(b->item->type, lower_bound, extent, &made->type));
    map_add_block(&made->map, &b->item->map, 1, 0);
    map_resize(&made->map, lower_bound, extent);
}

static void duplicate(const builder *b, sample *made)
{
    must(CTI_Type_dup(b->item->type, &made->type));
    map_add_block(&made->map, &b->item->map, 1, 0);
}

/* A tame member also starts at its own origin, or the libraries would pad the struct differently. */
static sample make_member(const builder *b, int depth)
{
    sample member = sample_make(b->random, (int)rng_below(b->random, (uint64_t)depth), b->tame);
    if (!b->tame || (!member.map.marked && map_bounds(&member.map).lower_bound == 0)) return member;
    sample_free(&member);
    return basic(b->random, b->tame);
}

static void structure(const builder *b, int depth, sample *made)
{
    const size_t count = pick_count(b, MAX_MEMBERS);
    size_t blocks[MAX_MEMBERS] = {0};
    ptrdiff_t offsets[MAX_MEMBERS] = {0};
    CTI_Type items[MAX_MEMBERS] = {0};
    ptrdiff_t end = 0;
    for (size_t i = 0; i < count; i++) {
        sample member = make_member(b, depth);
        items[i] = member.type;
        blocks[i] = pick_count(b, MAX_ENTRIES / 40 / (member.map.entries.count + 3));
        offsets[i] = b->tame ? (end + rng_between(b->random, 0, 20) + 15) / 16 * 16 : end;
        if (!b->tame && !one_in(b, 3)) offsets[i] += rng_between(b->random, one_in(b, 5) ? -60 : 0, 12);
        map_add_block(&made->map, &member.map, blocks[i], offsets[i]);
        end = offsets[i] + (ptrdiff_t)blocks[i] * map_bounds(&member.map).extent;
        free(member.map.entries.items);
    }
    must(CTI_Type_struct(count, blocks, offsets, items, &made->type));
    for (size_t i = 0; i < count; i++) cti_type_release(items[i]);
}

sample sample_make(rng *random, int depth, bool tame)
{
    static void (*const constructors[])(const builder *, sample *) = {
        contiguous, vector, vector, vector, indexed, indexed, indexed, subarray, resized, resized, duplicate};
    if (depth == 0) return basic(random, tame);
    sample made = {0};
    builder b = {.random = random, .tame = tame};
    if (one_in(&b, 4)) {
        structure(&b, depth, &made);
        return made;
    }
    sample item = sample_make(random, depth - 1, tame);
    b.item = &item;
    b.extent = map_bounds(&item.map).extent;
    if (labs(b.extent) > MAX_REACH / 32) return item;
    b.room = cti_size_min(MAX_ENTRIES / (item.map.entries.count + 1), MAX_REACH / 8 / (size_t)(labs(b.extent) + 1));
    constructors[rng_below(random, CTI_LENGTH(constructors))](&b, &made);
    sample_free(&item);
    return made;
}

void sample_free(sample *made)
{
    cti_type_release(made->type);
    free(made->map.entries.items);
}
