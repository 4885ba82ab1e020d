/* Errors. Inside the layer a status is 0, one of CTI's codes, or an MPI error code negated. Its text is CTI's error
 * text. A public function turns it into MPI's code, and raises that on a communicator's handler. */
#ifndef BINDINGS_MPI_CORE_ERROR_H
#define BINDINGS_MPI_CORE_ERROR_H

#include "bindings/mpi/core/object.h"

#define FAIL(code, ...) CTI_FAIL(-(code), __VA_ARGS__)

/* Fails for a pointer argument that is null. */
#define NEED(pointer) ((pointer) ? MPI_SUCCESS : FAIL(MPI_ERR_ARG, "%s is null", #pointer))

/* The same for an array, which may be null if it is empty. */
#define NEED_ARRAY(array, count) ((count) > 0 ? NEED(array) : MPI_SUCCESS)

static inline int check_count(MPI_Count count)
{
    return count >= 0 ? MPI_SUCCESS : FAIL(MPI_ERR_COUNT, "the count is %jd", (intmax_t)count);
}

/* Stores a result, unless its address is null. */
static inline int give_int(int value, int *output)
{
    if (!output) return FAIL(MPI_ERR_ARG, "the address for a result is null");
    *output = value;
    return MPI_SUCCESS;
}

int error_code_of(int status);

/* Returns MPI's code, if the handler returns. `function` is a PMPI_ name. With a communicator that is not valid, the
 * error is MPI_COMM_SELF's. */
int error_raise(const char *function, MPI_Comm comm, int status) __attribute__((cold));

static inline int error_outcome(const char *function, MPI_Comm comm, int status)
{
    return CTI_LIKELY(status == MPI_SUCCESS) ? MPI_SUCCESS : error_raise(function, comm, status);
}

/* For public functions. OUTCOME is the result of the last step, and STEP returns early from one that fails. */
#define OUTCOME(comm, call) error_outcome(__func__, comm, call)
#define STEP(comm, call)                                                                       \
    do {                                                                                       \
        const int status_ = (call);                                                            \
        if (CTI_UNLIKELY(status_ != MPI_SUCCESS)) return error_raise(__func__, comm, status_); \
    } while (0)

/* For errors that belong to no communicator. */
#define SELF MPI_COMM_SELF

typedef struct {
    Object object;
    MPI_Comm_errhandler_function *function; /* NULL in the predefined ones */
} Errhandler;

int errhandlers_predefine(void);

/* The value of the attribute MPI_LASTUSEDCODE. */
extern int last_error_code;

/* Copies as much as fits `room` bytes with its final zero, and gives the length. */
int copy_text(const char *text, char *copy, size_t room);

#endif
