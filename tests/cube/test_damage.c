/* Files that are cut short, incomplete, contradictory or made to do harm. */
#include "cti/base/checked.h"
#include "tests/cube/cubes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In a sparse index, and in compressed data. */
enum { FIRST_POSITION = 22, FIRST_ENTRY = 19, ENTRY_SIZE = 24, SAMPLE_ROW_COUNT = 7 };

static cube_file compressed(void)
{
    cube_file cube = cube_sample;
    cube.compressed = true;
    return cube;
}

static reading assert_damage(cube_file cube, const char *part)
{
    const reading result = read_input(written(cube), NULL);
    assert_lines(result.error, "");
    assert_contains(result.damage, text_format("profile.cubex: member %s", part));
    return result;
}

static void assert_error(cube_file cube, const char *part)
{
    const char *error = read_input(written(cube), NULL).error;
    assert_contains(error, "profile.cubex: member anchor.xml: ");
    assert_contains(error, part);
}

Test(damage, every_cut_is_noticed)
{
    for (unsigned form = 0; form < 4; form++) {
        cube_file cube = cube_sample;
        cube.anchor_first = form & 1;
        cube.compressed = form & 2;
        size_t size = 0;
        const char *path = written(cube);
        (void)file_read(path, &size);
        for (off_t cut = (off_t)size - 512 - 64; cut >= 0; cut -= 64) {
            cr_assert(truncate(path, cut) == 0);
            const reading result = read_input(path, NULL);
            assert_contains(text_format("%s%s", result.error, result.damage), cut ? "cut short" : "empty");
            if (cut >= 512) assert_contains(text_format("%s%s", result.error, result.damage), ": member ");
        }
    }
}

Test(damage, a_missing_member_is_named)
{
    assert_error(without(cube_sample, "anchor.xml"), "it is missing");
    assert_contains(assert_damage(without(cube_sample, "1.data"), "1.data: it is missing").rows, "0,write,3,0,0\n");
    assert_contains(assert_damage(without(cube_sample, "0.index"), "0.index: it is missing").rows, "0,write,0,2,2\n");
    assert_lines(assert_damage(without(cube_sample, "3.data"), "3.data: it is missing").rows, SAMPLE_ROWS);
}

Test(damage, rows_before_a_cut_are_kept)
{
    const reading result =
        assert_damage(with_size(cube_sample, "1.data", 10 + 3 * 24 + 5), "1.data: cut short after 3 of 7");
    assert_contains(result.rows, "0,main,1,10,1\n");
    assert_contains(result.rows, "0,output,1,3,3\n");
    assert_damage(with_size(cube_sample, "1.data", 4), "1.data: cut short in its header");
    assert_damage(with_size(cube_sample, "1.index", 17), "1.index: cut short in its header");
    assert_damage(with_size(cube_sample, "1.index", FIRST_POSITION + 9), "1.index: cut short after 2 of 7 entries");
    assert_damage(with_size(compressed(), "1.data", FIRST_ENTRY + 30), "1.data: cut short in its table");
    assert_damage(with_size(compressed(), "1.data", FIRST_ENTRY + SAMPLE_ROW_COUNT * ENTRY_SIZE + 3),
                  "1.data: cut short after 0 of 7");
}

Test(damage, a_bad_index_is_named)
{
    assert_damage(with_byte(cube_sample, "1.index", FIRST_POSITION + 4, 8),
                  "1.index: entry 2 points to call path 8, outside the tree of 8");
    assert_damage(with_byte(cube_sample, "1.index", FIRST_POSITION + 4, 0), "1.index: it lists call path 0 twice");
    assert_damage(with_byte(cube_sample, "1.index", FIRST_POSITION - 1, 0x7F), "1.index: cut short after 7 of");
    assert_damage(with_byte(cube_sample, "1.index", 17, 2), "1.index: its kind is 2");
    assert_damage(with_byte(cube_sample, "1.index", 11, 2), "1.index: it does not start as a Cube index does");
    assert_damage(with_byte(cube_sample, "1.data", 0, 'X'), "1.data: it does not start as Cube data does");
}

