/* Seeded OTF2 archives of any size, for tests, benchmarks and fuzzing. Needs no Criterion, and aborts on failure. */
#ifndef TESTS_OTF2_GENERATE_H
#define TESTS_OTF2_GENERATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every archive defines these. Region N is named "fN". The last region is a second "f1". */
enum { REGION_COUNT = 500, CONTEXT_BASE = 1000 /* calling context CONTEXT_BASE + N is in region N */ };
enum { COMM_WORLD, COMM_REVERSED, COMM_SELF, COMM_EVEN_TO_ODD, COMM_GLOBAL_MEMBERS, COMM_COUNT };
enum { METRIC_CLASS, METRIC_INSTANCE, METRIC_COUNT }; /* both hold "cycles", the gauge "watts" and "misses" */

typedef struct {
    size_t locations; /* each is an MPI rank */
    uint64_t events;  /* on each, about */
    uint64_t seed;

    /* Without it, phases of eight calls repeat, with one send to the next rank in each. With it, calls nest and recur
     * at random, among messages and collectives of all kinds. */
    bool irregular;

    bool mapped;       /* each location has its own ids: dense tables on even ones, sparse on odd ones */
    bool clocked;      /* clock offsets, with several intervals */
    bool contexts;     /* calling-context events stand for enters and leaves */
    bool counters;     /* a metric event comes before each enter and leave */
    bool every_kind;   /* all of OTF2's events, attribute lists and long records. Needs irregular */
    bool faulty;       /* unbalanced calls, undefined regions, and with clocked a clock that runs backwards */
    bool flushes;      /* buffer flushes that take time, some with events inside. Needs irregular */
    bool big_endian;   /* the locations' files. Not with every_kind or flushes */
    bool small_chunks; /* 256 KiB, not 1 MiB */
    bool with_gpus;    /* odd locations are accelerator streams */
    bool attributes;   /* each enter has a list of three, and each leave a list of one. Not with big_endian */

    uint32_t more_regions; /* "g0", "g1" and so on, which each location calls once. Not with contexts or faulty */
    bool world_only;       /* no other communicator, since python3-otf2 fails on an inter-communicator. Not irregular */
} trace_shape;

/* Writes folder/traces.otf2 and the rest. */
void generate_trace(const char *folder, const trace_shape *shape);

/* For programs that have no scratch folder: a new one under TMPDIR, and its removal with all that it holds. */
void make_trace_folder(char *folder, size_t size);
void remove_trace(const char *folder);

#endif
