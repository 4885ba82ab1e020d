#include "tests/cube/cubes.h"

#include <stdlib.h>
#include <string.h>

static struct {
    const char *member, *old, *new;
    size_t offset;
    int byte;
} change;

const char *written(cube_file cube)
{
    cube_write(&cube, scratch_path("profile.cubex"));
    return scratch_path("profile.cubex");
}

static void replace_text(const char *member, char **bytes, size_t *size)
{
    if (strcmp(member, "anchor.xml") != 0) return;
    assert_contains(*bytes, change.old);
    char *changed = strdup(replaced(*bytes, change.old, change.new));
    free(*bytes);
    *bytes = changed;
    *size = strlen(changed);
}

static void replace_byte(const char *member, char **bytes, size_t *size)
{
    if (strcmp(member, change.member) != 0) return;
    cr_assert(change.offset < *size);
    (*bytes)[change.offset] = (char)change.byte;
}

static void shorten(const char *member, char **bytes, size_t *size)
{
    (void)bytes;
    if (strcmp(member, change.member) != 0) return;
    cr_assert(change.offset < *size);
    *size = change.offset;
}

static void drop(const char *member, char **bytes, size_t *size)
{
    (void)size;
    if (strcmp(member, change.member) == 0) *bytes = NULL;
}

cube_file with_text(cube_file cube, const char *old, const char *new)
{
    change.old = old;
    change.new = new;
    cube.edit = replace_text;
    return cube;
}

cube_file with_byte(cube_file cube, const char *member, size_t offset, int byte)
{
    change.member = member;
    change.offset = offset;
    change.byte = byte;
    cube.edit = replace_byte;
    return cube;
}

cube_file with_size(cube_file cube, const char *member, size_t size)
{
    change.member = member;
    change.offset = size;
    cube.edit = shorten;
    return cube;
}

cube_file without(cube_file cube, const char *member)
{
    change.member = member;
    cube.edit = drop;
    return cube;
}
