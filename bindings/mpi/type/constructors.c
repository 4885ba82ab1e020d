/* The constructors of derived datatypes. Each only stores its arguments, from which layout.c makes the type. */
#include "bindings/mpi/type/datatype.h"
#include "cti/base/checked.h"

typedef struct {
    const int *values;
    int count;
} Integers;

/* In the order of MPI_Type_get_contents. */
typedef struct {
    int combiner;
    Integers integers[6];
    const MPI_Aint *addresses;
    int address_count;
    const MPI_Datatype *items;
    int item_count;
} Arguments;

#define SCALARS(...)                                                         \
    {                                                                        \
        (const int[]){__VA_ARGS__}, CTI_LENGTH(((const int[]){__VA_ARGS__})) \
    }
#define OF_ONE(oldtype) .items = &(oldtype), .item_count = 1

static int check_array(const void *array, int count)
{
    CTI_TRY(check_count(count));
    return NEED_ARRAY(array, count);
}

static int store(const Arguments *given, Datatype *made)
{
    for (const Integers *run = given->integers; run < given->integers + CTI_LENGTH(given->integers); run++) {
        CTI_TRY(check_array(run->values, run->count));
        for (int i = 0; i < run->count; i++) CTI_TRY(CTI_ARRAY_PUSH(&made->integers, run->values[i]));
    }
    CTI_TRY(check_array(given->addresses, given->address_count));
    for (int i = 0; i < given->address_count; i++) CTI_TRY(CTI_ARRAY_PUSH(&made->addresses, given->addresses[i]));
    CTI_TRY(check_array(given->items, given->item_count));
    for (int i = 0; i < given->item_count; i++) {
        Datatype *item = NULL;
        CTI_TRY(find_datatype(given->items[i], &item));
        CTI_TRY(CTI_ARRAY_PUSH(&made->items, item));
        object_hold(item);
    }
    return MPI_SUCCESS;
}

/* What the items' own properties make of the datatype's. */
static int inherit(Datatype *made)
{
    if (made->combiner == MPI_COMBINER_STRUCT) {
        for (size_t i = 0; i < made->items.count; i++)
            made->elements += (size_t)made->integers.items[1 + i] * made->items.items[i]->elements;
        return MPI_SUCCESS;
    }
    const Datatype *item = made->items.items[0];
    made->elements = item->size ? made->size / item->size * item->elements : 0;
    const bool resized = made->combiner == MPI_COMBINER_RESIZED || made->combiner == MPI_COMBINER_SUBARRAY ||
                         made->combiner == MPI_COMBINER_DARRAY;
    const bool has_items = made->size > 0 || item->size == 0;
    made->lower_is_set = resized || (has_items && item->lower_is_set);
    made->upper_is_set = resized || (has_items && item->upper_is_set);
    if (item->category != CATEGORY_PAIR) made->category = item->category;
    if (made->combiner != MPI_COMBINER_DUP) return MPI_SUCCESS;
    made->committed = item->committed;
    made->category = item->category;
    made->minloc = item->minloc;
    made->maxloc = item->maxloc;
    return attributes_copy(&item->attributes, &item->object, &made->attributes);
}

static int derive(const Arguments *given, MPI_Datatype *newtype)
{
    Datatype *made = NULL;
    CTI_TRY(NEED(newtype));
    CTI_TRY(datatype_create(NULL, given->combiner, &made));
    int status = store(given, made);
    if (status == MPI_SUCCESS) status = datatype_build(made);
    if (status == MPI_SUCCESS) status = datatype_measure(made);
    if (status == MPI_SUCCESS) status = inherit(made);
    *newtype = status == MPI_SUCCESS ? made->object.handle : MPI_DATATYPE_NULL;
    if (status != MPI_SUCCESS) object_release(made);
    return status;
}

int PMPI_Type_dup(MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    return OUTCOME(SELF, derive(&(Arguments){MPI_COMBINER_DUP, OF_ONE(oldtype)}, newtype));
}

int PMPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    const Arguments given = {MPI_COMBINER_CONTIGUOUS, {SCALARS(count)}, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    const Arguments given = {MPI_COMBINER_VECTOR, {SCALARS(count, blocklength, stride)}, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    const Arguments given = {MPI_COMBINER_HVECTOR, {SCALARS(count, blocklength)}, &stride, 1, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_indexed(int count, const int blocklengths[], const int displacements[], MPI_Datatype oldtype,
                      MPI_Datatype *newtype)
{
    const Arguments given = {
        MPI_COMBINER_INDEXED, {SCALARS(count), {blocklengths, count}, {displacements, count}}, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_hindexed(int count, const int blocklengths[], const MPI_Aint displacements[], MPI_Datatype oldtype,
                              MPI_Datatype *newtype)
{
    const Arguments given = {
        MPI_COMBINER_HINDEXED, {SCALARS(count), {blocklengths, count}}, displacements, count, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_indexed_block(int count, int blocklength, const int displacements[], MPI_Datatype oldtype,
                                   MPI_Datatype *newtype)
{
    const Arguments given = {
        MPI_COMBINER_INDEXED_BLOCK, {SCALARS(count, blocklength), {displacements, count}}, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_hindexed_block(int count, int blocklength, const MPI_Aint displacements[], MPI_Datatype oldtype,
                                    MPI_Datatype *newtype)
{
    const Arguments given = {
        MPI_COMBINER_HINDEXED_BLOCK, {SCALARS(count, blocklength)}, displacements, count, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_struct(int count, const int blocklengths[], const MPI_Aint displacements[],
                            const MPI_Datatype types[], MPI_Datatype *newtype)
{
    const Arguments given = {
        MPI_COMBINER_STRUCT, {SCALARS(count), {blocklengths, count}}, displacements, count, types, count};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype)
{
    const Arguments given = {MPI_COMBINER_RESIZED, .addresses = (MPI_Aint[]){lb, extent}, 2, OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_subarray(int ndims, const int sizes[], const int subsizes[], const int starts[], int order,
                              MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    const Arguments given = {MPI_COMBINER_SUBARRAY,
                             {SCALARS(ndims), {sizes, ndims}, {subsizes, ndims}, {starts, ndims}, SCALARS(order)},
                             OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}

int PMPI_Type_create_darray(int size, int rank, int ndims, const int gsizes[], const int distribs[], const int dargs[],
                            const int psizes[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    const Arguments given = {MPI_COMBINER_DARRAY,
                             {SCALARS(size, rank, ndims),
                              {gsizes, ndims},
                              {distribs, ndims},
                              {dargs, ndims},
                              {psizes, ndims},
                              SCALARS(order)},
                             OF_ONE(oldtype)};
    return OUTCOME(SELF, derive(&given, newtype));
}
