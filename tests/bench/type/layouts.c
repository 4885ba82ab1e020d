/* Twelve standard layouts, most of them simplified from DDTBench, and further ones that show whether the speed is
 * general. The types that they are built from last until the program ends. */
#include "tests/bench/type/layouts.h"

#include "cti/error.h"
#include "tests/support/random.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

void must(int status)
{
    if (status != CTI_SUCCESS) errx(1, "%s", CTI_Error_message());
}

void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory) errx(1, "out of memory");
    return memory;
}

static CTI_Type vector(size_t count, size_t block, size_t stride, CTI_Type item)
{
    must(CTI_Type_vector(count, block, (ptrdiff_t)stride, item, &item));
    return item;
}

static CTI_Type contiguous(size_t count, CTI_Type item)
{
    must(CTI_Type_contiguous(count, item, &item));
    return item;
}

static CTI_Type resized(CTI_Type item, ptrdiff_t extent)
{
    must(CTI_Type_resized(item, 0, extent, &item));
    return item;
}

static CTI_Type slab(const size_t sizes[], const size_t subsizes[], const size_t starts[], CTI_Type item)
{
    must(CTI_Type_subarray(3, sizes, subsizes, starts, CTI_ORDER_C, item, &item));
    return item;
}

static CTI_Type record(size_t count, const size_t blocks[], const ptrdiff_t offsets[], const CTI_Type items[])
{
    CTI_Type made = CTI_TYPE_NULL;
    must(CTI_Type_struct(count, blocks, offsets, items, &made));
    return made;
}

static const size_t ones[] = {1, 1, 1, 1, 1, 1};

static workload with_picks(size_t n)
{
    const workload work = {.count = 1, .n = n, .picks = allocate(n * sizeof *work.picks)};
    rng random = {1};
    for (size_t i = 0; i < n; i++)
        work.picks[i] = i ? work.picks[i - 1] + (int32_t)rng_between(&random, 1, WIDEST_GAP) : 0;
    return work;
}

static CTI_Type picked(const workload *work, size_t block, CTI_Type item)
{
    ptrdiff_t *offsets = allocate(work->n * sizeof *offsets);
    for (size_t i = 0; i < work->n; i++) offsets[i] = work->picks[i] * (ptrdiff_t)block;
    must(CTI_Type_indexed_block(work->n, block, offsets, item, &item));
    free(offsets);
    return item;
}

static workload of(size_t count, CTI_Type type, size_t n)
{
    return (workload){.type = type, .count = count, .n = n};
}

static workload milc(size_t size)
{
    const size_t n = size / 1536;
    CTI_Type type = CTI_TYPE_NULL;
    must(CTI_Type_hvector(2, 1, (ptrdiff_t)(6144 * n), vector(n, 32, 256, contiguous(6, CTI_FLOAT)), &type));
    return of(1, type, n);
}

static workload lu(size_t size)
{
    return of(1, vector(size / 40, 1, 14, contiguous(5, CTI_DOUBLE)), size / 40);
}

static workload mg(size_t size)
{
    const size_t n = size / 256;
    return of(1, slab((size_t[]){n + 2, 34, 34}, (size_t[]){n, 32, 1}, ones, CTI_DOUBLE), n);
}

static workload wrf(size_t size)
{
    const size_t n = size / 1440;
    const ptrdiff_t apart = (ptrdiff_t)(5120 * n);
    CTI_Type field = slab((size_t[]){n, 32, 40}, (size_t[]){n, 30, 3}, (size_t[]){0, 1, 3}, CTI_FLOAT);
    return of(
        1, record(4, ones, (ptrdiff_t[]){0, apart, 2 * apart, 3 * apart}, (CTI_Type[]){field, field, field, field}), n);
}

static workload lammps(size_t size)
{
    workload work = with_picks(size / 64);
    const ptrdiff_t array = (ptrdiff_t)(work.n * WIDEST_GAP * sizeof(double));
    CTI_Type one = picked(&work, 1, CTI_DOUBLE);
    work.type = record(6, ones, (ptrdiff_t[]){0, 3 * array, 4 * array, 5 * array, 6 * array, 7 * array},
                       (CTI_Type[]){picked(&work, 3, CTI_DOUBLE), one, one, one, one, one});
    return work;
}

static workload specfem(size_t size)
{
    workload work = with_picks(size / 12);
    work.type = picked(&work, 3, CTI_FLOAT);
    return work;
}

static workload transposed(size_t size, size_t block, CTI_Type item, size_t width)
{
    const size_t n = (size_t)sqrt((double)size / (double)width);
    return of(n, resized(vector(n, block, block * n, item), (ptrdiff_t)width), n);
}

