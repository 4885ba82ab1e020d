/* Bad input gives an error that names the cause, and writes nothing. */
#include "cti/type/type.h"
#include "tests/type/check.h"

#include <stdlib.h>

/* No call here may write it. */
static CTI_Type untouched = CTI_WCHAR;

static void assert_untouched(void)
{
    cr_assert_eq(untouched, CTI_WCHAR);
}

static void assert_overflow(int status)
{
    assert_failure(status, CTI_ERR_LIMIT, "overflows");
}

Test(errors, constructors_refuse_overflow)
{
    const size_t ones[] = {1, 1};
    const size_t huge[] = {1ULL << 31, 1ULL << 31};
    assert_overflow(CTI_Type_contiguous(SIZE_MAX, CTI_CHAR, &untouched));
    assert_overflow(CTI_Type_contiguous(SIZE_MAX / 8 + 2, CTI_DOUBLE, &untouched));
    assert_overflow(CTI_Type_vector(1ULL << 32, 1ULL << 32, 0, CTI_CHAR, &untouched));
    assert_overflow(CTI_Type_vector(2, 1, PTRDIFF_MAX / 2, CTI_INT, &untouched));
    assert_overflow(CTI_Type_hvector(2, 1, PTRDIFF_MIN, CTI_INT, &untouched));
    assert_overflow(CTI_Type_hvector(2, 1, PTRDIFF_MAX - 4, CTI_INT, &untouched));
    assert_overflow(CTI_Type_indexed(1, ones, (ptrdiff_t[]){PTRDIFF_MAX / 2}, CTI_INT, &untouched));
    assert_overflow(CTI_Type_hindexed(2, ones, (ptrdiff_t[]){PTRDIFF_MIN, 8}, CTI_INT, &untouched));
    assert_overflow(CTI_Type_indexed_block(2, 1ULL << 62, (ptrdiff_t[]){0, 0}, CTI_CHAR, &untouched));
    assert_overflow(CTI_Type_indexed_block(SIZE_MAX, 1, (ptrdiff_t[]){0}, CTI_CHAR, &untouched));
    assert_overflow(CTI_Type_struct(1, ones, (ptrdiff_t[]){PTRDIFF_MAX}, (CTI_Type[]){CTI_INT}, &untouched));
    assert_overflow(CTI_Type_subarray(2, huge, ones, ones, CTI_ORDER_C, CTI_INT, &untouched));
    assert_overflow(CTI_Type_resized(CTI_INT, 1, PTRDIFF_MAX, &untouched));
    assert_untouched();
}

static int subarray(size_t size, size_t subsize, size_t start, CTI_Order order)
{
    return CTI_Type_subarray(2, (size_t[]){1, size}, (size_t[]){1, subsize}, (size_t[]){0, start}, order, CTI_INT,
                             &untouched);
}

Test(errors, a_subarray_must_lie_inside_its_array)
{
    assert_failure(subarray(4, 5, 0, CTI_ORDER_C), CTI_ERR_ARGUMENT, "CTI_Type_subarray: in dimension 1");
    assert_failure(subarray(4, 2, 3, CTI_ORDER_FORTRAN), CTI_ERR_ARGUMENT, "outside");
    assert_failure(subarray(4, 2, SIZE_MAX, CTI_ORDER_C), CTI_ERR_ARGUMENT, "outside");
    assert_failure(subarray(4, 2, 0, (CTI_Order)2), CTI_ERR_ARGUMENT, "order");
    const size_t zeros[CTI_TYPE_MAX_DIMENSIONS + 1] = {0};
    assert_failure(CTI_Type_subarray(0, zeros, zeros, zeros, CTI_ORDER_C, CTI_INT, &untouched), CTI_ERR_ARGUMENT,
                   "dimension");
    assert_failure(
        CTI_Type_subarray(CTI_TYPE_MAX_DIMENSIONS + 1, zeros, zeros, zeros, CTI_ORDER_C, CTI_INT, &untouched),
        CTI_ERR_LIMIT, "dimensions");
    assert_untouched();
}

