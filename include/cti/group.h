/* Groups: ordered sets of ranks. Traffic in one group never meets another's.
 *
 * A group fails when a member dies, finalises while it is awaited, times out or enters the wrong collective. From
 * then on every call that communicates in it returns that error, and it can still be queried, shrunk and freed. */
#ifndef CTI_GROUP_H
#define CTI_GROUP_H

#include "error.h"

CTI_BEGIN_DECLS

typedef struct CTI_Group_s *CTI_Group;

#define CTI_GROUP_NULL ((CTI_Group)0)
/* The job, or inside CTI_Run the calling thread's team. */
#define CTI_GROUP_WORLD CTI_HANDLE(CTI_Group, 1)

/* The colour of a rank that wants no part in a split. */
enum { CTI_NO_COLOR = -1 };

CTI_API int CTI_Group_size(CTI_Group group, int *size);
CTI_API int CTI_Group_rank(CTI_Group group, int *rank);

/* The rank that a member has in the group that all of these came from: the world, or one from CTI_Group_open. */
CTI_API int CTI_Group_world_rank(CTI_Group group, int rank, int *world_rank);

/* Payload bytes that this rank has sent and received in the group, collectives included. */
CTI_API int CTI_Group_traffic(CTI_Group group, uint64_t *sent, uint64_t *received);

/* The next four are collective over group. A rank that is left out gets CTI_GROUP_NULL. */

CTI_API int CTI_Group_dup(CTI_Group group, CTI_Group *copy);

/* Ranks of one colour (0 or more) form a part, ordered by key and then by their rank in group. */
CTI_API int CTI_Group_split(CTI_Group group, int color, int key, CTI_Group *part);

/* Ranks that share a node form a part. */
CTI_API int CTI_Group_split_by_node(CTI_Group group, CTI_Group *part);

/* The listed ranks form a group, in the list's order. Every rank passes the same list. */
CTI_API int CTI_Group_include(CTI_Group group, size_t count, const int ranks[], CTI_Group *part);

/* As CTI_Group_include, but only the listed ranks call it, and it is not one of group's collectives. Two ranks that
 * share several such calls on one group make them in the same order. */
CTI_API int CTI_Group_create(CTI_Group group, size_t count, const int ranks[], CTI_Group *made);

/* Collective over the living members of a group, failed or not. They all get the same new group, in their old order,
 * without the members that have died or finalised. The old group stays the caller's to free.
 *
 * More members may die during the call. One that dies at its very end can still be in the new group, which then fails
 * as any group does, and can be shrunk in turn. */
CTI_API int CTI_Group_shrink(CTI_Group group, CTI_Group *survivors);

/* The members that this rank knows to have died, or to have finalised while they were awaited, in ascending order.
 * *count is how many there are, and the first `capacity` are written. It waits for nobody, so ranks may know of
 * different ones; after CTI_Group_shrink each knows of all that were left out. */
CTI_API int CTI_Group_failed(CTI_Group group, size_t capacity, int ranks[], size_t *count);

/* Sets *group to CTI_GROUP_NULL, and waits for nobody. Requests in flight still complete. */
CTI_API int CTI_Group_free(CTI_Group *group);

CTI_END_DECLS
#endif
