/* Paths and whole files. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Absolute paths, from one relative to the top of the build tree or of the source tree. */
const char *build_path(const char *relative);
const char *source_path(const char *relative);

/* A path in ../shared, beside the source tree. Skips the test if that folder is absent. */
const char *shared_path(const char *relative);

/* A path in this test's own folder, which starts empty and is removed when the test ends. */
const char *scratch_path(const char *relative);

/* A new empty folder inside it, on every call. */
const char *scratch_folder(void);

/* The paths that match a shell pattern, sorted and ending with NULL. */
const char *const *paths_matching(const char *pattern);

bool file_exists(const char *path);

/* The contents, with a zero byte after them. size may be NULL. */
char *file_read(const char *path, size_t *size);

/* Both make the folders that are missing, and replace the file. */
void file_write(const char *path, const void *data, size_t size);
void file_write_text(const char *path, const char *text);

#endif
