/* What the reader's tests share: making small archives, and reading them into text that is easy to compare. */
#ifndef TESTS_OTF2_READING_H
#define TESTS_OTF2_READING_H

#include "tests/otf2/generate.h"
#include "tests/support/support.h"

#include <cti.h>
#include <cti/reader.h>

enum {
    READ_MESSAGES = CTI_READ_SENDS | CTI_READ_RECEIVES | CTI_READ_COLLECTIVES,
    READ_ALL = CTI_READ_PROFILE | CTI_READ_COUNTS | CTI_READ_CALLS | READ_MESSAGES,
};

/* A suite's fixtures. */
void start_cti(void);
void end_cti(void);

void ok(int status);
void assert_fails(int status, int expected, const char *part_of_message);
void assert_same_text(const char *actual, const char *expected);

/* Both return a new folder. */
const char *generated(trace_shape shape);

/* One script for each location, of words such as:
 *   +3@10  -3@20    enter and leave region 3, at those times
 *   >1/2@15         send to rank 1 of communicator 2, with tag 7 and 64 bytes
 *   =500@10         "cycles" reads 500
 *   ?@12            an event of a kind that OTF2 3.0 does not have
 *   &+3@10          an event after an empty attribute list, one for each &
 *   RmaAtomic(0,1,b3,8,8,-1)@5    any event, with its fields. b marks a byte, and f a timestamp */
const char *scripted(const char *const scripts[]);
void write_script(const char *path, const char *script);

CTI_Reader open_reader(const char *path, CTI_Decoder decoder);
size_t location_count(CTI_Reader reader);
const char *region_name(CTI_Reader reader, size_t index);
const CTI_Faults *faults_of(CTI_Reader reader);

/* The lines `location,"region",calls,inclusive,exclusive` of all locations, sorted. */
const char *profile_text(CTI_Reader reader, unsigned what);

/* One location's records: +f3@10, -f3@20=10, >1@15, <1@15 and *bcast@15, with ~ before those that are clipped. */
const char *record_text(CTI_Reader reader, size_t location, unsigned what);

/* Everything that reading all locations gives, with the records as a hash. Fails the test on unbalanced records. */
const char *digest(CTI_Reader reader, unsigned what);

const char *sorted_lines(const char *text);
const char *without_quotes(const char *text);

CTI_Record_callback ignore_records;

/* profile_text's form, from the baseline. */
const char *baseline_text(const char *anchor);

#endif
