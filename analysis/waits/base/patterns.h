/* The wait patterns, and what a region's name says about the waits that its calls can have. */
#ifndef ANALYSIS_WAITS_BASE_PATTERNS_H
#define ANALYSIS_WAITS_BASE_PATTERNS_H

#include "cti/reader.h"

typedef enum {
    LATE_SENDER,
    LATE_RECEIVER,
    WAIT_AT_BARRIER,
    WAIT_AT_NXN,
    LATE_BROADCAST,
    EARLY_REDUCE,
    WAIT_AT_OMP_BARRIER,
    PATTERN_COUNT,
    NO_PATTERN = PATTERN_COUNT,
} Pattern;

/* As in tables, such as "wait_at_nxn". */
const char *pattern_name(Pattern pattern);

/* As in sentences, such as "wait at N x N". */
const char *pattern_phrase(Pattern pattern);

/* By the name of a collective operation, such as "allreduce". */
Pattern pattern_of_operation(const char *operation);

typedef enum {
    CALL_USER,  /* no call of a communication library */
    CALL_OTHER, /* none of the following */
    CALL_SEND,  /* one that can block until its receive is posted */
    CALL_RECV,
    CALL_IRECV,
    CALL_SENDRECV,
    CALL_WAIT,
    CALL_TEST,
    CALL_PROBE,
    CALL_INIT,
    CALL_FINALIZE,
    CALL_FILE,
    CALL_ONE_SIDED,  /* TAU records these as messages, but their targets take no part */
    CALL_COLLECTIVE, /* plus its pattern */
    CALL_OMP_BARRIER = CALL_COLLECTIVE + WAIT_AT_OMP_BARRIER,
    CALL_KIND_COUNT,
} CallKind;

CallKind call_kind_of(const CTI_Region *region);

static inline bool call_is_startup(CallKind kind)
{
    return kind == CALL_INIT || kind == CALL_FINALIZE;
}

bool is_mpi_call(const CTI_Region *region);

#endif
