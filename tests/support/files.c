#include "tests/support/files.h"

#include "tests/support/skip.h"
#include "tests/support/text.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *build_path(const char *relative)
{
    return text_format("%s/%s", BUILD_ROOT, relative);
}

const char *source_path(const char *relative)
{
    return text_format("%s/%s", SOURCE_ROOT, relative);
}

const char *shared_path(const char *relative)
{
    if (!file_exists(source_path("../shared/data"))) skip_on_this_machine("../shared is absent");
    return text_format("%s/%s", source_path("../shared"), relative);
}

static char *scratch_root;
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner) nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static char *make_unique_folder(const char *parent)
{
    char *path = text_format("%s/cti-test-XXXXXX", parent);
    cr_assert(mkdtemp(path), "cannot make %s: %s", path, strerror(errno));
    return path;
}

const char *scratch_path(const char *relative)
{
    if (!scratch_root) {
        const char *parent = getenv("TMPDIR");
        scratch_root = make_unique_folder(parent ? parent : "/tmp");
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return *relative ? text_format("%s/%s", scratch_root, relative) : scratch_root;
}

const char *scratch_folder(void)
{
    return make_unique_folder(scratch_path(""));
}

const char *const *paths_matching(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const char **paths = lasting_memory((found.gl_pathc + 1) * sizeof *paths);
    for (size_t i = 0; i < found.gl_pathc; i++) paths[i] = text_format("%s", found.gl_pathv[i]);
    globfree(&found);
    return paths;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static FILE *open_or_fail(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    cr_assert(file, "cannot open %s: %s", path, strerror(errno));
    return file;
}

char *file_read(const char *path, size_t *size)
{
    FILE *file = open_or_fail(path, "rb");
    struct stat status = {0};
    fstat(fileno(file), &status);
    char *data = lasting_memory((size_t)status.st_size + 1);
    const size_t got = fread(data, 1, (size_t)status.st_size, file);
    cr_assert(!ferror(file), "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    if (size) *size = got;
    return data;
}

void file_write(const char *path, const void *data, size_t size)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(text_format("%.*s", (int)(slash - path), path), 0777);
    FILE *file = open_or_fail(path, "wb");
    const bool written = size == 0 || fwrite(data, size, 1, file) == 1;
    cr_assert(fclose(file) == 0 && written, "cannot write %s: %s", path, strerror(errno));
}

void file_write_text(const char *path, const char *text)
{
    file_write(path, text, strlen(text));
}
