/* A file read through a buffer of bounded size. Every error text starts with the file's path. */
#ifndef CTI_READERS_FILE_H
#define CTI_READERS_FILE_H

#include "cti/base/status.h"

/* A decoder may load this many bytes past `end` without a bounds check. They are zeros while any bytes are buffered. */
enum { CTI_FILE_PADDING = 64 };

/* A part of a file, in bytes. */
typedef struct {
    uint64_t offset, size;
} cti_extent;

/* The size of gzipped data until its end has been read. */
#define CTI_FILE_UNKNOWN_SIZE UINT64_MAX

typedef struct {
    const unsigned char *next, *end; /* the buffered bytes. The caller consumes them by advancing next */
    uint64_t size;                   /* of the file */
    char *path;

    unsigned char *buffer;
    size_t capacity;
    uint64_t end_offset; /* the offset in the file that `end` stands for */
    int descriptor;
    bool many_open;
    bool size_confirmed;           /* by fstat. Until then, size is the number of bytes that the first read gave */
    struct cti_inflater *inflater; /* or NULL */
} cti_file;

/* Opens a regular file. With `many_open`, which says that many files are open at once, it gets a small buffer and holds
 * no descriptor between calls. After a failure there is nothing to close, and closing a zeroed one does nothing. */
int cti_file_open(cti_file *file, const char *path, bool many_open);
void cti_file_close(cti_file *file);

/* For a file that was just opened: if it is gzipped, its bytes, offsets and size become those of the inflated data.
 * Seeking backwards is then slow, and damage looks like the end of the file until cti_file_verify is called. */
int cti_file_inflate_if_gzipped(cti_file *file);

/* Fails with CTI_ERR_FORMAT if the file is gzipped, and is cut short or damaged anywhere. */
int cti_file_verify(cti_file *file);

/* Buffers at least `wanted` bytes, or all that the file has left. This may move next and end. A file without a path is
 * a block of memory that the caller put between next and end, and has nothing more to buffer. */
int cti_file_fill(cti_file *file, size_t wanted);

/* Moves next to an offset, which may lie past the end. */
void cti_file_seek(cti_file *file, uint64_t offset);

/* Reads exactly `size` stored bytes, and leaves the buffer as it is. */
int cti_file_read_at(cti_file *file, uint64_t offset, void *bytes, size_t size);

/* Fails with what errno says of a path: CTI_ERR_SYSTEM, or CTI_ERR_LIMIT if this process has run out of something. */
int cti_file_errno(const char *path);

static inline size_t cti_file_buffered(const cti_file *file)
{
    return (size_t)(file->end - file->next);
}

static inline uint64_t cti_file_offset(const cti_file *file)
{
    return file->end_offset - cti_file_buffered(file);
}

#endif
