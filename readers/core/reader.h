/* The state behind a CTI_Reader. */
#ifndef CTI_READERS_READER_H
#define CTI_READERS_READER_H

#include "readers/core/calls/lookahead.h"
#include "readers/core/faults/faults.h"
#include "readers/core/format.h"
#include "readers/core/original.h"
#include "readers/core/phases/phases.h"
#include "readers/core/phases/profile_part.h"

typedef struct {
    CTI_Progress_callback *callback;
    void *arg;
    uint64_t done, total; /* weights of the share. total is 0 until it is needed */
} cti_progress;

/* What the input's lists of metrics and measures point to. */
typedef struct {
    size_t metrics[CTI_MAX_SELECTED_METRICS];
    CTI_Measure measures[CTI_MAX_MEASURES];
    size_t metric_count, measure_count;
} cti_metric_choice;

struct CTI_Reader_s {
    CTI_Group group;
    const cti_format *format;
    void *state;
    cti_catalog catalog;
    cti_original *original; /* that both borrow from, or NULL */

    uint8_t *exclusions;   /* by location: the choices that leave it out */
    uint64_t *offsets;     /* by location, or NULL */
    uint64_t declared_end; /* input.end without them */
    bool knows_first_time;
    uint64_t first_time; /* as CTI_Reader_span gives it */
    cti_metric_choice metric_choice;
    cti_phases phases;
    cti_lookahead lookahead;
    CTI_ARRAY(size_t) share;
    cti_progress progress;

    bool reading; /* a callback may be running */
    CTI_Location_summary summary;
    cti_profile_rows rows;
    cti_profile_part parts[CTI_MAX_SELECTED_METRICS];
    cti_longest_calls longest;
    CTI_ARRAY(CTI_Count_row) counts;
    cti_joined_rows joined;

    bool read_something; /* some location was not unreadable */
    cti_faults faults;
};

/* Returns from a public call unless its arguments meet the condition. */
#define CTI_READER_REQUIRE(condition)                                                                 \
    do {                                                                                              \
        if (!(condition)) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: expected %s", __func__, #condition); \
    } while (0)

int cti_reader_check_index(const char *call, const char *noun, size_t index, size_t count);

/* Fails for a profile. `subject` is such as "a time window needs". */
int cti_reader_require_trace(const struct CTI_Reader_s *reader, const char *subject);

void cti_reader_select_default_metric(CTI_Reader reader);

/* Adds the regions that a location defines to the catalog, and if asked also those that only its events bring up. */
int cti_reader_learn_regions(CTI_Reader reader, size_t location, bool from_events);

/* From a location's own clock to that of the records. */
uint64_t cti_reader_add_offset(const struct CTI_Reader_s *reader, size_t location, uint64_t time);

/* What it costs to read a location, in bytes. */
uint64_t cti_reader_weight(const struct CTI_Reader_s *reader, size_t location);

/* Calls the progress callback. `done` is the weight of newly finished locations, `partial` that read of unfinished
 * ones. */
void cti_reader_report_progress(CTI_Reader reader, uint64_t done, uint64_t partial);

#endif
