/* The backend whose ranks are the threads of one process. */
#ifndef CTI_BACKENDS_THREADS_H
#define CTI_BACKENDS_THREADS_H

#include "backends/shm/shm.h"

/* The origin that each thread opens the backend with. With none, the backend makes a team of one. */
typedef struct {
    cti_shm_segment segment;
    int index;
} cti_threads_origin;

extern const CTI_Backend cti_threads_backend;

#endif
