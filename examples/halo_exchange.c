/* Conway's Life on a torus that is cut into strips of columns. Each generation, neighbours swap their edge columns,
 * which a derived type describes where they lie. The answer is the same for any ranks, on any backend:
 *
 *     halo_exchange               one rank
 *     halo_exchange 4             four threads
 *     mpirun -n 4 halo_exchange   four processes, on the pmix or the mpi backend
 */
#include <cti.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 48, COLUMNS = 64, GENERATIONS = 160 };

/* Columns 1 to `width` are this rank's. Those on either side of them are copies of its neighbours'. */
typedef struct {
    int first, width;
    unsigned char cells[ROWS][COLUMNS + 2];
} strip;

static void check(int status)
{
    if (status == CTI_SUCCESS) return;
    fprintf(stderr, "halo_exchange: %s\n", CTI_Error_message());
    exit(EXIT_FAILURE);
}

static void place_glider(strip *own)
{
    static const int glider[][2] = {{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};
    for (size_t i = 0; i < sizeof glider / sizeof *glider; i++) {
        const int column = glider[i][1] - own->first;
        if (column >= 0 && column < own->width) own->cells[glider[i][0]][column + 1] = 1;
    }
}

static void exchange(strip *own, CTI_Type column, int left, int right)
{
    unsigned char *top = own->cells[0];
    check(CTI_Sendrecv(CTI_GROUP_WORLD, top + 1, 1, column, left, 0, top + own->width + 1, 1, column, right, 0, NULL));
    check(CTI_Sendrecv(CTI_GROUP_WORLD, top + own->width, 1, column, right, 1, top, 1, column, left, 1, NULL));
}

static void advance(strip *own)
{
    const strip old = *own;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 1; column <= own->width; column++) {
            int around = 0; /* with the cell itself */
            for (int i = 0; i < 9; i++) around += old.cells[(row + ROWS - 1 + i / 3) % ROWS][column - 1 + i % 3];
            own->cells[row][column] = around == 3 || (around == 4 && old.cells[row][column]);
        }
    }
}

static void report(const strip *own, int rank, int ranks)
{
    int sums[3] = {0};
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < own->width; column++) {
            if (!own->cells[row][column + 1]) continue;
            sums[0]++;
            sums[1] += row;
            sums[2] += own->first + column;
        }
    }
    check(CTI_Reduce(CTI_GROUP_WORLD, sums, sums, 3, CTI_INT, CTI_SUM, 0));
    if (rank == 0)
        printf("%s, %d ranks: %d cells live, around row %.1f and column %.1f\n", CTI_Backend_name(CTI_GROUP_WORLD),
               ranks, sums[0], (double)sums[1] / sums[0], (double)sums[2] / sums[0]);
}

static int live(void *unused)
{
    (void)unused;
    int rank = 0;
    int ranks = 0;
    check(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    check(CTI_Group_size(CTI_GROUP_WORLD, &ranks));
    if (ranks > COLUMNS) return CTI_Error_set(CTI_ERR_ARGUMENT, "%d ranks cannot share %d columns", ranks, COLUMNS);
    strip own = {.first = rank * COLUMNS / ranks};
    own.width = (rank + 1) * COLUMNS / ranks - own.first;
    place_glider(&own);

    CTI_Type column = CTI_TYPE_NULL;
    check(CTI_Type_vector(ROWS, 1, COLUMNS + 2, CTI_UNSIGNED_CHAR, &column));
    for (int generation = 0; generation < GENERATIONS; generation++) {
        exchange(&own, column, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
        advance(&own);
    }
    report(&own, rank, ranks);
    return CTI_Type_free(&column);
}

int main(int argc, char **argv)
{
    check(CTI_Init(&argc, &argv));
    check(argc > 1 ? CTI_Run((int)strtol(argv[1], NULL, 10), live, NULL) : live(NULL));
    check(CTI_Finalize());
    return EXIT_SUCCESS;
}
