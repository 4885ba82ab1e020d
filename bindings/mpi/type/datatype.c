/* A datatype's life, and what a program can ask of one. */
#include "bindings/mpi/type/datatype.h"

#include <limits.h>
#include <stdlib.h>

static void destroy(Object *object)
{
    Datatype *datatype = (Datatype *)object;
    attributes_discard(&datatype->attributes, object);
    if (datatype->type) (void)CTI_Type_free(&datatype->type);
    if (datatype->from_bottom) (void)CTI_Type_free(&datatype->from_bottom);
    for (size_t i = 0; i < datatype->items.count; i++) object_release(datatype->items.items[i]);
    free(datatype->integers.items);
    free(datatype->addresses.items);
    free(datatype->items.items);
}

int datatype_create(MPI_Datatype handle, int combiner, Datatype **made)
{
    CTI_TRY(object_create((Object){KIND_DATATYPE, .handle = handle, .destroy = destroy}, sizeof **made, made));
    (*made)->combiner = combiner;
    return MPI_SUCCESS;
}

int datatype_measure(Datatype *datatype)
{
    ptrdiff_t lower_bound = 0;
    CTI_TRY(CTI_Type_size(datatype->type, &datatype->size));
    return CTI_Type_extent(datatype->type, &lower_bound, &datatype->extent);
}

int PMPI_Type_commit(MPI_Datatype *datatype)
{
    Datatype *found = NULL;
    STEP(SELF, NEED(datatype));
    STEP(SELF, find_datatype(*datatype, &found));
    found->committed = true;
    return MPI_SUCCESS;
}

int PMPI_Type_free(MPI_Datatype *datatype)
{
    Datatype *found = NULL;
    STEP(SELF, NEED(datatype));
    STEP(SELF, find_datatype(*datatype, &found));
    if (!is_predefined(*datatype) && found->object.references == 1 && found->object.given == 1)
        STEP(SELF, attributes_delete_all(&found->attributes, &found->object));
    STEP(SELF, object_free(found));
    *datatype = MPI_DATATYPE_NULL;
    return MPI_SUCCESS;
}

int PMPI_Type_size(MPI_Datatype datatype, int *size)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    return OUTCOME(SELF, give_int(found->size <= INT_MAX ? (int)found->size : MPI_UNDEFINED, size));
}

int PMPI_Type_size_x(MPI_Datatype datatype, MPI_Count *size)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    STEP(SELF, NEED(size));
    *size = (MPI_Count)found->size;
    return MPI_SUCCESS;
}

int PMPI_Type_get_extent(MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    return OUTCOME(SELF, CTI_Type_extent(found->type, lb, extent));
}

int PMPI_Type_get_true_extent(MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    return OUTCOME(SELF, CTI_Type_true_extent(found->type, lb, extent));
}

int PMPI_Type_get_envelope(MPI_Datatype datatype, int *num_integers, int *num_addresses, int *num_datatypes,
                           int *combiner)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    STEP(SELF, give_int((int)found->integers.count, num_integers));
    STEP(SELF, give_int((int)found->addresses.count, num_addresses));
    STEP(SELF, give_int((int)found->items.count, num_datatypes));
    return OUTCOME(SELF, give_int(found->combiner, combiner));
}

static int check_room(const void *array, int room, size_t count)
{
    if (count == 0 || (array && room > 0 && (size_t)room >= count)) return MPI_SUCCESS;
    return FAIL(MPI_ERR_ARG, "an array has no room for %zu values", count);
}

int PMPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes,
                           int integers[], MPI_Aint addresses[], MPI_Datatype datatypes[])
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    if (found->combiner == MPI_COMBINER_NAMED)
        return OUTCOME(SELF, FAIL(MPI_ERR_TYPE, "a named datatype has no contents"));
    STEP(SELF, check_room(integers, max_integers, found->integers.count));
    STEP(SELF, check_room(addresses, max_addresses, found->addresses.count));
    STEP(SELF, check_room(datatypes, max_datatypes, found->items.count));
    for (size_t i = 0; i < found->integers.count; i++) integers[i] = found->integers.items[i];
    for (size_t i = 0; i < found->addresses.count; i++) addresses[i] = found->addresses.items[i];
    for (size_t i = 0; i < found->items.count; i++) datatypes[i] = object_give(found->items.items[i]);
    return MPI_SUCCESS;
}

int PMPI_Type_set_name(MPI_Datatype datatype, const char *name)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    STEP(SELF, NEED(name));
    copy_text(name, found->name, sizeof found->name);
    return MPI_SUCCESS;
}

int PMPI_Type_get_name(MPI_Datatype datatype, char *name, int *resultlen)
{
    Datatype *found = NULL;
    if (datatype != MPI_DATATYPE_NULL) STEP(SELF, find_datatype(datatype, &found));
    STEP(SELF, NEED(name));
    return OUTCOME(
        SELF, give_int(copy_text(found ? found->name : "MPI_DATATYPE_NULL", name, MPI_MAX_OBJECT_NAME), resultlen));
}

int PMPI_Type_set_attr(MPI_Datatype datatype, int keyval, void *value)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    return OUTCOME(SELF, attribute_set(&found->attributes, &found->object, keyval, value));
}

int PMPI_Type_get_attr(MPI_Datatype datatype, int keyval, void *value, int *flag)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    return OUTCOME(SELF, attribute_get(&found->attributes, &found->object, keyval, value, flag));
}

int PMPI_Type_delete_attr(MPI_Datatype datatype, int keyval)
{
    Datatype *found = NULL;
    STEP(SELF, find_datatype(datatype, &found));
    return OUTCOME(SELF, attribute_delete(&found->attributes, &found->object, keyval));
}
