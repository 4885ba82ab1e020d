/* The two steps that every analysis is made of: up the tree to a leader, and down again.
 * Each takes this rank's status so far, and unless it says otherwise gives every rank the same result, so a failure
 * leaves nobody waiting. */
#ifndef CTI_PROFILE_MODEL_EXCHANGE_H
#define CTI_PROFILE_MODEL_EXCHANGE_H

#include "cti/collective.h"
#include "cti/profile/model/codec.h"

typedef struct {
    CTI_Group group;
    int leader; /* the rank at the top of the tree */
    bool leads; /* this rank is the leader */
    bool to_all;
} cti_exchange;

/* Starts a collective call on this rank alone, whose result goes to the first step. */
int cti_exchange_open(const char *call, CTI_Group group, int root, int status, cti_exchange *exchange);

/* Starts a collective call, once every rank has found its arguments to be good. It is inline so that analysers see
 * that a rank with bad ones goes no further. */
static inline int cti_exchange_begin(const char *call, CTI_Group group, int root, int status, cti_exchange *exchange)
{
    CTI_TRY(CTI_Agree(group, cti_exchange_open(call, group, root, status, exchange)));
    return status;
}

typedef int cti_merge(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged);

/* A cti_merge that puts one after the other. */
int cti_concatenate(cti_cursor *lower, cti_cursor *upper, void *arg, cti_writer *merged);

/* Ends the writer, whose bytes are this rank's part. Only the leader's *whole has data. */
int cti_exchange_reduce(const cti_exchange *exchange, int status, cti_writer *mine, cti_merge *merge, void *arg,
                        cti_blob *whole);

/* The same, but only the leader is sure to learn of a failure. So the result goes to the next step. */
int cti_exchange_collect(const cti_exchange *exchange, int status, cti_writer *mine, cti_merge *merge, void *arg,
                         cti_blob *whole);

/* Ends the writer, and gives the leader's bytes to every rank. */
int cti_exchange_share(const cti_exchange *exchange, int status, cti_writer *leaders, cti_blob *copy);

/* Makes a result of any analysis from its encoding, which it takes over even if it fails. The input may be anything:
 * a monitor passes what came over its socket. `result` is the address of a handle, which is set as soon as there is
 * something to free. */
typedef int cti_decode(cti_blob encoded, void *result);

/* Ends the writer, and decodes the leader's bytes on the ranks that asked for the result. */
int cti_exchange_deliver(const cti_exchange *exchange, int status, cti_writer *leaders, cti_decode *decode,
                         void *result);

#endif
