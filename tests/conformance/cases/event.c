/* The order and the content of events. */
#include "../data.h"

#include <string.h>

enum { MAX_EVENTS = 256, TAG = 4711 };

#define TRANSFER "REQ_XFER_BEGIN REQ_XFER_END REQ_COMPLETE REQ_NOTIFY "
#define POSTING "REQ_ACTIVATE SEARCH_UNEX_Q_BEGIN SEARCH_UNEX_Q_END REQ_INSERT_IN_POSTED_Q "

static const size_t sizes[] = {0, 4, CTI_EAGER_LIMIT, CTI_EAGER_LIMIT + 1, 70001};

typedef struct {
    CTI_Event handles[CTI_EVENT_COUNT];
    CTI_Event_info events[MAX_EVENTS];
    size_t count;
} event_log;

static void append(const CTI_Event_info *info, void *param)
{
    event_log *log = param;
    if (CHECK(log->count < MAX_EVENTS)) log->events[log->count++] = *info;
}

/* Collective, so that no message arrives before its receiver watches. */
static event_log *start_log(const party *p)
{
    event_log *log = memset(scratch(sizeof *log), 0, sizeof *log);
    for (int event = 0; event < CTI_EVENT_COUNT; event++) {
        SUCCEEDS(CTI_Event_register(p->group, event, append, log, &log->handles[event]));
        SUCCEEDS(CTI_Event_activate(log->handles[event]));
    }
    SUCCEEDS(CTI_Barrier(p->group));
    return log;
}

static void end_log(event_log *log)
{
    for (int event = 0; event < CTI_EVENT_COUNT; event++) SUCCEEDS(CTI_Event_release(&log->handles[event]));
    for (size_t i = 1; i < log->count; i++) CHECK(log->events[i - 1].time <= log->events[i].time);
    CHECK(log->count == 0 || log->events[log->count - 1].time <= CTI_Time());
}

/* The events about either subject, by name. A further fragment is left out where it belongs, inside a transfer. */
static const char *order_of(const event_log *log, CTI_Event_subject subject, CTI_Event_subject other)
{
    char *text = memset(scratch((size_t)MAX_EVENTS * 32), 0, 1);
    char *end = text;
    bool transferring = false;
    for (const CTI_Event_info *info = log->events; info < log->events + log->count; info++) {
        if (info->subject != subject && info->subject != other) continue;
        if (info->event == CTI_EVENT_REQ_XFER_CONTINUE && transferring) continue;
        transferring = info->event == CTI_EVENT_REQ_XFER_BEGIN;
        const char *name = "PERUSE_COMM_?";
        SUCCEEDS(CTI_Event_name(info->event, &name));
        end = stpcpy(stpcpy(end, name + strlen("PERUSE_COMM_")), " ");
    }
    return text;
}

/* For a log of one send and one receive. Gives the last id. */
static uint64_t check_content(const party *p, const event_log *log, size_t size, uint64_t earlier_id)
{
    uint64_t ids[CTI_SUBJECT_MESSAGE + 1] = {0};
    bool matched = false;
    for (const CTI_Event_info *info = log->events; info < log->events + log->count; info++) {
        if (info->subject == CTI_SUBJECT_PROBE) continue;
        if (!ids[info->subject] && CHECK(info->id > earlier_id)) earlier_id = ids[info->subject] = info->id;
        EQUAL(info->id, ids[info->subject]);
        if (info->event == CTI_EVENT_REQ_MATCH_UNEX) EQUAL(info->partner, ids[CTI_SUBJECT_MESSAGE]);
        if (info->event == CTI_EVENT_MSG_MATCH_POSTED_REQ) EQUAL(info->partner, ids[CTI_SUBJECT_RECV]);
        matched |= info->subject == CTI_SUBJECT_RECV && info->partner;
        const bool open = info->subject == CTI_SUBJECT_RECV && !matched;
        EQUAL(info->peer, info->subject == CTI_SUBJECT_SEND ? p->next : open ? CTI_ANY_SOURCE : p->previous);
        EQUAL(info->tag, open ? CTI_ANY_TAG : TAG);
        EQUAL(info->size, open ? size + GUARD : size);
    }
    CHECK(matched);
    SAME_TEXT(order_of(log, CTI_SUBJECT_SEND, CTI_SUBJECT_SEND), "REQ_ACTIVATE " TRANSFER);
    return earlier_id;
}

