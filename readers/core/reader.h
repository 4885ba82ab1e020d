/* The state behind a CTI_Reader. */
#ifndef CTI_READERS_READER_H
#define CTI_READERS_READER_H

#include "readers/core/format.h"

/* The faults found in one location. */
typedef struct {
    cti_repairs repairs;
    const char *damage; /* kept in the catalog */
} cti_location_faults;

typedef struct {
    CTI_Progress_callback *callback;
    void *arg;
    uint64_t done, total; /* weights of the share. total is 0 until it is needed */
} cti_progress;

struct CTI_Reader_s {
    CTI_Group group;
    const cti_format *format;
    void *state;
    cti_catalog catalog;

    cti_window window;
    CTI_ARRAY(size_t) share;
    cti_progress progress;

    bool reading; /* a callback may be running */
    CTI_Location_summary summary;
    cti_profile_rows rows;
    CTI_ARRAY(CTI_Count_row) counts;

    bool read_something; /* some location was not unreadable */
    cti_location_faults *faults_by_location;
    CTI_Faults faults;
    CTI_ARRAY(const char *) damage;
};

/* Returns from a public call unless its arguments meet the condition. */
#define CTI_READER_REQUIRE(condition)                                                                 \
    do {                                                                                              \
        if (!(condition)) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: expected %s", __func__, #condition); \
    } while (0)

int cti_reader_check_index(const char *call, const char *noun, size_t index, size_t count);

/* What it costs to read a location, in bytes. */
uint64_t cti_reader_weight(const struct CTI_Reader_s *reader, size_t location);

/* Calls the progress callback. `done` is the weight of newly finished locations, `partial` that read of unfinished
 * ones. */
void cti_reader_report_progress(CTI_Reader reader, uint64_t done, uint64_t partial);

/* Notes a format's result for a location. Damage becomes *damage and success; other failures pass through. */
int cti_reader_note_damage(CTI_Reader reader, size_t location, int status, const char **damage);
void cti_reader_note_repairs(CTI_Reader reader, size_t location, const cti_repairs *repairs);

#endif
