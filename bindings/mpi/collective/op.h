/* Operators. */
#ifndef BINDINGS_MPI_COLLECTIVE_OP_H
#define BINDINGS_MPI_COLLECTIVE_OP_H

#include "bindings/mpi/type/datatype.h"

typedef struct {
    Object object;
    CTI_Op predefined;
    unsigned categories; /* of the datatypes that a predefined one takes */
    MPI_User_function *function;
    bool commutes;
} Operator;

DEFINE_FIND(find_operator, MPI_Op, Operator, KIND_OP)

int operators_predefine(void);

/* An operator as it applies to one datatype. */
typedef struct {
    CTI_Op predefined; /* or null, for the program's function */
    MPI_User_function *function;
    MPI_Datatype datatype;
    ptrdiff_t extent;
} Combination;

/* Fails if the operator does not take the datatype. */
static inline int combination_of(MPI_Op handle, const Datatype *datatype, Combination *combination)
{
    Operator *found = NULL;
    CTI_TRY(find_operator(handle, &found));
    *combination = (Combination){found->predefined, found->function, datatype->object.handle, datatype->extent};
    if (found->function) return MPI_SUCCESS;
    if (!(found->categories & datatype->category))
        return FAIL(MPI_ERR_OP, "the operator does not take %s", datatype->name[0] ? datatype->name : "this datatype");
    if (datatype->category == CATEGORY_PAIR)
        combination->predefined = handle == MPI_MINLOC ? datatype->minloc : datatype->maxloc;
    return MPI_SUCCESS;
}

/* Makes a CTI operator of the program's function. It refers to *combination for as long as it runs. */
int combination_create_op(Combination *combination, CTI_Op *op);

/* Sets upper[i] to lower[i] combined with upper[i]. */
int combination_apply(Combination *combination, const void *lower, void *upper, size_t count, CTI_Type type);

#endif
