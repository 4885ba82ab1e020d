/* Collectives that combine data. Values are combined in rank order, along a tree whose shape depends on the number of
 * ranks alone, so floating-point results have the same bits on every backend. To reduce in place, pass CTI_IN_PLACE or
 * `out` as `in`. */
#ifndef CTI_REDUCE_H
#define CTI_REDUCE_H

#include "collective.h"

CTI_BEGIN_DECLS

typedef struct CTI_Op_s *CTI_Op;

/* These take a basic type, or a derived type made of one basic type. Integers wrap. */
#define CTI_OP_NULL ((CTI_Op)0)
#define CTI_SUM CTI_HANDLE(CTI_Op, 1)
#define CTI_PROD CTI_HANDLE(CTI_Op, 2)
#define CTI_MIN CTI_HANDLE(CTI_Op, 3)
#define CTI_MAX CTI_HANDLE(CTI_Op, 4)
#define CTI_LAND CTI_HANDLE(CTI_Op, 5)
#define CTI_LOR CTI_HANDLE(CTI_Op, 6)
#define CTI_LXOR CTI_HANDLE(CTI_Op, 7)
#define CTI_BAND CTI_HANDLE(CTI_Op, 8)
#define CTI_BOR CTI_HANDLE(CTI_Op, 9)
#define CTI_BXOR CTI_HANDLE(CTI_Op, 10)
/* For the CTI_*_LOC types. Ties go to the lowest location. */
#define CTI_MINLOC CTI_HANDLE(CTI_Op, 11)
#define CTI_MAXLOC CTI_HANDLE(CTI_Op, 12)

/* Sets lower[i] to lower[i] combined with upper[i], where lower comes from lower ranks. Both hold count items in the
 * layout of the reduction's type. It must be associative, need not commute, and must not call CTI to communicate. */
typedef void CTI_Combine(void *lower, const void *upper, size_t count, void *arg);

/* An operator needs no CTI_Init, and may be shared between threads. */
CTI_API int CTI_Op_create(CTI_Combine *combine, void *arg, CTI_Op *made);
CTI_API int CTI_Op_free(CTI_Op *op);

/* The same for a function that leaves its result in upper[i], as MPI's do. */
typedef void CTI_Combine_into_upper(const void *lower, void *upper, size_t count, void *arg);
CTI_API int CTI_Op_create_into_upper(CTI_Combine_into_upper *combine, void *arg, CTI_Op *made);

/* Sets out[i] to lower[i] combined with upper[i], on this rank alone. out may be either input. It needs no CTI_Init. */
CTI_API int CTI_Reduce_local(const void *lower, const void *upper, void *out, size_t count, CTI_Type type, CTI_Op op);

CTI_API int CTI_Reduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, int root);
CTI_API int CTI_Allreduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op);

/* Rank r gets the combination of ranks 0 to r. CTI_Exscan stops at r - 1, and leaves rank 0's out as it was. */
CTI_API int CTI_Scan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op);
CTI_API int CTI_Exscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op);

/* Reduces a part for each rank, and gives rank r the result's part r. The parts follow each other in `in`, and have
 * count items each, or counts[r]. In place, `out` holds all of them at first, and this rank's result at its start. */
CTI_API int CTI_Reduce_scatter(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op);
CTI_API int CTI_Reduce_scatterv(CTI_Group group, const void *in, void *out, const size_t counts[], CTI_Type type,
                                CTI_Op op);

/* The non-blocking forms, with the rules of collective.h. An operator's `arg` must last until the request completes. */
CTI_API int CTI_Ireduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op, int root,
                        CTI_Request *request);
CTI_API int CTI_Iallreduce(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                           CTI_Request *request);
CTI_API int CTI_Iscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                      CTI_Request *request);
CTI_API int CTI_Iexscan(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                        CTI_Request *request);
CTI_API int CTI_Ireduce_scatter(CTI_Group group, const void *in, void *out, size_t count, CTI_Type type, CTI_Op op,
                                CTI_Request *request);
CTI_API int CTI_Ireduce_scatterv(CTI_Group group, const void *in, void *out, const size_t counts[], CTI_Type type,
                                 CTI_Op op, CTI_Request *request);

/* Merges the blobs of two adjoining ranges of ranks into memory from malloc(), which CTI takes over. Both blobs are
 * aligned as malloc() aligns. On failure it returns CTI_Error_set(...). */
typedef int CTI_Merge(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                      void **merged, size_t *merged_size);

/* Reduces blobs of any size up a tree, so that no rank receives more than log2(ranks), rounded up, of them.
 * On root, *out is the result and the caller frees it; elsewhere it is NULL. A failed merge is returned on its rank
 * and on those above it, up to the root, and the group stays usable. */
CTI_API int CTI_Reduce_blobs(CTI_Group group, const void *in, size_t size, CTI_Merge *merge, void *arg, int root,
                             void **out, size_t *total);

CTI_END_DECLS
#endif
