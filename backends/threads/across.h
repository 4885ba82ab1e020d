/* CTI_Run_across: threads in several processes as one job. Each process's segment has one more inbox, the router's, and
 * the routers carry frames between them as messages in an outer group. So only one thread a process uses the outer
 * backend. */
#ifndef CTI_BACKENDS_ACROSS_H
#define CTI_BACKENDS_ACROSS_H

#include "backends/shm/shm.h"
#include "cti/base/status.h"
#include "cti/group.h"

#include <stdatomic.h>

typedef struct {
    CTI_Group outer; /* a private copy, which only the router uses */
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
} cti_across;

typedef enum {
    CTI_PACKET_FRAME, /* a frame follows */
    CTI_PACKET_QUERY, /* has the addressee finalised? Its router answers only if so */
    CTI_PACKET_CLOSED,
    CTI_PACKET_DONE, /* between routers: to the first when a process's threads have ended, and back when all have */
} cti_packet_kind;

/* The header of a packet, which is anything that passes through a router. Ranks are those of the joint job. */
typedef struct {
    int32_t from, to;
    uint64_t kind;
} cti_envelope;

/* The origin that each thread opens the backend with. */
typedef struct {
    cti_across *across;
    int index;
} cti_across_origin;

extern const CTI_Backend cti_across_backend;

/* Carries packets until the threads of every process have ended, or the outer group fails. */
int cti_across_route(cti_across *across);

#endif
