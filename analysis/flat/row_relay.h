/* Carries the rows of each location to rank 0, in the order of locations. */
#ifndef ANALYSIS_FLAT_ROW_RELAY_H
#define ANALYSIS_FLAT_ROW_RELAY_H

#include "analysis/base/relay.h"
#include "analysis/pass/run.h"

typedef struct {
    const char *region; /* lasts as long as the analysis, and equal names have one address */
    uint64_t calls;
    const CTI_Values *values; /* one for each selected metric */
} RelayedRow;

typedef struct {
    size_t location;
    const char *node;
    double total;   /* what its shares are of, or 0 if the metric does not add up */
    size_t omitted; /* rows that passed the filters, and were not sent */
    const RelayedRow *rows;
    size_t row_count;
} RelayedLocation;

/* Runs on rank 0. The location lasts until it returns. */
typedef int LocationConsumer(const RelayedLocation *location, void *arg);

typedef struct {
    const Run *run;
    LocationConsumer *consume;
    void *arg;
    Relay relay;
    CTI_ARRAY(bool) is_named; /* by the reader's region: its name has been sent */

    /* On rank 0. */
    CTI_ARRAY(const char *) names; /* by the region of the rank whose turn it is */
    CTI_ARRAY(RelayedRow) rows;
    CTI_ARRAY(CTI_Values) values;
} RowRelay;

/* The relay must then stay in place. Two would wait for each other, so a run with several such modules is refused. */
int row_relay_begin(RowRelay *relay, const Run *run, LocationConsumer *consume, void *arg);

/* Sends the summary's rows with those indices, in that order. */
int row_relay_send(RowRelay *relay, size_t location, const CTI_Location_summary *summary, const size_t rows[],
                   size_t count, size_t omitted);

/* As relay_finish. */
int row_relay_finish(RowRelay *relay, int result);

#endif
