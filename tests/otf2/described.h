/* Small archives with threads, GPU streams, call paths and wrong definitions, and checks that use both decoders. */
#ifndef TESTS_OTF2_DESCRIBED_H
#define TESTS_OTF2_DESCRIBED_H

#include "tests/otf2/reading.h"

#include <otf2/otf2.h>

/* Every archive defines these, with 1000 ticks a second:
 *   regions         0 to 9 are "f0" to "f9", and the next are MPI's functions below
 *   contexts        a context's decimal digits are its path, so 123 is f1, f2, f3. Up to 4 digits from 1 to 4
 *   communicators   0 is the world and 1 its reverse; 2 is a team of all locations
 *   windows         0, 1 and 2, on those communicators */
enum { MPI_SEND_REGION = 10, MPI_SENDRECV_REGION, MPI_SEND_INIT_REGION, MPI_START_REGION, DESCRIBED_REGIONS };

typedef struct {
    /* A script for each location, as reading.h describes, after its rank and a colon: "0:" or, for a GPU, "0g:". */
    const char *const *locations;
    const char *const *world; /* the ids in MPI's list of locations, if not each rank's first */
    bool no_world;
    bool no_resolution;
    const char *producer;
    void (*define_more)(OTF2_GlobalDefWriter *writer); /* string N is region N's name */
} description;

/* Returns a new folder. The archive has no local definitions. */
const char *described(description archive);

/* Fails unless both decoders make that text of the archive. */
void assert_gives(const char *folder, const char *(*text_of)(CTI_Reader reader), const char *expected);

/* The profile, without quotes, and then a line for each kind of fault and each warning, without the path. */
const char *profile_and_faults(CTI_Reader reader);

/* Only the latter lines, from a read of everything. */
const char *faults_text(CTI_Reader reader);

/* All records that the flags select, with their details, as a line for each location that has some. */
const char *detail_text(CTI_Reader reader, unsigned what);

#endif
