/* The predefined datatypes. Fortran's have the sizes that its compilers give them by default. */
#include "bindings/mpi/type/datatype.h"
#include "cti/base/checked.h"

typedef struct {
    MPI_Datatype handle;
    const char *name;
    CTI_Type type;
    Category category;
} Basic;

#define BASIC(name, type, category)                  \
    {                                                \
        name, #name, CTI_##type, CATEGORY_##category \
    }
static const Basic basics[] = {
    BASIC(MPI_CHAR, CHAR, INTEGER),
    BASIC(MPI_SIGNED_CHAR, SIGNED_CHAR, INTEGER),
    BASIC(MPI_UNSIGNED_CHAR, UNSIGNED_CHAR, INTEGER),
    BASIC(MPI_SHORT, SHORT, INTEGER),
    BASIC(MPI_UNSIGNED_SHORT, UNSIGNED_SHORT, INTEGER),
    BASIC(MPI_INT, INT, INTEGER),
    BASIC(MPI_UNSIGNED, UNSIGNED, INTEGER),
    BASIC(MPI_LONG, LONG, INTEGER),
    BASIC(MPI_UNSIGNED_LONG, UNSIGNED_LONG, INTEGER),
    BASIC(MPI_LONG_LONG_INT, LONG_LONG, INTEGER),
    BASIC(MPI_UNSIGNED_LONG_LONG, UNSIGNED_LONG_LONG, INTEGER),
    BASIC(MPI_INT8_T, INT8, INTEGER),
    BASIC(MPI_UINT8_T, UINT8, INTEGER),
    BASIC(MPI_INT16_T, INT16, INTEGER),
    BASIC(MPI_UINT16_T, UINT16, INTEGER),
    BASIC(MPI_INT32_T, INT32, INTEGER),
    BASIC(MPI_UINT32_T, UINT32, INTEGER),
    BASIC(MPI_INT64_T, INT64, INTEGER),
    BASIC(MPI_UINT64_T, UINT64, INTEGER),
    BASIC(MPI_AINT, PTRDIFF, INTEGER),
    BASIC(MPI_COUNT, INT64, INTEGER),
    BASIC(MPI_OFFSET, INT64, INTEGER),
    BASIC(MPI_FLOAT, FLOAT, FLOATING),
    BASIC(MPI_DOUBLE, DOUBLE, FLOATING),
    BASIC(MPI_LONG_DOUBLE, LONG_DOUBLE, FLOATING),
    BASIC(MPI_C_COMPLEX, FLOAT_COMPLEX, COMPLEX),
    BASIC(MPI_C_DOUBLE_COMPLEX, DOUBLE_COMPLEX, COMPLEX),
    BASIC(MPI_C_LONG_DOUBLE_COMPLEX, LONG_DOUBLE_COMPLEX, COMPLEX),
    BASIC(MPI_CXX_FLOAT_COMPLEX, FLOAT_COMPLEX, COMPLEX),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, DOUBLE_COMPLEX, COMPLEX),
    BASIC(MPI_CXX_LONG_DOUBLE_COMPLEX, LONG_DOUBLE_COMPLEX, COMPLEX),
    BASIC(MPI_C_BOOL, BOOL, LOGICAL),
    BASIC(MPI_CXX_BOOL, BOOL, LOGICAL),
    BASIC(MPI_BYTE, BYTE, BYTE),
    BASIC(MPI_WCHAR, WCHAR, NONE),
    BASIC(MPI_PACKED, BYTE, NONE),
    BASIC(MPI_CHARACTER, CHAR, NONE),
    BASIC(MPI_INTEGER, INT32, INTEGER),
    BASIC(MPI_INTEGER1, INT8, INTEGER),
    BASIC(MPI_INTEGER2, INT16, INTEGER),
    BASIC(MPI_INTEGER4, INT32, INTEGER),
    BASIC(MPI_INTEGER8, INT64, INTEGER),
    BASIC(MPI_REAL, FLOAT, FLOATING),
    BASIC(MPI_REAL4, FLOAT, FLOATING),
    BASIC(MPI_REAL8, DOUBLE, FLOATING),
    BASIC(MPI_DOUBLE_PRECISION, DOUBLE, FLOATING),
    BASIC(MPI_COMPLEX, FLOAT_COMPLEX, COMPLEX),
    BASIC(MPI_COMPLEX8, FLOAT_COMPLEX, COMPLEX),
    BASIC(MPI_COMPLEX16, DOUBLE_COMPLEX, COMPLEX),
    BASIC(MPI_DOUBLE_COMPLEX, DOUBLE_COMPLEX, COMPLEX),
    BASIC(MPI_LOGICAL, INT32, LOGICAL),
    BASIC(MPI_LOGICAL1, INT8, LOGICAL),
    BASIC(MPI_LOGICAL2, INT16, LOGICAL),
    BASIC(MPI_LOGICAL4, INT32, LOGICAL),
    BASIC(MPI_LOGICAL8, INT64, LOGICAL),
};

