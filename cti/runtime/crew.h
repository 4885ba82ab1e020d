/* Running one function on many threads, each of them a rank with its own CTI_GROUP_WORLD. */
#ifndef CTI_RUNTIME_CREW_H
#define CTI_RUNTIME_CREW_H

#include "cti/base/status.h"
#include "cti/group.h"

#include <pthread.h>
#include <stdatomic.h>

/* The CTI_Init calls that this thread has made inside its team, and not yet finalised. */
extern _Thread_local unsigned cti_team_inits;

typedef enum { CTI_CREW_WAIT, CTI_CREW_GO, CTI_CREW_CALLED_OFF } cti_crew_order;

typedef struct {
    /* The caller's. */
    int size;
    int (*body)(void *arg);
    void *arg;
    int (*join)(void *shared, int index, CTI_Group *world);
    void *shared;
    atomic_int *running; /* if set, counted down as ranks end */

    struct cti_hand *hands;
    int started, first;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int joined;
    cti_crew_order order;
    int result; /* the first that is not zero */
    char result_text[CTI_ERROR_TEXT_SIZE];
} cti_crew;

/* Starts a thread for each rank from `first` on, and waits until all have joined their world. No body runs yet, so a
 * failure leaves none waiting for a rank that never came. cti_crew_finish must follow in any case. */
int cti_crew_start(cti_crew *crew, int first);

/* Lets the bodies run, or with an error calls them off. */
void cti_crew_release(cti_crew *crew, int status);

/* Runs the body on this thread, in a world that it then closes. */
void cti_crew_work(cti_crew *crew, CTI_Group world);

/* Waits for the threads, and gives the first non-zero result with its text. */
int cti_crew_finish(cti_crew *crew);

#endif
