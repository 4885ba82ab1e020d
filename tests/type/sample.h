/* Random nested types, each with its type map. */
#ifndef TESTS_TYPE_SAMPLE_H
#define TESTS_TYPE_SAMPLE_H

#include "tests/support/random.h"
#include "tests/type/model.h"

typedef struct {
    CTI_Type type;
    type_map map;
} sample;

/* The types that it was built from are already freed. A tame one avoids all that MPI libraries disagree on: empty
 * members, unaligned or negative strides, resized members of a struct, and long double, whose padding Open MPI 4
 * copies and Open MPI 5 does not. */
sample sample_make(rng *random, int depth, bool tame);
void sample_free(sample *made);

#endif
