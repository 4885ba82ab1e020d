/* Reads a TAU or Cube input through the public API, and gives what came out as text. */
#ifndef TESTS_TAU_READING_H
#define TESTS_TAU_READING_H

#include "cti.h"
#include "cti/reader.h"
#include "tests/support/support.h"

/* Each text has a line for each item, which starts with its location. */
typedef struct {
    const char *error; /* why the input could not be opened, or "" */
    const char *about; /* summary; producer; metrics, with a * on times */
    const char *metadata;
    const char *rows;   /* as CSV */
    const char *values; /* if several metrics are selected: a row's inclusive/exclusive in each */
    const char *paths;  /* also those of a whole tree */
    const char *user_events;
    const char *messages;
    const char *damage;
    const char *warnings;  /* without the input's path */
    const char *locations; /* name: kind, number in the process, rank */
    uint64_t invalid_values, start, end;
} reading;

/* metric may be NULL. */
reading read_input(const char *path, const char *metric);

/* The same, with further CTI_READ_ flags. */
reading read_input_with(const char *path, const char *metric, unsigned what);

/* Both write a lone profile.0.0.0, and read it. */
reading read_profile_bytes(const char *bytes, size_t size);
reading read_profile(const char *text);

/* The order of lines does not count. */
void assert_lines(const char *found, const char *expected);

/* Rows as given, and no error or damage. */
void assert_whole(reading result, const char *rows);

/* Runs gzip on the scratch folder's files that match a pattern. Skips the test in a build without zlib. */
void gzip_files(const char *pattern);

char *replaced(const char *text, const char *part, const char *by);

#endif
