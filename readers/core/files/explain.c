#include "readers/core/files/explain.h"

#include "cti/base/checked.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define TAR "a tar archive: unpack it with tar -xf, and name the folder that comes out"
#define ZIP "a zip archive: unpack it with unzip, and name the folder that comes out"
#define COMPRESSED "compressed: decompress it first. Only TAU's files are read while gzipped"
#define NO_ANCHOR                                                                                                      \
    "one of the event files of an OTF2 archive whose anchor (*.otf2) is missing. A run that is killed writes neither " \
    "that nor the definitions, and its events cannot be read without them"

static bool has_magic(const cti_file *file, size_t offset, const char *magic)
{
    return cti_file_buffered(file) >= offset + strlen(magic) && memcmp(file->next + offset, magic, strlen(magic)) == 0;
}

const char *cti_explain_compression(const cti_file *file)
{
    static const char *const gzip_bzip2_xz_zstd[] = {"\x1F\x8B", "BZh", "\3757zXZ", "\x28\xB5\x2F\xFD"};
    for (size_t i = 0; i < CTI_LENGTH(gzip_bzip2_xz_zstd); i++)
        if (has_magic(file, 0, gzip_bzip2_xz_zstd[i])) return COMPRESSED;
    return has_magic(file, 0, "PK\3\4") ? ZIP : NULL;
}

static const char *explain_content(const char *path)
{
    enum { TAR_MAGIC_OFFSET = 257 };
    cti_file file;
    if (cti_file_open(&file, path, false) != CTI_SUCCESS) return NULL;
    const char *explanation = has_magic(&file, TAR_MAGIC_OFFSET, "ustar") ? TAR : cti_explain_compression(&file);
    cti_file_close(&file);
    return explanation;
}

/* Patterns for a path from the folder that was named. In a folder, the earliest that matches is the one reported. */
static const struct {
    const char *pattern, *explanation;
} named_kinds[] = {
    {"*/@(*.otf2|*.cubex|@(profile.0.0.0|tautrace.0.0.0.trc|tau.trc|tauprofile.xml)?(.gz))",
     "one level further down: name its folder"},
    {"*.@(otf2|cubex).@(gz|bz2|xz|zst)", COMPRESSED},
    {"*.evt", NO_ANCHOR},
    {"*/*.evt", NO_ANCHOR},
    {"events.*.edf?(.gz)", "the definitions of a TAU trace whose records (tautrace.*.trc) are missing"},
    {"*.ppk", "a profile in ParaProf's packed form: unpack it with paraprof --dump"},
    {"*.cube?(.gz)", "a Cube 3 profile: convert it with Cube's cube3to4"},
    {"anchor.xml", "a member of a Cube profile that was unpacked: name the .cubex file itself"},
    {"*.@(tar|tar.*|tgz|tbz2|txz)", TAR},
    {"*.zip", ZIP},
    {"*.@(gz|bz2|xz|zst)", COMPRESSED},
    {"@(scorep.cfg|MANIFEST.md)",
     "from Score-P, which writes its results only when a run finishes: was this one killed?"},
};

/* The best match so far. */
typedef struct {
    size_t kind; /* an index of named_kinds, or their count */
    char name[2 * NAME_MAX + 2];
} match;

/* Among names of one kind the first in order wins, so that the message does not depend on the file system. */
static void consider(const char *name, match *best)
{
    for (size_t i = 0; i < CTI_LENGTH(named_kinds) && i <= best->kind; i++) {
        if (fnmatch(named_kinds[i].pattern, name, FNM_EXTMATCH | FNM_PATHNAME) != 0) continue;
        if (i == best->kind && strcmp(name, best->name) > 0) return;
        best->kind = i;
        (void)snprintf(best->name, sizeof best->name, "%s", name);
    }
}

static void search_subfolder(const char *folder, const char *subfolder, match *best)
{
    char path[PATH_MAX + NAME_MAX + 2];
    (void)snprintf(path, sizeof path, "%s/%s", folder, subfolder);
    DIR *listing = opendir(path);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        (void)snprintf(path, sizeof path, "%s/%s", subfolder, entry->d_name);
        if (entry->d_name[0] != '.') consider(path, best);
    }
    closedir(listing);
}

static bool explain_folder(const char *path, DIR *listing)
{
    match best = {.kind = CTI_LENGTH(named_kinds)};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        consider(entry->d_name, &best);
        search_subfolder(path, entry->d_name, &best);
    }
    closedir(listing);
    if (best.kind == CTI_LENGTH(named_kinds)) return false;
    (void)CTI_Error_set(CTI_ERR_NOT_FOUND, "%s: no trace or profile found. %s is %s", path, best.name,
                        named_kinds[best.kind].explanation);
    return true;
}

bool cti_explain_path(const char *path)
{
    DIR *listing = opendir(path);
    if (listing) return explain_folder(path, listing);
    match best = {.kind = CTI_LENGTH(named_kinds)};
    consider(basename(path), &best);
    const char *explanation =
        best.kind < CTI_LENGTH(named_kinds) ? named_kinds[best.kind].explanation : explain_content(path);
    if (explanation) (void)CTI_Error_set(CTI_ERR_NOT_FOUND, "%s: it is %s", path, explanation);
    return explanation != NULL;
}
