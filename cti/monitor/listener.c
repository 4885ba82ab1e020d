#include "cti/monitor/listener.h"

#include "cti/monitor/connection.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int make_token(cti_contact *contact)
{
    uint64_t random[2];
    if (getentropy(random, sizeof random) != 0) return cti_fail_system("make", "a random token");
    (void)snprintf(contact->token, sizeof contact->token, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    return CTI_SUCCESS;
}

static int describe(const struct addrinfo *at, cti_contact *contact)
{
    const int failure = getnameinfo(at->ai_addr, at->ai_addrlen, contact->address, sizeof contact->address,
                                    contact->port, sizeof contact->port, NI_NUMERICHOST | NI_NUMERICSERV);
    return failure ? CTI_FAIL(CTI_ERR_SYSTEM, "cannot name the address: %s", gai_strerror(failure)) : CTI_SUCCESS;
}

static int listen_at(struct addrinfo *at, int *listener, cti_contact *contact)
{
    CTI_TRY(describe(at, contact));
    if (strcmp(contact->address, "0.0.0.0") == 0 || strcmp(contact->address, "::") == 0)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s is no address for jobs to connect to: name one of this machine's",
                        contact->address);
    const int yes = 1;
    *listener = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(*listener, at->ai_addr, at->ai_addrlen) != 0 || listen(*listener, SOMAXCONN) != 0 ||
        getsockname(*listener, at->ai_addr, &at->ai_addrlen) != 0)
        return CTI_FAIL(CTI_ERR_SYSTEM, "cannot listen on %s port %s: %s", contact->address, contact->port,
                        strerror(errno));
    return describe(at, contact);
}

int cti_listen(const char *address, int port, int *listener, cti_contact *contact)
{
    if (port < 0 || port > UINT16_MAX) return CTI_FAIL(CTI_ERR_ARGUMENT, "%d is not a port", port);
    CTI_TRY(make_token(contact));
    (void)snprintf(contact->port, sizeof contact->port, "%d", port);
    const struct addrinfo stream = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    if (!address) address = "127.0.0.1";
    const int failure = getaddrinfo(address, contact->port, &stream, &found);
    if (failure) return CTI_FAIL(CTI_ERR_NOT_FOUND, "cannot listen on %s: %s", address, gai_strerror(failure));
    const int status = listen_at(found, listener, contact);
    freeaddrinfo(found);
    return status;
}
