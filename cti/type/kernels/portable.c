/* Plain C, for any processor. */
#define VECTOR_SIZE 16
#define move_listed move_any
#include "cti/type/kernels/loops.h"
#include "cti/type/kernels/transpose.h"

const cti_kernels cti_portable_kernels = {
    .name = "portable", .movers = movers, .transposed = transposed, .listed = listed};
