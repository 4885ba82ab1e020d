#include "readers/core/files/file.h"

#include "cti/base/checked.h"
#include "readers/core/files/inflate.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Large enough to make system calls rare, and small enough to stay in the second-level cache, and in the heap between
 * files. Mapping the file would save a copy, and turn a file that shrinks or a failing file server into a signal. */
enum { BUFFER_SIZE = 64 * 1024, SMALL_BUFFER_SIZE = 16 * 1024 };

int cti_file_errno(const char *path)
{
    /* Running out of descriptors or memory says nothing about this file, so it must not pass for damage. */
    const bool exhausted = errno == EMFILE || errno == ENFILE || errno == ENOMEM;
    const int cause = errno;
    char text[PATH_MAX];
    (void)snprintf(text, sizeof text, "%s.gz", path);
    if (cause == ENOENT && access(text, F_OK) == 0)
        return CTI_FAIL(CTI_ERR_SYSTEM, "%s: there is only %s.gz: decompress it with gunzip", path, basename(path));
    return CTI_FAIL(exhausted ? CTI_ERR_LIMIT : CTI_ERR_SYSTEM, "%s: %s", path, strerror_r(cause, text, sizeof text));
}

static int open_descriptor(cti_file *file)
{
    /* Without O_NONBLOCK, a pipe under a trace file's name would wait for a writer. */
    if (file->descriptor < 0) file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return file->descriptor < 0 ? cti_file_errno(file->path) : CTI_SUCCESS;
}

static void close_descriptor(cti_file *file)
{
    if (file->descriptor >= 0) close(file->descriptor);
    file->descriptor = -1;
}

/* Moves the buffered bytes to the start of a buffer of at least that capacity. */
static int make_room(cti_file *file, size_t capacity)
{
    const size_t kept = file->buffer ? cti_file_buffered(file) : 0;
    unsigned char *buffer =
        file->buffer && capacity <= file->capacity ? file->buffer : malloc(capacity + CTI_FILE_PADDING);
    if (!buffer) return CTI_OUT_OF_MEMORY();
    if (kept) memmove(buffer, file->next, kept);
    if (buffer != file->buffer) {
        free(file->buffer);
        file->buffer = buffer;
        file->capacity = capacity;
    }
    file->next = buffer;
    file->end = buffer + kept;
    memset(buffer + kept, 0, CTI_FILE_PADDING);
    return CTI_SUCCESS;
}

static int confirm_size(cti_file *file)
{
    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0) return cti_file_errno(file->path);
    if (!S_ISREG(facts.st_mode)) return CTI_FAIL(CTI_ERR_SYSTEM, "%s: not a regular file", file->path);
    file->size = (uint64_t)facts.st_size;
    file->size_confirmed = true;
    return CTI_SUCCESS;
}

static void note_appended(cti_file *file, size_t count)
{
    file->end += count;
    file->end_offset += count;
    memset(file->buffer + cti_file_buffered(file), 0, CTI_FILE_PADDING);
}

/* Appends what one system call gives, and returns its result. */
static ssize_t read_once(cti_file *file, size_t most)
{
    const ssize_t got = pread(file->descriptor, file->buffer + cti_file_buffered(file), most, (off_t)file->end_offset);
    if (got > 0) note_appended(file, (size_t)got);
    return got;
}

/* A trace of many small files is limited by system calls, so such a file gets just three: open, read and close. */
static int read_start(cti_file *file)
{
    if (!file->path) return CTI_OUT_OF_MEMORY();
    CTI_TRY(open_descriptor(file));
    CTI_TRY(make_room(file, SMALL_BUFFER_SIZE));
    const ssize_t got = read_once(file, SMALL_BUFFER_SIZE);
    file->size = file->end_offset;
    if (got <= 0 || got == SMALL_BUFFER_SIZE) CTI_TRY(confirm_size(file));
    if (file->many_open || !file->size_confirmed) close_descriptor(file);
    return CTI_SUCCESS;
}

