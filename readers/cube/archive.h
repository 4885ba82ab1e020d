/* The tar archive that a .cubex file is. Its members are read in place. */
#ifndef CTI_READERS_CUBE_ARCHIVE_H
#define CTI_READERS_CUBE_ARCHIVE_H

#include "readers/core/catalog.h"
#include "readers/core/files/file.h"

typedef struct {
    const char *name;
    cti_extent extent; /* as much of it as the file holds */
    bool cut_short;
} cti_cube_member;

typedef struct {
    cti_file file;
    cti_names names;
    CTI_ARRAY(cti_cube_member) members; /* one for each name */
    const char *damage;                 /* why the list of members may be incomplete, or NULL */
} cti_cube_archive;

/* Lists the members of the catalog's input. cti_cube_archive_close is safe after a failure too. */
int cti_cube_archive_open(cti_catalog *catalog, cti_cube_archive *archive);
void cti_cube_archive_close(cti_cube_archive *archive);

/* NULL if there is none of that name. */
const cti_cube_member *cti_cube_archive_find(const cti_cube_archive *archive, const char *name);

/* Reads a part of a member. It is damage if the member ends sooner, and `part` then says what was being read. */
int cti_cube_member_read(cti_cube_archive *archive, const cti_cube_member *member, uint64_t offset, void *bytes,
                         size_t size, const char *part);

/* A failure that names the file and the member. An argument may be the latest error text. */
#define CTI_CUBE_DAMAGED(archive, member_name, ...)    \
    ((void)CTI_Error_set(CTI_ERR_FORMAT, __VA_ARGS__), \
     CTI_FAIL(CTI_ERR_FORMAT, "%s: member %s: %s", (archive)->file.path, member_name, CTI_Error_message()))

#endif
