/* What libotf2 leaves to its caller: keeping an earlier archive, making sure that all is written, and clearing up. */
#include "cti/base/checked.h"
#include "cti/base/status.h"
#include "cti/collective.h"
#include "readers/otf2_writer/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BYTES_PER_EVENT = 40, BYTES_PER_FILE = 128 }; /* at most, in an event file */

static const char *const shared_parts[] = {".otf2", ".def", ""};

/* Empty if it would be too long, so that it never names another file. */
typedef struct {
    char text[PATH_MAX];
} path;

static path shared_path(const char *folder, const char *suffix)
{
    path made;
    if (snprintf(made.text, PATH_MAX, "%s/" CTI_RECORDING_NAME "%s", folder, suffix) >= PATH_MAX) *made.text = '\0';
    return made;
}

static path rank_path(const char *folder, int rank, const char *extension)
{
    char suffix[32];
    (void)snprintf(suffix, sizeof suffix, "/%d.%s", rank, extension);
    return shared_path(folder, suffix);
}

int cti_recording_check_unused(const char *folder)
{
    for (size_t i = 0; i < CTI_LENGTH(shared_parts); i++) {
        const path part = shared_path(folder, shared_parts[i]);
        if (faccessat(AT_FDCWD, part.text, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
            return CTI_FAIL(CTI_ERR_SYSTEM, "%s exists already", part.text);
    }
    return CTI_SUCCESS;
}

/* libotf2 3.0 frees its buffer twice when a large write fails, so a full disk must be found beforehand. The space
 * is given back when libotf2 truncates the file to write it. */
int cti_recording_reserve(const char *folder, int rank, size_t events)
{
    const path file = rank_path(folder, rank, "evt");
    const size_t size = BYTES_PER_FILE + events * BYTES_PER_EVENT;
    const int descriptor = open(file.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return CTI_FAIL(CTI_ERR_SYSTEM, "rank %d cannot write %s: %s", rank, file.text, strerror(errno));
    const int error = fallocate(descriptor, 0, 0, (off_t)size) == 0 ? 0 : errno;
    close(descriptor);
    if (error != ENOSPC && error != EDQUOT && error != EFBIG) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_SYSTEM, "rank %d has no room for up to %zu bytes in %s: %s", rank, size, file.text,
                    strerror(error));
}

/* An anchor has one more byte after its end mark. */
static int check_end_mark(path file, size_t bytes_after)
{
    char mark[2] = "";
    FILE *stream = fopen(file.text, "rbe");
    const bool whole = stream && fseek(stream, -(long)(sizeof mark + bytes_after), SEEK_END) == 0 &&
                       fread(mark, sizeof mark, 1, stream) == 1 && memcmp(mark, "\2\1", sizeof mark) == 0;
    if (stream) (void)fclose(stream);
    return whole ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_SYSTEM, "%s was not written to its end", file.text);
}

/* Some failed writes show only in libotf2's error handler, which may be the host's. */
int cti_recording_check_whole(const char *folder, int rank)
{
    CTI_TRY(check_end_mark(rank_path(folder, rank, "evt"), 0));
    CTI_TRY(check_end_mark(rank_path(folder, rank, "def"), 0));
    if (rank != 0) return CTI_SUCCESS;
    CTI_TRY(check_end_mark(shared_path(folder, ".def"), 0));
    return check_end_mark(shared_path(folder, ".otf2"), 1);
}

void cti_recording_remove(CTI_Group group, const char *folder, int rank)
{
    (void)remove(rank_path(folder, rank, "evt").text);
    (void)remove(rank_path(folder, rank, "def").text);
    (void)CTI_Barrier(group);
    for (size_t i = 0; rank == 0 && i < CTI_LENGTH(shared_parts); i++)
        (void)remove(shared_path(folder, shared_parts[i]).text);
}
