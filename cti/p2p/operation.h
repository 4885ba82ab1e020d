/* A collective as message handling sees it: a numbered call that starts some messages, waits for all of those, and
 * starts the next. Its messages match those of the same number, in the order that they were started.
 *
 * Every operation starts with cti_operation_begin. A blocking one then calls cti_operation_await_turn, sends, receives
 * and waits as often as it needs, and calls cti_operation_end. A non-blocking one calls cti_operation_start, and sends
 * and receives in its `advance` function. */
#ifndef CTI_P2P_OPERATION_H
#define CTI_P2P_OPERATION_H

#include "cti/p2p/match.h"
#include "cti/p2p/send.h"
#include "cti/p2p/wait.h"

enum { CTI_OPERATION_PENDING = -1 };

/* `messages` has room for as many as are ever started between two waits. While a non-blocking checkpoint is unfinished,
 * the group's later collectives are held back. */
static inline void cti_operation_begin(cti_operation *operation, CTI_Group group, cti_signature signature,
                                       struct CTI_Request_s messages[], bool is_checkpoint)
{
    cti_group_enter_collective(group, signature);
    cti_entry_set(&operation->entry, signature, group->entry.number);
    operation->group = group;
    operation->messages = messages;
    operation->count = 0;
    operation->is_checkpoint = is_checkpoint;
    operation->advance = NULL;
}

static inline CTI_Request cti_operation_add(cti_operation *operation, CTI_Event_subject role, int peer,
                                            const cti_span *span)
{
    CTI_ASSERT(peer != operation->group->rank);
    CTI_Request message = &operation->messages[operation->count++];
    cti_request_init(message, operation->group, role, span, peer, (int)operation->entry.number, operation);
    if (operation->advance) {
        message->in_background = true;
        operation->pending++;
    }
    return message;
}

/* Peers are ranks in the group, and both sides give the same size. */
static inline void cti_operation_send(cti_operation *operation, int peer, const cti_span *data, unsigned flags)
{
    if (flags & CTI_SEND_SYNCHRONOUS ||
        !cti_send_at_once(operation->group, data, peer, (int)operation->entry.number, operation))
        cti_send_start(cti_operation_add(operation, CTI_SUBJECT_SEND, peer, data), flags);
}

static inline void cti_operation_receive(cti_operation *operation, int peer, const cti_span *room)
{
    cti_receive_start(cti_operation_add(operation, CTI_SUBJECT_RECV, peer, room));
}

/* These two give the group's failure, if it has one. */

static inline int cti_operation_await_turn(const cti_operation *operation)
{
    CTI_Group group = operation->group;
    while (CTI_UNLIKELY(group->checkpoint)) cti_request_wait(&group->checkpoint->request);
    return group->failure;
}

static inline int cti_operation_wait(cti_operation *operation)
{
    for (int i = 0; i < operation->count; i++) cti_request_wait(&operation->messages[i]);
    operation->count = 0;
    return operation->group->failure;
}

/* Any error fails the group. */
static inline int cti_operation_end(cti_operation *operation, int status)
{
    CTI_Group group = operation->group;
    CTI_ASSERT(status != CTI_SUCCESS || operation->count == 0);
    return CTI_LIKELY(status == CTI_SUCCESS) ? cti_wait_flushed(group) : cti_group_drop_out(group, status);
}

/* `advance` is called when the operation's turn has come, and again whenever all the messages that it has started are
 * complete, with `count` back at 0. It never waits. It gives CTI_OPERATION_PENDING to be called again, or else the
 * result, which takes effect once its last messages are complete. After the group has failed it is not called again.
 *
 * `release` frees the operation, once the caller has seen the request complete or has finalised. */
void cti_operation_start(cti_operation *operation, cti_advance *advance, void (*release)(cti_operation *operation),
                         CTI_Request *request);

#endif
