#include "cti/monitor/connection.h"
#include "cti/monitor/listener.h"
#include "cti/monitor/protocol.h"
#include "cti/runtime.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLOTS = CTI_FRONTEND_MAX_CONNECTIONS, GREETING_MS = 5000 };

typedef struct {
    cti_connection connection;
    uint64_t greet_by;
    cti_blob hello;
    CTI_News about; /* points into the hello; it has no job until that has come */
} client;

struct CTI_Frontend_s {
    int listener;
    cti_contact contact;
    char *file;
    char address[sizeof(cti_contact)];
    client clients[SLOTS];
    size_t turn; /* the slot that is read first, so that no job starves another */
    uint64_t jobs;
    CTI_News news;
    char reason[CTI_ERROR_TEXT_SIZE];
};

int CTI_Frontend_open(const char *file, const char *address, int port, CTI_Frontend *made)
{
    if (!file || !made) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Frontend_open: the file or the output is null");
    CTI_Frontend frontend = calloc(1, sizeof *frontend);
    if (!frontend) return CTI_OUT_OF_MEMORY();
    frontend->listener = -1;
    for (size_t i = 0; i < SLOTS; i++) frontend->clients[i].connection.socket = -1;
    frontend->file = strdup(file);
    int status = frontend->file ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    if (status == CTI_SUCCESS) status = cti_listen(address, port, &frontend->listener, &frontend->contact);
    if (status == CTI_SUCCESS) status = cti_contact_write(file, &frontend->contact);
    if (status != CTI_SUCCESS) {
        if (frontend->listener >= 0) close(frontend->listener);
        free(frontend->file);
        free(frontend);
        return status;
    }
    (void)snprintf(frontend->address, sizeof frontend->address, "%s port %s", frontend->contact.address,
                   frontend->contact.port);
    *made = frontend;
    return CTI_SUCCESS;
}

int CTI_Frontend_close(CTI_Frontend *frontend)
{
    if (!frontend) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Frontend_close: the handle's address is null");
    CTI_Frontend ended = *frontend;
    if (!ended) return CTI_SUCCESS;
    cti_contact in_file; /* which a later front end may have taken over */
    if (cti_contact_read(ended->file, &in_file) == CTI_SUCCESS && strcmp(in_file.token, ended->contact.token) == 0)
        unlink(ended->file);
    close(ended->listener);
    for (size_t i = 0; i < SLOTS; i++) {
        cti_connection_close(&ended->clients[i].connection);
        free(ended->clients[i].hello.data);
    }
    cti_report_end(&ended->news);
    free(ended->file);
    free(ended);
    *frontend = NULL;
    return CTI_SUCCESS;
}

const char *CTI_Frontend_address(CTI_Frontend frontend)
{
    return frontend ? frontend->address : NULL;
}

static bool is_open(const client *peer)
{
    return peer->connection.socket >= 0;
}

static bool is_stranger(const client *peer)
{
    return is_open(peer) && peer->about.job == 0;
}

static CTI_News blank_news(CTI_News_kind kind)
{
    return (CTI_News){.kind = kind, .reason = "", .program = "", .backend = ""};
}

static void tell_refusal(CTI_Frontend frontend, const char *reason)
{
    (void)snprintf(frontend->reason, sizeof frontend->reason, "%s", reason);
    frontend->news = blank_news(CTI_NEWS_REFUSED);
    frontend->news.reason = frontend->reason;
}

static void tell(CTI_Frontend frontend, const client *peer, CTI_News_kind kind)
{
    frontend->news = peer->about;
    frontend->news.kind = kind;
}

static void drop(CTI_Frontend frontend, client *peer, const char *reason)
{
    cti_report_end(&frontend->news);
    tell_refusal(frontend, reason);
    if (peer->about.job) tell(frontend, peer, CTI_NEWS_LOST);
    frontend->news.reason = frontend->reason;
    cti_connection_close(&peer->connection);
}

/* A free slot, or else that of the stranger who has had longest to speak, so that strangers cannot keep jobs out. */
static client *make_room(CTI_Frontend frontend)
{
    client *oldest = NULL;
    for (client *peer = frontend->clients; peer < frontend->clients + SLOTS; peer++) {
        if (!is_open(peer)) return peer;
        if (is_stranger(peer) && (!oldest || peer->greet_by < oldest->greet_by)) oldest = peer;
    }
    if (oldest)
        drop(frontend, oldest, "it sent no token, and its place was needed");
    else
        tell_refusal(frontend, "too many jobs are connected");
    return oldest;
}

static int admit(CTI_Frontend frontend)
{
    const int socket = accept4(frontend->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) return errno == EMFILE || errno == ENFILE ? cti_fail_system("accept", "a job") : CTI_SUCCESS;
    client *peer = make_room(frontend);
    if (!peer) {
        close(socket);
        return CTI_SUCCESS;
    }
    free(peer->hello.data);
    *peer = (client){.connection = cti_connection_of(socket),
                     .greet_by = CTI_Time() + (uint64_t)GREETING_MS * CTI_NS_PER_MS,
                     .about = blank_news(CTI_NEWS_NONE)};
    return CTI_SUCCESS;
}