Test(damage, a_compressed_row_must_have_its_declared_size)
{
    assert_damage(with_text(compressed(), "UINT64", "UINT32"),
                  "0.data: row 1 inflates past its declared size of 12 bytes");
    assert_damage(with_text(compressed(), ">DOUBLE", ">COMPLEX"),
                  "1.data: row 1 inflates to less than its declared size");
    assert_damage(with_byte(compressed(), "1.data", FIRST_ENTRY + 16, 5),
                  "1.data: row 1: the compressed data is cut short");
    assert_damage(with_byte(compressed(), "1.data", FIRST_ENTRY + 16, 100), "1.data: row 3 overlaps another");
    assert_damage(with_byte(compressed(), "1.data", FIRST_ENTRY + SAMPLE_ROW_COUNT * ENTRY_SIZE + 6, 0x55),
                  "1.data: row 1");
    assert_damage(with_byte(compressed(), "1.data", FIRST_ENTRY - 1, 1), "1.data: cut short in its table");
}

static uint32_t declared_size;

static void gzip_with_declared_size(const char *member, char **bytes, size_t *size)
{
    if (strcmp(member, "anchor.xml") != 0) return;
    cube_gzip(bytes, size);
    for (size_t i = 0; i < 4; i++) (*bytes)[*size - 4 + i] = (char)(declared_size >> 8 * i);
}

Test(damage, a_gzipped_anchor_must_have_its_declared_size)
{
    cube_file cube = cube_sample;
    cube.edit = gzip_with_declared_size;
    declared_size = 100;
    assert_error(cube, "it inflates past its declared size of 100 bytes");
    declared_size = 100000;
    assert_error(cube, "the compressed data is damaged");
    declared_size = 3000000000U;
    assert_error(cube, "the limit is 1 GiB");
}

Test(damage, no_entity_is_fetched_or_expanded)
{
    file_write_text(scratch_path("private"), "contents");
    const char *external =
        text_format("<!DOCTYPE cube [<!ENTITY x SYSTEM \"file://%s\">]><cube ", scratch_path("private"));
    assert_error(with_text(cube_sample, "<cube ", external), "line 2: it has a DOCTYPE");
    assert_error(with_text(cube_sample, "<cube ", "<!DOCTYPE cube [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]><cube "),
                 "DOCTYPE");
    assert_error(with_text(cube_sample, "&lt;", "&x;"), "undefined entity");
}

static const char *repeated(const char *text, size_t count)
{
    char *result = lasting_memory(strlen(text) * count + 1);
    for (char *end = result; count > 0; count--) end = stpcpy(end, text);
    return result;
}

Test(damage, sizes_have_limits)
{
    const char *huge = repeated("12345678", (1 << 20) + (1 << 14));
    assert_error(with_text(cube_sample, "machine", huge), "a tag or a text is longer than 8 MiB");
    assert_error(with_text(cube_sample, "machine", repeated("<a>", 1000000)), "elements nest more than 1000000 deep");
    assert_error(with_text(cube_sample, "MINDOUBLE", "NDOUBLES(4000000000)"), "more than 65536 metrics");
}

Test(damage, definitions_must_agree)
{
    static const char *const cases[][3] = {
        {"calleeId=\"3\"", "calleeId=\"99\"", "a call path names region 99, which is not defined"},
        {"calleeId=\"3\"", "calleeId=\"-3\"", "expected a number from 0 to 2147483647 as calleeId, found '-3'"},
        {"<region id=\"3\"", "<region id=\"4\"", "region 4 is defined twice"},
        {"<metric id=\"3\"", "<metric id=\"1\"", "two metrics have the id 1"},
        {"<location Id=\"2\"", "<location Id=\"3\"", "a location has the id 3, and there are only 3"},
        {"<location Id=\"2\"", "<location Id=\"0\"", "two locations have the id 0"},
        {"locationgroup", "other", "a location stands outside any process"},
        {"location", "place", "it defines no locations"},
        {"cnode", "other", "it defines no call paths"},
        {"dtype", "other", "it defines no metric that holds numbers"},
        {"\"4.4\"", "\"3.0\"", "only 4.x is read"},
        {"</program>", "</programme>", "mismatched tag"},
        {"</cube>", "", "cut short"},
    };
    for (size_t i = 0; i < CTI_LENGTH(cases); i++)
        assert_error(with_text(cube_sample, cases[i][0], cases[i][1]), cases[i][2]);
}

Test(damage, other_files_are_not_taken_for_archives)
{
    file_write_text(scratch_path("profile.cubex"), repeated("plain text\n", 100));
    assert_contains(read_input(scratch_path(""), NULL).error, "profile.cubex: not a Cube 4 profile");

    size_t size = 0;
    char *bytes = file_read(written(cube_sample), &size);
    memset(bytes + 1024 + 124, '?', 12);
    file_write(scratch_path("profile.cubex"), bytes, size);
    assert_contains(read_input(scratch_path(""), NULL).error,
                    "member 0.data: the tar header after this member is damaged");
}
