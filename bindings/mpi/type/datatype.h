/* Datatypes: CTI's, with what MPI adds to them. */
#ifndef BINDINGS_MPI_TYPE_DATATYPE_H
#define BINDINGS_MPI_TYPE_DATATYPE_H

#include "bindings/mpi/core/attribute.h"
#include "cti/reduce.h"

/* The standard's groups of types, which say what predefined operators they take. */
typedef enum {
    CATEGORY_NONE = 0,
    CATEGORY_INTEGER = 1 << 0,
    CATEGORY_FLOATING = 1 << 1,
    CATEGORY_COMPLEX = 1 << 2,
    CATEGORY_LOGICAL = 1 << 3,
    CATEGORY_BYTE = 1 << 4,
    CATEGORY_PAIR = 1 << 5,
} Category;

typedef struct Datatype {
    Object object;
    CTI_Type type;
    CTI_Type from_bottom; /* the same data, seen from bottom_base; made when it is first needed */
    size_t size;
    ptrdiff_t extent;
    size_t elements;                 /* the basic values in one item */
    bool lower_is_set, upper_is_set; /* that bound is the program's choice, and does not follow from the data */
    bool committed;
    Category category;

    /* Of a pair type. */
    size_t value_size;
    CTI_Op minloc, maxloc;

    /* The constructor's arguments, in the order of MPI_Type_get_contents. */
    int combiner;
    CTI_ARRAY(int) integers;
    CTI_ARRAY(MPI_Aint) addresses;
    CTI_ARRAY(struct Datatype *) items;

    Attributes attributes;
    char name[MPI_MAX_OBJECT_NAME];
} Datatype;

DEFINE_FIND(find_datatype, MPI_Datatype, Datatype, KIND_DATATYPE)

static inline int find_committed(MPI_Datatype handle, Datatype **found)
{
    CTI_TRY(find_datatype(handle, found));
    return (*found)->committed ? MPI_SUCCESS : FAIL(MPI_ERR_TYPE, "the datatype is not committed");
}

/* Makes a datatype with no layout yet. The handle is a predefined one, or NULL. */
int datatype_create(MPI_Datatype handle, int combiner, Datatype **made);

/* Fills in the size and extent of its layout. */
int datatype_measure(Datatype *datatype);

int datatypes_predefine(void);

/* Makes the CTI type that a derived datatype's arguments describe. */
int datatype_build(Datatype *datatype);

/* A buffer as CTI takes it. */
typedef struct {
    union {
        const void *in;
        void *out;
    };
    size_t count;
    CTI_Type type;
    Datatype *datatype;
} Buffer;

/* CTI refuses a null buffer, so offsets from MPI_BOTTOM become offsets from this. */
extern char bottom_base;

/* Fails if the data would be at address 0, as that of a buffer that is null by mistake is. */
int check_bottom(const Datatype *datatype, ptrdiff_t offset);

int buffer_move_from_bottom(Buffer *buffer);

static inline int buffer_of(const void *data, int count, MPI_Datatype handle, Buffer *buffer)
{
    Datatype *datatype = NULL;
    CTI_TRY(check_count(count));
    CTI_TRY(find_committed(handle, &datatype));
    *buffer = (Buffer){{data}, (size_t)count, datatype->type, datatype};
    if (CTI_LIKELY((uintptr_t)data > (uintptr_t)MPI_IN_PLACE) || count == 0 || datatype->size == 0) return MPI_SUCCESS;
    return data ? FAIL(MPI_ERR_BUFFER, "MPI_IN_PLACE cannot stand for this buffer") : buffer_move_from_bottom(buffer);
}

/* Fails if that overflows. */
int buffer_size(const Buffer *buffer, size_t *size);

/* Packs it into memory for the caller to free. */
int buffer_pack(const Buffer *buffer, void **packed, size_t *size);

#endif
