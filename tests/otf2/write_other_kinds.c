#include "tests/otf2/writers.h"

/* Old traces hold the deprecated OpenMP events. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define WRITE(kind, ...) must(OTF2_EvtWriter_##kind(writer, NULL, time, __VA_ARGS__))

static void write_parallel_kinds(OTF2_EvtWriter *writer, uint64_t time, uint64_t value)
{
    const uint32_t narrow = (uint32_t)value;
    must(OTF2_EvtWriter_MpiCollectiveBegin(writer, NULL, time));
    must(OTF2_EvtWriter_RmaCollectiveBegin(writer, NULL, time));
    must(OTF2_EvtWriter_OmpJoin(writer, NULL, time));
    WRITE(MpiIsendComplete, value);
    WRITE(MpiIrecvRequest, value);
    WRITE(MpiRequestTest, value);
    WRITE(MpiRequestCancelled, value);
    WRITE(OmpFork, narrow);
    WRITE(OmpAcquireLock, narrow, narrow);
    WRITE(OmpReleaseLock, narrow, narrow);
    WRITE(OmpTaskCreate, value);
    WRITE(OmpTaskSwitch, value);
    WRITE(OmpTaskComplete, value);
    WRITE(RmaWinCreate, 0);
    WRITE(RmaWinDestroy, 0);
    WRITE(RmaCollectiveEnd, 0, 0, 0, narrow, value, value);
    WRITE(RmaGroupSync, 0, 0, 0);
    WRITE(RmaRequestLock, 0, narrow, value, 0);
    WRITE(RmaAcquireLock, 0, narrow, value, 0);
    WRITE(RmaTryLock, 0, narrow, value, 0);
    WRITE(RmaReleaseLock, 0, narrow, value);
    WRITE(RmaSync, 0, narrow, 0);
    WRITE(RmaWaitChange, 0);
    WRITE(RmaPut, 0, narrow, value, value);
    WRITE(RmaGet, 0, narrow, value, value);
    WRITE(RmaAtomic, 0, narrow, 0, value, value, value);
    WRITE(RmaOpCompleteBlocking, 0, value);
    WRITE(RmaOpCompleteNonBlocking, 0, value);
    WRITE(RmaOpTest, 0, value);
    WRITE(RmaOpCompleteRemote, 0, value);
    WRITE(ThreadFork, 0, narrow);
    WRITE(ThreadJoin, 0);
    WRITE(ThreadTeamBegin, 0);
    WRITE(ThreadTeamEnd, 0);
    WRITE(ThreadAcquireLock, 0, narrow, narrow);
    WRITE(ThreadReleaseLock, 0, narrow, narrow);
    WRITE(ThreadTaskCreate, 0, narrow, narrow);
    WRITE(ThreadTaskSwitch, 0, narrow, narrow);
    WRITE(ThreadTaskComplete, 0, narrow, narrow);
    WRITE(ThreadCreate, 0, value);
    WRITE(ThreadBegin, 0, value);
    WRITE(ThreadWait, 0, value);
    WRITE(ThreadEnd, 0, value);
    WRITE(NonBlockingCollectiveRequest, value);
    WRITE(CommCreate, 0);
    WRITE(CommDestroy, 0);
}

static void write_remaining_kinds(OTF2_EvtWriter *writer, uint64_t time, uint64_t value)
{
    const uint32_t narrow = (uint32_t)value;
    WRITE(BufferFlush, time);
    WRITE(MeasurementOnOff, 0);
    WRITE(ParameterString, 0, 0);
    WRITE(ParameterInt, 0, (int64_t)value);
    WRITE(ParameterUnsignedInt, 0, value);
    WRITE(CallingContextSample, OTF2_UNDEFINED_CALLING_CONTEXT, narrow, 0);
    WRITE(IoCreateHandle, 0, 0, 0, 0);
    WRITE(IoDestroyHandle, 0);
    WRITE(IoDuplicateHandle, 0, 0, 0);
    WRITE(IoSeek, 0, (int64_t)value, 0, value);
    WRITE(IoChangeStatusFlags, 0, 0);
    WRITE(IoDeleteFile, 0, 0);
    WRITE(IoOperationBegin, 0, 0, 0, value, value);
    WRITE(IoOperationTest, 0, value);
    WRITE(IoOperationIssued, 0, value);
    WRITE(IoOperationComplete, 0, value, value);
    WRITE(IoOperationCancelled, 0, value);
    WRITE(IoAcquireLock, 0, 0);
    WRITE(IoReleaseLock, 0, 0);
    WRITE(IoTryLock, 0, 0);
    WRITE(ProgramEnd, (int64_t)value);
}

/* Both the record and its attribute list need the long form of a length. */
static void write_long_record(OTF2_EvtWriter *writer, uint64_t time, uint64_t value)
{
    enum { COUNT = 100 };
    OTF2_StringRef arguments[COUNT];
    OTF2_AttributeList *attributes = OTF2_AttributeList_New();
    for (uint32_t i = 0; i < COUNT; i++) {
        arguments[i] = 300 + i;
        must(OTF2_AttributeList_AddUint64(attributes, i, value));
    }
    must(OTF2_EvtWriter_ProgramBegin(writer, attributes, time, 0, COUNT, arguments));
    must(OTF2_AttributeList_AddUint8(attributes, 0, 1));
    must(OTF2_EvtWriter_ProgramEnd(writer, attributes, time, 0));
    must(OTF2_AttributeList_Delete(attributes));
}

void write_other_kinds(OTF2_EvtWriter *writer, uint64_t time, uint64_t value)
{
    write_parallel_kinds(writer, time, value);
    write_remaining_kinds(writer, time, value);
    write_long_record(writer, time, value);
}
