/* Running one function on many threads, each of them a rank with its own CTI_GROUP_WORLD. */
#ifndef CTI_RUNTIME_THREAD_TEAM_H
#define CTI_RUNTIME_THREAD_TEAM_H

#include "cti/base/status.h"
#include "cti/group.h"

#include <pthread.h>
#include <stdatomic.h>

/* The CTI_Init calls that this thread has made inside its team, and not yet finalised. */
extern _Thread_local unsigned cti_team_inits;

typedef enum { CTI_TEAM_STARTING, CTI_TEAM_RUNNING, CTI_TEAM_CANCELLED } cti_thread_team_state;

typedef struct {
    /* Set by the caller, who zeroes the rest. */
    int size;
    int (*body)(void *arg);
    void *arg;
    int (*join)(void *shared, int index, CTI_Group *world);
    void *shared;
    atomic_int *running; /* if set, counted down as ranks end */

    struct cti_worker *workers;
    int started, first;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int joined;
    cti_thread_team_state state;
    int result; /* the first that is not zero */
    char result_text[CTI_ERROR_TEXT_SIZE];
} cti_thread_team;

/* Starts a thread for each rank from `first` on, and waits until all have joined their world. No body runs yet, so a
 * failure leaves none waiting for a rank that never came. cti_thread_team_finish must follow in any case. */
int cti_thread_team_start(cti_thread_team *team, int first);

/* Lets the bodies run, or cancels them if status is an error. */
void cti_thread_team_release(cti_thread_team *team, int status);

/* Runs the body on this thread, in a world that it then closes. */
void cti_thread_team_work(cti_thread_team *team, CTI_Group world);

/* Waits for the threads, and gives the first non-zero result with its text. */
int cti_thread_team_finish(cti_thread_team *team);

#endif
