/* Decoding a location's events with libotf2. */
#include "readers/otf2/events/messages.h"
#include "readers/otf2/files/location_files.h"
#include "readers/otf2/library.h"

#include <stdlib.h>

/* Each location has a reader of its own, since a reader keeps every location's tables and cannot read them twice. */
typedef struct {
    cti_otf2_events events;
    OTF2_Reader *reader;
    OTF2_EvtReader *source; /* NULL if there are no events to read */
    uint64_t position;      /* events read */
    uint64_t intact_events; /* those before the damage, or UINT64_MAX if that is not known */
    uint64_t bytes_per_event;
    char *damage; /* the error text for it, or NULL */
    char path[PATH_MAX];
} decoder;

/* libotf2 dictates the callbacks' parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define EVENT \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data, OTF2_AttributeList *attributes

static bool stops(const cti_sink *sink)
{
    return sink->status != CTI_SUCCESS || sink->phase == CTI_AFTER_WINDOW;
}

static OTF2_CallbackCode counted(const cti_otf2_events *events, uint64_t time, uint8_t kind)
{
    cti_otf2_on_any(events, time, kind);
    return stops(events->sink) ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

static cti_sink *sink_of(const cti_otf2_events *events)
{
    return events->sink;
}

static void on_mark(const cti_otf2_events *events, CTI_Record_kind kind, uint64_t time)
{
    (void)cti_sink_add_message(events->sink, kind, time);
}

static void on_metric(const cti_otf2_events *events, uint64_t time, OTF2_MetricRef metric, uint8_t count,
                      const OTF2_Type types[], const OTF2_MetricValue values[])
{
    for (size_t selected = 0; selected < events->metric_count; selected++) {
        const size_t place = cti_otf2_counter_position(events, metric, selected);
        if (place < count) cti_otf2_on_counter(events, selected, types[place], values[place].unsigned_int);
    }
    for (uint8_t i = 0; i < count && events->sink->what & CTI_READ_COUNTERS; i++)
        cti_otf2_on_value(events, time, metric, i, types[i], values[i].unsigned_int);
}

#define MESSAGE uint32_t peer, OTF2_CommRef comm, uint32_t tag, uint64_t bytes
#define COLLECTIVE OTF2_CollectiveOp operation, OTF2_CommRef comm, uint32_t root, uint64_t sent, uint64_t received
#define TASK OTF2_CommRef team, uint32_t creator, uint32_t generation
#define TRANSFER OTF2_RmaWinRef window, uint32_t remote

/* The events that are used: each one's name, the parameters of its callback, and what that does. */
/* clang-format off */
#define USED_EVENT_LIST(X)                                                                                             \
    X(Enter, (EVENT, OTF2_RegionRef region), cti_otf2_on_call(data, CTI_RECORD_ENTER, time, region))                   \
    X(Leave, (EVENT, OTF2_RegionRef region), cti_otf2_on_call(data, CTI_RECORD_LEAVE, time, region))                   \
    X(CallingContextEnter, (EVENT, OTF2_CallingContextRef context, uint32_t distance),                                 \
      cti_otf2_on_context(data, CTI_OTF2_CallingContextEnter, time, context, distance))                                \
    X(CallingContextLeave, (EVENT, OTF2_CallingContextRef context),                                                    \
      cti_otf2_on_context(data, CTI_OTF2_CallingContextLeave, time, context, 0))                                       \
    X(CallingContextSample, (EVENT, OTF2_CallingContextRef context, uint32_t distance, uint32_t generator),            \
      cti_otf2_on_context(data, CTI_OTF2_CallingContextSample, time, context, distance))                               \
    X(ThreadTaskSwitch, (EVENT, TASK),                                                                                 \
      cti_otf2_on_task_switch(data, time, (cti_otf2_task){team, creator, generation}))                                 \
    X(ThreadTaskComplete, (EVENT, TASK),                                                                               \
      cti_otf2_on_task_complete(data, time, (cti_otf2_task){team, creator, generation}))                               \
    X(OmpTaskSwitch, (EVENT, uint64_t id), cti_otf2_on_task_switch(data, time, cti_otf2_old_task(id)))                 \
    X(OmpTaskComplete, (EVENT, uint64_t id), cti_otf2_on_task_complete(data, time, cti_otf2_old_task(id)))             \
    X(Metric, (EVENT, OTF2_MetricRef metric, uint8_t count, const OTF2_Type *types, const OTF2_MetricValue *values),   \
      on_metric(data, time, metric, count, types, values))                                                             \
    X(MpiSend, (EVENT, MESSAGE),                                                                                       \
      cti_otf2_on_message(data, CTI_RECORD_SEND, time, &(cti_otf2_message){peer, comm, tag, bytes, 0, false}))         \
    X(MpiIsend, (EVENT, MESSAGE, uint64_t id),                                                                         \
      cti_otf2_on_message(data, CTI_RECORD_SEND, time, &(cti_otf2_message){peer, comm, tag, bytes, id, true}))         \
    X(MpiRecv, (EVENT, MESSAGE),                                                                                       \
      cti_otf2_on_message(data, CTI_RECORD_RECEIVE, time, &(cti_otf2_message){peer, comm, tag, bytes, 0, false}))      \
    X(MpiIrecv, (EVENT, MESSAGE, uint64_t id),                                                                         \
      cti_otf2_on_message(data, CTI_RECORD_RECEIVE, time, &(cti_otf2_message){peer, comm, tag, bytes, id, true}))      \
    X(MpiIsendComplete, (EVENT, uint64_t id), cti_otf2_on_request(data, CTI_RECORD_SEND_COMPLETE, time, id))           \
    X(MpiIrecvRequest, (EVENT, uint64_t id), cti_otf2_on_request(data, CTI_RECORD_RECEIVE_POSTED, time, id))           \
    X(MpiRequestCancelled, (EVENT, uint64_t id), cti_otf2_on_request(data, CTI_RECORD_CANCELLED, time, id))            \
    X(MpiCollectiveBegin, (EVENT), on_mark(data, CTI_RECORD_COLLECTIVE_BEGIN, time))                                   \
    X(MpiCollectiveEnd, (EVENT, COLLECTIVE),                                                                           \
      cti_otf2_on_collective(data, time, &(cti_otf2_collective){operation, comm, root, sent, received, 0, false}))     \
    X(NonBlockingCollectiveComplete, (EVENT, COLLECTIVE, uint64_t id),                                                 \
      cti_otf2_on_collective(data, time, &(cti_otf2_collective){operation, comm, root, sent, received, id, true}))     \
    X(RmaPut, (EVENT, TRANSFER, uint64_t bytes, uint64_t id),                                                          \
      cti_otf2_on_one_sided(data, CTI_RECORD_PUT, time, window, remote, bytes))                                        \
    X(RmaGet, (EVENT, TRANSFER, uint64_t bytes, uint64_t id),                                                          \
      cti_otf2_on_one_sided(data, CTI_RECORD_GET, time, window, remote, bytes))                                        \
    X(RmaAtomic, (EVENT, TRANSFER, OTF2_RmaAtomicType type, uint64_t sent, uint64_t received, uint64_t id),            \
      cti_otf2_on_atomic(data, time, window, remote, sent, received))                                                  \
    X(ThreadFork, (EVENT, OTF2_Paradigm model, uint32_t threads), on_mark(data, CTI_RECORD_FORK, time))                \
    X(ThreadJoin, (EVENT, OTF2_Paradigm model), on_mark(data, CTI_RECORD_JOIN, time))                                  \
    X(OmpFork, (EVENT, uint32_t threads), on_mark(data, CTI_RECORD_FORK, time))                                        \
    X(OmpJoin, (EVENT), on_mark(data, CTI_RECORD_JOIN, time))                                                          \
    X(ThreadTeamBegin, (EVENT, OTF2_CommRef team), cti_otf2_on_team(data, CTI_RECORD_TEAM_BEGIN, time, team))          \
    X(ThreadTeamEnd, (EVENT, OTF2_CommRef team), cti_otf2_on_team(data, CTI_RECORD_TEAM_END, time, team))              \
    X(BufferFlush, (EVENT, OTF2_TimeStamp stop), cti_sink_flush(sink_of(data), time, stop))                                  \
    X(MeasurementOnOff, (EVENT, OTF2_MeasurementMode mode), cti_otf2_on_measurement(data, time, mode))