static int hear_stranger(CTI_Frontend frontend, client *peer)
{
    const int status = cti_connection_receive(&peer->connection, CTI_LONGEST_SMALL_PACKET, 0, &peer->hello);
    if (status == CTI_ERR_LIMIT) return CTI_FAIL(status, "it does not speak the monitor's protocol");
    if (status == CTI_ERR_TIMEOUT && CTI_Time() >= peer->greet_by)
        return CTI_FAIL(CTI_ERR_PEER, "it sent no token within %d seconds", GREETING_MS / 1000);
    CTI_TRY(status);
    CTI_TRY(cti_hello_read(peer->hello, frontend->contact.token, &peer->about));
    peer->about.job = ++frontend->jobs;
    tell(frontend, peer, CTI_NEWS_JOINED);
    return CTI_SUCCESS;
}

static int hear_job(CTI_Frontend frontend, client *peer)
{
    cti_blob packet = {0};
    CTI_TRY(cti_connection_receive(&peer->connection, CTI_FRONTEND_MAX_REPORT, 0, &packet));
    cti_cursor start = cti_cursor_of(packet);
    const bool leaving = cti_get(&start) == CTI_SAY_GOODBYE;
    tell(frontend, peer, leaving ? CTI_NEWS_LEFT : CTI_NEWS_ROUND);
    const int status = leaving ? CTI_SUCCESS : cti_report_read(packet, &frontend->news);
    free(packet.data);
    CTI_TRY(status);
    if (leaving) cti_connection_close(&peer->connection);
    peer->about.round = frontend->news.round;
    peer->about.elapsed = frontend->news.elapsed;
    return CTI_SUCCESS;
}

/* Stops at the first connection that has news. */
static void hear_all(CTI_Frontend frontend)
{
    for (size_t tried = 0; tried < SLOTS && frontend->news.kind == CTI_NEWS_NONE; tried++) {
        client *peer = &frontend->clients[frontend->turn++ % SLOTS];
        if (!is_open(peer)) continue;
        const int status = is_stranger(peer) ? hear_stranger(frontend, peer) : hear_job(frontend, peer);
        if (status != CTI_SUCCESS && status != CTI_ERR_TIMEOUT) drop(frontend, peer, CTI_Error_message());
    }
}

/* False if the deadline or a signal came first. */
static bool await_input(CTI_Frontend frontend, uint64_t deadline)
{
    struct pollfd sockets[SLOTS + 1] = {{.fd = frontend->listener, .events = POLLIN}};
    nfds_t count = 1;
    uint64_t wake = deadline;
    for (const client *peer = frontend->clients; peer < frontend->clients + SLOTS; peer++) {
        if (is_open(peer)) sockets[count++] = (struct pollfd){.fd = peer->connection.socket, .events = POLLIN};
        if (is_stranger(peer) && peer->greet_by < wake) wake = peer->greet_by;
    }
    return poll(sockets, count, cti_milliseconds_until(wake)) >= 0 && CTI_Time() < deadline;
}

int CTI_Frontend_wait(CTI_Frontend frontend, int milliseconds, const CTI_News **news)
{
    if (!frontend || !news || milliseconds < 0)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Frontend_wait: an argument is null or negative");
    const uint64_t deadline = CTI_Time() + (uint64_t)milliseconds * CTI_NS_PER_MS;
    cti_report_end(&frontend->news);
    frontend->news = blank_news(CTI_NEWS_NONE);
    do {
        CTI_TRY(admit(frontend));
        hear_all(frontend);
    } while (frontend->news.kind == CTI_NEWS_NONE && await_input(frontend, deadline));
    *news = &frontend->news;
    return CTI_SUCCESS;
}

int CTI_Frontend_request(CTI_Frontend frontend, uint64_t job, const CTI_Frontend_plan *plan)
{
    if (!frontend || !plan) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Frontend_request: an argument is null");
    if (!cti_plan_is_valid(plan)) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Frontend_request: the plan is out of range");
    for (client *peer = frontend->clients; peer < frontend->clients + SLOTS; peer++) {
        if (!is_open(peer) || is_stranger(peer) || peer->about.job != job) continue;
        cti_writer packet = {0};
        cti_plan_write(&packet, plan);
        CTI_TRY(cti_connection_queue(&peer->connection, &packet));
        /* If the job has gone, the next wait says so, after what it sent last. */
        (void)cti_connection_flush(&peer->connection, 0);
        return CTI_SUCCESS;
    }
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "CTI_Frontend_request: job %" PRIu64 " is not connected", job);
}
