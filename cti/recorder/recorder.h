/* What the recorder's files share. */
#ifndef CTI_RECORDER_RECORDER_H
#define CTI_RECORDER_RECORDER_H

#include "cti/base/array.h"
#include "cti/recorder.h"
#include "cti/recorder/clock.h"

/* The messages from one rank to another in which the same side was late. */
typedef struct {
    int sender, receiver;
    bool sender_was_late;
    CTI_Waits waits;
} cti_lateness;

typedef enum { CTI_RECORDER_RUNNING, CTI_RECORDER_FAILED, CTI_RECORDER_STOPPED } cti_recorder_state;

struct CTI_Recorder_s {
    CTI_Event_info *events;
    size_t capacity;
    CTI_Recording summary;
    CTI_ARRAY(cti_lateness) lateness; /* of the messages to this rank */
    cti_recorder_state state;
    int rank, size;
    uint64_t origin; /* the start, on rank 0's clock */
    cti_clock_sync first_sync;
    CTI_Event handles[CTI_EVENT_COUNT];
};

/* Puts the operation in front of a failure's text. */
int cti_recorder_result(const char *operation, int result);

/* Collective. Fills in the summary's waits and the lateness, from aligned events. */
int cti_recorder_measure_waits(CTI_Recorder recorder);

#endif
