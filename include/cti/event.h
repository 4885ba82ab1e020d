/* PERUSE events: callbacks from inside message handling, the same on every backend. Collectives raise none. */
#ifndef CTI_EVENT_H
#define CTI_EVENT_H

#include "group.h"

CTI_BEGIN_DECLS

/* Event CTI_EVENT_X has the name "PERUSE_COMM_X". */
#define CTI_EVENT_LIST(X)       \
    X(REQ_ACTIVATE)             \
    X(REQ_MATCH_UNEX)           \
    X(REQ_INSERT_IN_POSTED_Q)   \
    X(REQ_REMOVE_FROM_POSTED_Q) \
    X(REQ_XFER_BEGIN)           \
    X(REQ_XFER_CONTINUE)        \
    X(REQ_XFER_END)             \
    X(REQ_COMPLETE)             \
    X(REQ_NOTIFY)               \
    X(MSG_ARRIVED)              \
    X(MSG_INSERT_IN_UNEX_Q)     \
    X(MSG_REMOVE_FROM_UNEX_Q)   \
    X(MSG_MATCH_POSTED_REQ)     \
    X(SEARCH_POSTED_Q_BEGIN)    \
    X(SEARCH_POSTED_Q_END)      \
    X(SEARCH_UNEX_Q_BEGIN)      \
    X(SEARCH_UNEX_Q_END)

#define CTI_EVENT_ENUMERATOR(name) CTI_EVENT_##name,
enum { CTI_EVENT_LIST(CTI_EVENT_ENUMERATOR) CTI_EVENT_COUNT };
#undef CTI_EVENT_ENUMERATOR

/* What an event is about. MSG_* and SEARCH_POSTED_Q_* events are about a message, the others about a request. */
typedef enum { CTI_SUBJECT_SEND, CTI_SUBJECT_RECV, CTI_SUBJECT_PROBE, CTI_SUBJECT_MESSAGE } CTI_Event_subject;

typedef struct {
    int event;
    CTI_Event_subject subject;
    uint64_t id;      /* of the subject: not zero, and increasing on each rank */
    uint64_t partner; /* the id of the message or receive that it matched, or 0 */
    int peer;         /* in the group. A receive shows what it asked for until it matches */
    int tag;
    size_t size;   /* packed bytes of the message; of the buffer, for a receive that has not matched */
    uint64_t time; /* CTI_Time() */
} CTI_Event_info;

typedef struct CTI_Event_s *CTI_Event;
#define CTI_EVENT_NULL ((CTI_Event)0)

/* Runs inside a CTI call of its rank. It may use this header's calls, on its own handle too, and must not
 * communicate. */
typedef void CTI_Event_callback(const CTI_Event_info *info, void *param);

/* Events are numbered from 0 to CTI_EVENT_COUNT - 1. */
CTI_API int CTI_Event_query(const char *name, int *event);
CTI_API int CTI_Event_name(int event, const char **name);

/* A handle starts inactive. Those on one event run in the order that they were registered. One whose group has been
 * freed can only be released. */
CTI_API int CTI_Event_register(CTI_Group group, int event, CTI_Event_callback *callback, void *param,
                               CTI_Event *handle);
CTI_API int CTI_Event_activate(CTI_Event handle);
CTI_API int CTI_Event_deactivate(CTI_Event handle);
CTI_API int CTI_Event_release(CTI_Event *handle);

CTI_API int CTI_Event_get(CTI_Event handle, CTI_Group *group, int *event);
CTI_API int CTI_Event_get_callback(CTI_Event handle, CTI_Event_callback **callback, void **param);

/* Refused while the handle is active. */
CTI_API int CTI_Event_set_callback(CTI_Event handle, CTI_Event_callback *callback, void *param);

CTI_END_DECLS
#endif