Test(errors, nesting_stops_at_the_limit)
{
    CTI_Type type = CTI_CHAR;
    for (ptrdiff_t level = 1; level <= CTI_TYPE_MAX_DEPTH; level++) {
        CTI_Type item = type;
        assert_success(
            CTI_Type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, 2 * level}, (CTI_Type[]){item, CTI_CHAR}, &type));
        cti_type_release(item);
    }
    assert_failure(CTI_Type_dup(type, &untouched), CTI_ERR_LIMIT, "nest");
    assert_untouched();

    type_map map = {0};
    for (ptrdiff_t level = 0; level <= CTI_TYPE_MAX_DEPTH; level++) map_add(&map, (map_entry){2 * level, 1, 1});
    check_transfers(&(rng){1}, type, &map, 3);
    free(map.entries.items);
    cti_type_release(type);
}

Test(errors, null_and_invalid_arguments_are_named)
{
    size_t size = 0;
    CTI_Type null = CTI_TYPE_NULL;
    assert_failure(CTI_Type_contiguous(1, null, &untouched), CTI_ERR_ARGUMENT, "CTI_Type_contiguous: the type");
    assert_failure(CTI_Type_dup((CTI_Type)63, &untouched), CTI_ERR_ARGUMENT, "invalid");
    assert_failure(CTI_Type_dup(CTI_INT, NULL), CTI_ERR_ARGUMENT, "output");
    assert_failure(CTI_Type_indexed(1, &size, NULL, CTI_INT, &untouched), CTI_ERR_ARGUMENT, "argument 3 is NULL");
    assert_failure(CTI_Type_size(null, &size), CTI_ERR_ARGUMENT, "CTI_Type_size");
    assert_failure(CTI_Type_extent(CTI_INT, NULL, NULL), CTI_ERR_ARGUMENT, "output");
    assert_failure(CTI_Type_free(&untouched), CTI_ERR_ARGUMENT, "predefined");
    assert_failure(CTI_Type_free(NULL), CTI_ERR_ARGUMENT, "NULL");
    assert_failure(CTI_Type_free(&null), CTI_ERR_ARGUMENT, "CTI_Type_free: the type is null");
    assert_untouched();
}

Test(errors, a_range_must_lie_inside_the_stream)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_vector(2, 1, 4, CTI_CHAR, &type));
    char memory[] = "abcdefghij";
    char packed[] = "wxyz";
    assert_failure(CTI_Pack(memory, 2, type, 1, packed, 4), CTI_ERR_ARGUMENT, "CTI_Pack: 4 bytes from offset 1");
    assert_failure(CTI_Unpack(memory, 2, type, 5, packed, 0), CTI_ERR_ARGUMENT, "pass the end");
    assert_failure(CTI_Unpack(memory, 2, type, 2, packed, SIZE_MAX), CTI_ERR_ARGUMENT, "pass the end");
    assert_failure(CTI_Unpack(NULL, 2, type, 0, packed, 4), CTI_ERR_ARGUMENT, "NULL");
    assert_failure(CTI_Pack(memory, 2, CTI_TYPE_NULL, 0, packed, 4), CTI_ERR_ARGUMENT, "CTI_Pack: the type");
    assert_overflow(CTI_Pack(memory, SIZE_MAX / 4, CTI_INT, 0, packed, 4));
    assert_overflow(CTI_Unpack(memory, SIZE_MAX / 8, type, 0, packed, 4));
    assert_success(CTI_Pack(memory, 2, type, 4, packed, 0));
    cr_assert_str_eq(memory, "abcdefghij");
    cr_assert_str_eq(packed, "wxyz");
    cti_type_release(type);
}

Test(errors, an_unknown_simd_setting_is_refused)
{
    setenv("CTI_SIMD", "avx", 1);
    assert_failure(CTI_Type_vector(2, 1, 2, CTI_INT, &untouched), CTI_ERR_ARGUMENT, "CTI_SIMD is \"avx\"");
    assert_untouched();
}
