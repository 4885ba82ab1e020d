/* Starting, keeping events and stopping. */
#include "cti/recorder/recorder.h"

#include "cti/collective.h"
#include "cti/runtime.h"

#include <stdlib.h>
#include <string.h>

int cti_recorder_result(const char *operation, int result)
{
    return result == CTI_SUCCESS ? result : CTI_FAIL(result, "%s: %s", operation, CTI_Error_message());
}

static void keep(const CTI_Event_info *info, void *param)
{
    CTI_Recorder recorder = param;
    if (CTI_LIKELY(recorder->summary.events < recorder->capacity))
        recorder->events[recorder->summary.events++] = *info;
    else
        recorder->summary.dropped++;
}

static void release_handles(CTI_Recorder recorder)
{
    for (int event = 0; event < CTI_EVENT_COUNT; event++)
        if (recorder->handles[event]) (void)CTI_Event_release(&recorder->handles[event]);
}

/* The steps that can fail on one rank alone, which the ranks then agree on. */
static int prepare(CTI_Recorder recorder, CTI_Group group, size_t capacity)
{
    if (!recorder) return CTI_OUT_OF_MEMORY();
    CTI_TRY(CTI_Group_rank(group, &recorder->rank));
    CTI_TRY(CTI_Group_size(group, &recorder->size));
    recorder->capacity = capacity;
    recorder->events = reallocarray(NULL, capacity ? capacity : 1, sizeof *recorder->events);
    if (!recorder->events)
        return CTI_FAIL(CTI_ERR_MEMORY, "rank %d has no memory for %zu events", recorder->rank, capacity);
    /* Page faults would otherwise show in the recording. */
    explicit_bzero(recorder->events, capacity * sizeof *recorder->events);
    for (int event = 0; event < CTI_EVENT_COUNT; event++)
        CTI_TRY(CTI_Event_register(group, event, keep, recorder, &recorder->handles[event]));
    return CTI_SUCCESS;
}

static int start(CTI_Recorder recorder, CTI_Group group, size_t capacity)
{
    const int prepared = prepare(recorder, group, capacity);
    CTI_TRY(CTI_Agree(group, prepared));
    CTI_TRY(prepared);
    CTI_TRY(CTI_Group_dup(group, &recorder->summary.group));
    CTI_Group own = recorder->summary.group;
    CTI_TRY(cti_clock_measure(own, &recorder->first_sync));
    recorder->origin = CTI_Time();
    CTI_TRY(CTI_Bcast(own, &recorder->origin, sizeof recorder->origin, 0));
    for (int event = 0; event < CTI_EVENT_COUNT; event++) CTI_TRY(CTI_Event_activate(recorder->handles[event]));
    /* No rank may send before every rank is recording. */
    return CTI_Barrier(own);
}

int CTI_Recorder_start(CTI_Group group, size_t capacity, CTI_Recorder *made)
{
    if (!made) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the output is null", __func__);
    CTI_Recorder recorder = calloc(1, sizeof *recorder);
    const int result = cti_recorder_result(__func__, start(recorder, group, capacity));
    if (result == CTI_SUCCESS)
        *made = recorder;
    else
        (void)CTI_Recorder_free(&recorder);
    return result;
}

/* A local time as time since the start. Never less than `earlier`, so that clock errors cannot reorder events. */
static uint64_t since_start(CTI_Recorder recorder, const cti_clock_sync *last_sync, uint64_t time, uint64_t earlier)
{
    const int64_t aligned = (int64_t)(cti_clock_convert(&recorder->first_sync, last_sync, time) - recorder->origin);
    return aligned > (int64_t)earlier ? (uint64_t)aligned : earlier;
}

static int stop(CTI_Recorder recorder)
{
    CTI_Recording *summary = &recorder->summary;
    release_handles(recorder);
    const uint64_t stopped = CTI_Time();
    cti_clock_sync last_sync = recorder->first_sync;
    CTI_TRY(cti_clock_measure(summary->group, &last_sync));
    summary->clock_error = last_sync.error > recorder->first_sync.error ? last_sync.error : recorder->first_sync.error;

    uint64_t latest = 0;
    for (size_t i = 0; i < summary->events; i++)
        latest = recorder->events[i].time = since_start(recorder, &last_sync, recorder->events[i].time, latest);
    summary->duration = since_start(recorder, &last_sync, stopped, latest);
    return cti_recorder_measure_waits(recorder);
}

int CTI_Recorder_stop(CTI_Recorder recorder)
{
    if (!recorder) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the recorder is null", __func__);
    if (recorder->state != CTI_RECORDER_RUNNING)
        return CTI_FAIL(CTI_ERR_STATE, "%s on rank %d: the recorder is not running", __func__, recorder->rank);
    const int result = cti_recorder_result(__func__, stop(recorder));
    recorder->state = result == CTI_SUCCESS ? CTI_RECORDER_STOPPED : CTI_RECORDER_FAILED;
    return result;
}

const CTI_Recording *CTI_Recorder_summary(CTI_Recorder recorder)
{
    return recorder && recorder->state == CTI_RECORDER_STOPPED ? &recorder->summary : NULL;
}

const CTI_Event_info *CTI_Recorder_event(CTI_Recorder recorder, size_t index)
{
    const CTI_Recording *summary = CTI_Recorder_summary(recorder);
    return summary && index < summary->events ? &recorder->events[index] : NULL;
}

int CTI_Recorder_free(CTI_Recorder *recorder)
{
    if (!recorder) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the handle's address is null", __func__);
    if (!*recorder) return CTI_SUCCESS;
    CTI_Recorder gone = *recorder;
    release_handles(gone);
    const int result = gone->summary.group ? CTI_Group_free(&gone->summary.group) : CTI_SUCCESS;
    free(gone->lateness.items);
    free(gone->events);
    free(gone);
    *recorder = CTI_RECORDER_NULL;
    return cti_recorder_result(__func__, result);
}
