#include "backends/pmix/lifeline.h"

#include "backends/pmix/thread.h"
#include "cti/base/clock.h"
#include "cti/base/status.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { VISIT_SECONDS = 1, CHECK_ATTEMPTS = 4, LEAVE_SECONDS = 3 };

typedef struct {
    cti_lifeline_card card;
    uint64_t asked_at, visit_after;
    bool wanted;
    bool dead;
} contact;

struct cti_lifeline {
    int rank;
    int size;
    int listener;
    uint64_t token;
    cti_thread answerer, asker;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t asked;
    bool stopping;
    uint64_t casual_visit_after;
    contact *contacts;
    unsigned char *finalised; /* a bit for each rank */
    size_t set_size;
};

static bool has_finalised(cti_lifeline *lifeline, int rank)
{
    pthread_mutex_lock(&lifeline->lock);
    const bool found = lifeline->finalised[rank / CHAR_BIT] >> rank % CHAR_BIT & 1;
    pthread_mutex_unlock(&lifeline->lock);
    return found;
}

/* Both sides of a visit send a token and their set. */
typedef struct {
    uint64_t token;
    unsigned char set[];
} greeting;

/* Leaves the union in both. */
static void merge(cti_lifeline *lifeline, greeting *other)
{
    pthread_mutex_lock(&lifeline->lock);
    for (size_t i = 0; i < lifeline->set_size; i++) other->set[i] = lifeline->finalised[i] |= other->set[i];
    pthread_mutex_unlock(&lifeline->lock);
}

/* These give 0 or an errno value. */
static int write_greeting(const cti_lifeline *lifeline, int connection, uint64_t token, greeting *message)
{
    const size_t size = sizeof *message + lifeline->set_size;
    message->token = token;
    const ssize_t sent = send(connection, message, size, MSG_NOSIGNAL);
    return sent < 0 ? errno : (size_t)sent == size ? 0 : ETIMEDOUT;
}

static int read_greeting(const cti_lifeline *lifeline, int connection, uint64_t token, greeting *message)
{
    const size_t size = sizeof *message + lifeline->set_size;
    const ssize_t received = recv(connection, message, size, MSG_WAITALL);
    if (received < 0) return errno == EAGAIN ? ETIMEDOUT : errno;
    return (size_t)received == size && message->token == token ? 0 : ECONNRESET;
}

