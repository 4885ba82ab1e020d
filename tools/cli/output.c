#include "tools/cli/output.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const char *shown_name = "standard output";
static char target[PATH_MAX];
static char draft[PATH_MAX]; /* empty when writing in place */

static int write_failure(void)
{
    return CTI_FAIL(CTI_ERR_SYSTEM, "cannot write %s: %s", shown_name, strerror(errno ? errno : EIO));
}

/* Replaces the last part of a path, or all of it if name is absolute. */
static bool move_beside(char path[PATH_MAX], const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    const size_t kept = slash ? (size_t)(slash - path) + 1 : 0;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

/* Such a name stands for an open descriptor, even if that leads to a regular file. */
static bool names_descriptor(const char *path)
{
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 || strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool find_target(const char *path)
{
    char link[PATH_MAX];
    *target = '\0';
    for (int links = 0; links < MOST_LINKS; links++, path = link) {
        if (!move_beside(target, path)) return false;
        const ssize_t length = names_descriptor(target) ? -1 : readlink(target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
    }
    errno = ELOOP;
    return false;
}

static void discard_and_die(int signal_number)
{
    (void)unlink(draft);
    (void)raise(signal_number);
}

static void discard_on_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};
    const struct sigaction discard = {.sa_handler = discard_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < CTI_LENGTH(fatal); i++) {
        struct sigaction earlier;
        if (sigaction(fatal[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            (void)sigaction(fatal[i], &discard, NULL);
    }
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    (void)umask(mask);
    return DEFFILEMODE & ~mask;
}

static FILE *open_draft(mode_t mode)
{
    memcpy(draft, target, sizeof draft);
    const int descriptor = move_beside(draft, ".cti-XXXXXX") ? mkstemp(draft) : -1;
    if (descriptor < 0) return NULL;
    discard_on_signals();
    (void)fchmod(descriptor, mode); /* some file systems have no modes */
    return fdopen(descriptor, "w");
}

static FILE *open_path(const char *path)
{
    struct stat earlier;
    if (!find_target(path)) return NULL;
    if (stat(target, &earlier) != 0) return errno == ENOENT ? open_draft(new_file_mode()) : NULL;
    if (names_descriptor(target) || !S_ISREG(earlier.st_mode)) return fopen(target, "a");
    return access(target, W_OK) == 0 ? open_draft(earlier.st_mode & ACCESSPERMS) : NULL;
}

int output_open(const char *path, FILE **out)
{
    (void)signal(SIGXFSZ, SIG_IGN); /* so that passing the file size limit is a write error */
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        *out = stdout;
        return CTI_SUCCESS;
    }
    shown_name = path;
    FILE *file = open_path(path);
    if (!file) return write_failure();
    *out = file;
    return CTI_SUCCESS;
}

int output_check(FILE *out)
{
    if (!ferror(out)) return CTI_SUCCESS;
    errno = 0;
    fputc('\n', out); /* errno is long gone, and writing again brings it back */
    fflush(out);
    return write_failure();
}

int output_close(FILE *out, int result)
{
    if (result == CTI_SUCCESS) result = output_check(out);
    if ((out == stdout ? fflush(out) : fclose(out)) != 0 && result == CTI_SUCCESS) result = write_failure();
    if (!*draft) return result;
    if (result == CTI_SUCCESS && rename(draft, target) != 0) result = write_failure();
    if (result != CTI_SUCCESS) (void)unlink(draft);
    return result;
}
