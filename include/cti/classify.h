/* The classifier sorts each location's exclusive time into classes, and labels it with the largest. */
#ifndef CTI_CLASSIFY_H
#define CTI_CLASSIFY_H

#include "statistics.h"

CTI_BEGIN_DECLS

/* "computation", "point-to-point", "collective", "io", "other", "idle" or "device-wait". NULL for anything else. */
CTI_API const char *CTI_Class_name(CTI_Class time_class);

/* Every class is below this, in later versions too. */
enum { CTI_CLASS_LIMIT = 16 };

/* Steps through all classes: for (CTI_Class c = 0; CTI_Class_name(c); c = CTI_Class_next(c)) */
CTI_API CTI_Class CTI_Class_next(CTI_Class time_class);

/* The basic class that a class is, or is part of. */
CTI_API CTI_Class CTI_Class_basic(CTI_Class time_class);

/* A region's class, from its name and the class that its input gives it, which may be CTI_CLASS_BY_NAME. Unless
 * that is computation, the name decides for MPI's calls, and finds idle time and waits for a device. Names that no
 * known library uses are computation. */
CTI_API CTI_Class CTI_Class_of_region(const char *region, CTI_Class given);

/* The basic class that a region's name alone suggests. */
CTI_API CTI_Class CTI_Class_guess(const char *region);

typedef struct {
    uint64_t location;
    CTI_Class label; /* the first of the largest, or CTI_CLASS_OTHER if all are 0 */
    CTI_Amount time[CTI_CLASS_COUNT];
} CTI_Classified_location;

typedef struct {
    CTI_Amount time;    /* on all locations */
    uint64_t locations; /* that have this label */
} CTI_Class_total;

typedef struct CTI_Classes_s *CTI_Classes;

/* An analysis, as statistics.h describes. statistics is what CTI_Statistics_reduce gave this rank for the same
 * profile, group and root. Only root's counter counts (rank 0's for CTI_ALL_RANKS). */
CTI_API int CTI_Classes_reduce(CTI_Profile profile, CTI_Statistics statistics, size_t counter, CTI_Group group,
                               int root, CTI_Classes *classes);
CTI_API int CTI_Classes_free(CTI_Classes *classes);

/* Locations by ascending id. NULL past the end. */
CTI_API size_t CTI_Classes_location_count(CTI_Classes classes);
CTI_API const CTI_Classified_location *CTI_Classes_location(CTI_Classes classes, size_t index);

CTI_API const CTI_Class_total *CTI_Classes_total(CTI_Classes classes, CTI_Class time_class);

CTI_END_DECLS
#endif
