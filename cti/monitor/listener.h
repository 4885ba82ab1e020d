/* The socket on which a front end waits for jobs. */
#ifndef CTI_MONITOR_LISTENER_H
#define CTI_MONITOR_LISTENER_H

#include "cti/monitor/connection_file.h"

/* Gives a socket that does not block, and how to reach it, with a new token. The caller closes a socket that is not -1,
 * even after a failure. */
int cti_listen(const char *address, int port, int *listener, cti_contact *contact);

#endif
