/* Views let a running job see one region's values on its other ranks, to balance its load for instance. */
#ifndef CTI_VIEW_H
#define CTI_VIEW_H

#include "profile.h"

CTI_BEGIN_DECLS

typedef enum {
    CTI_VIEW_ALL_TO_ALL, /* every member gets every member's record; the sink is ignored */
    CTI_VIEW_ALL_TO_ONE, /* the sink gets every member's, and the others none */
    CTI_VIEW_ONE_TO_ALL, /* every member gets the sink's */
} CTI_View_pattern;

typedef enum {
    CTI_VIEW_CUMULATIVE,
    CTI_VIEW_CHANGE, /* since this view last sent the member's record; everything, if the values have fallen since */
} CTI_View_span;

/* A region on one rank, summed over the rank's locations. All 0 if it did not run there. */
typedef struct {
    int rank; /* in the world */
    uint64_t calls, child_calls;
    double inclusive, exclusive;
    uint64_t reserved[2];
} CTI_View_record;

typedef struct CTI_View_s *CTI_View;

/* A view of a region in one counter of the profile, which must outlive it. Not collective. */
CTI_API int CTI_View_create(CTI_Profile profile, const char *region, size_t counter, CTI_View *made);
CTI_API int CTI_View_free(CTI_View *view);

/* Exchanges what the profiles hold now. Collective over `members`, which is any group, such as one from
 * CTI_Group_include. A rank that is not a member passes CTI_GROUP_NULL, gets no records and does not wait.
 *
 * sink is a rank in the world. Records are in the order of the members, and last until the view's next fetch.
 * If no member's profile defines the region, the result is CTI_ERR_NOT_FOUND. */
CTI_API int CTI_View_fetch(CTI_View view, CTI_Group members, CTI_View_pattern pattern, int sink, CTI_View_span span,
                           const CTI_View_record **records, size_t *count);

CTI_END_DECLS
#endif
