#include "cti/monitor/connection.h"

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

cti_connection cti_connection_of(int socket)
{
    const int yes = 1;
    (void)setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    return (cti_connection){.socket = socket};
}

int cti_connection_connect(cti_connection *connection, const struct addrinfo *address)
{
    const int made = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (made < 0) return cti_fail_system("open", "a socket");
    *connection = cti_connection_of(made);
    if (connect(made, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS) return CTI_SUCCESS;
    return cti_fail_system("connect to", "its address");
}

void cti_connection_close(cti_connection *connection)
{
    if (connection->socket >= 0) close(connection->socket);
    free(connection->outgoing.bytes.items);
    free(connection->incoming);
    *connection = (cti_connection){.socket = -1};
}

/* After a transfer that failed: succeeds if it is worth trying again. */
static int await(const cti_connection *connection, short events, uint64_t deadline)
{
    if (errno == EINTR) return CTI_SUCCESS;
    if (errno != EAGAIN) return CTI_FAIL(CTI_ERR_PEER, "%s", strerror(errno));
    const int milliseconds = cti_milliseconds_until(deadline);
    if (milliseconds == 0) return CTI_ERR_TIMEOUT;
    (void)poll(&(struct pollfd){.fd = connection->socket, .events = events}, 1, milliseconds);
    return CTI_SUCCESS;
}

int cti_connection_queue(cti_connection *connection, cti_writer *packet)
{
    const uint32_t header = htonl((uint32_t)packet->bytes.count);
    if (packet->status != CTI_SUCCESS) connection->outgoing.status = packet->status;
    cti_write(&connection->outgoing, &header, sizeof header);
    cti_write(&connection->outgoing, packet->bytes.items, packet->bytes.count);
    free(packet->bytes.items);
    *packet = (cti_writer){0};
    return connection->outgoing.status;
}

int cti_connection_flush(cti_connection *connection, uint64_t deadline)
{
    while (connection->sent < connection->outgoing.bytes.count) {
        const ssize_t sent = send(connection->socket, connection->outgoing.bytes.items + connection->sent,
                                  connection->outgoing.bytes.count - connection->sent, MSG_NOSIGNAL);
        if (sent >= 0)
            connection->sent += (size_t)sent;
        else
            CTI_TRY(await(connection, POLLOUT, deadline));
    }
    connection->sent = connection->outgoing.bytes.count = 0;
    return CTI_SUCCESS;
}

/* Fills a buffer that holds the packet's bytes from `start` on. */
static int fill(cti_connection *connection, char *buffer, size_t start, size_t size, uint64_t deadline)
{
    while (connection->received < start + size) {
        const ssize_t got =
            recv(connection->socket, buffer + (connection->received - start), start + size - connection->received, 0);
        if (got == 0) return CTI_FAIL(CTI_ERR_PEER, "the connection was closed");
        if (got > 0)
            connection->received += (size_t)got;
        else
            CTI_TRY(await(connection, POLLIN, deadline));
    }
    return CTI_SUCCESS;
}

int cti_connection_receive(cti_connection *connection, size_t limit, uint64_t deadline, cti_blob *packet)
{
    CTI_TRY(fill(connection, (char *)&connection->header, 0, sizeof connection->header, deadline));
    const size_t size = ntohl(connection->header);
    if (size > limit) return CTI_FAIL(CTI_ERR_LIMIT, "a message of %zu bytes passes the limit of %zu", size, limit);
    if (!connection->incoming) connection->incoming = malloc(size + 1);
    if (!connection->incoming) return CTI_OUT_OF_MEMORY();
    CTI_TRY(fill(connection, connection->incoming, sizeof connection->header, size, deadline));
    *packet = (cti_blob){connection->incoming, size};
    connection->incoming = NULL;
    connection->received = 0;
    return CTI_SUCCESS;
}
