/* Layouts whose answers are known, among them those that MPI libraries have got wrong. */
#include "cti/base/checked.h"
#include "cti/type/object.h"
#include "tests/type/check.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { RECORDS = 331 };

typedef struct {
    int i[3];
    double d[3];
} in_memory;

typedef struct {
    int i[2];
    double d[2];
} on_the_wire;

static CTI_Type outer_members(void)
{
    CTI_Type items[2];
    CTI_Type made = CTI_TYPE_NULL;
    assert_success(CTI_Type_vector(2, 1, 2, CTI_INT, &items[0]));
    assert_success(CTI_Type_vector(2, 1, 2, CTI_DOUBLE, &items[1]));
    assert_success(CTI_Type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, offsetof(in_memory, d)}, items, &made));
    assert_success(CTI_Type_free(&items[0]));
    assert_success(CTI_Type_free(&items[1]));
    return made;
}

/* Orders of arrival from Open MPI's unpack_ooo test, as ranges that end with an empty one. */
static const size_t arrivals[][9][2] = {
    {{0, 992}, {992, 2317}, {2317, 3309}, {3309, 4301}, {4301, 5293}, {5293, 6285}, {6285, 7277}, {7277, 7944}},
    {{0, 992}, {2317, 3309}, {3309, 4301}, {4301, 5293}, {5293, 6285}, {6285, 7277}, {992, 2317}, {7277, 7944}},
    {{0, 992}, {2317, 7277}, {992, 2317}, {7277, 7944}},
    {{0, 992}, {2976, 3968}, {1984, 2976}, {992, 1984}, {3968, 7944}},
};

static void unpack_in_each_order(void)
{
    on_the_wire sent[RECORDS];
    in_memory expected[RECORDS];
    in_memory received[RECORDS];
    rng_fill(&(rng){1}, sent, sizeof sent);
    memset(expected, 0x5A, sizeof expected);
    for (size_t r = 0; r < RECORDS; r++) {
        for (size_t k = 0; k < 2; k++) {
            expected[r].i[2 * k] = sent[r].i[k];
            memcpy(&expected[r].d[2 * k], &sent[r].d[k], sizeof(double));
        }
    }
    CTI_Type type = outer_members();
    for (size_t order = 0; order < CTI_LENGTH(arrivals); order++) {
        memset(received, 0x5A, sizeof received);
        for (const size_t(*range)[2] = arrivals[order]; (*range)[1] > 0; range++) {
            const size_t size = (*range)[1] - (*range)[0];
            char *fragment = memcpy(lasting_memory(size), (char *)sent + (*range)[0], size);
            assert_success(CTI_Unpack(received, RECORDS, type, (*range)[0], fragment, size));
        }
        cr_assert_arr_eq((char *)received, (char *)expected, sizeof expected, "order %zu", order);
    }
    cti_type_release(type);
}

Test(cases, fragments_out_of_order_leave_gaps_and_padding)
{
    on_every_path(unpack_in_each_order);
}

static void check_bounds_and_free(CTI_Type type, type_bounds expected)
{
    check_bounds(type, expected);
    assert_success(CTI_Type_free(&type));
    cr_assert_null(type);
}

Test(cases, a_negative_stride_packs_in_reverse)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_vector(4, 1, -1, CTI_INT, &type));
    const int values[] = {0, 1, 2, 3};
    int packed[4];
    assert_success(CTI_Pack(&values[3], 1, type, 0, packed, sizeof packed));
    cr_assert_arr_eq(packed, ((int[]){3, 2, 1, 0}), sizeof packed);
    check_bounds_and_free(type, (type_bounds){16, -12, 16, -12, 16});
}

Test(cases, resized_bounds_are_inherited_and_outrank_data)
{
    CTI_Type item = CTI_TYPE_NULL;
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_resized(CTI_INT, 0, 6, &item));
    assert_success(CTI_Type_contiguous(1, item, &type));
    check_bounds_and_free(type, (type_bounds){4, 0, 6, 0, 4});
    assert_success(CTI_Type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, 16}, (CTI_Type[]){item, CTI_DOUBLE}, &type));
    check_bounds_and_free(type, (type_bounds){12, 0, 6, 0, 24});
    cti_type_release(item);
}

Test(cases, an_empty_block_has_no_bounds)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_indexed(1, (size_t[]){0}, (ptrdiff_t[]){5}, CTI_INT, &type));
    assert_success(CTI_Pack(NULL, SIZE_MAX, type, 0, NULL, 0));
    check_bounds_and_free(type, (type_bounds){0});
    assert_success(CTI_Type_struct(0, NULL, NULL, NULL, &type));
    check_bounds_and_free(type, (type_bounds){0});
}

Test(cases, sizes_pass_32_bits)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_vector(3, INT_MAX, INT_MAX, CTI_BYTE, &type));
    check_bounds_and_free(type, (type_bounds){6442450941, 0, 6442450941, 0, 6442450941});
}

