/* Two things that reading a location needs cannot be seen from its events so far: whether a send will be cancelled,
 * and what a task did on other threads. The first time that either is asked about a process, extra passes over all its
 * threads find the answers. Traces without non-blocking sends or tasks never pay for this. */
#ifndef CTI_READERS_LOOKAHEAD_H
#define CTI_READERS_LOOKAHEAD_H

#include "cti/base/map.h"
#include "cti/reader.h"

/* A zeroed one knows nothing yet. */
typedef struct {
    size_t *next_thread; /* by location */
    cti_map ranks_with_known_sends, ranks_with_known_tasks;
    cti_map cancelled_sends; /* by cti_event_key */
    cti_map moved_tasks;     /* by cti_event_key of a switch, to the path of the task's open calls */
} cti_lookahead;

/* Identifies the event of some kind that has that number on its location, counting from 0. */
static inline uint64_t cti_event_key(const CTI_Input *input, size_t location, uint64_t number)
{
    return number * input->location_count + location;
}

/* Whether the location's non-blocking send with that number is cancelled, by any thread of its process. */
int cti_find_cancellation(CTI_Reader reader, size_t location, uint64_t send_number, bool *cancelled);

/* Gives the path of open calls with which a task starts to run at that switch, if it runs on several threads.
 * Otherwise gives CTI_ABSENT. */
int cti_find_moved_task(CTI_Reader reader, size_t location, uint64_t switch_number, size_t *path);

/* The next thread of the location's process, in a circle that leads back to the location. */
int cti_next_thread(CTI_Reader reader, size_t location, size_t *next);

/* Gets each record of a thread in turn, and then NULL for both. */
typedef int cti_lookahead_visitor(void *arg, size_t location, const CTI_Record *record,
                                  const CTI_Record_details *details);

/* Reads each thread of the location's process, as far as it is readable. */
int cti_look_at_process(CTI_Reader reader, size_t location, unsigned what, cti_lookahead_visitor *visit, void *arg);

void cti_lookahead_free(cti_lookahead *lookahead);

#endif