static void limit_waits(int connection)
{
    const struct timeval limit = {.tv_sec = VISIT_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

static socklen_t size_of(const cti_ip_address *address)
{
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

static void *answer_visits(void *arg)
{
    cti_lifeline *lifeline = arg;
    for (;;) {
        const int connection = accept4(lifeline->listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) {
            if (errno == EINVAL) return NULL; /* shut down */
            cti_clock_nap(10 * CTI_MILLISECOND);
            continue;
        }
        limit_waits(connection);
        greeting *message = malloc(sizeof *message + lifeline->set_size);
        if (message && read_greeting(lifeline, connection, lifeline->token, message) == 0) {
            merge(lifeline, message);
            write_greeting(lifeline, connection, ~lifeline->token, message);
        }
        free(message);
        close(connection);
    }
}

static int converse(cti_lifeline *lifeline, int connection, const cti_lifeline_card *card, greeting *message)
{
    /* Ending with a reset leaves neither side a port in TIME_WAIT. */
    const struct linger reset = {.l_onoff = 1};
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    limit_waits(connection);
    if (connect(connection, &card->address.any, size_of(&card->address)) != 0)
        return errno == EINPROGRESS ? ETIMEDOUT : errno;
    merge(lifeline, message);
    int code = write_greeting(lifeline, connection, card->token, message);
    if (code == 0) code = read_greeting(lifeline, connection, ~card->token, message);
    if (code == 0) merge(lifeline, message);
    return code;
}

static int visit_once(cti_lifeline *lifeline, int peer)
{
    const cti_lifeline_card *card = &lifeline->contacts[peer].card;
    const int connection = socket(card->address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return errno;
    greeting *message = calloc(1, sizeof *message + lifeline->set_size);
    const int code = message ? converse(lifeline, connection, card, message) : ENOMEM;
    free(message);
    close(connection);
    return code;
}

/* Shares sets with a peer. ECONNREFUSED means that it is gone, and any other error means nothing. A visit may be cut
 * short by chance, but one that is each time has met the port's next owner. */
static int visit(cti_lifeline *lifeline, int peer)
{
    const sigset_t previous = cti_thread_block_signals(); /* or a sampling profiler would interrupt every attempt */
    int code = ECONNRESET;
    for (int attempt = 0; attempt < 3 && (code == ECONNRESET || code == EPIPE); attempt++)
        code = visit_once(lifeline, peer);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return code == ECONNRESET || code == EPIPE ? ECONNREFUSED : code;
}

/* Sets move forward round the ring of ranks, so the first rank after a gone one that is staying knows how it went. */
static bool has_died(cti_lifeline *lifeline, int peer)
{
    if (visit(lifeline, peer) != ECONNREFUSED) return false;
    for (int witness = (peer + 1) % lifeline->size; witness != lifeline->rank;
         witness = (witness + 1) % lifeline->size) {
        if (has_finalised(lifeline, peer)) return false;
        if (has_finalised(lifeline, witness)) continue;
        const int code = visit(lifeline, witness);
        if (code != 0 && code != ECONNREFUSED) return false;
        if (code == 0 && !has_finalised(lifeline, witness)) break;
    }
    return !has_finalised(lifeline, peer);
}

static void *ask_after_peers(void *arg)
{
    cti_lifeline *lifeline = arg;
    pthread_mutex_lock(&lifeline->lock);
    for (int peer = 0, unwanted = 0; !lifeline->stopping; peer = (peer + 1) % lifeline->size) {
        contact *other = &lifeline->contacts[peer];
        if (other->wanted) {
            pthread_mutex_unlock(&lifeline->lock);
            const bool dead = has_died(lifeline, peer);
            pthread_mutex_lock(&lifeline->lock);
            other->dead = dead;
            other->wanted = false;
            other->visit_after = cti_clock_now() + CTI_SECOND;
            unwanted = 0;
        } else if (++unwanted == lifeline->size) {
            pthread_cond_wait(&lifeline->asked, &lifeline->lock);
            unwanted = 0;
        }
    }
    pthread_mutex_unlock(&lifeline->lock);
    return NULL;
}

/* The core asks often about the peers that it awaits, and about the rest in turns, which share a small budget. */
CTI_Peer_state cti_lifeline_state(cti_lifeline *lifeline, int peer)
{
    if (has_finalised(lifeline, peer)) return CTI_PEER_CLOSED;
    pthread_mutex_lock(&lifeline->lock);
    contact *other = &lifeline->contacts[peer];
    const bool dead = other->dead;
    const uint64_t now = cti_clock_now();
    const bool awaited = now - other->asked_at < CTI_SECOND / 2;
    other->asked_at = now;
    if (!dead && !other->wanted && now >= other->visit_after && (awaited || now >= lifeline->casual_visit_after)) {
        if (!awaited) lifeline->casual_visit_after = now + CTI_SECOND / 10;
        other->wanted = true;
        pthread_cond_signal(&lifeline->asked);
    }
    pthread_mutex_unlock(&lifeline->lock);
    return dead ? CTI_PEER_DEAD : CTI_PEER_ALIVE;
}

const char *cti_lifeline_check(cti_lifeline *lifeline, int peer)
{
    int code = ETIMEDOUT;
    for (int attempt = 0; attempt < CHECK_ATTEMPTS && code == ETIMEDOUT; attempt++) code = visit(lifeline, peer);
    return code == 0 ? NULL : strerror(code);
}

void cti_lifeline_leave(cti_lifeline *lifeline)
{
    pthread_mutex_lock(&lifeline->lock);
    lifeline->finalised[lifeline->rank / CHAR_BIT] |= (unsigned char)(1U << lifeline->rank % CHAR_BIT);
    pthread_mutex_unlock(&lifeline->lock);

    const uint64_t deadline = cti_clock_deadline(LEAVE_SECONDS * CTI_SECOND);
    for (int heir = (lifeline->rank + 1) % lifeline->size; heir != lifeline->rank && cti_clock_now() < deadline;
         heir = (heir + 1) % lifeline->size)
        if (!has_finalised(lifeline, heir) && visit(lifeline, heir) == 0 && !has_finalised(lifeline, heir)) return;
}

static int start(const CTI_Backend_host *host, cti_lifeline *lifeline, cti_lifeline_card *card)
{
    lifeline->contacts = calloc((size_t)lifeline->size, sizeof *lifeline->contacts);
    lifeline->finalised = calloc(lifeline->set_size, 1);
    if (!lifeline->contacts || !lifeline->finalised) return host->fail(CTI_ERR_MEMORY, "out of memory");

    struct sockaddr *address = &card->address.any;
    socklen_t size = size_of(&card->address);
    *(address->sa_family == AF_INET ? &card->address.v4.sin_port : &card->address.v6.sin6_port) = 0;
    lifeline->listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (lifeline->listener < 0 || bind(lifeline->listener, address, size) != 0 ||
        listen(lifeline->listener, SOMAXCONN) != 0 || getsockname(lifeline->listener, address, &size) != 0 ||
        getentropy(&card->token, sizeof card->token) != 0)
        return host->fail(CTI_ERR_SYSTEM, "cannot listen for other nodes: %s", strerror(errno));
    lifeline->token = card->token;
    CTI_TRY(cti_thread_start(host, "cti-answer", answer_visits, lifeline, &lifeline->answerer));
    return cti_thread_start(host, "cti-ask", ask_after_peers, lifeline, &lifeline->asker);
}

int cti_lifeline_open(const CTI_Backend_host *host, int rank, int size, const cti_ip_address *interface,
                      cti_lifeline_card *card, cti_lifeline **made)
{
    cti_lifeline *lifeline = malloc(sizeof *lifeline);
    if (!lifeline) return host->fail(CTI_ERR_MEMORY, "out of memory");
    *lifeline = (cti_lifeline){.rank = rank,
                               .size = size,
                               .listener = -1,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .asked = PTHREAD_COND_INITIALIZER,
                               .set_size = (size_t)size / CHAR_BIT + 1};
    card->address = *interface;
    const int result = start(host, lifeline, card);
    if (result == CTI_SUCCESS)
        *made = lifeline;
    else
        cti_lifeline_free(lifeline);
    return result;
}

void cti_lifeline_add_peer(cti_lifeline *lifeline, int peer, const cti_lifeline_card *card)
{
    lifeline->contacts[peer].card = *card;
}

void cti_lifeline_free(cti_lifeline *lifeline)
{
    pthread_mutex_lock(&lifeline->lock);
    lifeline->stopping = true;
    pthread_cond_signal(&lifeline->asked);
    pthread_mutex_unlock(&lifeline->lock);
    if (lifeline->listener >= 0) shutdown(lifeline->listener, SHUT_RDWR);
    cti_thread_join(&lifeline->answerer);
    cti_thread_join(&lifeline->asker);
    if (lifeline->listener >= 0) close(lifeline->listener);
    free(lifeline->contacts);
    free(lifeline->finalised);
    free(lifeline);
}
