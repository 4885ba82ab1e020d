/* A file read through a buffer of bounded size. Every error text starts with the file's path. */
#ifndef CTI_READERS_FILE_H
#define CTI_READERS_FILE_H

#include "cti/base/status.h"

/* This many bytes past `end` may be loaded, and hold no meaning. */
enum { CTI_FILE_SLACK = 64 };

typedef struct {
    const unsigned char *next, *end; /* the bytes at hand. The user moves next */
    uint64_t size;                   /* of the file */
    char *path;

    unsigned char *buffer;
    size_t capacity;
    uint64_t end_offset; /* in the file */
    int descriptor;
    bool crowded;
    bool measured; /* if not, size is what a first read gave, which a fill confirms before it comes up short */
} cti_file;

/* Opens a regular file. A crowded one has a small buffer, and holds no descriptor between calls.
 * After a failure there is nothing to close, and closing a zeroed one does nothing. */
int cti_file_open(cti_file *file, const char *path, bool crowded);
void cti_file_close(cti_file *file);

/* Brings at least `wanted` bytes to hand, or all that the file has left. The bytes may move. */
int cti_file_fill(cti_file *file, size_t wanted);

/* Moves next to an offset, which may lie past the end. */
void cti_file_seek(cti_file *file, uint64_t offset);

/* Fails with what errno says of a path: CTI_ERR_SYSTEM, or CTI_ERR_LIMIT if this process has run out of something. */
int cti_file_refusal(const char *path);

static inline size_t cti_file_at_hand(const cti_file *file)
{
    return (size_t)(file->end - file->next);
}

static inline uint64_t cti_file_offset(const cti_file *file)
{
    return file->end_offset - cti_file_at_hand(file);
}

#endif
