/* Times CTI beside the MPI that it is linked with, in turns and on the same buffers, and checks that all ways of
 * moving a layout agree. Usage: measure PACKED_BYTES [LAYOUT...]. It prints GB/s as CSV, for compare.py. */
#include "cti/base/checked.h"
#include "cti/type/kernels/kernels.h"
#include "tests/bench/type/layouts.h"
#include "tests/support/random.h"
#include "tests/type/mirror.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each way gets a few turns, and its best batch counts. A batch moves at least BATCH_BYTES. */
enum { PIECE = 8192, TURNS = 3, BATCH_BYTES = 1 << 18 };
static const double turn_seconds = 0.002;

typedef enum { BY_CTI, BY_PIECES, BY_MPI, BY_HAND, BY_MEMCPY, WAYS } way;

typedef struct {
    const layout *layout;
    workload work;
    MPI_Datatype mirror;
    size_t size, span;
    char *memory, *packed, *expected;
} bench;

static void move_pieces(const bench *b, bool packing, size_t piece)
{
    for (size_t at = 0; at < b->size; at += piece) {
        const size_t size = cti_size_min(piece, b->size - at);
        must(packing ? CTI_Pack(b->memory, b->work.count, b->work.type, at, b->packed + at, size)
                     : CTI_Unpack(b->memory, b->work.count, b->work.type, at, b->packed + at, size));
    }
}

static void move(const bench *b, way by, bool packing)
{
    int position = 0;
    if (by == BY_CTI || by == BY_PIECES)
        move_pieces(b, packing, by == BY_CTI ? b->size : PIECE);
    else if (by == BY_HAND)
        b->layout->by_hand(&b->work, packing, b->memory, b->packed);
    else if (by == BY_MEMCPY)
        memcpy(b->packed, b->expected, b->size);
    else if (packing)
        MPI_Pack(b->memory, (int)b->work.count, b->mirror, b->packed, (int)b->size, &position, MPI_COMM_SELF);
    else
        MPI_Unpack(b->packed, (int)b->size, &position, b->memory, (int)b->work.count, b->mirror, MPI_COMM_SELF);
}

static bool has(const bench *b, way by)
{
    return by != BY_HAND || b->layout->by_hand;
}

/* What one way unpacks over zeros, the next must pack again. */
static void check_agreement(const bench *b)
{
    for (way by = BY_CTI; by < BY_MEMCPY; by++) {
        if (!has(b, by)) continue;
        memset(b->packed, 0, b->size);
        move(b, BY_CTI, false);
        move(b, BY_MEMCPY, true);
        move(b, by, false);
        memset(b->packed, 0, b->size);
        move(b, by + 1 < BY_MEMCPY && has(b, by + 1) ? by + 1 : BY_CTI, true);
        if (memcmp(b->packed, b->expected, b->size) != 0) errx(1, "%s: the results differ", b->layout->name);
    }
}

static double best_of_turn(const bench *b, way by, bool packing)
{
    const size_t repeats = BATCH_BYTES / b->size + 1;
    double best = 0;
    const double start = MPI_Wtime();
    for (double before = start; before - start < turn_seconds;) {
        for (size_t i = 0; i < repeats; i++) move(b, by, packing);
        const double after = MPI_Wtime();
        const double speed = (double)(repeats * b->size) / (after - before) / 1e9;
        if (speed > best) best = speed;
        before = after;
    }
    return best;
}

static void print_row(const bench *b, bool packing)
{
    double best[WAYS] = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        for (way by = BY_CTI; by < WAYS; by++) {
            const double speed = has(b, by) ? best_of_turn(b, by, packing) : 0;
            if (speed > best[by]) best[by] = speed;
        }
    }
    const cti_kernels *kernels = NULL;
    must(cti_kernels_choose(&kernels));
    printf("%s,%s,%s", kernels->name, b->layout->name, packing ? "pack" : "unpack");
    for (way by = BY_CTI; by < WAYS; by++) printf(",%.3f", best[by]);
    putchar('\n');
}

static void measure(const layout *chosen, size_t size)
{
    bench b = {.layout = chosen, .work = chosen->make(size)};
    ptrdiff_t lower_bound = 0;
    ptrdiff_t true_extent = 0;
    ptrdiff_t extent = 0;
    must(CTI_Type_size(b.work.type, &b.size));
    must(CTI_Type_extent(b.work.type, &lower_bound, &extent));
    must(CTI_Type_true_extent(b.work.type, &lower_bound, &true_extent));
    b.size *= b.work.count;
    b.span = (size_t)(lower_bound + true_extent) + (b.work.count - 1) * (size_t)extent;
    b.mirror = mpi_mirror(b.work.type);
    b.memory = allocate(b.span);
    b.packed = allocate(b.size);
    b.expected = allocate(b.size);
    rng_fill(&(rng){1}, b.expected, b.size);

    check_agreement(&b);
    print_row(&b, true);
    print_row(&b, false);

    MPI_Type_free(&b.mirror);
    must(CTI_Type_free(&b.work.type));
    free(b.work.picks);
    free(b.memory);
    free(b.packed);
    free(b.expected);
}

int main(int argc, char **argv)
{
    const size_t size = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (size < PIECE || size > 1U << 30) errx(2, "usage: %s PACKED_BYTES [LAYOUT...], for 8 KiB to 1 GiB", argv[0]);
    MPI_Init(NULL, NULL);
    puts("kernels,layout,direction,cti,pieces,mpi,hand,memcpy");
    for (const layout *next = layouts; next->name; next++) {
        bool wanted = argc == 2;
        for (int i = 2; i < argc; i++) wanted |= strcmp(argv[i], next->name) == 0;
        if (wanted) measure(next, size);
    }
    return MPI_Finalize();
}
