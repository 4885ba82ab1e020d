/* Running a recorded body on threads. */
#ifndef TESTS_RECORDER_TEAM_H
#define TESTS_RECORDER_TEAM_H

#include "cti/base/status.h"
#include "tests/support/support.h"

#include <cti.h>

/* For a rank's thread, where Criterion's assertions cannot be used. */
#define REQUIRE(condition) CTI_TRY(require(condition, #condition, __LINE__))

int require(bool holds, const char *text, int line);

typedef struct {
    int ranks;
    size_t capacity;         /* 0 means plenty */
    int (*before)(int rank); /* may be NULL */
    int (*during)(int rank);
    int (*after)(int rank, CTI_Recorder recorder); /* given the stopped recorder */
} scenario;

/* Fails the test if any step fails on any rank. */
void play(scenario steps);

/* A dump, as rank 0 wrote it. Elsewhere the text is empty. It lasts until the thread's next call. */
int dump_text(CTI_Recorder recorder, CTI_Dump what, const char **text);

int send_empty(int peer, int tag);
int receive_empty(int peer, int tag);

#endif
