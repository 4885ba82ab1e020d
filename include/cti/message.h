/* Messages between two ranks. Those from one sender match receives in the order that they were sent.
 *
 * A message of at most CTI_EAGER_LIMIT bytes leaves at once, as does any message to oneself. A larger one waits for
 * its receive. Messages move only while their ranks are inside CTI calls.
 *
 * A rank keeps at most 1 GiB (or CTI_QUEUE_LIMIT bytes) of other ranks' messages that wait for a receive. Past that,
 * the group of the sender who has the most there fails with CTI_ERR_LIMIT. */
#ifndef CTI_MESSAGE_H
#define CTI_MESSAGE_H

#include "group.h"
#include "type.h"

CTI_BEGIN_DECLS

/* Tags run from 0 to INT_MAX. */
enum { CTI_ANY_SOURCE = -1, CTI_ANY_TAG = -1, CTI_EAGER_LIMIT = 8192 };

typedef struct CTI_Request_s *CTI_Request;
#define CTI_REQUEST_NULL ((CTI_Request)0)

/* Any CTI_Status argument may be NULL. It is filled for a truncated or failed message too. */
typedef struct {
    int peer;
    int tag;
    size_t size; /* the bytes that were sent, even if fewer fitted */
    int error;   /* this message's own result */
    bool cancelled;
    uint64_t reserved[3];
} CTI_Status;

CTI_API int CTI_Send(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag);

/* Returns only once a receive has matched the message, whatever its size. */
CTI_API int CTI_Ssend(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag);

/* A message that is too large fills the buffer and gives CTI_ERR_TRUNCATED. */
CTI_API int CTI_Recv(CTI_Group group, void *buf, size_t count, CTI_Type type, int peer, int tag, CTI_Status *status);

CTI_API int CTI_Sendrecv(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, int to, int to_tag,
                         void *out, size_t out_count, CTI_Type out_type, int from, int from_tag, CTI_Status *status);

/* Describe the message that a receive would get, and leave it waiting. */
CTI_API int CTI_Probe(CTI_Group group, int peer, int tag, CTI_Status *status);
CTI_API int CTI_Iprobe(CTI_Group group, int peer, int tag, bool *found, CTI_Status *status);

/* The buffer belongs to CTI until the request is seen to be complete. The type may be freed at once. */
CTI_API int CTI_Isend(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag,
                      CTI_Request *request);
CTI_API int CTI_Issend(CTI_Group group, const void *buf, size_t count, CTI_Type type, int peer, int tag,
                       CTI_Request *request);
CTI_API int CTI_Irecv(CTI_Group group, void *buf, size_t count, CTI_Type type, int peer, int tag, CTI_Request *request);

/* The CTI_Wait and CTI_Test calls take the requests of messages and of collectives, from any groups. They free each
 * request that they report as complete, well or badly, set it to CTI_REQUEST_NULL, and return the first error among
 * those. Their other outputs are written in that case too. */

/* A null request counts as complete. */
CTI_API int CTI_Wait(CTI_Request *request, CTI_Status *status);
CTI_API int CTI_Test(CTI_Request *request, bool *complete, CTI_Status *status);

/* CTI_Testall frees none of the requests unless all are complete. */
CTI_API int CTI_Waitall(size_t count, CTI_Request requests[], CTI_Status statuses[]);
CTI_API int CTI_Testall(size_t count, CTI_Request requests[], bool *complete, CTI_Status statuses[]);

/* One of those that are not null. *index is count if all are null, when *complete is true, or if none is complete. */
CTI_API int CTI_Waitany(size_t count, CTI_Request requests[], size_t *index, CTI_Status *status);
CTI_API int CTI_Testany(size_t count, CTI_Request requests[], size_t *index, bool *complete, CTI_Status *status);

/* Every one that is complete and not null: the first *done entries of indices and statuses describe them.
 * CTI_Waitsome waits for at least one, so it gives 0 only if all are null. */
CTI_API int CTI_Waitsome(size_t count, CTI_Request requests[], size_t *done, size_t indices[], CTI_Status statuses[]);
CTI_API int CTI_Testsome(size_t count, CTI_Request requests[], size_t *done, size_t indices[], CTI_Status statuses[]);

/* As CTI_Test, but a complete request is not freed. */
CTI_API int CTI_Request_peek(CTI_Request request, bool *complete, CTI_Status *status);

/* Gives up a message's request, and sets it to CTI_REQUEST_NULL. The message goes on, and its result is lost. Its
 * buffer belongs to CTI until you know by other means, such as a reply, that it has arrived. A rank that finalises
 * first waits for the sends that it has freed. A collective's request cannot be freed. */
CTI_API int CTI_Request_free(CTI_Request *request);

/* Withdraws a receive that has not matched. Any other request goes on. Either way it must still be waited for, and
 * its status says what happened. */
CTI_API int CTI_Cancel(CTI_Request request);

CTI_END_DECLS
#endif
