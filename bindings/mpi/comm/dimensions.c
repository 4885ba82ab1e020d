/* MPI_Dims_create: the factors of a number that lie closest together. */
#include "bindings/mpi/core/error.h"

#include <limits.h>
#include <string.h>

/* No int has more prime factors, or more divisors. */
enum { MOST_FACTORS = 30, MOST_DIVISORS = 1600 };

typedef struct {
    int divisors[MOST_DIVISORS]; /* ascending */
    int divisor_count;
    int count;                                             /* of factors */
    int factors[MOST_FACTORS + 1], best[MOST_FACTORS + 1]; /* descending */
    int best_spread;
} Search;

static void list_divisors(int number, Search *search)
{
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0) search->divisors[search->divisor_count++] = divisor;
    for (int i = search->divisor_count - 1; i >= 0; i--)
        if (search->divisors[i] != number / search->divisors[i])
            search->divisors[search->divisor_count++] = number / search->divisors[i];
}

/* Of two lists that are equally close, the better has the larger small factors. */
static void keep_if_better(Search *search)
{
    int differing = search->count - 1;
    const int spread = search->factors[0] - search->factors[differing];
    while (differing > 0 && search->factors[differing] == search->best[differing]) differing--;
    if (spread == search->best_spread && search->factors[differing] < search->best[differing]) return;
    search->best_spread = spread;
    memcpy(search->best, search->factors, sizeof search->best);
}

/* Whether that many factors of at most this size are enough. */
static bool can_reach(int factor, int count, int product)
{
    int64_t power = 1;
    for (int i = 0; i < count && power < product; i++) power *= factor;
    return power >= product;
}

/* Tries each way to write `rest` as the factors from `at` on, but for those that are further apart than the best. */
static void choose(Search *search, int at, int rest)
{
    if (at == search->count) {
        if (rest == 1) keep_if_better(search);
        return;
    }
    const int largest = at > 0 && search->factors[at - 1] < rest ? search->factors[at - 1] : rest;
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= largest; i++) {
        const int factor = search->factors[at] = search->divisors[i];
        if (rest % factor == 0 && can_reach(factor, search->count - at, rest) &&
            search->factors[0] - factor <= search->best_spread)
            choose(search, at + 1, rest / factor);
    }
}

int PMPI_Dims_create(int nnodes, int ndims, int dims[])
{
    if (nnodes < 1) return OUTCOME(SELF, FAIL(MPI_ERR_ARG, "there are %d processes", nnodes));
    STEP(SELF, ndims >= 0 ? NEED_ARRAY(dims, ndims) : FAIL(MPI_ERR_DIMS, "there are %d dimensions", ndims));
    Search search = {.best_spread = INT_MAX};
    int rest = nnodes;
    for (int i = 0; i < ndims; i++) {
        if (dims[i] < 0 || (dims[i] > 0 && rest % dims[i] != 0))
            return OUTCOME(
                SELF, FAIL(MPI_ERR_DIMS, "dimension %d, of size %d, does not fit %d processes", i, dims[i], nnodes));
        if (dims[i] > 0)
            rest /= dims[i];
        else if (search.count <= MOST_FACTORS)
            search.count++;
    }
    if (search.count == 0)
        return OUTCOME(SELF,
                       rest == 1 ? MPI_SUCCESS : FAIL(MPI_ERR_DIMS, "the dimensions do not hold %d processes", nnodes));
    list_divisors(rest, &search);
    choose(&search, 0, rest);
    for (int i = 0, next = 0; i < ndims; i++)
        if (dims[i] == 0) dims[i] = next < search.count ? search.best[next++] : 1;
    return MPI_SUCCESS;
}
