/* Random and systematic layouts against the type-map model. */
#include "cti/base/checked.h"
#include "cti/type/type.h"
#include "tests/type/check.h"
#include "tests/type/sample.h"

#include <stdlib.h>

enum { SAMPLES = 3000 };

static size_t pick_item_count(rng *random, const type_map *map)
{
    const size_t by_entries = 600 / (map->entries.count + 1);
    const size_t by_extent = 40000 / (size_t)(labs(map_bounds(map).extent) + 1);
    return rng_below(random, 4) == 0 ? 1 : 2 + rng_below(random, cti_size_min(by_entries, by_extent));
}

static void check_samples(void)
{
    for (uint64_t seed = 0; seed < SAMPLES; seed++) {
        rng random = {seed};
        sample made = sample_make(&random, 1 + (int)(seed % 5), false);
        check_bounds(made.type, map_bounds(&made.map));
        check_transfers(&random, made.type, &made.map, pick_item_count(&random, &made.map));
        sample_free(&made);
    }
}

Test(model, random_nested_types_match)
{
    on_every_path(check_samples);
}

/* `count` runs of bytes, in items that lie `extent` apart. */
static void check_runs(rng *random, size_t count, size_t width, ptrdiff_t stride, ptrdiff_t extent, size_t items)
{
    CTI_Type runs = CTI_TYPE_NULL;
    CTI_Type item = CTI_TYPE_NULL;
    assert_success(CTI_Type_hvector(count, width, stride, CTI_BYTE, &runs));
    assert_success(CTI_Type_resized(runs, 0, extent, &item));
    type_map map = {0};
    for (size_t i = 0; i < count; i++) map_add(&map, (map_entry){(ptrdiff_t)i * stride, width, 1});
    map_resize(&map, 0, extent);
    check_transfers(random, item, &map, items);
    free(map.entries.items);
    cti_type_release(runs);
    cti_type_release(item);
}

static void check_picked_runs(rng *random, size_t width)
{
    ptrdiff_t offsets[37];
    type_map map = {0};
    for (size_t i = 0; i < CTI_LENGTH(offsets); i++) {
        offsets[i] = (ptrdiff_t)((i * 10 % CTI_LENGTH(offsets)) * (width + 3) + rng_below(random, 3));
        map_add(&map, (map_entry){offsets[i], width, 1});
    }
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_indexed_block(CTI_LENGTH(offsets), width, offsets, CTI_BYTE, &type));
    check_transfers(random, type, &map, 1);
    free(map.entries.items);
    cti_type_release(type);
}

static void check_widths(void)
{
    rng random = {1};
    for (size_t width = 1; width < 5000; width += width < 140 ? 1 : width / 3) {
        for (ptrdiff_t gap = 1; gap < 100; gap *= 3) {
            check_runs(&random, 1, width, 0, (ptrdiff_t)width + gap, 5 + 400 / width);
            check_runs(&random, 1, width, 0, -(ptrdiff_t)width - gap + 1, 5 + 400 / width);
        }
        check_picked_runs(&random, width);
    }
}

Test(model, runs_of_every_width_match)
{
    on_every_path(check_widths);
}

static void check_transposes(void)
{
    static const size_t widths[] = {1, 2, 3, 4, 4, 4, 8, 8, 8, 12, 16, 16, 16, 24, 32, 48};
    rng random = {2};
    for (size_t i = 0; i < 5 * CTI_LENGTH(widths); i++) {
        const size_t width = widths[i % CTI_LENGTH(widths)];
        const size_t rows = 2 + rng_below(&random, i % 3 ? 40 : 600);
        const size_t columns = 2 + rng_below(&random, 6000 / rows);
        const ptrdiff_t extent = (ptrdiff_t)(width + (i % 5 == 0));
        const ptrdiff_t pitch = extent * (ptrdiff_t)(columns + rng_below(&random, 3));
        check_runs(&random, rows, width, i % 7 ? pitch : -pitch, i % 11 ? extent : -extent, columns);
    }
}

Test(model, transposed_matrices_match)
{
    on_every_path(check_transposes);
}

static void check_large_data(void)
{
    check_runs(&(rng){3}, 17000, 1000, 1100, 1, 1);
}

/* Large enough for the public calls to prefetch and to use non-temporal stores. */
Test(model, large_data_matches)
{
    on_every_path(check_large_data);
}
