/* The first byte of each record in an OTF2 file. */
#ifndef CTI_READERS_OTF2_KINDS_H
#define CTI_READERS_OTF2_KINDS_H

#include <stdbool.h>

/* The events of OTF2 3.0, under its own names and in the order of their numbers. */
/* clang-format off */
#define CTI_OTF2_EVENT_LIST(X)                                                                                        \
    X(BufferFlush) X(MeasurementOnOff) X(Enter) X(Leave) X(MpiSend) X(MpiIsend) X(MpiIsendComplete)                   \
    X(MpiIrecvRequest) X(MpiRecv) X(MpiIrecv) X(MpiRequestTest) X(MpiRequestCancelled) X(MpiCollectiveBegin)          \
    X(MpiCollectiveEnd) X(OmpFork) X(OmpJoin) X(OmpAcquireLock) X(OmpReleaseLock) X(OmpTaskCreate) X(OmpTaskSwitch)   \
    X(OmpTaskComplete) X(Metric) X(ParameterString) X(ParameterInt) X(ParameterUnsignedInt) X(RmaWinCreate)           \
    X(RmaWinDestroy) X(RmaCollectiveBegin) X(RmaCollectiveEnd) X(RmaGroupSync) X(RmaRequestLock) X(RmaAcquireLock)    \
    X(RmaTryLock) X(RmaReleaseLock) X(RmaSync) X(RmaWaitChange) X(RmaPut) X(RmaGet) X(RmaAtomic)                      \
    X(RmaOpCompleteBlocking) X(RmaOpCompleteNonBlocking) X(RmaOpTest) X(RmaOpCompleteRemote) X(ThreadFork)            \
    X(ThreadJoin) X(ThreadTeamBegin) X(ThreadTeamEnd) X(ThreadAcquireLock) X(ThreadReleaseLock) X(ThreadTaskCreate)   \
    X(ThreadTaskSwitch) X(ThreadTaskComplete) X(ThreadCreate) X(ThreadBegin) X(ThreadWait) X(ThreadEnd)               \
    X(CallingContextEnter) X(CallingContextLeave) X(CallingContextSample) X(IoCreateHandle) X(IoDestroyHandle)        \
    X(IoDuplicateHandle) X(IoSeek) X(IoChangeStatusFlags) X(IoDeleteFile) X(IoOperationBegin) X(IoOperationTest)      \
    X(IoOperationIssued) X(IoOperationComplete) X(IoOperationCancelled) X(IoAcquireLock) X(IoReleaseLock)             \
    X(IoTryLock) X(ProgramBegin) X(ProgramEnd) X(NonBlockingCollectiveRequest) X(NonBlockingCollectiveComplete)       \
    X(CommCreate) X(CommDestroy)
/* clang-format on */

#define CTI_OTF2_EVENT_ENUMERATOR(name) CTI_OTF2_##name,
enum {
    CTI_OTF2_END_OF_CHUNK = 0,
    CTI_OTF2_END_OF_FILE = 2,
    CTI_OTF2_CHUNK_HEADER = 3,

    /* In event files. */
    CTI_OTF2_TIMESTAMP = 5,
    CTI_OTF2_ATTRIBUTES = 6,
    CTI_OTF2_LAST_NON_EVENT = 9,
    CTI_OTF2_EVENT_LIST(CTI_OTF2_EVENT_ENUMERATOR) CTI_OTF2_UNKNOWN_EVENT,

    /* In local definition files. */
    CTI_OTF2_MAPPING_TABLE = 5,
    CTI_OTF2_CLOCK_OFFSET = 6,

    /* In the global one. A group can be in either. */
    CTI_OTF2_CLOCK_PROPERTIES = 5,
    CTI_OTF2_STRING = 10,
    CTI_OTF2_SYSTEM_TREE_NODE = 12,
    CTI_OTF2_LOCATION_GROUP = 13,
    CTI_OTF2_LOCATION = 14,
    CTI_OTF2_REGION = 15,
    CTI_OTF2_GROUP = 18,
    CTI_OTF2_METRIC_MEMBER = 19,
    CTI_OTF2_METRIC_CLASS = 20,
    CTI_OTF2_METRIC_INSTANCE = 21,
    CTI_OTF2_COMM = 22,
    CTI_OTF2_RMA_WIN = 24,
    CTI_OTF2_SYSTEM_TREE_NODE_DOMAIN = 27,
    CTI_OTF2_CALLING_CONTEXT = 34,
    CTI_OTF2_INTER_COMM = 43,
};
#undef CTI_OTF2_EVENT_ENUMERATOR

/* These events have no length, and hold one compressed integer. */
static inline bool cti_otf2_has_no_length(unsigned kind)
{
    switch (kind) {
    case CTI_OTF2_Enter:
    case CTI_OTF2_Leave:
    case CTI_OTF2_MpiIsendComplete:
    case CTI_OTF2_MpiIrecvRequest:
    case CTI_OTF2_MpiRequestTest:
    case CTI_OTF2_MpiRequestCancelled:
    case CTI_OTF2_OmpFork:
    case CTI_OTF2_OmpTaskCreate:
    case CTI_OTF2_OmpTaskSwitch:
    case CTI_OTF2_OmpTaskComplete: return true;
    default: return false;
    }
}

#endif