/* clang-format on */

#define DEFINE_CALLBACK(name, parameters, ...)       \
    static OTF2_CallbackCode on_##name parameters    \
    {                                                \
        cti_sink_before_event(sink_of(data), time);  \
        (void)__VA_ARGS__;                           \
        return counted(data, time, CTI_OTF2_##name); \
    }
USED_EVENT_LIST(DEFINE_CALLBACK)

static OTF2_CallbackCode on_unknown(EVENT)
{
    cti_sink_before_event(sink_of(data), time);
    cti_otf2_on_unknown(data);
    return counted(data, time, CTI_OTF2_UNKNOWN_EVENT);
}

#define DEFINE_COUNTER(name)                         \
    static OTF2_CallbackCode count_##name(EVENT)     \
    {                                                \
        cti_sink_before_event(sink_of(data), time);  \
        return counted(data, time, CTI_OTF2_##name); \
    }
CTI_OTF2_EVENT_LIST(DEFINE_COUNTER)

/* NOLINTEND(misc-unused-parameters) */

/* libotf2 has no callback for any event, and 79 types of callback. A counter takes only the parameters that all of
 * them start with, and every C calling convention lets it ignore the rest. */
#define SET_COUNTER(name) \
    OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, (OTF2_EvtReaderCallback_##name)(void (*)(void))count_##name);

#define SET_CALLBACK(name, ...) OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on_##name);

static OTF2_ErrorCode register_callbacks(decoder *self)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    if (!callbacks) return OTF2_ERROR_MEM_ALLOC_FAILED;
    CTI_OTF2_EVENT_LIST(SET_COUNTER)
    OTF2_EvtReaderCallbacks_SetUnknownCallback(callbacks, on_unknown);
    USED_EVENT_LIST(SET_CALLBACK)
    const OTF2_ErrorCode code = OTF2_Reader_RegisterEvtCallbacks(self->reader, self->source, callbacks, self);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    return code;
}

/* libotf2 does not check that a ProgramBegin record holds as many arguments as it declares. */
static bool overruns(cti_otf2_record record)
{
    if (record.kind != CTI_OTF2_ProgramBegin) return false;
    (void)cti_otf2_u32(&record.fields); /* its name */
    const uint32_t arguments = cti_otf2_u32(&record.fields);
    return arguments > cti_otf2_left(&record.fields);
}

static int walk_events(cti_otf2_chunks *chunks)
{
    cti_otf2_record record = {0};
    do {
        const uint8_t previous = record.kind;
        CTI_TRY(cti_otf2_chunks_next(chunks, &record));
        if (overruns(record)) {
            chunks->events--;
            return cti_otf2_chunks_malformed(chunks);
        }
        /* libotf2 would take the second for an event, and lose its place. */
        if (record.kind == CTI_OTF2_TIMESTAMP && previous == CTI_OTF2_TIMESTAMP)
            return cti_otf2_chunks_malformed(chunks);
    } while (record.kind != CTI_OTF2_END_OF_FILE);
    return CTI_SUCCESS;
}

/* libotf2 reads on past the end of a file that is cut short, and may never return. So the files of a plain archive are
 * walked first, and libotf2 is asked for only the events before any damage. */
static int check_files(decoder *self, cti_otf2_location_files *files, const cti_request *request)
{
    CTI_TRY(cti_otf2_location_files_open(files, self->events.archive, request));
    const int status = files->empty ? CTI_SUCCESS : walk_events(&files->events);
    self->intact_events = files->events.events;
    self->bytes_per_event = files->events.file.size / (self->intact_events + 1);
    if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) return status;
    self->damage = strdup(CTI_Error_message());
    return self->damage ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

static int read_local_definitions(decoder *self, size_t location, OTF2_LocationRef id)
{
    OTF2_DefReader *source = NULL;
    if (OTF2_Reader_OpenDefFiles(self->reader) == OTF2_SUCCESS) source = OTF2_Reader_GetDefReader(self->reader, id);
    OTF2_ErrorCode code = source ? OTF2_ERROR_DUPLICATE_MAPPING_TABLE : OTF2_SUCCESS;
    for (uint64_t count = 0; code == OTF2_ERROR_DUPLICATE_MAPPING_TABLE;) {
        cti_otf2_library_clear_error();
        code = OTF2_Reader_ReadAllLocalDefinitions(self->reader, source, &count);
    }
    if (source) (void)OTF2_Reader_CloseDefReader(self->reader, source);
    char path[PATH_MAX];
    cti_otf2_location_path(self->events.archive, location, "def", path);
    const int status = code == OTF2_SUCCESS ? CTI_SUCCESS : cti_otf2_library_failure(path);
    cti_otf2_library_clear_error();
    return status;
}

static int open_events(void *state, cti_otf2_archive *archive, const cti_request *request)
{
    decoder *self = state;
    const char *path = self->path;
    self->intact_events = UINT64_MAX;
    cti_otf2_location_path(archive, request->location, "evt", self->path);

    cti_otf2_location_files files = {0};
    const int status = archive->plain ? check_files(self, &files, request) : CTI_SUCCESS;
    const bool has_definitions = files.local.has_file || !archive->plain;
    /* Only Score-P writes archives that are not plain, and it always gives clock offsets. */
    self->events.has_clock_offsets = files.local.intervals.count > 0 || !archive->plain;
    cti_otf2_location_files_close(&files);
    if (status != CTI_SUCCESS || self->intact_events == 0) return status;

    const OTF2_LocationRef id = archive->catalog->locations.items[request->location].number;
    CTI_TRY(cti_otf2_library_open(archive->catalog->input.path, &self->reader));
    if (OTF2_Reader_SelectLocation(self->reader, id) != OTF2_SUCCESS) return cti_otf2_library_failure(path);
    if (has_definitions) CTI_TRY(read_local_definitions(self, request->location, id));
    if (OTF2_Reader_OpenEvtFiles(self->reader) == OTF2_SUCCESS)
        self->source = OTF2_Reader_GetEvtReader(self->reader, id);
    return self->source && register_callbacks(self) == OTF2_SUCCESS ? CTI_SUCCESS : cti_otf2_library_failure(path);
}

static int advance(void *state, cti_sink *sink)
{
    decoder *self = state;
    const uint64_t left = self->intact_events - self->position;
    const uint64_t asked = left < CTI_SINK_BATCH ? left : CTI_SINK_BATCH;
    uint64_t got = 0;
    if (asked > 0 && OTF2_Reader_ReadLocalEvents(self->reader, self->source, asked, &got) != OTF2_SUCCESS)
        return stops(sink) ? CTI_SUCCESS : cti_otf2_library_failure(self->path);
    self->position += got;
    sink->position = self->position * self->bytes_per_event;
    sink->ended = got < CTI_SINK_BATCH;
    /* A read that has passed its window would not have come to the damage. */
    if (!sink->ended || !self->damage || sink->phase == CTI_AFTER_WINDOW) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_FORMAT, "%s", self->damage);
}

static void close_events(void *state)
{
    decoder *self = state;
    if (self->reader) (void)OTF2_Reader_Close(self->reader);
    free(self->damage);
}

const cti_otf2_decoder cti_otf2_library_decoder = {sizeof(decoder), open_events, advance, close_events};
