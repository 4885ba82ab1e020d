/* The job's side. Rank 0 alone talks to the front end, and passes each plan on to the others. */
#include "cti/base/settings.h"
#include "cti/collective.h"
#include "cti/monitor.h"
#include "cti/monitor/connection.h"
#include "cti/monitor/connection_file.h"
#include "cti/monitor/protocol.h"
#include "cti/profile/model/exchange.h"
#include "cti/profile/model/model.h"
#include "cti/reduce.h"
#include "cti/runtime.h"

#include <stdio.h>
#include <string.h>

/* A job that dumps often must not keep a shared file system busy. */
enum { LOOK_INTERVAL_MS = 200 };

struct CTI_Monitor_s {
    CTI_Group group;
    bool active; /* as far as every rank knows, a front end is connected or may yet be */
    uint64_t opened, round;

    /* On rank 0. */
    char *file;          /* NULL if no front end is named */
    cti_contact contact; /* of the front end that was tried last */
    uint64_t next_look;  /* when the file may be read again */
    cti_connection connection;
    bool late;
    uint64_t patience; /* the nanoseconds that the current call may still wait */
    char problem[CTI_ERROR_TEXT_SIZE];
};

static void begin_call(CTI_Monitor monitor)
{
    monitor->patience = monitor->late ? 0 : (uint64_t)CTI_MONITOR_WAIT_MS * CTI_NS_PER_MS;
}

/* A failure of the front end is noted for CTI_Monitor_problem, and is no failure of the job. */
static void note_outcome(CTI_Monitor monitor, int status)
{
    monitor->late = status == CTI_ERR_TIMEOUT;
    if (status == CTI_SUCCESS || monitor->late) return;
    (void)snprintf(monitor->problem, sizeof monitor->problem, "no monitor: %s", CTI_Error_message());
    cti_connection_close(&monitor->connection);
}

/* Sends what is queued, and then receives a packet if one is wanted. */
static int talk(CTI_Monitor monitor, cti_blob *packet)
{
    const uint64_t deadline = CTI_Time() + monitor->patience;
    int status = cti_connection_flush(&monitor->connection, deadline);
    if (status == CTI_SUCCESS && packet)
        status = cti_connection_receive(&monitor->connection, CTI_LONGEST_SMALL_PACKET, deadline, packet);
    const uint64_t now = CTI_Time();
    monitor->patience = deadline > now ? deadline - now : 0;
    return status;
}

static int say(CTI_Monitor monitor, cti_writer *packet)
{
    CTI_TRY(cti_connection_queue(&monitor->connection, packet));
    return talk(monitor, NULL);
}

static int introduce(CTI_Monitor monitor)
{
    const cti_contact *contact = &monitor->contact;
    int ranks = 0;
    CTI_TRY(CTI_Group_size(monitor->group, &ranks));
    const struct addrinfo numeric = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *address = NULL;
    if (getaddrinfo(contact->address, contact->port, &numeric, &address) != 0)
        return CTI_FAIL(CTI_ERR_FORMAT, "the connection file %s has no valid address", monitor->file);
    int status = cti_connection_connect(&monitor->connection, address);
    freeaddrinfo(address);
    if (status == CTI_SUCCESS) {
        cti_writer hello = {0};
        cti_hello_write(&hello, contact->token, ranks, CTI_Backend_name(monitor->group));
        status = say(monitor, &hello);
    }
    if (status == CTI_SUCCESS || status == CTI_ERR_TIMEOUT) return status;
    return CTI_FAIL(status, "%s names %s port %s: %s", monitor->file, contact->address, contact->port,
                    CTI_Error_message());
}

/* Each front end has a token of its own, and is tried once: one that dropped the job would do so again. */
static void connect_to_new_front_end(CTI_Monitor monitor)
{
    if (!monitor->file || monitor->connection.socket >= 0 || CTI_Time() < monitor->next_look) return;
    monitor->next_look = CTI_Time() + (uint64_t)LOOK_INTERVAL_MS * CTI_NS_PER_MS;
    cti_contact contact;
    int status = cti_contact_read(monitor->file, &contact);
    if (status == CTI_SUCCESS) {
        if (strcmp(contact.token, monitor->contact.token) == 0) return;
        monitor->contact = contact;
        monitor->problem[0] = '\0';
        status = introduce(monitor);
    }
    note_outcome(monitor, status);
}

int CTI_Monitor_open(CTI_Group group, CTI_Monitor *made)
{
    cti_exchange exchange;
    CTI_Monitor monitor = malloc(sizeof *monitor);
    const char *named = cti_setting_get(CTI_SETTING_MONITOR);
    char *file = named ? strdup(named) : NULL;
    int status = monitor && (file || !named) ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    if (!made) status = CTI_FAIL(CTI_ERR_ARGUMENT, "the output is null");
    status = cti_exchange_begin(__func__, group, 0, status, &exchange);
    if (status != CTI_SUCCESS || !exchange.leads) {
        free(file);
        file = NULL;
    }
    if (status != CTI_SUCCESS) {
        free(monitor);
        return status;
    }
    *monitor = (struct CTI_Monitor_s){
        .group = group, .active = true, .opened = CTI_Time(), .file = file, .connection.socket = -1};
    begin_call(monitor);
    connect_to_new_front_end(monitor);
    *made = monitor;
    return CTI_SUCCESS;
}

