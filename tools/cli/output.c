#include "tools/cli/output.h"

#include "cti/base/checked.h"
#include "cti/base/status.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const char standard_name[] = "standard output";
static const char *shown_name = standard_name;
static char target[PATH_MAX];
static char draft[PATH_MAX]; /* empty when writing in place */
static atomic_bool creating_draft;
static bool handles_signals;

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

/* The handler stays in place until the draft is gone, since a second signal may reach another thread meanwhile. */
static void discard_and_die(int signal_number)
{
    while (creating_draft) continue;
    (void)unlink(draft);
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static bool ends_process(int signal_number)
{
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < CTI_LENGTH(harmless); i++)
        if (signal_number == harmless[i]) return false;
    return true;
}

/* Signals that are ignored, as under nohup, or that a library handles, are left as they are. */
static void discard_on_signals(void)
{
    const struct sigaction discard = {.sa_handler = discard_and_die};
    for (int number = 1; number < NSIG; number++) {
        struct sigaction earlier;
        if (ends_process(number) && sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            (void)sigaction(number, &discard, NULL);
    }
}

/* mkstemp ignores the umask, and finding that out would clear it for a moment, for a caller's other threads too. */
static int create_under_new_name(mode_t mode)
{
    for (;;) {
        uint8_t bytes[3];
        char name[sizeof ".cti-XXXXXX"];
        if (getentropy(bytes, sizeof bytes) != 0) return -1;
        (void)snprintf(name, sizeof name, ".cti-%02x%02x%02x", bytes[0], bytes[1], bytes[2]);
        memcpy(draft, target, sizeof draft);
        if (!move_beside(draft, name)) return -1;
        const int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
}

/* A signal that comes while the file is being made waits: in this thread by the mask, and in others by the flag. */
static int create_draft(mode_t mode)
{
    sigset_t all, earlier;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &earlier);
    creating_draft = true;
    if (handles_signals) discard_on_signals();
    const int descriptor = create_under_new_name(mode);
    if (descriptor < 0) *draft = '\0';
    creating_draft = false;
    (void)pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return descriptor;
}

/* `earlier` is the file that it will replace, or NULL. */
static FILE *open_draft(const struct stat *earlier)
{
    const mode_t mode = earlier ? earlier->st_mode & ACCESSPERMS : DEFFILEMODE;
    const int descriptor = create_draft(mode);
    if (descriptor < 0) return NULL;
    if (earlier) (void)fchmod(descriptor, mode); /* some file systems have no modes */
    return fdopen(descriptor, "w");
}

static FILE *open_path(const char *path)
{
    struct stat earlier;
    if (!find_target(path)) return NULL;
    if (stat(target, &earlier) != 0) return errno == ENOENT ? open_draft(NULL) : NULL;
    if (names_descriptor(target) || !S_ISREG(earlier.st_mode)) return fopen(target, "a");
    return access(target, W_OK) == 0 ? open_draft(&earlier) : NULL;
}

#define TAU_THREAD ".?(-)+([0-9]).+([0-9]).+([0-9])"

static bool is_named(const char *path, const char *pattern)
{
    return fnmatch(pattern, basename(path), FNM_EXTMATCH) == 0;
}

/* Going by the name covers every file of an input, however many it has, without looking at any of them. TAU profiles
 * with another prefix than the usual ones are read only if the user names one of them. */
static bool has_name_of_input(const char *path, char *const inputs[])
{
    for (; inputs && *inputs; inputs++)
        if (is_named(*inputs, "*" TAU_THREAD "?(.gz)") && is_named(path, "*" TAU_THREAD "?(.gz)")) return true;
    return is_named(path, "@(*.@(otf2|def|evt|snap|marker|thumb|trc|edf|cubex)|tauprofile.xml|"
                          "?(sel_)@(profile|dump)?(__*__)" TAU_THREAD ")?(.gz)");
}

static bool holds_input(const char *path, char *const inputs[])
{
    struct stat file, input;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    for (char *const *each = inputs; each && *each; each++)
        if (stat(*each, &input) == 0 && input.st_dev == file.st_dev && input.st_ino == file.st_ino) return true;
    char real[PATH_MAX];
    return has_name_of_input(path, inputs) || (realpath(path, real) && has_name_of_input(real, inputs));
}

/* Leaves nothing behind for the next output of this process. */
static int end_output(int result)
{
    shown_name = standard_name;
    *draft = '\0';
    return result;
}

void output_handle_signals(void)
{
    handles_signals = true;
    (void)signal(SIGXFSZ, SIG_IGN); /* so that passing the file size limit is a write error */
}

int output_open(const char *path, char *const inputs[], FILE **out)
{
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        *out = stdout;
        return CTI_SUCCESS;
    }
    if (holds_input(path, inputs))
        return CTI_FAIL(CTI_ERR_ARGUMENT, "-o %s would overwrite a file of a trace or profile; choose another name",
                        path);
    shown_name = path;
    FILE *file = open_path(path);
    if (!file) return end_output(write_failure());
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
    if (*draft && result == CTI_SUCCESS && rename(draft, target) != 0) result = write_failure();
    if (*draft && result != CTI_SUCCESS) (void)unlink(draft);
    return end_output(result);
}
