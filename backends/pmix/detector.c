#include "backends/pmix/detector.h"

#include "backends/pmix/thread.h"
#include "cti/base/clock.h"
#include "cti/base/status.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { QUERY_SECONDS = 1, CHECK_ATTEMPTS = 4, LEAVE_SECONDS = 3 };

typedef struct {
    cti_detector_contact contact;
    uint64_t asked_at, query_after;
    bool wanted;
    bool dead;
} peer_record;

struct cti_detector {
    int rank;
    int size;
    int listener;
    uint64_t token;
    cti_thread answerer, asker;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t asked;
    bool stopping;
    uint64_t unawaited_query_after;
    peer_record *peers;
    unsigned char *finalised; /* a bit for each rank */
    size_t set_size;
};

static bool has_finalised(cti_detector *detector, int rank)
{
    pthread_mutex_lock(&detector->lock);
    const bool found = detector->finalised[rank / CHAR_BIT] >> rank % CHAR_BIT & 1;
    pthread_mutex_unlock(&detector->lock);
    return found;
}

/* What each side of a query sends: a token, and the set of ranks that it knows to have finalised. */
typedef struct {
    uint64_t token;
    unsigned char set[];
} report;

/* Sets both this rank's set and the report's to their union. */
static void merge(cti_detector *detector, report *other)
{
    pthread_mutex_lock(&detector->lock);
    for (size_t i = 0; i < detector->set_size; i++) other->set[i] = detector->finalised[i] |= other->set[i];
    pthread_mutex_unlock(&detector->lock);
}

/* These give 0 or an errno value. */
static int write_report(const cti_detector *detector, int connection, uint64_t token, report *message)
{
    const size_t size = sizeof *message + detector->set_size;
    message->token = token;
    const ssize_t sent = send(connection, message, size, MSG_NOSIGNAL);
    return sent < 0 ? errno : (size_t)sent == size ? 0 : ETIMEDOUT;
}

static int read_report(const cti_detector *detector, int connection, uint64_t token, report *message)
{
    const size_t size = sizeof *message + detector->set_size;
    const ssize_t received = recv(connection, message, size, MSG_WAITALL);
    if (received < 0) return errno == EAGAIN ? ETIMEDOUT : errno;
    return (size_t)received == size && message->token == token ? 0 : ECONNRESET;
}

