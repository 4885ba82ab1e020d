/* Types as text and as bytes. */
#include "cti/base/checked.h"
#include "cti/type/type.h"
#include "tests/type/check.h"
#include "tests/type/sample.h"

#include <stdlib.h>
#include <string.h>

static const char *text_of(CTI_Type type)
{
    char *text = NULL;
    assert_success(CTI_Type_describe(type, &text));
    const char *kept = text_format("%s", text);
    free(text);
    return kept;
}

static CTI_Type round_trip(CTI_Type type, size_t *size)
{
    void *bytes = NULL;
    assert_success(CTI_Type_serialize(type, &bytes, size));
    assert_success(CTI_Type_deserialize(bytes, *size, &type));
    free(bytes);
    return type;
}

/* The words of t1 = vector(4, 1, -1, CTI_INT) and t2 = struct(2, {1, 2}, {0, 16}, {CTI_CHAR, t1}). */
enum { VERSION_WORD = 1, CALLS_WORD, KIND_WORD, COUNT_WORD, ITEM_WORD = 7, MEMBERS_WORD = 9, WORDS = 17 };
static const int64_t example[WORDS] = {0x65707974495443, 1, 2, 1, 4, 1, -1, 7, 6, 2, 1, 2, 0, 16, 2, 64, 65};

static const unsigned char *example_with(size_t word, int64_t value)
{
    unsigned char *bytes = lasting_memory(sizeof example + 1);
    for (size_t i = 0; i < sizeof example; i++)
        bytes[i] = (unsigned char)((uint64_t)(i / 8 == word ? value : example[i / 8]) >> i % 8 * 8);
    return bytes;
}

Test(serialize, the_bytes_and_the_text_are_as_documented)
{
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_deserialize(example_with(WORDS, 0), sizeof example, &type));
    cr_assert_str_eq(text_of(type), "t1 = vector(4, 1, -1, CTI_INT)\n"
                                    "t2 = struct(2, {1, 2}, {0, 16}, {CTI_CHAR, t1})\n"
                                    "t2: size 33, lower bound 0, extent 36, true lower bound 0, true extent 36\n");
    void *bytes = NULL;
    size_t size = 0;
    assert_success(CTI_Type_serialize(type, &bytes, &size));
    cr_assert(size == sizeof example && memcmp(bytes, example_with(WORDS, 0), size) == 0);
    free(bytes);
    cti_type_release(type);
}

Test(serialize, orders_and_predefined_types_are_named)
{
    const size_t twos[] = {2, 2};
    CTI_Type type = CTI_TYPE_NULL;
    assert_success(CTI_Type_subarray(2, (size_t[]){4, 5}, twos, twos, CTI_ORDER_FORTRAN, CTI_BOOL, &type));
    assert_contains(text_of(type), "t1 = subarray(2, {4, 5}, {2, 2}, {2, 2}, CTI_ORDER_FORTRAN, CTI_BOOL)\n");
    assert_contains(text_of(CTI_INT16), "CTI_INT16: size 2,");
    cti_type_release(type);
}

Test(serialize, random_types_come_back_the_same)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        rng random = {seed};
        sample made = sample_make(&random, (int)(seed % 5), false);
        size_t size = 0;
        CTI_Type copy = round_trip(made.type, &size);
        check_bounds(copy, map_bounds(&made.map));
        check_transfers(&random, copy, &made.map, 2);
        cr_assert_eq(cti_type_element(copy), cti_type_element(made.type));
        assert_success(CTI_Type_free(&copy));
        sample_free(&made);
    }
}

/* Written out as a tree, it would have 2^60 leaves. */
Test(serialize, shared_items_are_written_once)
{
    CTI_Type type = CTI_CHAR;
    for (int level = 0; level < 60; level++) {
        CTI_Type item = type;
        assert_success(
            CTI_Type_struct(3, (size_t[]){1, 0, 1}, (ptrdiff_t[]){0, 0, level}, (CTI_Type[]){item, item, item}, &type));
        cti_type_release(item);
    }
    size_t size = 0;
    CTI_Type copy = round_trip(type, &size);
    cr_assert_lt(size, 8192);
    cr_assert_str_eq(text_of(copy), text_of(type));
    cti_type_release(copy);
    cti_type_release(type);
}

static void assert_refused(const void *bytes, size_t size, int code, const char *cause)
{
    CTI_Type type = CTI_WCHAR;
    assert_failure(CTI_Type_deserialize(bytes, size, &type), code, cause);
    cr_assert_eq(type, CTI_WCHAR);
}

Test(serialize, malformed_bytes_are_refused)
{
    const size_t size = sizeof example;
    for (size_t cut = 0; cut < size; cut++)
        assert_refused(example_with(WORDS, 0), cut, CTI_ERR_FORMAT, cut < 8 ? "not a serialised" : "cut short");
    assert_refused(example_with(WORDS, 0), size + 1, CTI_ERR_FORMAT, "follow");
    assert_refused(example_with(0, 1), size, CTI_ERR_FORMAT, "CTI_Type_deserialize: the bytes are not");
    assert_refused(example_with(VERSION_WORD, 2), size, CTI_ERR_FORMAT, "version 2");
    assert_refused(example_with(CALLS_WORD, 3), size, CTI_ERR_FORMAT, "no constructor");
    assert_refused(example_with(CALLS_WORD, CTI_TYPE_MAX_SERIALIZED + 1), size, CTI_ERR_LIMIT, "limit");
    assert_refused(example_with(KIND_WORD, 10), size, CTI_ERR_FORMAT, "no constructor");
    assert_refused(example_with(ITEM_WORD, 0), size, CTI_ERR_FORMAT, "earlier type");
    assert_refused(example_with(ITEM_WORD, 64), size, CTI_ERR_FORMAT, "earlier type");
    assert_refused(example_with(MEMBERS_WORD, INT64_MAX), size, CTI_ERR_FORMAT, "cut short");
    assert_refused(example_with(COUNT_WORD, INT64_MAX), size, CTI_ERR_LIMIT, "overflows");
    assert_refused(NULL, size, CTI_ERR_ARGUMENT, "NULL");
}

Test(serialize, nothing_is_written_that_could_not_be_read)
{
    enum { MEMBERS = CTI_TYPE_MAX_SERIALIZED };
    CTI_Type *items = lasting_memory(MEMBERS * sizeof *items);
    const void *zeros = lasting_memory(MEMBERS * sizeof(size_t));
    for (size_t i = 0; i < MEMBERS; i++) assert_success(CTI_Type_dup(CTI_INT, &items[i]));
    CTI_Type type = CTI_TYPE_NULL;
    void *bytes = NULL;
    size_t size = 0;
    assert_success(CTI_Type_struct(MEMBERS - 1, zeros, zeros, items, &type));
    cti_type_release(round_trip(type, &size));
    cti_type_release(type);
    assert_success(CTI_Type_struct(MEMBERS, zeros, zeros, items, &type));
    assert_failure(CTI_Type_serialize(type, &bytes, &size), CTI_ERR_LIMIT, "CTI_Type_serialize: 65537");
    cti_type_release(type);
    for (size_t i = 0; i < MEMBERS; i++) cti_type_release(items[i]);
}
