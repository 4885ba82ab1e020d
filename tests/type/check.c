#include "tests/type/check.h"

#include "cti/base/checked.h"
#include "cti/type/kernels/kernels.h"
#include "cti/type/object.h"
#include "cti/type/walk.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GUARD = 1 << 16, ARENA = 1 << 26, MARGIN = 128, MAX_FRAGMENTS = 12, POISON = 0xA5 };

void on_every_path(void (*body)(void))
{
    size_t ran = 0;
    for (const char *const *name = LIST("portable", "avx2", "avx512"); *name; name++) {
        const cti_kernels *kernels = NULL;
        setenv("CTI_SIMD", *name, 1);
        assert_success(cti_kernels_choose(&kernels));
        if (strcmp(kernels->name, *name) != 0) continue;
        body();
        ran++;
    }
    cr_assert(ran > 0);
}

/* These run too often for Criterion's assertions, each of which is a message to its runner. */
void assert_success(int status)
{
    if (status != CTI_SUCCESS) cr_assert_fail("%s: %s", CTI_Error_name(status), CTI_Error_message());
}

void assert_failure(int status, int expected, const char *cause)
{
    if (status == expected && strstr(CTI_Error_message(), cause)) return;
    cr_assert_fail("expected %s with \"%s\", not %s: %s", CTI_Error_name(expected), cause, CTI_Error_name(status),
                   CTI_Error_message());
}

static void require(bool holds, CTI_Type type, const char *what)
{
    if (holds) return;
    char *text = NULL;
    assert_success(CTI_Type_describe(type, &text));
    cr_assert_fail("wrong %s, with CTI_SIMD=%s, for\n%s", what, getenv("CTI_SIMD"), text);
}

void check_bounds(CTI_Type type, type_bounds expected)
{
    type_bounds found = {0};
    assert_success(CTI_Type_size(type, &found.size));
    assert_success(CTI_Type_extent(type, &found.lower_bound, &found.extent));
    assert_success(CTI_Type_true_extent(type, &found.true_lower_bound, &found.true_extent));
    require(memcmp(&found, &expected, sizeof found) == 0, type, "size or bounds");
}

typedef enum { MEMORY, FRAGMENT, ARENAS } arena;

/* Poisoned bytes with a guard page at one end, and a poisoned margin at the other. */
typedef struct {
    char *bytes, *margin;
} guarded;

static guarded guard(arena which, size_t size, bool at_end)
{
    static char *arenas[ARENAS];
    if (!arenas[which]) {
        char *mapped = mmap(NULL, ARENA + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        cr_assert(mapped != MAP_FAILED && mprotect(mapped + GUARD, ARENA, PROT_READ | PROT_WRITE) == 0);
        arenas[which] = mapped + GUARD;
    }
    if (size + MARGIN > ARENA) cr_assert_fail("%zu bytes do not fit the arena", size);
    char *start = memset(arenas[which] + (at_end ? ARENA - size - MARGIN : 0), POISON, size + MARGIN);
    return at_end ? (guarded){start + MARGIN, start} : (guarded){start, start + size};
}

static bool holds(guarded buffer, const char *expected, size_t size)
{
    char poison[MARGIN];
    return memcmp(buffer.bytes, expected, size) == 0 &&
           memcmp(buffer.margin, memset(poison, POISON, MARGIN), MARGIN) == 0;
}

/* Items in memory, and what the map says that packing and unpacking them gives. */
typedef struct {
    CTI_Type type;
    size_t count;
    type_bounds bounds; /* of all the items */
    char *source, *packed, *unpacked;
} expectation;

static expectation expect(rng *random, CTI_Type type, const type_map *map, size_t count)
{
    type_map all = {0};
    map_add_block(&all, map, count, 0);
    expectation e = {.type = type, .count = count, .bounds = map_bounds(&all)};
    const size_t span = (size_t)e.bounds.true_extent;
    e.source = malloc(2 * span + e.bounds.size + 1);
    if (!e.source) abort();
    e.unpacked = memset(e.source + span, POISON, span);
    e.packed = e.unpacked + span;
    memset(e.source, POISON ^ 0xFF, span);
    for (size_t i = 0; i < all.entries.count; i++)
        rng_fill(random, e.source + (all.entries.items[i].offset - e.bounds.true_lower_bound),
                 all.entries.items[i].size);
    for (size_t i = 0, done = 0; i < all.entries.count; done += all.entries.items[i++].size) {
        const ptrdiff_t at = all.entries.items[i].offset - e.bounds.true_lower_bound;
        memcpy(e.packed + done, e.source + at, all.entries.items[i].size);
        memcpy(e.unpacked + at, e.source + at, all.entries.items[i].size);
    }
    free(all.entries.items);
    return e;
}

/* The public calls use the other modes only for megabytes, so those are asked for directly. */
static void move(const expectation *e, cti_transfer mode, char *memory, size_t offset, char *packed, size_t size)
{
    const cti_type_properties *properties = cti_type_properties_of(e->type);
    char *buf = memory - e->bounds.true_lower_bound;
    if (mode.prefetching && size > 0)
        cti_transfer_range(mode, e->count == 1 ? properties->shape.layout.node : properties->repeated,
                           buf + properties->shape.first, offset, packed, size);
    else if (mode.packing)
        assert_success(CTI_Pack(buf, e->count, e->type, offset, packed, size));
    else
        assert_success(CTI_Unpack(buf, e->count, e->type, offset, packed, size));
}

typedef struct {
    size_t offset, size;
} fragment;

static void cut_and_shuffle(rng *random, size_t size, fragment fragments[], size_t count)
{
    for (size_t i = 0, offset = 0; i < count; i++) {
        const size_t left = size - offset;
        const size_t limit = rng_below(random, 3) == 0 ? cti_size_min(left, 9) : left * 2 / (count - i + 1);
        const size_t place = rng_below(random, i + 1);
        fragments[i] = fragments[place];
        fragments[place] = (fragment){offset, i + 1 == count ? left : rng_below(random, limit + 1)};
        offset += fragments[place].size;
    }
}

static void check_fragments(rng *random, const expectation *e, cti_transfer mode, size_t count)
{
    fragment fragments[MAX_FRAGMENTS] = {0};
    cut_and_shuffle(random, e->bounds.size, fragments, count);
    const size_t span = (size_t)e->bounds.true_extent;
    const guarded memory = guard(MEMORY, span, rng_below(random, 3) > 0);
    if (mode.packing) memcpy(memory.bytes, e->source, span);
    for (const fragment *f = fragments; f < fragments + count; f++) {
        const guarded packed = guard(FRAGMENT, f->size, rng_below(random, 3) > 0);
        if (!mode.packing) memcpy(packed.bytes, e->packed + f->offset, f->size);
        move(e, mode, memory.bytes, f->offset, packed.bytes, f->size);
        require(holds(packed, e->packed + f->offset, f->size), e->type, "packed bytes");
    }
    require(holds(memory, mode.packing ? e->source : e->unpacked, span), e->type, "bytes in memory");
}

void check_transfers(rng *random, CTI_Type type, const type_map *map, size_t count)
{
    const expectation e = expect(random, type, map, count);
    for (int packing = 0; packing < 2; packing++) {
        const cti_transfer plain = {.packing = packing};
        const cti_transfer large = {.packing = packing, .prefetching = true, .nontemporal = rng_below(random, 3) > 0};
        check_fragments(random, &e, plain, 1);
        check_fragments(random, &e, plain, 2 + rng_below(random, MAX_FRAGMENTS - 1));
        check_fragments(random, &e, large, 1 + rng_below(random, 3));
    }
    free(e.source);
}
