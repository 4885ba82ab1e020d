/* Turning one location's records into the rows of a stream. */
#ifndef ANALYSIS_RECORDS_ROWS_H
#define ANALYSIS_RECORDS_ROWS_H

#include "analysis/arrow/vector.h"
#include "analysis/base/units.h"

enum { CHUNK_ROWS = 16384, HIDDEN_REGION = -1 };

/* Whole where it is in ticks or counts, and otherwise real. */
typedef union {
    uint64_t whole;
    double real;
} Quantity;

typedef struct {
    Quantity time[CHUNK_ROWS];
    uint64_t bytes[CHUNK_ROWS];
    double value[CHUNK_ROWS];
    int32_t location[CHUNK_ROWS], kind[CHUNK_ROWS], region[CHUNK_ROWS], peer[CHUNK_ROWS], counter[CHUNK_ROWS];
    uint32_t tag[CHUNK_ROWS];
    bool has_region[CHUNK_ROWS], has_peer[CHUNK_ROWS], has_tag[CHUNK_ROWS], has_bytes[CHUNK_ROWS],
        is_sample[CHUNK_ROWS];
} EventRows;

typedef struct {
    Quantity start[CHUNK_ROWS], end[CHUNK_ROWS], inclusive[CHUNK_ROWS], exclusive[CHUNK_ROWS];
    int64_t call[CHUNK_ROWS], parent[CHUNK_ROWS];
    int32_t location[CHUNK_ROWS], region[CHUNK_ROWS], depth[CHUNK_ROWS];
    bool has_parent[CHUNK_ROWS], continued[CHUNK_ROWS];
} CallRows;

/* Some rows of one location, by column. */
typedef struct {
    size_t count;
    bool ends_location;
    union {
        EventRows events;
        CallRows calls;
    };
} Chunk;

typedef struct {
    int32_t region;
    bool continued;
    int64_t number;
    uint64_t start, children;
} OpenCall;

/* What one thread needs to make rows. */
typedef struct {
    double clock, metric;        /* their ticks_per_unit */
    uint64_t origin;             /* the time of the trace's first event */
    unsigned kinds;              /* a bit for each CTI_Record_kind that is shown */
    bool shows_no_region;        /* whether the filter keeps records outside all calls */
    CTI_ARRAY(int32_t) regions;  /* by the reader's index: its code, or HIDDEN_REGION */
    CTI_ARRAY(int32_t) counters; /* by the reader's index: its code */

    int32_t location; /* its code */
    CTI_ARRAY(OpenCall) open_calls;
    int64_t calls_begun;
} RowSource;

/* What a column holds. A time is on the clock, and an amount is of the selected metric. */
typedef enum {
    FIELD_PLAIN,
    FIELD_TIME,
    FIELD_AMOUNT,
    FIELD_LOCATION,
    FIELD_REGION,
    FIELD_KIND,
    FIELD_COUNTER
} FieldRole;

typedef struct {
    const char *name;
    size_t values, is_valid; /* offsets in a Chunk. is_valid is 0 if no value is ever missing */
    FieldRole role;
    VectorType type; /* of a plain one */
} Field;

enum { MOST_FIELDS = 10 };

typedef struct {
    const char *name;
    Field fields[MOST_FIELDS + 1]; /* ends with an empty one */

    /* Adds at most one row for each record, for which the chunk has room. */
    int (*add)(RowSource *source, const CTI_Record records[], size_t count, Chunk *chunk);
} RowFormat;

extern const RowFormat event_rows, call_rows;

/* By CTI_Record_kind, which is also their code. Ends with NULL. */
extern const char *const record_kind_names[];

/* What to ask a reader for, to get calls and these kinds of record. */
unsigned record_kinds_reads(unsigned kinds);

/* 0 where values stay whole, in ticks or counts. */
double ticks_per_unit(Scale scale);

#endif
