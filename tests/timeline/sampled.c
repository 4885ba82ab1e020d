#include "tests/timeline/sampled.h"

#include "tests/support/support.h"

#include <math.h>
#include <otf2/otf2.h>

#define WRITE(call) cr_assert_eq(call, OTF2_SUCCESS)

/* The first four name the members with their ids. */
enum { CYCLES, HEAP, POWER, TEMPERATURE, EMPTY, MAIN, BYTES, WATTS, STRING_COUNT };
enum { WITH_CALLS, POWER_CLASS, TEMPERATURE_CLASS, FIRST_SENSOR, SECOND_SENSOR };

static void write_thread(OTF2_EvtWriter *writer)
{
    const OTF2_Type types[] = {OTF2_TYPE_UINT64, OTF2_TYPE_UINT64};
    WRITE(OTF2_EvtWriter_Metric(writer, NULL, 100, WITH_CALLS, 2, types, (OTF2_MetricValue[]){{1000}, {3}}));
    WRITE(OTF2_EvtWriter_Enter(writer, NULL, 100, 0));
    WRITE(OTF2_EvtWriter_Metric(writer, NULL, 200, WITH_CALLS, 2, types, (OTF2_MetricValue[]){{9000}, {5}}));
    WRITE(OTF2_EvtWriter_Leave(writer, NULL, 200, 0));
}

static void write_power(OTF2_EvtWriter *writer, uint64_t time, double watts)
{
    WRITE(OTF2_EvtWriter_Metric(writer, NULL, time, POWER_CLASS, 1, &(OTF2_Type){OTF2_TYPE_DOUBLE},
                                &(OTF2_MetricValue){.floating_point = watts}));
}

static void write_temperature(OTF2_EvtWriter *writer, uint64_t time, uint32_t sensor, int64_t degrees)
{
    WRITE(OTF2_EvtWriter_Metric(writer, NULL, time, sensor, 1, &(OTF2_Type){OTF2_TYPE_INT64},
                                &(OTF2_MetricValue){.signed_int = degrees}));
}

static void write_sensors(OTF2_EvtWriter *writer)
{
    write_power(writer, 110, 10.5);
    write_power(writer, 120, 20);
    write_power(writer, 130, NAN);
    write_temperature(writer, 140, FIRST_SENSOR, -5);
    write_temperature(writer, 150, SECOND_SENSOR, 7);
    write_power(writer, 190, 29.5);
}

static void define_member(OTF2_GlobalDefWriter *writer, uint32_t id, OTF2_Type type, int64_t exponent, uint32_t unit)
{
    const OTF2_MetricMode mode = id == CYCLES ? OTF2_METRIC_ACCUMULATED_START : OTF2_METRIC_ABSOLUTE_POINT;
    WRITE(OTF2_GlobalDefWriter_WriteMetricMember(writer, id, id, EMPTY, OTF2_METRIC_TYPE_OTHER, mode, type,
                                                 OTF2_BASE_BINARY, exponent, unit));
}

static void define_metrics(OTF2_GlobalDefWriter *writer)
{
    define_member(writer, CYCLES, OTF2_TYPE_UINT64, 0, EMPTY);
    define_member(writer, HEAP, OTF2_TYPE_UINT64, 10, BYTES);
    define_member(writer, POWER, OTF2_TYPE_DOUBLE, 0, WATTS);
    define_member(writer, TEMPERATURE, OTF2_TYPE_INT64, 0, EMPTY);
    WRITE(OTF2_GlobalDefWriter_WriteMetricClass(writer, WITH_CALLS, 2, (uint32_t[]){CYCLES, HEAP},
                                                OTF2_METRIC_SYNCHRONOUS_STRICT, OTF2_RECORDER_KIND_CPU));
    WRITE(OTF2_GlobalDefWriter_WriteMetricClass(writer, POWER_CLASS, 1, &(uint32_t){POWER}, OTF2_METRIC_ASYNCHRONOUS,
                                                OTF2_RECORDER_KIND_ABSTRACT));
    WRITE(OTF2_GlobalDefWriter_WriteMetricClass(writer, TEMPERATURE_CLASS, 1, &(uint32_t){TEMPERATURE},
                                                OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_ABSTRACT));
    WRITE(OTF2_GlobalDefWriter_WriteMetricInstance(writer, FIRST_SENSOR, TEMPERATURE_CLASS, 1, OTF2_SCOPE_LOCATION, 0));
    WRITE(
        OTF2_GlobalDefWriter_WriteMetricInstance(writer, SECOND_SENSOR, TEMPERATURE_CLASS, 1, OTF2_SCOPE_LOCATION, 1));
}

static void write_definitions(OTF2_GlobalDefWriter *writer)
{
    static const char *const strings[STRING_COUNT] = {"cycles", "heap", "power", "temperature",
                                                      "",       "main", "bytes", "W"};
    WRITE(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000, 0, 1, OTF2_UNDEFINED_TIMESTAMP));
    for (uint32_t id = 0; id < STRING_COUNT; id++) WRITE(OTF2_GlobalDefWriter_WriteString(writer, id, strings[id]));
    WRITE(OTF2_GlobalDefWriter_WriteRegion(writer, 0, MAIN, MAIN, EMPTY, OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER,
                                           0, EMPTY, 0, 0));
    WRITE(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, EMPTY, EMPTY, OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    WRITE(OTF2_GlobalDefWriter_WriteLocationGroup(writer, 0, EMPTY, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                  OTF2_UNDEFINED_LOCATION_GROUP));
    WRITE(OTF2_GlobalDefWriter_WriteLocation(writer, 0, EMPTY, OTF2_LOCATION_TYPE_CPU_THREAD, 4, 0));
    WRITE(OTF2_GlobalDefWriter_WriteLocation(writer, 1, EMPTY, OTF2_LOCATION_TYPE_METRIC, 6, 0));
    define_metrics(writer);
}

static OTF2_FlushType always_flush(void *arg, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    (void)arg, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

const char *sampled_trace(void)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    const char *folder = scratch_folder();
    OTF2_Archive *archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                              OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    WRITE(OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL));
    WRITE(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    WRITE(OTF2_Archive_OpenEvtFiles(archive));
    for (uint64_t location = 0; location < 2; location++) {
        OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive, location);
        (location ? write_sensors : write_thread)(writer);
        WRITE(OTF2_Archive_CloseEvtWriter(archive, writer));
    }
    WRITE(OTF2_Archive_CloseEvtFiles(archive));
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive));
    WRITE(OTF2_Archive_Close(archive));
    return folder;
}
