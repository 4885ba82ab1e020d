/* Datatypes, with the MPI standard's meaning. They are ready when created, need no CTI_Init, outlive the types that
 * they were built from, and may be shared between threads. */
#ifndef CTI_TYPE_H
#define CTI_TYPE_H

#include "api.h"

CTI_BEGIN_DECLS

typedef struct CTI_Type_s *CTI_Type;

/* A value and where it came from, for CTI_MINLOC and CTI_MAXLOC. */
typedef struct {
    double value;
    int64_t location;
} CTI_Double_loc;

typedef struct {
    int64_t value;
    int64_t location;
} CTI_Int64_loc;

typedef struct {
    uint64_t value;
    int64_t location;
} CTI_Uint64_loc;

#define CTI_TYPE_NULL ((CTI_Type)0)
#define CTI_BYTE CTI_HANDLE(CTI_Type, 1)
#define CTI_CHAR CTI_HANDLE(CTI_Type, 2)
#define CTI_SIGNED_CHAR CTI_HANDLE(CTI_Type, 3)
#define CTI_UNSIGNED_CHAR CTI_HANDLE(CTI_Type, 4)
#define CTI_SHORT CTI_HANDLE(CTI_Type, 5)
#define CTI_UNSIGNED_SHORT CTI_HANDLE(CTI_Type, 6)
#define CTI_INT CTI_HANDLE(CTI_Type, 7)
#define CTI_UNSIGNED CTI_HANDLE(CTI_Type, 8)
#define CTI_LONG CTI_HANDLE(CTI_Type, 9)
#define CTI_UNSIGNED_LONG CTI_HANDLE(CTI_Type, 10)
#define CTI_LONG_LONG CTI_HANDLE(CTI_Type, 11)
#define CTI_UNSIGNED_LONG_LONG CTI_HANDLE(CTI_Type, 12)
#define CTI_INT8 CTI_HANDLE(CTI_Type, 13)
#define CTI_UINT8 CTI_HANDLE(CTI_Type, 14)
#define CTI_INT16 CTI_HANDLE(CTI_Type, 15)
#define CTI_UINT16 CTI_HANDLE(CTI_Type, 16)
#define CTI_INT32 CTI_HANDLE(CTI_Type, 17)
#define CTI_UINT32 CTI_HANDLE(CTI_Type, 18)
#define CTI_INT64 CTI_HANDLE(CTI_Type, 19)
#define CTI_UINT64 CTI_HANDLE(CTI_Type, 20)
#define CTI_SIZE CTI_HANDLE(CTI_Type, 21)
#define CTI_PTRDIFF CTI_HANDLE(CTI_Type, 22)
#define CTI_WCHAR CTI_HANDLE(CTI_Type, 23)
#define CTI_BOOL CTI_HANDLE(CTI_Type, 24)
#define CTI_FLOAT CTI_HANDLE(CTI_Type, 25)
#define CTI_DOUBLE CTI_HANDLE(CTI_Type, 26)
#define CTI_LONG_DOUBLE CTI_HANDLE(CTI_Type, 27)
#define CTI_FLOAT_COMPLEX CTI_HANDLE(CTI_Type, 28)
#define CTI_DOUBLE_COMPLEX CTI_HANDLE(CTI_Type, 29)
#define CTI_LONG_DOUBLE_COMPLEX CTI_HANDLE(CTI_Type, 30)
#define CTI_DOUBLE_LOC CTI_HANDLE(CTI_Type, 31)
#define CTI_INT64_LOC CTI_HANDLE(CTI_Type, 32)
#define CTI_UINT64_LOC CTI_HANDLE(CTI_Type, 33)

enum {
    CTI_TYPE_MAX_DEPTH = 128,       /* each constructor is one level of nesting */
    CTI_TYPE_MAX_DIMENSIONS = 32,   /* of a subarray */
    CTI_TYPE_MAX_SERIALIZED = 65536 /* the distinct derived types that a serialised one is built from */
};

/* The index that varies fastest is the last in C and the first in Fortran. */
typedef enum { CTI_ORDER_C, CTI_ORDER_FORTRAN } CTI_Order;

/* Constructors copy their arrays, and the caller frees *made. A block is a number of items, each one extent after the
 * last. Strides and offsets count extents of the item, but bytes in hvector, hindexed and struct. */
CTI_API int CTI_Type_contiguous(size_t count, CTI_Type item, CTI_Type *made);
CTI_API int CTI_Type_vector(size_t count, size_t block, ptrdiff_t stride, CTI_Type item, CTI_Type *made);
CTI_API int CTI_Type_hvector(size_t count, size_t block, ptrdiff_t stride, CTI_Type item, CTI_Type *made);
CTI_API int CTI_Type_indexed(size_t count, const size_t blocks[], const ptrdiff_t offsets[], CTI_Type item,
                             CTI_Type *made);
CTI_API int CTI_Type_hindexed(size_t count, const size_t blocks[], const ptrdiff_t offsets[], CTI_Type item,
                              CTI_Type *made);
CTI_API int CTI_Type_indexed_block(size_t count, size_t block, const ptrdiff_t offsets[], CTI_Type item,
                                   CTI_Type *made);
CTI_API int CTI_Type_struct(size_t count, const size_t blocks[], const ptrdiff_t offsets[], const CTI_Type items[],
                            CTI_Type *made);

/* Part of an array of items, with the whole array's extent. A subsize may be 0. */
CTI_API int CTI_Type_subarray(size_t dimensions, const size_t sizes[], const size_t subsizes[], const size_t starts[],
                              CTI_Order order, CTI_Type item, CTI_Type *made);

/* The same data with other bounds. In a type built on it, these outrank the bounds of members that were not resized. */
CTI_API int CTI_Type_resized(CTI_Type item, ptrdiff_t lower_bound, ptrdiff_t extent, CTI_Type *made);
CTI_API int CTI_Type_dup(CTI_Type item, CTI_Type *made);

/* Sets *type to CTI_TYPE_NULL. A null or predefined type cannot be freed. */
CTI_API int CTI_Type_free(CTI_Type *type);

/* The bytes of data in one item. */
CTI_API int CTI_Type_size(CTI_Type type, size_t *size);

/* The extent is the distance from one item to the next. The true extent spans just the data. */
CTI_API int CTI_Type_extent(CTI_Type type, ptrdiff_t *lower_bound, ptrdiff_t *extent);
CTI_API int CTI_Type_true_extent(CTI_Type type, ptrdiff_t *lower_bound, ptrdiff_t *extent);

/* Bytes [offset, offset + size) of the packed stream of `count` items at buf. Stateless, so any order works.
 * Unpacking never writes a gap. */
CTI_API int CTI_Pack(const void *buf, size_t count, CTI_Type type, size_t offset, void *packed, size_t size);
CTI_API int CTI_Unpack(void *buf, size_t count, CTI_Type type, size_t offset, const void *packed, size_t size);

/* For debugging: a line of text for each constructor call that made the type, and one with its size and bounds.
 * The caller frees *text with free(). */
CTI_API int CTI_Type_describe(CTI_Type type, char **text);

/* A type as bytes that any rank can make it again from. They carry a version, and have one byte order everywhere.
 * The caller frees *bytes with free(), and *made with CTI_Type_free. Malformed bytes give CTI_ERR_FORMAT. */
CTI_API int CTI_Type_serialize(CTI_Type type, void **bytes, size_t *size);
CTI_API int CTI_Type_deserialize(const void *bytes, size_t size, CTI_Type *made);

CTI_END_DECLS
#endif
