/* What a CTI_Profile holds. */
#ifndef CTI_PROFILE_MODEL_MODEL_H
#define CTI_PROFILE_MODEL_MODEL_H

#include "cti/profile/model/dictionary.h"
#include "cti/profile/statistics/tallies.h"

typedef struct {
    uint64_t id;
    cti_blob rows; /* as cti_location_write gives them */
} cti_stored_location;

/* Room for one location's rows. */
typedef struct {
    CTI_ARRAY(CTI_Region_row) regions;
    CTI_ARRAY(CTI_User_event_values) user_events;
} cti_rows;

struct CTI_Profile_s {
    cti_names counters;
    cti_dictionary regions, user_events;
    CTI_ARRAY(CTI_Class) classes; /* by region */

    bool streaming; /* locations go into the tallies; otherwise they are stored */
    cti_tallies tallies;
    CTI_ARRAY(cti_stored_location) locations;
    cti_map location_ids; /* empty as long as the ids ascend */
    cti_writer encoding;  /* of the location that is being added */

    CTI_ARRAY(bool) seen; /* by cell, while a location is added */
};

static inline size_t cti_counter_count(CTI_Profile profile)
{
    return profile->counters.texts.count;
}

static inline size_t cti_region_count(CTI_Profile profile)
{
    return profile->regions.local.texts.count;
}

static inline size_t cti_user_event_count(CTI_Profile profile)
{
    return profile->user_events.local.texts.count;
}

/* One number for a row's region and counter. */
static inline size_t cti_cell_of(CTI_Profile profile, const CTI_Region_row *row)
{
    return row->region * cti_counter_count(profile) + row->counter;
}

/* Adds the values, and is true if one location can hold their sums. */
bool cti_row_add(CTI_Region_row *sum, const CTI_Region_row *row);

/* The class of a region that was given both. The order in which they came makes no difference. */
static inline CTI_Class cti_class_merge(CTI_Class a, CTI_Class b)
{
    return a > b ? a : b;
}

static inline void cti_put_class(cti_writer *writer, CTI_Class time_class)
{
    cti_put(writer, (uint64_t)(time_class - CTI_CLASS_BY_NAME));
}

static inline CTI_Class cti_get_class(cti_cursor *cursor)
{
    return (CTI_Class)((int)cti_get_at_most(cursor, CTI_CLASS_COUNT) + CTI_CLASS_BY_NAME);
}

/* The counters' number and names. A merge passes them on, and fails if its two sides differ. */
void cti_put_counters(cti_writer *writer, CTI_Profile profile);
int cti_merge_counters(cti_cursor *lower, cti_cursor *upper, cti_writer *merged, size_t *count);

/* Unifies the names of regions and of user events. */
int cti_profile_unify(CTI_Profile profile, const cti_exchange *exchange);

/* Fails, without naming the call, unless the profile keeps its rows and there is an output. */
static inline int cti_profile_check_rows(CTI_Profile profile, bool has_output)
{
    if (!profile || !has_output) return CTI_FAIL(CTI_ERR_ARGUMENT, "the profile or the output is null");
    return profile->streaming ? CTI_FAIL(CTI_ERR_STATE, "a streaming profile keeps no rows") : CTI_SUCCESS;
}

/* CTI_Profile_visit with the rows in no particular order. Every scan meets the locations in the same order. */
int cti_profile_scan(CTI_Profile profile, CTI_Profile_visitor *visit, void *arg);

/* With `global` set, rows are written with the ids that unification gave to its names. */
void cti_location_write(const CTI_Profile_location *location, CTI_Profile global, cti_writer *writer);

/* The location points into rows, which the caller ends when it has read enough. */
int cti_location_read(cti_cursor *cursor, cti_rows *rows, CTI_Profile_location *location);
size_t cti_stored_row_count(const cti_stored_location *location);
void cti_rows_end(cti_rows *rows);

#endif