/* C has no types for these of Fortran's, so they can be moved and not combined. The last two mark bounds. */
#define OPAQUE(name, size) \
    {                      \
        name, #name, size  \
    }
static const struct {
    MPI_Datatype handle;
    const char *name;
    size_t size;
} opaque[] = {OPAQUE(MPI_REAL2, 2),      OPAQUE(MPI_COMPLEX4, 4),   OPAQUE(MPI_REAL16, 16), OPAQUE(MPI_COMPLEX32, 32),
              OPAQUE(MPI_INTEGER16, 16), OPAQUE(MPI_LOGICAL16, 16), OPAQUE(MPI_LB, 0),      OPAQUE(MPI_UB, 0)};

/* Each is the pair's name, and then its value's and its index's types in C and in MPI. */
#define PAIRS(X)                                                                     \
    X(FLOAT_INT, float, int, MPI_FLOAT, MPI_INT)                                     \
    X(DOUBLE_INT, double, int, MPI_DOUBLE, MPI_INT)                                  \
    X(LONG_INT, long, int, MPI_LONG, MPI_INT)                                        \
    X(2INT, int, int, MPI_INT, MPI_INT)                                              \
    X(SHORT_INT, short, int, MPI_SHORT, MPI_INT)                                     \
    X(LONG_DOUBLE_INT, long double, int, MPI_LONG_DOUBLE, MPI_INT)                   \
    X(2REAL, float, float, MPI_REAL, MPI_REAL)                                       \
    X(2DOUBLE_PRECISION, double, double, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION) \
    X(2INTEGER, int, int, MPI_INTEGER, MPI_INTEGER)

/* Defines the pair's struct, and MPI_MINLOC for it, which is MPI_MAXLOC if `largest` is not null. Members are copied
 * one by one, since the last item's padding may lie outside the buffer. */
#define DEFINE_PAIR(name, Value, Index, value_type, index_type)                                    \
    typedef struct {                                                                               \
        Value value;                                                                               \
        Index index;                                                                               \
    } Pair_##name;                                                                                 \
    static void keep_extreme_##name(void *lower, const void *upper, size_t count, void *largest)   \
    {                                                                                              \
        Pair_##name *kept = lower;                                                                 \
        const Pair_##name *other = upper;                                                          \
        for (; count > 0; count--, kept++, other++) {                                              \
            const bool better = largest ? other->value > kept->value : other->value < kept->value; \
            if (better || (other->value == kept->value && other->index < kept->index)) {           \
                kept->value = other->value;                                                        \
                kept->index = other->index;                                                        \
            }                                                                                      \
        }                                                                                          \
    }
PAIRS(DEFINE_PAIR)

typedef struct {
    MPI_Datatype handle;
    const char *name;
    MPI_Datatype value, index;
    ptrdiff_t index_offset;
    CTI_Combine *keep_extreme;
} Pair;

