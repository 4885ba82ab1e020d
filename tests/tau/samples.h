/* Small TAU inputs, for the tests and as seeds for the fuzzers. Needs no Criterion. */
#ifndef TESTS_TAU_SAMPLES_H
#define TESTS_TAU_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

extern const char sample_profile[];

/* Two threads and two metrics. It holds a NUL byte. */
extern const char sample_merged_profile[];
extern const size_t sample_merged_profile_size;

/* Its ids are not the ones that TAU uses before merging. */
extern const char sample_edf[];
enum { ID_MAIN = 1, ID_WORK, ID_HEAP, ID_CYCLES, ID_INIT, ID_FLUSH, ID_CLOSE, ID_CLOCK, ID_SEND, ID_RECEIVE };

typedef struct {
    int64_t id, parameter;
    uint64_t time;
    unsigned node, thread;
} tau_record;

typedef struct {
    size_t size; /* 24 or 32 */
    bool big_endian;
} tau_layout;

enum { SAMPLE_RECORDS = 18, LARGEST_RECORD = 32, LAYOUTS = 4 };
extern const tau_layout layouts[LAYOUTS];

/* One whole thread: main from 1000 to 1100, which calls work from 1010 to 1040. */
void sample_records(unsigned node, unsigned thread, tau_record records[SAMPLE_RECORDS]);

/* Returns the number of bytes. */
size_t encode_records(const tau_record records[], size_t count, tau_layout layout, unsigned char *bytes);

#endif
