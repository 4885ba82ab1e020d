/* Collectives that move data. All ranks of a group make the same calls in the same order.
 *
 * Sizes are bytes, per rank. A buffer that holds several ranks' parts has them packed in rank order. A buffer that
 * only the root uses may be NULL elsewhere, as may any buffer of size 0. Memory from an _alloc call is the caller's
 * to free(). */
#ifndef CTI_COLLECTIVE_H
#define CTI_COLLECTIVE_H

#include "group.h"
#include "type.h"

CTI_BEGIN_DECLS

CTI_API int CTI_Barrier(CTI_Group group);

/* Spreads a failure. If any rank's result is not CTI_SUCCESS, every rank returns that of the lowest such rank, and
 * gets its error text. The group stays usable. */
CTI_API int CTI_Agree(CTI_Group group, int result);

CTI_API int CTI_Bcast(CTI_Group group, void *buf, size_t size, int root);
CTI_API int CTI_Gather(CTI_Group group, const void *in, void *out, size_t size, int root);
CTI_API int CTI_Scatter(CTI_Group group, const void *in, void *out, size_t size, int root);
CTI_API int CTI_Allgather(CTI_Group group, const void *in, void *out, size_t size);
CTI_API int CTI_Alltoall(CTI_Group group, const void *in, void *out, size_t size);

/* Each rank gives only its own size. */
CTI_API int CTI_Gatherv(CTI_Group group, const void *in, void *out, size_t size, int root);
CTI_API int CTI_Scatterv(CTI_Group group, const void *in, void *out, size_t size, int root);
CTI_API int CTI_Allgatherv(CTI_Group group, const void *in, void *out, size_t size);

/* in_sizes[r] bytes go to rank r, and out_sizes[r] bytes come from it. */
CTI_API int CTI_Alltoallv(CTI_Group group, const void *in, const size_t in_sizes[], void *out,
                          const size_t out_sizes[]);

/* Broadcasts a number of bytes that only the root knows. Every rank, the root too, gets a copy in *out. */
CTI_API int CTI_Bcast_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total);

/* On root, *out holds the parts and *total their size. Elsewhere they are NULL and 0. */
CTI_API int CTI_Gatherv_alloc(CTI_Group group, const void *in, size_t size, int root, void **out, size_t *total);

/* Only the root knows the sizes. Every rank gets its part in *out, and that part's size. */
CTI_API int CTI_Scatterv_alloc(CTI_Group group, const void *in, const size_t sizes[], int root, void **out,
                               size_t *size);

CTI_API int CTI_Allgatherv_alloc(CTI_Group group, const void *in, size_t size, void **out, size_t *total);

/* Fills out_sizes with what each rank sent. */
CTI_API int CTI_Alltoallv_alloc(CTI_Group group, const void *in, const size_t in_sizes[], void **out,
                                size_t out_sizes[]);

/* Counts are per rank. Ranks may use different layouts, as long as each part has the same packed size. */
CTI_API int CTI_Bcast_typed(CTI_Group group, void *buf, size_t count, CTI_Type type, int root);
CTI_API int CTI_Gather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                             size_t out_count, CTI_Type out_type, int root);
CTI_API int CTI_Scatter_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                              size_t out_count, CTI_Type out_type, int root);
CTI_API int CTI_Allgather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                                size_t out_count, CTI_Type out_type);

CTI_END_DECLS
#endif