Test(cases, a_split_inside_an_int_fills_the_right_ones)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_vector(2, 2, 3, CTI_INT, &type));
    const int sent[] = {10, 11, 13, 14};
    int values[] = {-1, -1, -1, -1, -1, -1};
    assert_success(CTI_Unpack(values, 1, type, 6, (const char *)sent + 6, 10));
    assert_success(CTI_Unpack(values, 1, type, 0, sent, 6));
    cr_assert_arr_eq(values, ((int[]){10, 11, -1, 13, 14, -1}), sizeof values);
    cti_type_release(type);
}

/* Listing the entries, or walking to the offset, would never end. */
Test(cases, huge_counts_cost_neither_memory_nor_time)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_indexed_block(3, 1, (ptrdiff_t[]){4, 0, 2}, CTI_CHAR, &type));
    for (int level = 0; level < 3; level++) {
        CTI_Type item = type;
        assert_success(CTI_Type_hvector(1000000, 1, 0, item, &type));
        cti_type_release(item);
    }
    char packed[5] = {0};
    assert_success(CTI_Pack("abcde", 1, type, 3000000000000000000 - 4, packed, 4));
    cr_assert_str_eq(packed, "ceac");
    cti_type_release(type);
}

Test(cases, members_may_lie_terabytes_apart)
{
    static char distant[4] = "wxyz";
    const char near[4] = "abcd";
    const ptrdiff_t apart = (ptrdiff_t)((uintptr_t)distant - (uintptr_t)near);
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_indexed_block(3, 1, (ptrdiff_t[]){0, apart, 2}, CTI_CHAR, &type));
    char packed[4] = {0};
    assert_success(CTI_Pack(near, 1, type, 0, packed, 3));
    cr_assert_str_eq(packed, "awc");
    cti_type_release(type);
}

Test(cases, every_predefined_handle_has_its_own_entry)
{
    for (size_t i = 1; i < CTI_PREDEFINED_END; i++) cr_assert_eq((uintptr_t)cti_predefined[i].shape.element, i);
    cr_assert_eq((uintptr_t)CTI_UINT64_LOC, CTI_PREDEFINED_END - 1);
    check_bounds(CTI_WCHAR, (type_bounds){sizeof(wchar_t), 0, sizeof(wchar_t), 0, sizeof(wchar_t)});
    check_bounds(CTI_DOUBLE_LOC, (type_bounds){16, 0, 16, 0, 16});
}

static bool is_contiguous(CTI_Type type, size_t count, ptrdiff_t expected_start)
{
    size_t size = 0;
    bool contiguous = false;
    ptrdiff_t start = 0;
    assert_success(cti_type_measure(type, count, &size, &contiguous, &start));
    return contiguous && start == expected_start;
}

Test(cases, runs_that_touch_are_merged)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(
        CTI_Type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){8, 16}, (CTI_Type[]){CTI_DOUBLE, CTI_INT}, &type));
    cr_assert(is_contiguous(type, 1, 8) && !is_contiguous(type, 2, 8));
    cr_assert_null(cti_type_element(type));
    cti_type_release(type);
    assert_success(
        CTI_Type_subarray(2, (size_t[]){9, 4}, (size_t[]){5, 4}, (size_t[]){2, 0}, CTI_ORDER_C, CTI_INT, &type));
    cr_assert(is_contiguous(type, 1, 32) && is_contiguous(CTI_INT, 7, 0));
    cr_assert_eq(cti_type_element(type), CTI_INT);
    cti_type_release(type);
}

enum { OWNERS = 2, OWNED_BYTES = 300 };

typedef struct {
    CTI_Type shared;
    char *first;
    bool overwritten;
} owner;

static void *fill_own_bytes(void *arg)
{
    owner *self = arg;
    CTI_Type type = CTI_TYPE_NULL;
    char packed[OWNED_BYTES];
    for (int round = 0; round < 2000 && !self->overwritten; round++) {
        assert_success(CTI_Type_dup(self->shared, &type));
        assert_success(CTI_Unpack(self->first, 1, type, 0, memset(packed, round, sizeof packed), sizeof packed));
        assert_success(CTI_Pack(self->first, 1, type, 0, packed, sizeof packed));
        for (size_t i = 0; i < sizeof packed; i++) self->overwritten |= packed[i] != (char)round;
        assert_success(CTI_Type_free(&type));
    }
    return NULL;
}

/* Each thread's bytes are the other's gaps, so writing back even a gap's own value would lose an update. */
static void interleave_owners(void)
{
    char bytes[OWNERS * OWNED_BYTES] = {0};
    owner owners[OWNERS];
    pthread_t threads[OWNERS];
    CTI_Type shared = CTI_TYPE_NULL;
    assert_success(CTI_Type_vector(OWNED_BYTES, 1, OWNERS, CTI_BYTE, &shared));
    for (size_t i = 0; i < OWNERS; i++) {
        owners[i] = (owner){.shared = shared, .first = bytes + i};
        cr_assert_eq(pthread_create(&threads[i], NULL, fill_own_bytes, &owners[i]), 0);
    }
    for (size_t i = 0; i < OWNERS; i++) cr_assert(pthread_join(threads[i], NULL) == 0 && !owners[i].overwritten);
    cti_type_release(shared);
}

Test(cases, threads_share_a_type_and_own_each_others_gaps)
{
    on_every_path(interleave_owners);
}
