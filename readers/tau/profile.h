/* One thread's profile, as it is gathered from either file format. */
#ifndef CTI_READERS_TAU_PROFILE_H
#define CTI_READERS_TAU_PROFILE_H

#include "readers/tau/metadata.h"

/* The order of a timer's numbers, and of a user event's, in both formats. */
enum { CTI_TAU_CALLS, CTI_TAU_CHILD_CALLS, CTI_TAU_EXCLUSIVE, CTI_TAU_INCLUSIVE, CTI_TAU_TIMER_NUMBERS };
enum { CTI_TAU_COUNT, CTI_TAU_MAX, CTI_TAU_MIN, CTI_TAU_MEAN, CTI_TAU_SQUARES, CTI_TAU_USER_EVENT_NUMBERS };

/* An empty one has only its catalog set. Name i of path_names is that of paths[i], and likewise for user events. */
typedef struct {
    cti_catalog *catalog;
    const char *metric; /* the name of the one that is to be read into it */
    cti_map row_of_region;
    CTI_ARRAY(CTI_Profile_row) rows;
    cti_names path_names;
    CTI_ARRAY(CTI_Path_row) paths;
    CTI_ARRAY(size_t) path_regions; /* of each path in turn */
    cti_names user_event_names;
    CTI_ARRAY(CTI_User_event_row) user_events;
    CTI_ARRAY(CTI_Peer_row) peers;
    cti_tau_metadata metadata;
    uint64_t invalid_values;
} cti_tau_profile;

/* Names must be normalised. Rows of one name add up. Samples and other parts of another timer's time are dropped. */
int cti_tau_profile_add_timer(cti_tau_profile *profile, const char *name, const char *groups,
                              const double numbers[CTI_TAU_TIMER_NUMBERS]);
int cti_tau_profile_add_user_event(cti_tau_profile *profile, const char *name,
                                   const double numbers[CTI_TAU_USER_EVENT_NUMBERS]);

/* Call it once, after the last row. The summary points into the profile. */
int cti_tau_profile_summarise(cti_tau_profile *profile, CTI_Location_summary *summary);

/* Frees what it holds, and leaves it empty. */
void cti_tau_profile_clear(cti_tau_profile *profile);

#endif
