#include "cti/base/bytes.h"
#include "cti/base/copy.h"
#include "cti/base/names.h"
#include "tests/support/support.h"

#include <stdlib.h>

Test(containers, a_map_keeps_sparse_keys)
{
    cti_map map = {0};
    cr_assert_eq(cti_map_get(&map, 0), CTI_ABSENT);
    for (size_t i = 0; i < 5000; i++) cr_assert_eq(cti_map_put(&map, (uint64_t)i << 40, i), CTI_SUCCESS);
    cr_assert_eq(cti_map_put(&map, 0, 77), CTI_SUCCESS);
    cr_assert_eq(map.count, 5000);
    for (size_t i = 0; i < 5000; i++) cr_assert_eq(cti_map_get(&map, (uint64_t)i << 40), i ? i : 77);
    cr_assert_eq(cti_map_get(&map, UINT64_MAX), CTI_ABSENT);
    cti_map_free(&map);
}

Test(containers, removing_keys_leaves_the_others)
{
    enum { COUNT = 1000 };
    cti_map map = {0};
    for (size_t i = 0; i < COUNT; i++) cr_assert_eq(cti_map_put(&map, i * i, i), CTI_SUCCESS);
    for (size_t i = 0; i < 2 * COUNT; i += 3) cti_map_remove(&map, i * i);
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++) wrong += cti_map_get(&map, i * i) != (i % 3 ? i : CTI_ABSENT);
    cr_assert(wrong == 0 && map.count == 666);
    cti_map_free(&map);
}

Test(containers, names_are_numbered_once)
{
    cti_names names = {0};
    for (size_t round = 0; round < 600; round++) {
        size_t index = 0;
        cr_assert_eq(cti_names_intern(&names, text_format("f%zu", round % 300), &index), CTI_SUCCESS);
        cr_assert_eq(index, round % 300);
    }
    cr_assert_eq(cti_names_find(&names, "f299"), 299);
    cr_assert_eq(cti_names_find(&names, ""), CTI_ABSENT);
    cti_names_free(&names);
}

Test(containers, a_cursor_reads_what_was_written_and_no_further)
{
    cti_writer writer = {0};
    cti_write_u64(&writer, UINT64_MAX - 1);
    cti_write_string(&writer, "name");
    for (size_t size = 0; size <= writer.bytes.count; size++) {
        cti_cursor cursor = {writer.bytes.items, size, false};
        const bool whole = size == writer.bytes.count;
        cr_assert_eq(cti_read_u64(&cursor), size >= 8 ? UINT64_MAX - 1 : 0);
        cr_assert_str_eq(cti_read_string(&cursor), whole ? "name" : "");
        cr_assert_eq(cursor.overrun, !whole);
    }
    free(writer.bytes.items);
}

Test(containers, small_copies_touch_exactly_their_bytes)
{
    const char from[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (size_t size = 0; size < sizeof from; size++) {
        char to[sizeof from + 1] = {0};
        cti_copy(to + 1, from, size);
        cr_assert(to[0] == 0 && strlen(to + 1) == size && memcmp(to + 1, from, size) == 0);
    }
}

Test(containers, an_error_text_can_quote_the_last)
{
    (void)CTI_Error_set(CTI_ERR_PEER, "inner");
    cr_assert_eq(CTI_Error_set(CTI_ERR_LIMIT, "outer: %s", CTI_Error_message()), CTI_ERR_LIMIT);
    cr_assert_str_eq(CTI_Error_message(), "outer: inner");
    cr_assert_str_eq(CTI_Error_name(CTI_ERR_PEER), "CTI_ERR_PEER");
    assert_contains(CTI_Error_name(-1), "unknown");
}
