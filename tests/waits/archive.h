/* Writing OTF2 archives of MPI runs, for tests and benchmarks. Needs no Criterion, and aborts on failure. */
#ifndef TESTS_WAITS_ARCHIVE_H
#define TESTS_WAITS_ARCHIVE_H

#include <otf2/otf2.h>

/* The halves list their ranks in descending order. Rank r's team of threads is FIRST_TEAM + r. */
enum { ALL_RANKS, EVEN_RANKS, ODD_RANKS, OWN_RANK, BETWEEN_HALVES, FIRST_TEAM };

typedef struct {
    uint32_t ranks;
    uint32_t threads;       /* of each rank; 0 stands for 1 */
    bool has_clock_offsets; /* which are all 0 */
} archive_shape;

typedef struct archive archive;

/* A tick is a nanosecond. Thread t of rank r is location t * ranks + r. */
archive *archive_open(const char *folder, archive_shape shape);
OTF2_EvtWriter *archive_writer(archive *self, uint32_t location);

/* Defines the region if it is new. Those whose names start with "MPI_" are MPI's. */
OTF2_RegionRef archive_region(archive *self, const char *name);

/* The world rank of a member of ALL_RANKS, EVEN_RANKS or ODD_RANKS, and how many there are. */
uint32_t communicator_member(uint32_t ranks, uint32_t communicator, uint32_t index);
uint32_t communicator_size(uint32_t ranks, uint32_t communicator);

/* Returns the number of events. */
uint64_t archive_close(archive *self, uint64_t length);

#endif
