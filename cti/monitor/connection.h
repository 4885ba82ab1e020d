/* Packets over a socket that never blocks past a deadline and never raises SIGPIPE. A packet is its size, in four bytes
 * with the highest first, and then that many bytes.
 *
 * Deadlines are on CTI_Time(), and 0 only tries. CTI_ERR_TIMEOUT loses nothing and sets no text: call again. */
#ifndef CTI_MONITOR_CONNECTION_H
#define CTI_MONITOR_CONNECTION_H

#include "cti/profile/model/codec.h"

#include <netdb.h>

enum { CTI_NS_PER_MS = 1000000 };

typedef struct {
    int socket; /* -1 once it is closed */
    cti_writer outgoing;
    size_t sent;
    uint32_t header;
    char *incoming;
    size_t received; /* of the header and the packet together */
} cti_connection;

/* Starts to connect. A failure to do so shows in a later call. */
int cti_connection_connect(cti_connection *connection, const struct addrinfo *address);

/* A connection on a connected socket, which it takes over. */
cti_connection cti_connection_of(int socket);

/* Ends the writer, and queues its bytes as a packet. */
int cti_connection_queue(cti_connection *connection, cti_writer *packet);
int cti_connection_flush(cti_connection *connection, uint64_t deadline);

/* The caller frees the packet. One that passes the limit is refused on its header alone. */
int cti_connection_receive(cti_connection *connection, size_t limit, uint64_t deadline, cti_blob *packet);

void cti_connection_close(cti_connection *connection);

/* Rounded up, for poll(). */
int cti_milliseconds_until(uint64_t deadline);

/* Fails with the text of errno. */
int cti_fail_system(const char *action, const char *object);

#endif
