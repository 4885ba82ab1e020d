/* Threads that work for a caller, who only waits for them and so can be interrupted at any time. */
#ifndef ANALYSIS_BASE_BACKGROUND_H
#define ANALYSIS_BASE_BACKGROUND_H

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

int background_start(pthread_t *thread, void *(*body)(void *), void *arg);

/* Each such thread calls this first. Its reads fail once *stop is set, and it reads numbers and UTF-8 as the command
 * does, whatever the caller's locale. */
void background_enter(atomic_bool *stop);

/* When a wait that starts now should pause for CTI_Interrupt_poll, on CLOCK_REALTIME. */
struct timespec background_deadline(void);

#endif
