#include "bindings/mpi/collective/op.h"

#include "cti/base/checked.h"

#include <limits.h>

int operators_predefine(void)
{
    enum {
        ORDERED = CATEGORY_INTEGER | CATEGORY_FLOATING,
        NUMBERS = ORDERED | CATEGORY_COMPLEX,
        TRUTHS = CATEGORY_INTEGER | CATEGORY_LOGICAL,
        BITS = CATEGORY_INTEGER | CATEGORY_BYTE,
    };
    const struct {
        MPI_Op handle;
        CTI_Op op;
        unsigned categories;
    } table[] = {
        {MPI_SUM, CTI_SUM, NUMBERS},
        {MPI_PROD, CTI_PROD, NUMBERS},
        {MPI_MIN, CTI_MIN, ORDERED},
        {MPI_MAX, CTI_MAX, ORDERED},
        {MPI_LAND, CTI_LAND, TRUTHS},
        {MPI_LOR, CTI_LOR, TRUTHS},
        {MPI_LXOR, CTI_LXOR, TRUTHS},
        {MPI_BAND, CTI_BAND, BITS},
        {MPI_BOR, CTI_BOR, BITS},
        {MPI_BXOR, CTI_BXOR, BITS},
        {MPI_MINLOC, CTI_MINLOC, CATEGORY_PAIR},
        {MPI_MAXLOC, CTI_MAXLOC, CATEGORY_PAIR},
    };
    for (size_t i = 0; i < CTI_LENGTH(table); i++) {
        Operator *made = NULL;
        CTI_TRY(object_create((Object){KIND_OP, .handle = table[i].handle}, sizeof *made, &made));
        made->predefined = table[i].op;
        made->categories = table[i].categories;
        made->commutes = true;
    }
    return MPI_SUCCESS;
}

/* The program's function takes an int for the count, and no const. */
static void call_function(const void *lower, void *upper, size_t count, void *arg)
{
    const Combination *combination = arg;
    for (size_t done = 0; done < count; done += INT_MAX) {
        const ptrdiff_t offset = (ptrdiff_t)done * combination->extent;
        const Buffer in = {.in = (const char *)lower + offset};
        combination->function(in.out, (char *)upper + offset, &(int){(int)cti_size_min(count - done, INT_MAX)},
                              &(MPI_Datatype){combination->datatype});
    }
}

int combination_create_op(Combination *combination, CTI_Op *op)
{
    return CTI_Op_create_into_upper(call_function, combination, op);
}

int combination_apply(Combination *combination, const void *lower, void *upper, size_t count, CTI_Type type)
{
    CTI_Op op = combination->predefined;
    if (combination->function) CTI_TRY(combination_create_op(combination, &op));
    const int status = CTI_Reduce_local(lower, upper, upper, count, type, op);
    if (combination->function) (void)CTI_Op_free(&op);
    return status;
}

int PMPI_Reduce_local(const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    Buffer lower;
    Buffer upper;
    Combination combination;
    STEP(SELF, buffer_of(inbuf, count, datatype, &lower));
    STEP(SELF, buffer_of(inoutbuf, count, datatype, &upper));
    STEP(SELF, combination_of(op, upper.datatype, &combination));
    return OUTCOME(SELF, combination_apply(&combination, inbuf, inoutbuf, upper.count, upper.datatype->type));
}

int PMPI_Op_create(MPI_User_function *user_fn, int commute, MPI_Op *op)
{
    Operator *made = NULL;
    STEP(SELF, NEED(user_fn));
    STEP(SELF, NEED(op));
    STEP(SELF, object_create((Object){.kind = KIND_OP}, sizeof *made, &made));
    made->function = user_fn;
    made->commutes = commute;
    *op = made->object.handle;
    return MPI_SUCCESS;
}

int PMPI_Op_free(MPI_Op *op)
{
    Operator *found = NULL;
    STEP(SELF, NEED(op));
    STEP(SELF, find_operator(*op, &found));
    STEP(SELF, object_free(found));
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

int PMPI_Op_commutative(MPI_Op op, int *commute)
{
    Operator *found = NULL;
    STEP(SELF, find_operator(op, &found));
    return OUTCOME(SELF, give_int(found->commutes, commute));
}
