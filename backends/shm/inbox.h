/* One rank's part of a segment. All zeros is an empty inbox whose owner has not opened it yet.
 *
 * Every sender writes to the same ring, under a lock, so memory grows with the ranks and not with their square, and
 * the owner polls one cache line however many peers it has. */
#ifndef CTI_BACKENDS_SHM_INBOX_H
#define CTI_BACKENDS_SHM_INBOX_H

#include "backends/shm/shm.h"

#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

enum {
    CTI_SHM_LINE = 64,
    CTI_SHM_APART = 128, /* processors fetch lines in pairs */
    CTI_SHM_CELLS = 512,
    CTI_SHM_BYTES = 256 * 1024,
    CTI_SHM_INLINE = CTI_SHM_LINE - 8,
};

/* Describes one frame. A small frame is stored inside, so that it moves between cores as one cache line. */
typedef struct {
    _Atomic uint16_t lap; /* written last: the trip round the ring on which the cell was filled */
    uint16_t sender;
    uint32_t size;
    union {
        unsigned char frame[CTI_SHM_INLINE];
        uint64_t start; /* of a larger frame in `bytes`, before reduction modulo CTI_SHM_BYTES */
    };
} cti_shm_cell;

typedef enum { CTI_SHM_ABSENT, CTI_SHM_OPEN, CTI_SHM_CLOSED } cti_shm_presence;

struct cti_shm_inbox {
    /* Written by senders, under the lock. */
    alignas(CTI_SHM_APART) atomic_int lock; /* the holder's index plus one */
    uint64_t cells_sent, bytes_sent;
    uint64_t cells_seen_taken, bytes_seen_taken;

    /* Written by the owner, and read by senders only when the ring looks full or may restart. */
    alignas(CTI_SHM_APART) _Atomic uint64_t cells_taken;
    _Atomic uint64_t bytes_taken;
    atomic_int copying; /* the index, plus one, of the peer whose memory the owner is touching */

    /* Seldom written. */
    alignas(CTI_SHM_APART) atomic_uint asleep;
    _Atomic cti_shm_presence presence;
    atomic_bool sealed;
    int32_t process;
    uint64_t nonce_address; /* of the segment's nonce in the owner: a peer reads it to check `process` */
    cpu_set_t cores;

    alignas(CTI_SHM_APART) cti_shm_cell cells[CTI_SHM_CELLS];
    unsigned char bytes[CTI_SHM_BYTES];
};

bool cti_shm_is_dead(const cti_shm_port *port, int peer);

/* Frees the inbox's lock if its holder has died. */
void cti_shm_recover(const cti_shm_port *port, cti_shm_inbox *inbox);

#endif
