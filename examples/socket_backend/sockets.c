/* A whole backend, for processes on one machine: each rank has one Unix datagram socket, which is reliable and keeps
 * order. It needs nothing but the installed header:
 *
 *     cc -shared -fPIC $(pkg-config --cflags cti) -o cti-sockets.so sockets.c
 *     CTI_BACKEND_PATH=$PWD ./launch.sh 4 cti-conformance
 */
#include <cti/backend.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { FRAME_LIMIT = 32768 };

typedef struct {
    int64_t sender; /* 8 bytes, which keeps the frame aligned */
    char frame[FRAME_LIMIT];
} datagram;

typedef struct {
    const CTI_Backend_host *host;
    const char *folder;
    int socket;
    datagram outgoing, incoming;
} endpoint;

/* What launch.sh put in the environment, or -1. */
static int launch_number(const char *name)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : -1;
}

static struct sockaddr_un address_of(const endpoint *self, int rank)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/%d", self->folder, rank);
    return address;
}

static int sockets_probe(const CTI_Backend_host *host, char *detail, size_t detail_size)
{
    (void)host;
    snprintf(detail, detail_size, "Unix datagram sockets");
    return CTI_SUCCESS;
}

static int sockets_close(void *state)
{
    endpoint *self = state;
    if (self->socket >= 0) close(self->socket);
    free(self);
    return CTI_SUCCESS;
}

static int sockets_open(const CTI_Backend_host *host, const void *origin, CTI_Backend_job *job, void **state)
{
    (void)origin;
    const char *folder = getenv("SOCKETS_FOLDER");
    job->rank = launch_number("SOCKETS_RANK");
    job->size = launch_number("SOCKETS_SIZE");
    job->frame_limit = FRAME_LIMIT;
    if (!folder || job->rank < 0 || job->rank >= job->size)
        return host->fail(CTI_ERR_BACKEND, "the sockets backend needs its launch.sh");
    if (strlen(folder) + sizeof "/2147483647" > sizeof(struct sockaddr_un){0}.sun_path)
        return host->fail(CTI_ERR_LIMIT, "%s is too long a path for sockets", folder);

    endpoint *self = malloc(sizeof *self);
    if (!self) return host->fail(CTI_ERR_MEMORY, "out of memory");
    *self = (endpoint){.host = host, .folder = folder, .outgoing.sender = job->rank};
    self->socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const struct sockaddr_un address = address_of(self, job->rank);
    if (self->socket < 0 || bind(self->socket, (const struct sockaddr *)&address, sizeof address) != 0) {
        const int result = host->fail(CTI_ERR_SYSTEM, "cannot bind %s: %s", address.sun_path, strerror(errno));
        sockets_close(self);
        return result;
    }
    *state = self;
    return CTI_SUCCESS;
}

static int sockets_send(void *state, int peer, const void *header, size_t header_size, const void *payload,
                        size_t payload_size)
{
    endpoint *self = state;
    memcpy(self->outgoing.frame, header, header_size);
    if (payload_size) memcpy(self->outgoing.frame + header_size, payload, payload_size);
    const size_t size = offsetof(datagram, frame) + header_size + payload_size;
    const struct sockaddr_un address = address_of(self, peer);
    if (sendto(self->socket, &self->outgoing, size, 0, (const struct sockaddr *)&address, sizeof address) >= 0)
        return CTI_SUCCESS;
    if (errno == EAGAIN || errno == ENOENT) return CTI_BACKEND_BUSY; /* the peer is full, or not there yet */
    return self->host->fail(CTI_ERR_PEER, "cannot send to rank %d: %s", peer, strerror(errno));
}

static int sockets_progress(void *state)
{
    endpoint *self = state;
    const ssize_t size = recv(self->socket, &self->incoming, sizeof self->incoming, 0);
    if (size < 0)
        return errno == EAGAIN ? CTI_SUCCESS : self->host->fail(CTI_ERR_BACKEND, "cannot receive: %s", strerror(errno));
    self->host->deliver(self->host->core, (int)self->incoming.sender, self->incoming.frame,
                        (size_t)size - offsetof(datagram, frame));
    return CTI_SUCCESS;
}

/* The core then ends this process, and launch.sh the others. */
static void sockets_abort(void *state, int code)
{
    (void)state, (void)code;
}

const CTI_Backend CTI_Backend_module = {
    .size = sizeof(CTI_Backend),
    .abi = CTI_BACKEND_ABI,
    .name = "sockets",
    .probe = sockets_probe,
    .open = sockets_open,
    .send = sockets_send,
    .progress = sockets_progress,
    .abort = sockets_abort,
    .close = sockets_close,
};
