/* The predefined operators on the predefined types. */
#ifndef CTI_COLL_KERNELS_H
#define CTI_COLL_KERNELS_H

#include "cti/reduce.h"

/* Over `size` bytes, at any alignment. out may be either input. */
typedef void cti_kernel(void *out, const void *lower, const void *upper, size_t size);

typedef struct {
    cti_kernel *kernel; /* NULL if the operator is not defined on the type */
    size_t width;
    bool exact; /* the result does not depend on the order */
} cti_kernel_choice;

static inline bool cti_op_is_predefined(CTI_Op op)
{
    return op && (uintptr_t)op <= (uintptr_t)CTI_MAXLOC;
}

cti_kernel_choice cti_kernel_choose(CTI_Op op, CTI_Type element);

#endif
