#include "readers/cube/find.h"

#include "readers/core/files/file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define USUAL_NAME "profile.cubex"

enum { TAR_NAME_SIZE = 100 };

/* macOS puts a "._" file beside each file that it copies. */
static int has_cube_name(const struct dirent *entry)
{
    return fnmatch("*.cubex", entry->d_name, FNM_PERIOD) == 0;
}

/* A tar archive starts with the name of its first member. */
static bool starts_like_cube(const char *path)
{
    cti_file file;
    if (cti_file_open(&file, path, false) != CTI_SUCCESS) return false;
    const bool found =
        cti_file_buffered(&file) > TAR_NAME_SIZE && memchr(file.next, 0, TAR_NAME_SIZE) &&
        fnmatch("@(+([0-9]).@(data|index)|anchor.xml|remapping.spec)", (const char *)file.next, FNM_EXTMATCH) == 0;
    cti_file_close(&file);
    return found;
}

/* Scalasca puts its own results beside Score-P's profile. */
static int choose(const char *folder, struct dirent *const entries[], int count, cti_catalog *catalog)
{
    char list[CTI_ERROR_TEXT_SIZE / 2] = "";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (count == 1 || strcmp(name, USUAL_NAME) == 0)
            return cti_catalog_keep(catalog, &catalog->input.path, "%s%s%s", folder,
                                    folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        const size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", name);
    }
    if (count == 0) return CTI_ERR_NOT_FOUND;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: it holds several Cube profiles, so name one of: %s", folder, list);
}

int cti_cube_find(const char *path, cti_catalog *catalog)
{
    struct stat facts;
    if (stat(path, &facts) != 0) return cti_file_errno(path);
    if (!S_ISDIR(facts.st_mode)) {
        if (fnmatch("*.cubex", path, 0) != 0 && !starts_like_cube(path)) return CTI_ERR_NOT_FOUND;
        return cti_catalog_keep_text(catalog, &catalog->input.path, path);
    }
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, has_cube_name, alphasort);
    if (count < 0) return cti_file_errno(path);
    const int status = choose(path, entries, count, catalog);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return status;
}
