/* Threads in several processes as one job. Each process's segment has one more inbox, the router's, and the routers
 * carry frames between them as messages in an outer group. So only one thread a process uses the outer backend. */
#ifndef CTI_BACKENDS_BRIDGE_H
#define CTI_BACKENDS_BRIDGE_H

#include "backends/shm/shm.h"
#include "cti/base/status.h"
#include "cti/group.h"

#include <stdatomic.h>

typedef struct {
    CTI_Group outer; /* the router's own */
    int member, members;
    int threads; /* in each process; also the index of the router's inbox */
    int *nodes;  /* by rank in the joint job */
    int cores;
    cti_shm_segment segment;

    atomic_int running;   /* threads that have yet to end */
    atomic_bool aborting; /* a thread asks the router to end the job */
    atomic_int abort_code;
    atomic_int failure; /* the outer group's, set after its text */
    char failure_text[CTI_ERROR_TEXT_SIZE];
} cti_bridge;

typedef enum {
    CTI_LETTER_FRAME, /* a frame follows */
    CTI_LETTER_QUERY, /* has the addressee finalised? Its router answers only if so */
    CTI_LETTER_CLOSED,
    CTI_LETTER_DONE, /* between routers: to the first when a process's threads have ended, and back when all have */
} cti_letter_kind;

/* Starts whatever passes through a router. Ranks are those of the joint job. */
typedef struct {
    int32_t from, to;
    uint64_t kind;
} cti_envelope;

/* The origin that each thread opens the backend with. */
typedef struct {
    cti_bridge *bridge;
    int index;
} cti_bridge_seat;

extern const CTI_Backend cti_bridge_backend;

/* Carries letters until the threads of every process have ended, or the outer group fails. */
int cti_bridge_route(cti_bridge *bridge);

#endif