static workload fft(size_t size)
{
    return transposed(size, 2, CTI_DOUBLE, 16);
}

static workload gaps(size_t size)
{
    const CTI_Type items[] = {vector(2, 1, 2, CTI_INT), vector(2, 1, 2, CTI_DOUBLE)};
    return of(size / 24, record(2, ones, (ptrdiff_t[]){0, 16}, items), size / 24);
}

static workload rec(size_t size)
{
    const CTI_Type items[] = {CTI_DOUBLE, CTI_INT, CTI_CHAR};
    return of(size / 25, record(3, (size_t[]){2, 2, 1}, (ptrdiff_t[]){0, 16, 24}, items), size / 25);
}

static workload v1(size_t size)
{
    return of(1, vector(size, 1, 2, CTI_CHAR), size);
}

static workload v4(size_t size)
{
    return of(1, vector(size / 4, 1, 2, CTI_INT), size / 4);
}

static workload v8(size_t size)
{
    return of(1, vector(size / 8, 1, 2, CTI_DOUBLE), size / 8);
}

static workload matrix4(size_t size)
{
    return transposed(size, 1, CTI_FLOAT, 4);
}

static workload matrix8(size_t size)
{
    return transposed(size, 1, CTI_DOUBLE, 8);
}

/* An array of three-vectors, sent as three arrays. */
static workload planes(size_t size)
{
    return of(3, resized(vector(size / 24, 1, 3, CTI_DOUBLE), 8), 0);
}

/* Three arrays, sent as an array of three-vectors. */
static workload zipped(size_t size)
{
    return of(size / 24, resized(vector(3, 1, size / 24, CTI_DOUBLE), 8), 0);
}

static workload rgb(size_t size)
{
    return of(1, vector(size / 3, 3, 4, CTI_BYTE), 0);
}

static workload face(size_t size)
{
    const size_t n = size / 1600;
    return of(1, slab((size_t[]){n, 8, 104}, (size_t[]){n, 2, 100}, (size_t[]){0, 2, 2}, CTI_DOUBLE), 0);
}

/* 66 bytes, in five runs, of a record of 144. */
static CTI_Type particle(void)
{
    return resized(record(5, (size_t[]){3, 1, 3, 1, 1}, (ptrdiff_t[]){0, 32, 48, 100, 128},
                          (CTI_Type[]){CTI_DOUBLE, CTI_INT64, CTI_DOUBLE, CTI_SHORT, CTI_DOUBLE}),
                   144);
}

static workload fields(size_t size)
{
    return of(size / 66, particle(), 0);
}

static workload chosen(size_t size)
{
    workload work = with_picks(size / 66);
    work.type = picked(&work, 1, particle());
    return work;
}

/* Runs of 1 to `longest` items, with gaps between them. */
static workload ragged(size_t count, int64_t longest, CTI_Type item)
{
    size_t *blocks = allocate(count * sizeof *blocks);
    ptrdiff_t *offsets = allocate(count * sizeof *offsets);
    rng random = {2};
    for (size_t i = 0; i < count; i++) {
        blocks[i] = (size_t)rng_between(&random, 1, longest);
        offsets[i] = i ? offsets[i - 1] + (ptrdiff_t)blocks[i - 1] + rng_between(&random, 1, longest) : 0;
    }
    must(CTI_Type_indexed(count, blocks, offsets, item, &item));
    free(blocks);
    free(offsets);
    return of(1, item, 0);
}

static workload sparse(size_t size)
{
    return ragged(size / 20, 4, CTI_DOUBLE);
}

static workload words(size_t size)
{
    return ragged(size / 50, 99, CTI_CHAR);
}

static workload rows(size_t size)
{
    return ragged(size / 800, 199, CTI_DOUBLE);
}

const layout layouts[] = {
    {"milc", milc, hand_milc},
    {"lu", lu, hand_lu},
    {"mg", mg, hand_mg},
    {"wrf", wrf, hand_wrf},
    {"lammps", lammps, hand_lammps},
    {"specfem", specfem, hand_specfem},
    {"fft", fft, hand_fft},
    {"gaps", gaps, hand_gaps},
    {"rec", rec, hand_rec},
    {"v1", v1, hand_v1},
    {"v4", v4, hand_v4},
    {"v8", v8, hand_v8},
    {"matrix4", matrix4, NULL},
    {"matrix8", matrix8, NULL},
    {"planes", planes, NULL},
    {"zipped", zipped, NULL},
    {"rgb", rgb, NULL},
    {"face", face, NULL},
    {"fields", fields, NULL},
    {"chosen", chosen, NULL},
    {"sparse", sparse, NULL},
    {"words", words, NULL},
    {"rows", rows, NULL},
    {NULL, NULL, NULL},
};