static void receive_first(const party *p)
{
    uint64_t id = 0;
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        step("size %zu", sizes[i]);
        event_log *log = start_log(p);
        CTI_Request request = CTI_REQUEST_NULL;
        SUCCEEDS(
            CTI_Irecv(p->group, poisoned(sizes[i]), sizes[i] + GUARD, CTI_BYTE, CTI_ANY_SOURCE, CTI_ANY_TAG, &request));
        SUCCEEDS(CTI_Barrier(p->group));
        SUCCEEDS(CTI_Send(p->group, patterned(sizes[i], 0), sizes[i], CTI_BYTE, p->next, TAG));
        SUCCEEDS(CTI_Wait(&request, NULL));
        end_log(log);
        SAME_TEXT(order_of(log, CTI_SUBJECT_RECV, CTI_SUBJECT_MESSAGE),
                  POSTING "MSG_ARRIVED SEARCH_POSTED_Q_BEGIN REQ_REMOVE_FROM_POSTED_Q MSG_MATCH_POSTED_REQ "
                          "SEARCH_POSTED_Q_END " TRANSFER);
        id = check_content(p, log, sizes[i], id);
    }
}

static size_t count_of(const event_log *log, int event)
{
    size_t count = 0;
    for (size_t i = 0; i < log->count; i++) count += log->events[i].event == event;
    return count;
}

static void message_first(const party *p)
{
    uint64_t id = 0;
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        step("size %zu", sizes[i]);
        event_log *log = start_log(p);
        CTI_Request request = CTI_REQUEST_NULL;
        SUCCEEDS(CTI_Isend(p->group, patterned(sizes[i], 0), sizes[i], CTI_BYTE, p->next, TAG, &request));
        SUCCEEDS(CTI_Probe(p->group, p->previous, TAG, NULL));
        SUCCEEDS(CTI_Recv(p->group, poisoned(sizes[i]), sizes[i] + GUARD, CTI_BYTE, CTI_ANY_SOURCE, CTI_ANY_TAG, NULL));
        SUCCEEDS(CTI_Wait(&request, NULL));
        end_log(log);
        SAME_TEXT(order_of(log, CTI_SUBJECT_RECV, CTI_SUBJECT_MESSAGE),
                  "MSG_ARRIVED SEARCH_POSTED_Q_BEGIN MSG_INSERT_IN_UNEX_Q SEARCH_POSTED_Q_END REQ_ACTIVATE "
                  "SEARCH_UNEX_Q_BEGIN REQ_MATCH_UNEX MSG_REMOVE_FROM_UNEX_Q SEARCH_UNEX_Q_END " TRANSFER);
        EQUAL(count_of(log, CTI_EVENT_SEARCH_UNEX_Q_BEGIN), count_of(log, CTI_EVENT_SEARCH_UNEX_Q_END));
        id = check_content(p, log, sizes[i], id);
    }
}

static void nothing_found(const party *p)
{
    event_log *log = start_log(p);
    CTI_Request request = CTI_REQUEST_NULL;
    bool found = false;
    SUCCEEDS(CTI_Iprobe(p->group, CTI_ANY_SOURCE, TAG, &found, NULL));
    SUCCEEDS(CTI_Irecv(p->group, NULL, 0, CTI_BYTE, p->previous, TAG, &request));
    SUCCEEDS(CTI_Cancel(request));
    SUCCEEDS(CTI_Wait(&request, NULL));
    end_log(log);
    SAME_TEXT(order_of(log, CTI_SUBJECT_PROBE, CTI_SUBJECT_PROBE), "SEARCH_UNEX_Q_BEGIN SEARCH_UNEX_Q_END ");
    SAME_TEXT(order_of(log, CTI_SUBJECT_RECV, CTI_SUBJECT_MESSAGE),
              POSTING "REQ_REMOVE_FROM_POSTED_Q REQ_COMPLETE REQ_NOTIFY ");
}

static void silent_collectives(const party *p)
{
    enum { LARGE = 2 * CTI_EAGER_LIMIT };
    event_log *log = start_log(p);
    void *buffer = patterned(LARGE, 0);
    CTI_Group copy = CTI_GROUP_NULL;
    SUCCEEDS(CTI_Bcast(p->group, buffer, LARGE, p->last));
    SUCCEEDS(CTI_Allreduce(p->group, buffer, buffer, 8, CTI_BYTE, CTI_BOR));
    SUCCEEDS(CTI_Alltoall(p->group, all_parts(p, 1, 0, 1), poisoned((size_t)p->size), 1));
    SUCCEEDS(CTI_Group_dup(p->group, &copy));
    SUCCEEDS(CTI_Sendrecv(copy, NULL, 0, CTI_BYTE, p->next, 0, NULL, 0, CTI_BYTE, p->previous, 0, NULL));
    SUCCEEDS(CTI_Group_free(&copy));
    end_log(log);
    EQUAL(log->count, 0);
}

const conformance_case event_cases[] = {
    {"event.receive-first", receive_first, 1},
    {"event.message-first", message_first, 1},
    {"event.nothing-found", nothing_found, 1},
    {"event.silent-collectives", silent_collectives, 1},
    {0},
};
