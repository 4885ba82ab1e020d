/* Compares random types with Open MPI's, among those on which MPI libraries agree. */
#include "cti/error.h"
#include "tests/type/mirror.h"
#include "tests/type/sample.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2000, ITEMS = 3 };

static bool bounds_agree(CTI_Type type, MPI_Datatype mirror, type_bounds *ours)
{
    int size = 0;
    type_bounds theirs = {0};
    MPI_Type_size(mirror, &size);
    theirs.size = (size_t)size;
    MPI_Type_get_extent(mirror, &theirs.lower_bound, &theirs.extent);
    MPI_Type_get_true_extent(mirror, &theirs.true_lower_bound, &theirs.true_extent);
    return CTI_Type_size(type, &ours->size) == CTI_SUCCESS &&
           CTI_Type_extent(type, &ours->lower_bound, &ours->extent) == CTI_SUCCESS &&
           CTI_Type_true_extent(type, &ours->true_lower_bound, &ours->true_extent) == CTI_SUCCESS &&
           memcmp(ours, &theirs, sizeof theirs) == 0;
}

static bool data_agrees(rng *random, CTI_Type type, MPI_Datatype mirror, type_bounds bounds)
{
    const size_t size = ITEMS * bounds.size;
    const size_t span = (size_t)(bounds.true_lower_bound + bounds.true_extent + (ITEMS - 1) * bounds.extent);
    char *ours = calloc(2, span + size);
    if (!ours) abort();
    char *theirs = ours + span + size;
    rng_fill(random, ours + span, size);
    int position = 0;
    MPI_Unpack(ours + span, (int)size, &position, theirs, ITEMS, mirror, MPI_COMM_SELF);
    position = 0;
    MPI_Pack(theirs, ITEMS, mirror, theirs + span, (int)size, &position, MPI_COMM_SELF);
    const bool agrees = CTI_Unpack(ours, ITEMS, type, 0, ours + span, size) == CTI_SUCCESS &&
                        CTI_Pack(ours, ITEMS, type, 0, memset(ours + span, 0, size), size) == CTI_SUCCESS &&
                        memcmp(ours, theirs, span + size) == 0;
    free(ours);
    return agrees;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    for (uint64_t seed = 0; seed < SAMPLES; seed++) {
        rng random = {seed};
        sample made = sample_make(&random, 1 + (int)(seed % 4), true);
        MPI_Datatype mirror = mpi_mirror(made.type);
        type_bounds bounds = {0};
        if (!bounds_agree(made.type, mirror, &bounds) || !data_agrees(&random, made.type, mirror, bounds)) {
            char *text = NULL;
            errx(1, "Open MPI disagrees on\n%s", CTI_Type_describe(made.type, &text) == CTI_SUCCESS ? text : "a type");
        }
        MPI_Type_free(&mirror);
        sample_free(&made);
    }
    return MPI_Finalize();
}
