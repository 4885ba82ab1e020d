/* Collectives that move data. All ranks of a group make the same calls in the same order.
 *
 * Sizes are bytes, per rank. A buffer that holds several ranks' parts has them packed in rank order. A buffer that
 * only the root uses may be NULL elsewhere, as may any buffer of size 0. Memory from an _alloc call is the caller's
 * to free(). Any collective may wait for the other ranks to start it. */
#ifndef CTI_COLLECTIVE_H
#define CTI_COLLECTIVE_H

#include "message.h"

CTI_BEGIN_DECLS

/* In place of `in`, says that this rank's data is already in `out`; the count, type or sizes of `in` are then ignored.
 * It suits a gather's root, and any rank of an allgather, an alltoall or a reduction. A scatter's root passes it as
 * `out`, and its part stays in `in`. The _alloc calls do not take it. */
#define CTI_IN_PLACE CTI_HANDLE(void *, 1)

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
CTI_API int CTI_Alltoall_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                               size_t out_count, CTI_Type out_type);

/* One rank's part of a buffer: count items, starting offset bytes from the buffer's address. The type of an empty part
 * is ignored. */
typedef struct {
    size_t count;
    ptrdiff_t offset;
    CTI_Type type;
} CTI_Part;

/* An array has a part for each rank, and only the root needs that of a gather or scatter. Parts may lie in any order
 * and leave gaps; those that are written must not overlap. A part's sender and receiver must agree on its packed size.
 */
CTI_API int CTI_Gatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                              const CTI_Part out_parts[], int root);
CTI_API int CTI_Scatterv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out, size_t out_count,
                               CTI_Type out_type, int root);
CTI_API int CTI_Allgatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                                 const CTI_Part out_parts[]);
CTI_API int CTI_Alltoallv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out,
                                const CTI_Part out_parts[]);

/* The non-blocking forms start the same collective and give a request, which CTI_Wait and its kin complete. The buffers
 * are in use until then, but arrays, types and operators may be freed as soon as the call returns. Any number may be in
 * flight, mixed with blocking ones and completed in any order. They cannot be cancelled. */
CTI_API int CTI_Ibarrier(CTI_Group group, CTI_Request *request);
CTI_API int CTI_Ibcast(CTI_Group group, void *buf, size_t size, int root, CTI_Request *request);
CTI_API int CTI_Igather(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request);
CTI_API int CTI_Iscatter(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request);
CTI_API int CTI_Iallgather(CTI_Group group, const void *in, void *out, size_t size, CTI_Request *request);
CTI_API int CTI_Ialltoall(CTI_Group group, const void *in, void *out, size_t size, CTI_Request *request);
CTI_API int CTI_Igatherv(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request);
CTI_API int CTI_Iscatterv(CTI_Group group, const void *in, void *out, size_t size, int root, CTI_Request *request);
CTI_API int CTI_Iallgatherv(CTI_Group group, const void *in, void *out, size_t size, CTI_Request *request);
CTI_API int CTI_Ialltoallv(CTI_Group group, const void *in, const size_t in_sizes[], void *out,
                           const size_t out_sizes[], CTI_Request *request);

CTI_API int CTI_Ibcast_typed(CTI_Group group, void *buf, size_t count, CTI_Type type, int root, CTI_Request *request);
CTI_API int CTI_Igather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                              size_t out_count, CTI_Type out_type, int root, CTI_Request *request);
CTI_API int CTI_Iscatter_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                               size_t out_count, CTI_Type out_type, int root, CTI_Request *request);
CTI_API int CTI_Iallgather_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                                 size_t out_count, CTI_Type out_type, CTI_Request *request);
CTI_API int CTI_Ialltoall_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                                size_t out_count, CTI_Type out_type, CTI_Request *request);
CTI_API int CTI_Igatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                               const CTI_Part out_parts[], int root, CTI_Request *request);
CTI_API int CTI_Iscatterv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out, size_t out_count,
                                CTI_Type out_type, int root, CTI_Request *request);
CTI_API int CTI_Iallgatherv_typed(CTI_Group group, const void *in, size_t in_count, CTI_Type in_type, void *out,
                                  const CTI_Part out_parts[], CTI_Request *request);
CTI_API int CTI_Ialltoallv_typed(CTI_Group group, const void *in, const CTI_Part in_parts[], void *out,
                                 const CTI_Part out_parts[], CTI_Request *request);

CTI_END_DECLS
#endif
