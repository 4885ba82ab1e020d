#include "case.h"

#define REFUSED(error_class, call) CHECK(class_of(call) == (error_class))

static void bad_arguments_have_their_classes(MPI_Comm comm)
{
    int value = 0;
    double real = 0;
    MPI_Datatype uncommitted;
    MPI_Type_contiguous(1, MPI_INT, &uncommitted);
    REFUSED(MPI_ERR_RANK, MPI_Send(&value, 1, MPI_INT, size, 0, comm));
    REFUSED(MPI_ERR_COUNT, MPI_Send(&value, -1, MPI_INT, 0, 0, comm));
    REFUSED(MPI_ERR_TAG, MPI_Send(&value, 1, MPI_INT, 0, -5, comm));
    REFUSED(MPI_ERR_TYPE, MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, comm));
    REFUSED(MPI_ERR_TYPE, MPI_Send(&value, 1, uncommitted, 0, 0, comm));
    REFUSED(MPI_ERR_BUFFER, MPI_Send(NULL, 1, MPI_INT, 0, 0, comm));
    REFUSED(MPI_ERR_COMM, MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
    REFUSED(MPI_ERR_ROOT, MPI_Bcast(&value, 1, MPI_INT, size, comm));
    REFUSED(MPI_ERR_OP, MPI_Allreduce(MPI_IN_PLACE, &real, 1, MPI_DOUBLE, MPI_BAND, comm));
    REFUSED(MPI_ERR_TOPOLOGY, MPI_Cartdim_get(comm, &value));
    MPI_Type_free(&uncommitted);
}

static void a_truncated_message_is_in_its_status(MPI_Comm comm)
{
    int out[2] = {1, 2}, in[2] = {0};
    MPI_Request requests[2];
    MPI_Status statuses[2];
    for (int i = 0; i < 2; i++) MPI_Irecv(&in[i], 1, MPI_INT, left, 0, comm, &requests[i]);
    for (int i = 0; i < 2; i++) MPI_Send(out, i + 1, MPI_INT, right, 0, comm);
    int code = MPI_SUCCESS, complete = 0; /* Open MPI 4.1 can hang in an MPI_Waitall that fails */
    while (!complete && code == MPI_SUCCESS) code = MPI_Testall(2, requests, &complete, statuses);
    REFUSED(MPI_ERR_IN_STATUS, code);
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE);
}

static int handled;

static void note_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    handled = *code;
}

static void a_program_has_its_own_handlers_and_codes(MPI_Comm comm)
{
    int own_class = 0, own_code = 0, length = 0;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Errhandler handler;
    MPI_Comm copy;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_dup(comm, &copy);
    MPI_Recv(NULL, 0, MPI_INT, size, 0, copy, MPI_STATUS_IGNORE);
    CHECK(class_of(handled) == MPI_ERR_RANK);
    MPI_Add_error_class(&own_class);
    MPI_Add_error_code(own_class, &own_code);
    MPI_Add_error_string(own_code, "out of tape");
    MPI_Comm_call_errhandler(copy, own_code);
    MPI_Error_string(handled, text, &length);
    CHECK(class_of(handled) == own_class && strcmp(text, "out of tape") == 0);
    MPI_Comm_free(&copy);
}

#ifdef CTI_MPI_LAYER_H
/* What the standard leaves open. */
static void the_layer_names_what_it_refuses(MPI_Comm comm)
{
    char text[MPI_MAX_ERROR_STRING];
    int value = 0;
    MPI_File file;
    MPI_Comm freed, stale;
    MPI_Error_string(MPI_File_open(comm, "name", MPI_MODE_RDONLY, MPI_INFO_NULL, &file), text, &value);
    CHECK(strstr(text, "MPI_File_open") && strstr(text, "MPI_ERR_UNSUPPORTED_OPERATION"));
    MPI_Error_string(MPI_Sendrecv(text, 2, MPI_CHAR, rank, 0, &value, 1, MPI_CHAR, rank, 0, comm, NULL), text, &value);
    CHECK(strstr(text, "MPI_Sendrecv: a message of 2 bytes") == text);
    MPI_Comm_dup(comm, &freed);
    stale = freed;
    MPI_Comm_free(&freed);
    REFUSED(MPI_ERR_COMM, MPI_Comm_size(stale, &value));
    REFUSED(MPI_ERR_COMM, MPI_Comm_size((MPI_Comm)&value, &value));
    REFUSED(MPI_ERR_TYPE, MPI_Type_size((MPI_Datatype)comm, &value));
    REFUSED(MPI_ERR_ARG, MPI_Comm_size(comm, NULL));
    REFUSED(MPI_ERR_BUFFER, MPI_Bsend(&value, 1, MPI_INT, 0, 0, comm));
}

static void a_handle_used_twice_harms_nothing(MPI_Comm comm)
{
    MPI_Datatype item, stale, pair;
    MPI_Type_dup(MPI_INT, &item);
    MPI_Type_contiguous(2, item, &pair);
    stale = item;
    MPI_Type_free(&item);
    REFUSED(MPI_ERR_TYPE, MPI_Type_free(&stale));
    MPI_Type_free(&pair);

    MPI_Request twice[2];
    int value = -1, index = -1;
    MPI_Irecv(&value, 1, MPI_INT, rank, 0, comm, &twice[0]);
    twice[1] = twice[0];
    MPI_Send(&rank, 1, MPI_INT, rank, 0, comm);
    MPI_Waitany(2, twice, &index, MPI_STATUS_IGNORE);
    CHECK(index == 0 && value == rank);
    REFUSED(MPI_ERR_REQUEST, MPI_Waitany(2, twice, &index, MPI_STATUS_IGNORE));
}
#endif

void error_cases(void)
{
    MPI_Comm comm;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_dup(WORLD, &comm);
    bad_arguments_have_their_classes(comm);
    a_truncated_message_is_in_its_status(comm);
#ifdef CTI_MPI_LAYER_H
    the_layer_names_what_it_refuses(comm);
    a_handle_used_twice_harms_nothing(comm);
#endif
    a_program_has_its_own_handlers_and_codes(comm);
    MPI_Comm_free(&comm);
}
