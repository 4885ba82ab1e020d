#include "cti/profile/monitor/link.h"

#include "cti/runtime.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int cti_fail_system(const char *action, const char *object)
{
    return CTI_FAIL(CTI_ERR_SYSTEM, "cannot %s %s: %s", action, object, strerror(errno));
}

int cti_milliseconds_until(uint64_t deadline)
{
    const uint64_t now = CTI_Time();
    return deadline > now ? (int)((deadline - now + CTI_NS_PER_MS - 1) / CTI_NS_PER_MS) : 0;
}

cti_link cti_link_of(int socket)
{
    const int yes = 1;
    (void)setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    return (cti_link){.socket = socket};
}

int cti_link_connect(cti_link *link, const struct addrinfo *address)
{
    const int made = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (made < 0) return cti_fail_system("open", "a socket");
    *link = cti_link_of(made);
    if (connect(made, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS) return CTI_SUCCESS;
    return cti_fail_system("connect to", "its address");
}

void cti_link_close(cti_link *link)
{
    if (link->socket >= 0) close(link->socket);
    free(link->outgoing.bytes.items);
    free(link->incoming);
    *link = (cti_link){.socket = -1};
}

/* After a transfer that failed: succeeds if it is worth trying again. */
static int await(const cti_link *link, short events, uint64_t deadline)
{
    if (errno == EINTR) return CTI_SUCCESS;
    if (errno != EAGAIN) return CTI_FAIL(CTI_ERR_PEER, "%s", strerror(errno));
    const int milliseconds = cti_milliseconds_until(deadline);
    if (milliseconds == 0) return CTI_ERR_TIMEOUT;
    (void)poll(&(struct pollfd){.fd = link->socket, .events = events}, 1, milliseconds);
    return CTI_SUCCESS;
}

int cti_link_queue(cti_link *link, cti_writer *frame)
{
    const uint32_t header = htonl((uint32_t)frame->bytes.count);
    if (frame->status != CTI_SUCCESS) link->outgoing.status = frame->status;
    cti_write(&link->outgoing, &header, sizeof header);
    cti_write(&link->outgoing, frame->bytes.items, frame->bytes.count);
    free(frame->bytes.items);
    *frame = (cti_writer){0};
    return link->outgoing.status;
}

int cti_link_flush(cti_link *link, uint64_t deadline)
{
    while (link->sent < link->outgoing.bytes.count) {
        const ssize_t sent = send(link->socket, link->outgoing.bytes.items + link->sent,
                                  link->outgoing.bytes.count - link->sent, MSG_NOSIGNAL);
        if (sent >= 0)
            link->sent += (size_t)sent;
        else
            CTI_TRY(await(link, POLLOUT, deadline));
    }
    link->sent = link->outgoing.bytes.count = 0;
    return CTI_SUCCESS;
}

/* Fills a buffer that holds the frame's bytes from `start` on. */
static int fill(cti_link *link, char *buffer, size_t start, size_t size, uint64_t deadline)
{
    while (link->received < start + size) {
        const ssize_t got = recv(link->socket, buffer + (link->received - start), start + size - link->received, 0);
        if (got == 0) return CTI_FAIL(CTI_ERR_PEER, "the connection was closed");
        if (got > 0)
            link->received += (size_t)got;
        else
            CTI_TRY(await(link, POLLIN, deadline));
    }
    return CTI_SUCCESS;
}

int cti_link_receive(cti_link *link, size_t limit, uint64_t deadline, cti_blob *frame)
{
    CTI_TRY(fill(link, (char *)&link->header, 0, sizeof link->header, deadline));
    const size_t size = ntohl(link->header);
    if (size > limit) return CTI_FAIL(CTI_ERR_LIMIT, "a message of %zu bytes passes the limit of %zu", size, limit);
    if (!link->incoming) link->incoming = malloc(size + 1);
    if (!link->incoming) return CTI_OUT_OF_MEMORY();
    CTI_TRY(fill(link, link->incoming, sizeof link->header, size, deadline));
    *frame = (cti_blob){link->incoming, size};
    link->incoming = NULL;
    link->received = 0;
    return CTI_SUCCESS;
}
