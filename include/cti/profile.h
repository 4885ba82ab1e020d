/* The profile model: regions by locations by counters, and user events by locations.
 *
 * Each rank holds a profile of its own locations, filled by timers, by a host tool or from a trace. The analyses in
 * statistics.h, histogram.h, cluster.h and classify.h combine them. A profile is used by one thread at a time. */
#ifndef CTI_PROFILE_H
#define CTI_PROFILE_H

#include "group.h"

CTI_BEGIN_DECLS

/* An exact quantity: high * 2^64 + whole + fraction / 2^64. Whole ticks are (CTI_Amount){.whole = ticks}.
 * One location's amounts stay below 2^64, so only sums have a high part. */
typedef struct {
    uint64_t whole;
    uint64_t fraction;
    uint64_t high;
} CTI_Amount;

/* Fails for a value that is negative, not a number, or 2^64 or more. */
CTI_API int CTI_Amount_from_double(double value, CTI_Amount *amount);
CTI_API double CTI_Amount_to_double(CTI_Amount amount);
CTI_API CTI_Amount CTI_Amount_add(CTI_Amount a, CTI_Amount b);

/* Below, at or above 0, as a is less than, equal to or greater than b. */
CTI_API int CTI_Amount_compare(CTI_Amount a, CTI_Amount b);

/* What a region's time is spent on. Profiles and their results hold the basic classes, which are those below
 * CTI_CLASS_COUNT. The others are parts of those, which CTI_Class_of_region tells apart. */
typedef enum {
    CTI_CLASS_BY_NAME = -1, /* the input does not say */
    CTI_CLASS_COMPUTATION,
    CTI_CLASS_POINT_TO_POINT,
    CTI_CLASS_COLLECTIVE, /* and synchronisation */
    CTI_CLASS_IO,
    CTI_CLASS_OTHER,
    CTI_CLASS_COUNT,       /* no class */
    CTI_CLASS_IDLE,        /* part of CTI_CLASS_OTHER */
    CTI_CLASS_DEVICE_WAIT, /* the host waits for a GPU; part of CTI_CLASS_COLLECTIVE */
} CTI_Class;

/* One region on one location, in one counter. */
typedef struct {
    size_t region;  /* from CTI_Profile_define_region */
    size_t counter; /* its position among the profile's counters */
    uint64_t calls;
    uint64_t child_calls;
    CTI_Amount inclusive;
    CTI_Amount exclusive;
} CTI_Region_row;

/* The values that one user event took on one location. Their magnitudes must be below 2^128. */
typedef struct {
    size_t user_event; /* from CTI_Profile_define_user_event */
    uint64_t count;
    double min, max, mean;
    double stddev; /* of the population */
} CTI_User_event_values;

enum { CTI_MAX_KINDS = 32 };

/* All that one location measured. A region that it did not run has no row. */
typedef struct {
    uint64_t id;   /* unique in the group; it orders locations and breaks ties */
    unsigned kind; /* any numbering below CTI_MAX_KINDS that sets CPU threads apart from GPU streams and the like */
    const CTI_Region_row *regions;
    size_t region_count;
    const CTI_User_event_values *user_events;
    size_t user_event_count;
    uint64_t reserved[2];
} CTI_Profile_location;

typedef struct {
    const char *const *counters; /* their names, the same on every rank; by default one, "time" */
    size_t counter_count;
    bool streaming; /* keep no rows, so that memory does not grow with locations; only statistics work then */
    uint64_t reserved[2];
} CTI_Profile_options;

typedef struct CTI_Profile_s *CTI_Profile;

/* The root of an analysis whose result every rank is to get. */
enum { CTI_ALL_RANKS = -1 };

/* options may be NULL. Needs no CTI_Init. */
CTI_API int CTI_Profile_create(const CTI_Profile_options *options, CTI_Profile *made);
CTI_API int CTI_Profile_free(CTI_Profile *profile);

/* Each gives the name's id in this profile. Ids count from 0, and a name that is defined again keeps its id.
 * If a region is given several classes, here or on other ranks, the last of them in CTI_Class holds. */
CTI_API int CTI_Profile_define_region(CTI_Profile profile, const char *name, CTI_Class time_class, size_t *region);
CTI_API int CTI_Profile_define_user_event(CTI_Profile profile, const char *name, size_t *user_event);

/* Each is NULL past the end. The text lasts as long as the profile. */
CTI_API const char *CTI_Profile_region_name(CTI_Profile profile, size_t region);
CTI_API const char *CTI_Profile_user_event_name(CTI_Profile profile, size_t user_event);
CTI_API const char *CTI_Profile_counter_name(CTI_Profile profile, size_t counter);

/* Adds a location, once and whole. Rows come in any order, and those of one region and counter add up. Add a location
 * with no rows too, since it counts among all locations of its kind. A failure leaves the profile as it was. */
CTI_API int CTI_Profile_add(CTI_Profile profile, const CTI_Profile_location *location);

/* Drops the locations and keeps the names, so that the next round need not send them again. */
CTI_API int CTI_Profile_clear(CTI_Profile profile);

/* The location lasts until the call returns. Anything but CTI_SUCCESS ends the visit, and is its result. */
typedef int CTI_Profile_visitor(const CTI_Profile_location *location, void *arg);

/* Visits this profile's locations by ascending id, each with its rows by ascending region and counter. */
CTI_API int CTI_Profile_visit(CTI_Profile profile, CTI_Profile_visitor *visit, void *arg);

/* Makes one profile of every rank's locations, whose ids follow the order of its names. Collective. Ranks other than
 * root get NULL. Unlike the analyses, this needs memory on root for every row, at about 12 bytes each. */
CTI_API int CTI_Profile_gather(CTI_Profile profile, CTI_Group group, int root, CTI_Profile *whole);

CTI_END_DECLS
#endif
