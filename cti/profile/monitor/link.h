/* Frames over a socket that never blocks past a deadline and never raises SIGPIPE. A frame is its size, in four bytes
 * with the highest first, and then that many bytes.
 *
 * Deadlines are on CTI_Time(), and 0 only tries. CTI_ERR_TIMEOUT loses nothing and sets no text: call again. */
#ifndef CTI_PROFILE_MONITOR_LINK_H
#define CTI_PROFILE_MONITOR_LINK_H

#include "cti/profile/codec.h"

#include <netdb.h>

enum { CTI_NS_PER_MS = 1000000 };

typedef struct {
    int socket; /* -1 once it is closed */
    cti_writer outgoing;
    size_t sent;
    uint32_t header;
    char *incoming;
    size_t received; /* of the header and the frame together */
} cti_link;

/* Starts to connect. A failure to do so shows in a later call. */
int cti_link_connect(cti_link *link, const struct addrinfo *address);

/* A link on a connected socket, which it takes over. */
cti_link cti_link_of(int socket);

/* Ends the writer, and queues its bytes as a frame. */
int cti_link_queue(cti_link *link, cti_writer *frame);
int cti_link_flush(cti_link *link, uint64_t deadline);

/* The caller frees the frame. One that passes the limit is refused on its header alone. */
int cti_link_receive(cti_link *link, size_t limit, uint64_t deadline, cti_blob *frame);

void cti_link_close(cti_link *link);

/* Rounded up, for poll(). */
int cti_milliseconds_until(uint64_t deadline);

/* Fails with the text of errno. */
int cti_fail_system(const char *action, const char *object);

#endif
