/* Finding an archive's anchor. This needs no libotf2, so that a build without it can say what it lacks. */
#include "readers/otf2/archive.h"

#include "readers/core/files/file.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool ends_with(const char *text, const char *end)
{
    const size_t length = strlen(text);
    return length > strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

static bool is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

/* The rest of an archive is beside its anchor, and so not beside a link to just the anchor. */
static bool lacks_definitions(const char *anchor)
{
    char definitions[PATH_MAX];
    (void)snprintf(definitions, sizeof definitions, "%.*s.def", (int)(strlen(anchor) - strlen(".otf2")), anchor);
    return access(definitions, F_OK) != 0;
}

static int try_anchor(cti_catalog *catalog, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || S_ISDIR(facts.st_mode)) return CTI_ERR_NOT_FOUND;
    char real[PATH_MAX];
    const bool follow =
        lacks_definitions(path) && realpath(path, real) && ends_with(real, ".otf2") && !lacks_definitions(real);
    return cti_catalog_keep_text(catalog, &catalog->input.path, follow ? real : path);
}

static int try_stem(cti_catalog *catalog, const char *stem, size_t length)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s.otf2", (int)length, stem);
    return try_anchor(catalog, path);
}

/* macOS puts a "._" file beside each file that it copies. */
static int looks_like_anchor(const struct dirent *entry)
{
    return ends_with(entry->d_name, ".otf2") && strncmp(entry->d_name, "._", 2) != 0;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int choose(cti_catalog *catalog, const char *folder, struct dirent *const entries[], int count)
{
    char list[CTI_ERROR_TEXT_SIZE / 2] = "";
    int anchors = 0;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 1];
        (void)snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        const int status = try_anchor(catalog, path);
        if (status == CTI_ERR_NOT_FOUND) continue;
        CTI_TRY(status);
        const size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", anchors++ ? ", " : "", entries[i]->d_name);
    }
    if (anchors <= 1) return anchors ? CTI_SUCCESS : CTI_ERR_NOT_FOUND;
    return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: it holds several OTF2 archives, so name one of: %s", folder, list);
}

static int search_folder(cti_catalog *catalog, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, looks_like_anchor, by_name);
    if (count < 0) return cti_file_errno(folder);
    const int status = choose(catalog, folder, entries, count);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return status;
}

int cti_otf2_find_anchor(const char *path, cti_catalog *catalog)
{
    char trimmed[PATH_MAX];
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    (void)snprintf(trimmed, sizeof trimmed, "%.*s", (int)length, path);

    if (is_folder(trimmed)) {
        const int status = search_folder(catalog, trimmed);
        /* It may be the folder of the locations' files, beside its anchor. */
        return status == CTI_ERR_NOT_FOUND ? try_stem(catalog, trimmed, length) : status;
    }
    if (ends_with(trimmed, ".otf2")) return try_anchor(catalog, trimmed);
    if (ends_with(trimmed, ".def")) {
        const int status = try_stem(catalog, trimmed, length - strlen(".def"));
        if (status != CTI_ERR_NOT_FOUND) return status;
    } else if (!ends_with(trimmed, ".evt")) {
        return CTI_ERR_NOT_FOUND;
    }
    const char *folder = dirname(trimmed);
    return try_stem(catalog, folder, strlen(folder));
}
