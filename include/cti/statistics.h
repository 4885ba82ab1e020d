/* Statistics of regions and user events across locations.
 *
 * Like every analysis of profiles, they are collective, merge up a tree and use exact arithmetic, so the result has
 * the same bits however locations are spread over ranks. The result goes to root, which may be CTI_ALL_RANKS, and
 * other ranks get NULL. A failure on one rank is returned on all. What a result points to lasts until it is freed. */
#ifndef CTI_STATISTICS_H
#define CTI_STATISTICS_H

#include "profile.h"

CTI_BEGIN_DECLS

/* One measure of one region. Deviations are of the population. */
typedef struct {
    CTI_Amount sum, min, max, mean;      /* over the locations that ran the region */
    CTI_Amount mean_all;                 /* over all locations of the same kinds, with absent ones as 0 */
    double stddev, stddev_all;           /* likewise */
    uint64_t min_location, max_location; /* the lowest id, on ties */
} CTI_Distribution;

typedef struct {
    const char *name;
    CTI_Class time_class;   /* never CTI_CLASS_BY_NAME */
    uint32_t kinds;         /* bit k is set if a location of kind k ran it */
    uint64_t locations;     /* that ran it; if none did in this counter, the rest is 0 */
    uint64_t all_locations; /* of those kinds */
    double imbalance;       /* max / mean of exclusive, or 1 if both are 0 */
    CTI_Distribution calls, child_calls, inclusive, exclusive;
} CTI_Region_statistics;

/* Over all the values that a user event took, on any location. */
typedef struct {
    const char *name;
    uint64_t locations;
    CTI_Amount count;
    double min, max, mean, stddev;
    uint64_t min_location, max_location;
} CTI_User_event_statistics;

typedef struct CTI_Statistics_s *CTI_Statistics;

/* Unifies the profiles' names, and reduces their numbers. */
CTI_API int CTI_Statistics_reduce(CTI_Profile profile, CTI_Group group, int root, CTI_Statistics *statistics);
CTI_API int CTI_Statistics_free(CTI_Statistics *statistics);

/* The number of locations in the group's profiles. */
CTI_API uint64_t CTI_Statistics_location_count(CTI_Statistics statistics);

/* NULL past the end. */
CTI_API const char *CTI_Statistics_counter_name(CTI_Statistics statistics, size_t counter);

/* Regions and user events that occurred somewhere, sorted by name as by strcmp(). NULL past the end. */
CTI_API size_t CTI_Statistics_region_count(CTI_Statistics statistics);
CTI_API const CTI_Region_statistics *CTI_Statistics_region(CTI_Statistics statistics, size_t index, size_t counter);
CTI_API size_t CTI_Statistics_user_event_count(CTI_Statistics statistics);
CTI_API const CTI_User_event_statistics *CTI_Statistics_user_event(CTI_Statistics statistics, size_t index);

CTI_END_DECLS
#endif