#define PAIR(name, Value, Index, value_type, index_type) \
    {MPI_##name, "MPI_" #name, value_type, index_type, offsetof(Pair_##name, index), keep_extreme_##name},
static const Pair pairs[] = {PAIRS(PAIR)};

static int predefine(Basic basic, Datatype **made)
{
    CTI_TRY(datatype_create(basic.handle, MPI_COMBINER_NAMED, made));
    Datatype *datatype = *made;
    datatype->type = basic.type;
    datatype->category = basic.category;
    datatype->committed = true;
    copy_text(basic.name, datatype->name, sizeof datatype->name);
    CTI_TRY(datatype_measure(datatype));
    datatype->elements = datatype->size > 0;
    return MPI_SUCCESS;
}

static int predefine_pair(const Pair *pair)
{
    Datatype *value = NULL;
    Datatype *index = NULL;
    Datatype *made = NULL;
    CTI_Type type = CTI_TYPE_NULL;
    CTI_TRY(find_datatype(pair->value, &value));
    CTI_TRY(find_datatype(pair->index, &index));
    CTI_TRY(CTI_Type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, pair->index_offset},
                            (CTI_Type[]){value->type, index->type}, &type));
    CTI_TRY(predefine((Basic){pair->handle, pair->name, type, CATEGORY_PAIR}, &made));
    made->elements = 2;
    made->value_size = value->size;
    CTI_TRY(CTI_Op_create(pair->keep_extreme, NULL, &made->minloc));
    return CTI_Op_create(pair->keep_extreme, made, &made->maxloc);
}

int datatypes_predefine(void)
{
    Datatype *made = NULL;
    for (size_t i = 0; i < CTI_LENGTH(basics); i++) CTI_TRY(predefine(basics[i], &made));
    for (size_t i = 0; i < CTI_LENGTH(pairs); i++) CTI_TRY(predefine_pair(&pairs[i]));
    for (size_t i = 0; i < CTI_LENGTH(opaque); i++) {
        CTI_Type bytes = CTI_TYPE_NULL;
        CTI_TRY(CTI_Type_contiguous(opaque[i].size, CTI_BYTE, &bytes));
        CTI_TRY(predefine((Basic){opaque[i].handle, opaque[i].name, bytes, CATEGORY_NONE}, &made));
        made->lower_is_set = opaque[i].handle == MPI_LB;
        made->upper_is_set = opaque[i].handle == MPI_UB;
    }
    return MPI_SUCCESS;
}

int PMPI_Type_get_value_index(MPI_Datatype value_type, MPI_Datatype index_type, MPI_Datatype *pair_type)
{
    STEP(SELF, NEED(pair_type));
    *pair_type = MPI_DATATYPE_NULL;
    for (size_t i = 0; i < CTI_LENGTH(pairs); i++)
        if (pairs[i].value == value_type && pairs[i].index == index_type) *pair_type = pairs[i].handle;
    return MPI_SUCCESS;
}

int PMPI_Type_match_size(int typeclass, int size, MPI_Datatype *datatype)
{
    static const struct {
        int typeclass, size;
        MPI_Datatype handle;
    } sized[] = {
        {MPI_TYPECLASS_INTEGER, 1, MPI_INTEGER1},
        {MPI_TYPECLASS_INTEGER, 2, MPI_INTEGER2},
        {MPI_TYPECLASS_INTEGER, 4, MPI_INTEGER4},
        {MPI_TYPECLASS_INTEGER, 8, MPI_INTEGER8},
        {MPI_TYPECLASS_REAL, 4, MPI_REAL4},
        {MPI_TYPECLASS_REAL, 8, MPI_REAL8},
        {MPI_TYPECLASS_REAL, sizeof(long double), MPI_LONG_DOUBLE},
        {MPI_TYPECLASS_COMPLEX, 8, MPI_COMPLEX8},
        {MPI_TYPECLASS_COMPLEX, 16, MPI_COMPLEX16},
        {MPI_TYPECLASS_COMPLEX, 2 * sizeof(long double), MPI_C_LONG_DOUBLE_COMPLEX},
    };
    STEP(SELF, NEED(datatype));
    for (size_t i = 0; i < CTI_LENGTH(sized); i++) {
        if (sized[i].typeclass != typeclass || sized[i].size != size) continue;
        *datatype = sized[i].handle;
        return MPI_SUCCESS;
    }
    return OUTCOME(SELF, FAIL(MPI_ERR_ARG, "no datatype of class %d has %d bytes", typeclass, size));
}
