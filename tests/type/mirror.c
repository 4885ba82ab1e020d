#include "tests/type/mirror.h"

#include "cti/type/object.h"

#include <stdlib.h>

/* An argument in each form that MPI might want. */
typedef struct {
    int *ints;
    MPI_Aint *bytes;
} mpi_argument;

/* Packing depends only on a basic type's size and alignment. */
static MPI_Datatype mirror_basic(const cti_shape *shape)
{
    MPI_Datatype units[] = {[1] = MPI_CHAR, [2] = MPI_SHORT, [4] = MPI_FLOAT, [8] = MPI_DOUBLE, [16] = MPI_LONG_DOUBLE};
    MPI_Datatype made = MPI_DATATYPE_NULL;
    if (shape->layout.size == shape->alignment) return units[shape->alignment];
    MPI_Type_contiguous((int)(shape->layout.size / shape->alignment), units[shape->alignment], &made);
    return made;
}

static MPI_Datatype construct(cti_recipe_kind kind, const mpi_argument a[], const MPI_Datatype items[])
{
    MPI_Datatype made = MPI_DATATYPE_NULL;
    const int count = *a[0].ints;
    switch (kind) {
    case CTI_RECIPE_CONTIGUOUS: MPI_Type_contiguous(count, *items, &made); break;
    case CTI_RECIPE_VECTOR: MPI_Type_vector(count, *a[1].ints, *a[2].ints, *items, &made); break;
    case CTI_RECIPE_HVECTOR: MPI_Type_create_hvector(count, *a[1].ints, *a[2].bytes, *items, &made); break;
    case CTI_RECIPE_INDEXED: MPI_Type_indexed(count, a[1].ints, a[2].ints, *items, &made); break;
    case CTI_RECIPE_HINDEXED: MPI_Type_create_hindexed(count, a[1].ints, a[2].bytes, *items, &made); break;
    case CTI_RECIPE_INDEXED_BLOCK: MPI_Type_create_indexed_block(count, *a[1].ints, a[2].ints, *items, &made); break;
    case CTI_RECIPE_STRUCT: MPI_Type_create_struct(count, a[1].ints, a[2].bytes, items, &made); break;
    case CTI_RECIPE_SUBARRAY:
        MPI_Type_create_subarray(count, a[1].ints, a[2].ints, a[3].ints,
                                 *a[4].ints == CTI_ORDER_C ? MPI_ORDER_C : MPI_ORDER_FORTRAN, *items, &made);
        break;
    case CTI_RECIPE_RESIZED: MPI_Type_create_resized(*items, *a[1].bytes, *a[2].bytes, &made); break;
    default: MPI_Type_dup(*items, &made); break;
    }
    return made;
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

static mpi_argument convert(const cti_recipe *recipe, size_t argument)
{
    const size_t length = cti_recipe_length(recipe, argument);
    const mpi_argument converted = {allocate(length, sizeof(int)), allocate(length, sizeof(MPI_Aint))};
    for (size_t i = 0; i < length; i++) {
        converted.bytes[i] = cti_recipe_value(recipe, argument, i).offset;
        converted.ints[i] = (int)converted.bytes[i];
    }
    return converted;
}

static MPI_Datatype mirror(CTI_Type type)
{
    if (!cti_type_is_derived(type)) return mirror_basic(&cti_type_properties_of(type)->shape);
    const cti_recipe *recipe = &type->recipe;
    const size_t count = cti_recipe_item_count(recipe);
    MPI_Datatype *items = allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = mirror(cti_recipe_item(recipe, i));
    mpi_argument arguments[CTI_RECIPE_MAX_ARGUMENTS];
    for (size_t i = 0; i < CTI_RECIPE_MAX_ARGUMENTS; i++) arguments[i] = convert(recipe, i);

    MPI_Datatype made = construct(recipe->kind, arguments, items);

    for (size_t i = 0; i < CTI_RECIPE_MAX_ARGUMENTS; i++) {
        free(arguments[i].ints);
        free(arguments[i].bytes);
    }
    for (size_t i = 0; i < count; i++) {
        int unused = 0;
        int combiner = 0;
        MPI_Type_get_envelope(items[i], &unused, &unused, &unused, &combiner);
        if (combiner != MPI_COMBINER_NAMED) MPI_Type_free(&items[i]);
    }
    free(items);
    return made;
}

MPI_Datatype mpi_mirror(CTI_Type type)
{
    MPI_Datatype made = mirror(type);
    MPI_Type_commit(&made);
    return made;
}
