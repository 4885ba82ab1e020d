/* Records a group's message events on one clock, and tells how long messages waited and who was late. */
#ifndef CTI_RECORDER_H
#define CTI_RECORDER_H

#include "event.h"

#include <stdio.h>

CTI_BEGIN_DECLS

typedef struct CTI_Recorder_s *CTI_Recorder;
#define CTI_RECORDER_NULL ((CTI_Recorder)0)

/* A number of waits, in nanoseconds. */
typedef struct {
    uint64_t count, total, longest;
} CTI_Waits;

/* What one rank recorded. Times are nanoseconds since the start, on rank 0's clock. It grows at its end. */
typedef struct {
    CTI_Group group;      /* the recorder's own duplicate of the recorded group */
    size_t events;        /* that were kept: the first ones */
    uint64_t dropped;     /* the later ones, which found the buffer full */
    uint64_t duration;    /* when this rank stopped */
    uint64_t clock_error; /* how far this rank's times may be from rank 0's */

    CTI_Waits posted;     /* this rank's receives, in the posted queue */
    CTI_Waits unexpected; /* messages to this rank, in the unexpected queue */

    /* Each message that this rank received counts in one of these, by how much later that side began. */
    CTI_Waits late_senders;
    CTI_Waits late_receives;
} CTI_Recording;

/* Collective. Starts to record all of the group's events, and keeps this rank's first `capacity`. Recording takes
 * all of its memory here. */
CTI_API int CTI_Recorder_start(CTI_Group group, size_t capacity, CTI_Recorder *made);

/* Collective. Ends the recording, and aligns its times. */
CTI_API int CTI_Recorder_stop(CTI_Recorder recorder);

/* Both point into the recorder, and are NULL unless it has been stopped. Events are numbered from 0 in the order that
 * they happened, and are NULL past the last. */
CTI_API const CTI_Recording *CTI_Recorder_summary(CTI_Recorder recorder);
CTI_API const CTI_Event_info *CTI_Recorder_event(CTI_Recorder recorder, size_t index);

typedef enum {
    CTI_DUMP_TIMELINE, /* all ranks' events, in time order */
    CTI_DUMP_SUMMARY,  /* each rank's time in the queues, and who was late for whom */
} CTI_Dump;

/* Collective. The root writes a stopped recorder as a table for people to read. Elsewhere out may be NULL. */
CTI_API int CTI_Recorder_dump(CTI_Recorder recorder, CTI_Dump what, int root, FILE *out);

/* Stopped or not, and before CTI_Finalize. Waits for nobody. */
CTI_API int CTI_Recorder_free(CTI_Recorder *recorder);

CTI_END_DECLS
#endif
