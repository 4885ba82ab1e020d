/* Threads that work for a rank while it is outside CTI. */
#ifndef CTI_BACKENDS_PMIX_THREAD_H
#define CTI_BACKENDS_PMIX_THREAD_H

#include "cti/backend.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

typedef struct {
    pthread_t id;
    bool started;
} cti_thread;

/* Returns the mask that the calling thread had. */
static inline sigset_t cti_thread_block_signals(void)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    return previous;
}

/* The thread takes none of the host's signals. */
static inline int cti_thread_start(const CTI_Backend_host *host, const char *name, void *(*body)(void *), void *arg,
                                   cti_thread *thread)
{
    const sigset_t previous = cti_thread_block_signals();
    const int code = pthread_create(&thread->id, NULL, body, arg);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (code != 0) return host->fail(CTI_ERR_SYSTEM, "cannot start a thread: %s", strerror(code));
    pthread_setname_np(thread->id, name);
    thread->started = true;
    return CTI_SUCCESS;
}

static inline void cti_thread_join(cti_thread *thread)
{
    if (thread->started) pthread_join(thread->id, NULL);
    thread->started = false;
}

#endif