static void limit_waits(int connection)
{
    const struct timeval limit = {.tv_sec = QUERY_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

static socklen_t size_of(const cti_ip_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

static void *answer_queries(void *arg)
{
    cti_detector *detector = arg;
    for (;;) {
        const int connection = accept4(detector->listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) {
            if (errno == EINVAL) return NULL; /* shut down */
            cti_clock_nap(10 * CTI_MILLISECOND);
            continue;
        }
        limit_waits(connection);
        report *message = malloc(sizeof *message + detector->set_size);
        if (message && read_report(detector, connection, detector->token, message) == 0) {
            merge(detector, message);
            write_report(detector, connection, ~detector->token, message);
        }
        free(message);
        close(connection);
    }
}

static int exchange_reports(cti_detector *detector, int connection, const cti_detector_contact *contact,
                            report *message)
{
    /* Ending with a reset leaves neither side a port in TIME_WAIT. */
    const struct linger reset = {.l_onoff = 1};
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    limit_waits(connection);
    if (connect(connection, &contact->address.any, size_of(&contact->address)) != 0)
        return errno == EINPROGRESS ? ETIMEDOUT : errno;
    merge(detector, message);
    int code = write_report(detector, connection, contact->token, message);
    if (code == 0) code = read_report(detector, connection, ~contact->token, message);
    if (code == 0) merge(detector, message);
    return code;
}

static int query_once(cti_detector *detector, int peer)
{
    const cti_detector_contact *contact = &detector->peers[peer].contact;
    const int connection = socket(contact->address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return errno;
    report *message = calloc(1, sizeof *message + detector->set_size);
    const int code = message ? exchange_reports(detector, connection, contact, message) : ENOMEM;
    free(message);
    close(connection);
    return code;
}

/* Exchanges reports with a peer. ECONNREFUSED means that it is gone, and any other error is inconclusive. One reset
 * may be chance, but three in a row mean that another program now owns the port. */
static int query(cti_detector *detector, int peer)
{
    const sigset_t previous = cti_thread_block_signals(); /* or a sampling profiler would interrupt every attempt */
    int code = ECONNRESET;
    for (int attempt = 0; attempt < 3 && (code == ECONNRESET || code == EPIPE); attempt++)
        code = query_once(detector, peer);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return code == ECONNRESET || code == EPIPE ? ECONNREFUSED : code;
}

/* If a peer that is gone had finalised, the next rank after it that is still running has been told so. */
static bool has_died(cti_detector *detector, int peer)
{
    if (query(detector, peer) != ECONNREFUSED) return false;
    for (int next = (peer + 1) % detector->size; next != detector->rank; next = (next + 1) % detector->size) {
        if (has_finalised(detector, peer)) return false;
        if (has_finalised(detector, next)) continue;
        const int code = query(detector, next);
        if (code != 0 && code != ECONNREFUSED) return false;
        if (code == 0 && !has_finalised(detector, next)) break;
    }
    return !has_finalised(detector, peer);
}

static void *query_peers(void *arg)
{
    cti_detector *detector = arg;
    pthread_mutex_lock(&detector->lock);
    for (int peer = 0, unwanted = 0; !detector->stopping; peer = (peer + 1) % detector->size) {
        peer_record *other = &detector->peers[peer];
        if (other->wanted) {
            pthread_mutex_unlock(&detector->lock);
            const bool dead = has_died(detector, peer);
            pthread_mutex_lock(&detector->lock);
            other->dead = dead;
            other->wanted = false;
            other->query_after = cti_clock_now() + CTI_SECOND;
            unwanted = 0;
        } else if (++unwanted == detector->size) {
            pthread_cond_wait(&detector->asked, &detector->lock);
            unwanted = 0;
        }
    }
    pthread_mutex_unlock(&detector->lock);
    return NULL;
}

/* A peer that the core asks about often is one that it awaits. All others together get ten queries a second. */
CTI_Peer_state cti_detector_state(cti_detector *detector, int peer)
{
    if (has_finalised(detector, peer)) return CTI_PEER_CLOSED;
    pthread_mutex_lock(&detector->lock);
    peer_record *other = &detector->peers[peer];
    const bool dead = other->dead;
    const uint64_t now = cti_clock_now();
    const bool awaited = now - other->asked_at < CTI_SECOND / 2;
    other->asked_at = now;
    if (!dead && !other->wanted && now >= other->query_after && (awaited || now >= detector->unawaited_query_after)) {
        if (!awaited) detector->unawaited_query_after = now + CTI_SECOND / 10;
        other->wanted = true;
        pthread_cond_signal(&detector->asked);
    }
    pthread_mutex_unlock(&detector->lock);
    return dead ? CTI_PEER_DEAD : CTI_PEER_ALIVE;
}

const char *cti_detector_check(cti_detector *detector, int peer)
{
    int code = ETIMEDOUT;
    for (int attempt = 0; attempt < CHECK_ATTEMPTS && code == ETIMEDOUT; attempt++) code = query(detector, peer);
    return code == 0 ? NULL : strerror(code);
}

void cti_detector_leave(cti_detector *detector)
{
    pthread_mutex_lock(&detector->lock);
    detector->finalised[detector->rank / CHAR_BIT] |= (unsigned char)(1U << detector->rank % CHAR_BIT);
    pthread_mutex_unlock(&detector->lock);

    const uint64_t deadline = cti_clock_deadline(LEAVE_SECONDS * CTI_SECOND);
    for (int next = (detector->rank + 1) % detector->size; next != detector->rank && cti_clock_now() < deadline;
         next = (next + 1) % detector->size)
        if (!has_finalised(detector, next) && query(detector, next) == 0 && !has_finalised(detector, next)) return;
}

static int start(const CTI_Backend_host *host, cti_detector *detector, cti_detector_contact *contact)
{
    detector->peers = calloc((size_t)detector->size, sizeof *detector->peers);
    detector->finalised = calloc(detector->set_size, 1);
    if (!detector->peers || !detector->finalised) return host->fail(CTI_ERR_MEMORY, "out of memory");

    struct sockaddr *address = &contact->address.any;
    socklen_t size = size_of(&contact->address);
    *(address->sa_family == AF_INET ? &contact->address.v4.sin_port : &contact->address.v6.sin6_port) = 0;
    detector->listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (detector->listener < 0 || bind(detector->listener, address, size) != 0 ||
        listen(detector->listener, SOMAXCONN) != 0 || getsockname(detector->listener, address, &size) != 0 ||
        getentropy(&contact->token, sizeof contact->token) != 0)
        return host->fail(CTI_ERR_SYSTEM, "cannot listen for other nodes: %s", strerror(errno));
    detector->token = contact->token;
    CTI_TRY(cti_thread_start(host, "cti-answer", answer_queries, detector, &detector->answerer));
    return cti_thread_start(host, "cti-ask", query_peers, detector, &detector->asker);
}

int cti_detector_open(const CTI_Backend_host *host, int rank, int size, const cti_ip_address *interface,
                      cti_detector_contact *contact, cti_detector **made)
{
    cti_detector *detector = malloc(sizeof *detector);
    if (!detector) return host->fail(CTI_ERR_MEMORY, "out of memory");
    *detector = (cti_detector){.rank = rank,
                               .size = size,
                               .listener = -1,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .asked = PTHREAD_COND_INITIALIZER,
                               .set_size = (size_t)size / CHAR_BIT + 1};
    contact->address = *interface;
    const int result = start(host, detector, contact);
    if (result == CTI_SUCCESS)
        *made = detector;
    else
        cti_detector_free(detector);
    return result;
}

void cti_detector_add_peer(cti_detector *detector, int peer, const cti_detector_contact *contact)
{
    detector->peers[peer].contact = *contact;
}

void cti_detector_free(cti_detector *detector)
{
    pthread_mutex_lock(&detector->lock);
    detector->stopping = true;
    pthread_cond_signal(&detector->asked);
    pthread_mutex_unlock(&detector->lock);
    if (detector->listener >= 0) shutdown(detector->listener, SHUT_RDWR);
    cti_thread_join(&detector->answerer);
    cti_thread_join(&detector->asker);
    if (detector->listener >= 0) close(detector->listener);
    free(detector->peers);
    free(detector->finalised);
    free(detector);
}
