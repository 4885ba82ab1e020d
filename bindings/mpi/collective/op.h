/* Operators. */
#ifndef BINDINGS_MPI_COLLECTIVE_OP_H
#define BINDINGS_MPI_COLLECTIVE_OP_H

#include "bindings/mpi/type/datatype.h"

int operators_predefine(void);

/* An operator as it applies to one datatype. */
typedef struct {
    CTI_Op predefined; /* or null, for the program's function */
    MPI_User_function *function;
    MPI_Datatype datatype;
    ptrdiff_t extent;
} Combination;

/* Fails if the operator does not take the datatype. */
int combination_of(MPI_Op handle, const Datatype *datatype, Combination *combination);

/* Gives the CTI operator, which refers to *combination for as long as it runs. Release it once it is started. */
int combination_open(Combination *combination, CTI_Op *op);
void combination_close(const Combination *combination, CTI_Op op);

/* Sets upper[i] to lower[i] combined with upper[i]. */
int combination_apply(Combination *combination, const void *lower, void *upper, size_t count, CTI_Type type);

#endif
