#include "tools/run/forward.h"

#include "cti/base/array.h"
#include "cti/base/status.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, LONGEST_LINE = 16 << 20 };

typedef CTI_ARRAY(char) Held; /* the start of a line that its pipe has not ended yet */

typedef struct {
    int descriptor;
    const Held *unfinished; /* of the pipe whose text ends the file, if that is not a whole line */
    bool interactive;
    int error;
} Destination;

/* After an error, the text is dropped. Another process that shares the descriptor may have made it non-blocking. */
static void write_all(Destination *to, const char *text, size_t size)
{
    while (size && !to->error) {
        const ssize_t written = write(to->descriptor, text, size);
        if (written >= 0)
            text += written, size -= (size_t)written;
        else if (errno == EAGAIN)
            (void)poll(&(struct pollfd){.fd = to->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            to->error = errno;
    }
}

static void write_out(Destination *to, Held *held, size_t size)
{
    if (size == 0) return;
    if (to->unfinished && to->unfinished != held) write_all(to, "\n", 1);
    write_all(to, held->items, size);
    to->unfinished = held->items[size - 1] == '\n' ? NULL : held;
    held->count -= size;
    memmove(held->items, held->items + size, held->count);
}

/* False once the pipe has ended. */
static bool copy_some(int pipe, Held *held, Destination *to, bool may_prompt)
{
    char text[READ_SIZE];
    const ssize_t got = read(pipe, text, sizeof text);
    if (got <= 0) return got < 0 && errno == EINTR;
    const size_t size = (size_t)got;
    if (CTI_ARRAY_RESERVE(held, held->count + size) != CTI_SUCCESS) {
        to->error = ENOMEM;
        return true;
    }
    const char *line_end = memrchr(memcpy(held->items + held->count, text, size), '\n', size);
    held->count += size;

    /* A short write was flushed on purpose, unlike a full buffer that happens to end inside a line. */
    const bool is_prompt = may_prompt && to->interactive && size < PIPE_BUF;
    const size_t in_lines = line_end ? (size_t)(line_end + 1 - held->items) : 0;
    write_out(to, held, is_prompt || held->count - in_lines > LONGEST_LINE ? held->count : in_lines);
    return true;
}

static bool are_one_file(int a, int b)
{
    struct stat first, second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void end_pipe(struct pollfd *pipe, Held *held, Destination *to)
{
    write_out(to, held, held->count);
    close(pipe->fd);
    pipe->fd = -1;
}

static int forward(size_t count, struct pollfd pipes[], Held held[])
{
    const bool typed = isatty(STDIN_FILENO);
    Destination out = {.descriptor = STDOUT_FILENO, .interactive = typed && isatty(STDOUT_FILENO)};
    Destination err = {.descriptor = STDERR_FILENO, .interactive = typed && isatty(STDERR_FILENO)};
    Destination *const to[] = {&out, are_one_file(STDOUT_FILENO, STDERR_FILENO) ? &out : &err};

    for (int ready = 0; (ready = poll(pipes, count, pipes[count - 1].fd < 0 ? 0 : -1)) != 0;) {
        if (ready < 0 && errno != EINTR) return CTI_FAIL(CTI_ERR_SYSTEM, "cannot wait for output: %s", strerror(errno));
        for (size_t i = 0; ready > 0 && i < count; i++) {
            if (!pipes[i].revents) continue;
            const bool is_open = copy_some(pipes[i].fd, &held[i], to[i % 2], i < 2);
            /* Closing it gives its writer the SIGPIPE that the destination would have. */
            if (!is_open || (to[i % 2]->error == EPIPE && i + 1 < count)) end_pipe(&pipes[i], &held[i], to[i % 2]);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (pipes[i].fd >= 0) end_pipe(&pipes[i], &held[i], to[i % 2]);
    if (!out.error || out.error == EPIPE) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_SYSTEM, "cannot write the ranks' output: %s", strerror(out.error));
}

int forward_lines(size_t count, const int pipes[])
{
    struct pollfd *watched = calloc(count, sizeof *watched);
    Held *held = calloc(count, sizeof *held);
    for (size_t i = 0; watched && i < count; i++) watched[i] = (struct pollfd){.fd = pipes[i], .events = POLLIN};
    const int result = watched && held ? forward(count, watched, held) : CTI_OUT_OF_MEMORY();
    for (size_t i = 0; held && i < count; i++) free(held[i].items);
    free(held);
    free(watched);
    return result;
}