int cti_file_open(cti_file *file, const char *path, bool many_open)
{
    *file = (cti_file){.path = strdup(path), .descriptor = -1, .many_open = many_open};
    const int status = read_start(file);
    if (status != CTI_SUCCESS) cti_file_close(file);
    return status;
}

void cti_file_close(cti_file *file)
{
    if (file->path) close_descriptor(file);
    if (file->inflater) cti_inflater_reset(file->inflater);
    free(file->inflater);
    free(file->buffer);
    free(file->path);
    *file = (cti_file){0};
}

static int append_stored(cti_file *file, size_t most)
{
    const ssize_t got = read_once(file, most);
    if (got < 0 && errno != EINTR) return cti_file_errno(file->path);
    if (got == 0) file->size = file->end_offset;
    return CTI_SUCCESS;
}

static int append_inflated(cti_file *file, size_t most)
{
    size_t got = 0;
    const int status =
        cti_inflate(file->inflater, file, file->end_offset, file->buffer + cti_file_buffered(file), most, &got);
    if (status != CTI_ERR_FORMAT) CTI_TRY(status);
    note_appended(file, got);
    if (got == 0) file->size = file->inflater->produced;
    return CTI_SUCCESS;
}

static int read_more(cti_file *file, size_t wanted)
{
    CTI_TRY(open_descriptor(file));
    if (!file->size_confirmed) CTI_TRY(confirm_size(file));
    if (file->end_offset >= file->size) return CTI_SUCCESS;
    const size_t capacity = cti_size_max(wanted, file->many_open ? SMALL_BUFFER_SIZE : BUFFER_SIZE);
    CTI_TRY(make_room(file, cti_size_min(capacity, file->size - cti_file_offset(file))));
    while (cti_file_buffered(file) < wanted && file->end_offset < file->size) {
        const size_t most = cti_size_min(file->capacity - cti_file_buffered(file), file->size - file->end_offset);
        CTI_TRY(file->inflater ? append_inflated(file, most) : append_stored(file, most));
    }
    return CTI_SUCCESS;
}

int cti_file_fill(cti_file *file, size_t wanted)
{
    const bool at_end = !file->path || (file->size_confirmed && file->end_offset >= file->size);
    if (at_end || cti_file_buffered(file) >= wanted) return CTI_SUCCESS;
    const int status = read_more(file, wanted);
    if (file->many_open) close_descriptor(file);
    return status;
}

void cti_file_seek(cti_file *file, uint64_t offset)
{
    const uint64_t here = cti_file_offset(file);
    if (offset >= here && offset <= file->end_offset) {
        file->next += offset - here;
        return;
    }
    file->next = file->end = file->buffer;
    file->end_offset = offset;
}

int cti_file_read_at(cti_file *file, uint64_t offset, void *bytes, size_t size)
{
    CTI_TRY(open_descriptor(file));
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(file->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR) return cti_file_errno(file->path);
        if (got == 0) return CTI_FAIL(CTI_ERR_SYSTEM, "%s: the file shrank while it was read", file->path);
        if (got > 0) done += (size_t)got;
    }
    return CTI_SUCCESS;
}

int cti_file_inflate_if_gzipped(cti_file *file)
{
    if (!cti_starts_like_gzip(file->next, cti_file_buffered(file))) return CTI_SUCCESS;
    CTI_TRY(open_descriptor(file));
    CTI_TRY(confirm_size(file));
    file->inflater = calloc(1, sizeof *file->inflater);
    if (!file->inflater) return CTI_OUT_OF_MEMORY();
    file->inflater->source.size = file->size;
    file->size = CTI_FILE_UNKNOWN_SIZE;
    file->next = file->end = file->buffer;
    file->end_offset = 0;
    return cti_file_fill(file, 1);
}

int cti_file_verify(cti_file *file)
{
    if (!file->inflater) return CTI_SUCCESS;
    char byte = 0;
    size_t got = 0;
    const int status = cti_inflate(file->inflater, file, UINT64_MAX, &byte, 1, &got);
    if (file->many_open) close_descriptor(file);
    return status == CTI_ERR_FORMAT ? CTI_FAIL(status, "%s: %s", file->path, CTI_Error_message()) : status;
}