int CTI_Monitor_close(CTI_Monitor *monitor)
{
    if (!monitor) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Monitor_close: the handle's address is null");
    CTI_Monitor ended = *monitor;
    if (!ended) return CTI_SUCCESS;
    if (ended->connection.socket >= 0) {
        cti_writer goodbye = {0};
        cti_put(&goodbye, CTI_SAY_GOODBYE);
        begin_call(ended);
        (void)say(ended, &goodbye);
        /* Closing with the last plan unread would reset the connection, and could cost the last report. */
        cti_blob plan = {0};
        (void)talk(ended, &plan);
        free(plan.data);
    }
    cti_connection_close(&ended->connection);
    free(ended->file);
    free(ended);
    *monitor = NULL;
    return CTI_SUCCESS;
}

const char *CTI_Monitor_problem(CTI_Monitor monitor)
{
    if (!monitor) return NULL;
    if (monitor->late) return "the monitor is late, and dumps are skipped until it catches up";
    return monitor->problem[0] ? monitor->problem : NULL;
}

/* What every rank must know of a plan. CTI_MAX spreads rank 0's, and any rank's streaming. */
enum { NAMED, PLANNED, HISTOGRAMS, CLUSTERS, CLASSES, SEND_BACK, STREAMING, ORDERS };

typedef struct {
    uint8_t orders[ORDERS];
    CTI_Frontend_plan plan; /* these two on rank 0 */
    CTI_News report;
} round_state;

static int await_plan(CTI_Monitor monitor, CTI_Profile profile, round_state *round)
{
    cti_blob packet = {0};
    CTI_TRY(talk(monitor, &packet));
    const int status = cti_plan_read(packet, &round->plan);
    if (status == CTI_SUCCESS) {
        const size_t counter = cti_names_find(&profile->counters, round->plan.counter);
        round->report.counter = counter == CTI_ABSENT ? 0 : counter;
        round->orders[PLANNED] = true;
        round->orders[HISTOGRAMS] = round->plan.histograms;
        round->orders[CLUSTERS] = round->plan.clusters;
        round->orders[CLASSES] = round->plan.classes;
        round->orders[SEND_BACK] = round->plan.send_back;
    }
    free(packet.data);
    return status;
}

static int analyse(CTI_Group group, CTI_Profile profile, round_state *round)
{
    CTI_News *report = &round->report;
    CTI_TRY(CTI_Statistics_reduce(profile, group, round->orders[SEND_BACK] ? CTI_ALL_RANKS : 0, &report->statistics));
    if (round->orders[STREAMING]) return CTI_SUCCESS;
    const CTI_Histogram_options binning = {
        .counter = report->counter, .bins = round->plan.bins, .keep = round->plan.keep};
    const CTI_Cluster_options clustering = {.counter = report->counter, .k = round->plan.k, .sums_waiting = true};
    if (round->orders[HISTOGRAMS])
        CTI_TRY(CTI_Histograms_reduce(profile, report->statistics, &binning, group, 0, &report->histograms));
    if (round->orders[CLUSTERS])
        CTI_TRY(CTI_Clusters_reduce(profile, report->statistics, &clustering, group, 0, &report->clusters));
    if (round->orders[CLASSES])
        CTI_TRY(CTI_Classes_reduce(profile, report->statistics, report->counter, group, 0, &report->classes));
    return CTI_SUCCESS;
}

static int send_report(CTI_Monitor monitor, const CTI_News *report)
{
    cti_writer packet = {0};
    cti_report_write(&packet, report);
    if (packet.bytes.count <= CTI_FRONTEND_MAX_REPORT) return say(monitor, &packet);
    free(packet.bytes.items);
    return CTI_FAIL(CTI_ERR_LIMIT, "a report of %zu bytes passes the limit of %d", packet.bytes.count,
                    CTI_FRONTEND_MAX_REPORT);
}

static int run_round(CTI_Monitor monitor, CTI_Profile profile, round_state *round)
{
    round->report.round = ++monitor->round;
    round->report.elapsed = CTI_Time() - monitor->opened;
    begin_call(monitor);
    connect_to_new_front_end(monitor);
    if (monitor->connection.socket >= 0) note_outcome(monitor, await_plan(monitor, profile, round));
    round->orders[NAMED] = monitor->file != NULL;
    round->orders[STREAMING] = profile->streaming;
    CTI_TRY(CTI_Allreduce(monitor->group, round->orders, round->orders, ORDERS, CTI_UINT8, CTI_MAX));
    monitor->active = round->orders[NAMED];
    if (!round->orders[PLANNED]) return CTI_SUCCESS;

    const int status = analyse(monitor->group, profile, round);
    if (monitor->connection.socket >= 0)
        note_outcome(monitor, status == CTI_SUCCESS ? send_report(monitor, &round->report) : CTI_ERR_STATE);
    if (status == CTI_SUCCESS) return status;

    /* The job would have run on without a monitor, so it does now, unless the group itself has failed. */
    cti_report_end(&round->report);
    monitor->active = false;
    return CTI_Barrier(monitor->group);
}

int CTI_Monitor_dump(CTI_Monitor monitor, CTI_Profile profile, CTI_Statistics *sent_back)
{
    if (!monitor) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Monitor_dump: the monitor is null");
    round_state round = {0};
    int status = profile ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_ARGUMENT, "the profile is null");
    if (monitor->active) {
        cti_exchange exchange;
        CTI_TRY(cti_exchange_begin(__func__, monitor->group, 0, status, &exchange));
        status = run_round(monitor, profile, &round);
    }
    if (status == CTI_SUCCESS && sent_back) {
        *sent_back = round.orders[SEND_BACK] ? round.report.statistics : NULL;
        if (*sent_back) round.report.statistics = NULL;
    }
    cti_report_end(&round.report);
    return status;
}
