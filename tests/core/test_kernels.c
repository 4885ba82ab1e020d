#include "cti/coll/kernels.h"
#include "tests/support/support.h"

#include <string.h>

Test(kernels, every_predefined_type_has_kernels_of_its_own_width)
{
    for (uintptr_t number = 1; number <= (uintptr_t)CTI_UINT64_LOC; number++) {
        CTI_Type type = (CTI_Type)number;
        size_t size = 0;
        cr_assert_eq(CTI_Type_size(type, &size), CTI_SUCCESS);
        CTI_Op op = number >= (uintptr_t)CTI_DOUBLE_LOC ? CTI_MINLOC : type == CTI_BOOL ? CTI_LOR : CTI_SUM;
        const cti_kernel_choice choice = cti_kernel_choose(op, type);
        cr_assert(choice.kernel && choice.width == size, "type %zu", (size_t)number);
    }
}

Test(kernels, signed_types_order_as_signed)
{
    const CTI_Type types[][2] = {{CTI_SIGNED_CHAR, CTI_UNSIGNED_CHAR},
                                 {CTI_SHORT, CTI_UNSIGNED_SHORT},
                                 {CTI_INT, CTI_UNSIGNED},
                                 {CTI_LONG, CTI_UNSIGNED_LONG},
                                 {CTI_LONG_LONG, CTI_UNSIGNED_LONG_LONG},
                                 {CTI_INT8, CTI_UINT8},
                                 {CTI_INT16, CTI_UINT16},
                                 {CTI_INT32, CTI_UINT32},
                                 {CTI_INT64, CTI_UINT64},
                                 {CTI_PTRDIFF, CTI_SIZE}};
    for (size_t i = 0; i < 2 * sizeof types / sizeof *types; i++) {
        const cti_kernel_choice choice = cti_kernel_choose(CTI_MAX, types[i / 2][i % 2]);
        unsigned char greater[8];
        choice.kernel(greater, &(int64_t){-1}, &(int64_t){0}, choice.width);
        cr_assert_eq(greater[0], i % 2 ? 0xFF : 0);
    }
}

Test(kernels, work_at_any_alignment_and_in_place)
{
    char bytes[1 + 9 * sizeof(double)];
    const double values[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    double squares[9];
    memcpy(bytes + 1, values, sizeof values);
    cti_kernel_choose(CTI_PROD, CTI_DOUBLE).kernel(bytes + 1, values, bytes + 1, sizeof values);
    memcpy(squares, bytes + 1, sizeof squares);
    for (size_t i = 0; i < 9; i++) cr_assert_eq(squares[i], values[i] * values[i]);
}
