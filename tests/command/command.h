/* What the command's tests share: running it, reading what it writes, and making small inputs. */
#ifndef TESTS_COMMAND_COMMAND_H
#define TESTS_COMMAND_COMMAND_H

#include "tests/otf2/reading.h"

#include <yajl/yajl_tree.h>

const char *cti_path(void);

/* Runs cti in the C locale, with no COLUMNS unless env sets it. */
run_result cti_with(const char *const arguments[], const char *const env[]);
#define CTI(...) cti_with(LIST(__VA_ARGS__), NULL)

/* The standard output of a run that must succeed. */
#define OUTPUT(...) assert_status(CTI(__VA_ARGS__), 0).out

/* The same, as CSV in ticks. */
#define CSV(...) OUTPUT(__VA_ARGS__, "--format=csv", "--unit=ticks")

/* The run must end with this status, no output and one message that holds `part`. */
void assert_refused(run_result result, int status, const char *part);

/* Runs a line of bash in the scratch folder, in which $CTI is the command and $1 is `argument`. */
run_result shell(const char *line, const char *argument);

/* Parsed CSV. Row 0 is the first after the header. */
typedef struct {
    const char **fields;
    size_t rows, columns;
} sheet;

sheet sheet_parse(const char *csv);
const char *sheet_at(sheet table, size_t row, const char *column);

/* Sorted lines of some columns, joined by commas. */
const char *sheet_lines(sheet table, const char *const columns[]);

/* Sorted lines "keys,sum" of one column's sums by the key columns, over the rows of all the texts. Zero sums are left
 * out. Whole numbers add exactly, and others to a millionth. */
const char *sums_by(const char *const csv_texts[], const char *const keys[], const char *column);

/* Fails the test on invalid JSON. */
yajl_val json_parse(const char *text);

/* The value at a path such as "regions/0/calls", which must exist. */
yajl_val json_at(yajl_val value, const char *path);

/* A string's or a number's text, or "true", "false" or "null". */
const char *json_text_at(yajl_val value, const char *path);

/* A new folder of TAU profiles, one for each text of rows such as `"main" 1 0 10 10 0\n`, on nodes 0, 1 and so on.
 * A text may go on with its own user events after "0 aggregates\n". */
const char *tau_profiles(const char *const rows[]);

/* The same with several threads on each node. */
const char *tau_threads(size_t threads_per_node, const char *const rows[]);

/* A new OTF2 archive in ticks of a microsecond, with one script for each location, such as
 * "2 cpu +main@0 +f@5 -f@9 -main@10": its rank, which is one of 0, 1 and so on in order, its kind (cpu, gpu or
 * metric), and its enters and leaves. A rank's first location is its main thread. */
const char *written_trace(const char *const scripts[]);

/* Two ranks, in ticks of a nanosecond. Both run f0 from 0 to 100. Within it, rank 0 runs f1 from 10 to 30, which sends
 * to rank 1. Rank 1 runs f1 from 10 to 70, f2 within that from 20 to 40, and f2 again from 80 to 90. */
const char *small_trace(void);

#endif
