/* Error classes and codes: the standard's, and those that a program adds. */
#include "bindings/mpi/core/error_code.h"

#include "bindings/mpi/core/error.h"
#include "cti/base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLASS_NAME(name, value) [value] = #name,
static const char *const class_names[] = {CTI_MPI_ERROR_CLASSES(CLASS_NAME)};

typedef struct {
    int error_class; /* MPI_SUCCESS once it is removed */
    char *text;
} AddedCode;

/* From MPI_ERR_LASTCODE + 1 on. */
static CTI_ARRAY(AddedCode) added;
int last_error_code = MPI_ERR_LASTCODE;

static struct {
    int code;
    char text[MPI_MAX_ERROR_STRING];
} latest;

int copy_text(const char *text, char *copy, size_t room)
{
    const size_t length = strnlen(text, room - 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return (int)length;
}

int error_code_of(int status)
{
    switch (status) {
    case CTI_ERR_ARGUMENT: return MPI_ERR_ARG;
    case CTI_ERR_MEMORY: return MPI_ERR_NO_MEM;
    case CTI_ERR_LIMIT: return MPI_ERR_VALUE_TOO_LARGE;
    case CTI_ERR_TRUNCATED: return MPI_ERR_TRUNCATE;
    case CTI_ERR_MISMATCH: return MPI_ERR_NOT_SAME;
    case CTI_ERR_PEER: return MPI_ERR_PROC_ABORTED;
    default: return status <= 0 ? -status : MPI_ERR_OTHER;
    }
}

static AddedCode *added_code(int code)
{
    if (code <= MPI_ERR_LASTCODE || code > last_error_code) return NULL;
    AddedCode *found = &added.items[code - MPI_ERR_LASTCODE - 1];
    return found->error_class != MPI_SUCCESS ? found : NULL;
}

static int find_added(int code, AddedCode **found)
{
    *found = added_code(code);
    return *found ? MPI_SUCCESS : FAIL(MPI_ERR_ARG, "%d is no error code that the program added", code);
}

/* NULL for what is no code. */
static const char *text_of(int code)
{
    const AddedCode *own = added_code(code);
    if (own) return own->text ? own->text : "";
    return code >= 0 && (size_t)code < CTI_LENGTH(class_names) ? class_names[code] : NULL;
}

static int check_code(int code)
{
    return text_of(code) ? MPI_SUCCESS : FAIL(MPI_ERR_ARG, "%d is no error code", code);
}

void error_remember(int code, const char *function, const char *cause)
{
    const char *text = text_of(code);
    latest.code = code;
    (void)snprintf(latest.text, sizeof latest.text, "%s: %.400s (%.60s)", function, cause,
                   text ? text : "unknown code");
}

void error_describe(int code, char text[MPI_MAX_ERROR_STRING])
{
    copy_text(code == latest.code && latest.text[0] ? latest.text : text_of(code), text, MPI_MAX_ERROR_STRING);
}

int PMPI_Error_string(int errorcode, char *string, int *resultlen)
{
    STEP(SELF, check_code(errorcode));
    STEP(SELF, NEED(string));
    STEP(SELF, NEED(resultlen));
    if (added_code(errorcode))
        copy_text(text_of(errorcode), string, MPI_MAX_ERROR_STRING);
    else
        error_describe(errorcode, string);
    *resultlen = (int)strlen(string);
    return MPI_SUCCESS;
}

int PMPI_Error_class(int errorcode, int *errorclass)
{
    STEP(SELF, check_code(errorcode));
    STEP(SELF, NEED(errorclass));
    const AddedCode *own = added_code(errorcode);
    *errorclass = own ? own->error_class : errorcode;
    return MPI_SUCCESS;
}

static int add_code(int error_class, int *code)
{
    CTI_TRY(NEED(code));
    CTI_TRY(CTI_ARRAY_PUSH(&added, (AddedCode){.error_class = error_class}));
    *code = ++last_error_code;
    return MPI_SUCCESS;
}

int PMPI_Add_error_class(int *errorclass)
{
    return OUTCOME(SELF, add_code(last_error_code + 1, errorclass));
}

int PMPI_Add_error_code(int errorclass, int *errorcode)
{
    STEP(SELF, errorclass == MPI_SUCCESS ? FAIL(MPI_ERR_ARG, "MPI_SUCCESS is no error") : check_code(errorclass));
    return OUTCOME(SELF, add_code(errorclass, errorcode));
}

/* The text may be NULL. */
static int set_text(int code, const char *text)
{
    AddedCode *own = NULL;
    CTI_TRY(find_added(code, &own));
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy) return CTI_OUT_OF_MEMORY();
    free(own->text);
    own->text = copy;
    return MPI_SUCCESS;
}

int PMPI_Add_error_string(int errorcode, const char *string)
{
    STEP(SELF, NEED(string));
    return OUTCOME(SELF, set_text(errorcode, string));
}

int PMPI_Remove_error_string(int errorcode)
{
    return OUTCOME(SELF, set_text(errorcode, NULL));
}

static int remove_code(int code)
{
    AddedCode *own = NULL;
    CTI_TRY(find_added(code, &own));
    free(own->text);
    *own = (AddedCode){0};
    return MPI_SUCCESS;
}

int PMPI_Remove_error_code(int errorcode)
{
    return OUTCOME(SELF, remove_code(errorcode));
}

int PMPI_Remove_error_class(int errorclass)
{
    return OUTCOME(SELF, remove_code(errorclass));
}
