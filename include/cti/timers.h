/* Timers fill a profile for a program that has no tool to do it. They measure nanoseconds of CTI_Time().
 *
 * Any number of threads may use one set at once, and each is a location of its own. */
#ifndef CTI_TIMERS_H
#define CTI_TIMERS_H

#include "profile.h"

CTI_BEGIN_DECLS

/* A location's id holds its rank in the group and its thread, counted in the order that threads first use the set.
 * A host tool that numbers its locations so has them named rightly by `cti monitor`. */
#define CTI_LOCATION_ID(rank, thread) ((uint64_t)(thread) << 32 | (uint32_t)(rank))
#define CTI_LOCATION_RANK(id) ((uint32_t)(id))
#define CTI_LOCATION_THREAD(id) ((uint32_t)((id) >> 32))

typedef struct CTI_Timers_s *CTI_Timers;

/* The group only says which rank this is: the call is not collective. */
CTI_API int CTI_Timers_create(CTI_Group group, CTI_Timers *made);

/* The same with no group, so that timing can begin before CTI_Init, or do without it. */
CTI_API int CTI_Timers_create_for_rank(int rank, CTI_Timers *made);

/* Says which rank later snapshots are of, for a set that was made before the rank was known. */
CTI_API int CTI_Timers_set_rank(CTI_Timers timers, int rank);

/* No thread may use a set that is being freed. */
CTI_API int CTI_Timers_free(CTI_Timers *timers);

/* Each gives an id that holds on every thread. A name that is defined again keeps its id. */
CTI_API int CTI_Timers_define(CTI_Timers timers, const char *name, CTI_Class time_class, size_t *timer);
CTI_API int CTI_Timers_define_user_event(CTI_Timers timers, const char *name, size_t *user_event);

/* Timers nest, and may recur. Stopping any but the thread's innermost one is an error, and changes nothing. */
CTI_API int CTI_Timers_start(CTI_Timers timers, size_t timer);
CTI_API int CTI_Timers_stop(CTI_Timers timers, size_t timer);

/* Notes one value of a user event. Its magnitude must be below 2^127. */
CTI_API int CTI_Timers_record(CTI_Timers timers, size_t user_event, double value);

/* Replaces the profile's locations with the set's threads, in counter 0. Timers that are running count as if they
 * stopped now, and go on running. Keep the profile for the next snapshot, since it remembers the unified names. */
CTI_API int CTI_Timers_snapshot(CTI_Timers timers, CTI_Profile profile);

CTI_END_DECLS
#endif
