/* The part of MPI that tools use, on CTI, with the MPI 5.0 standard ABI. Build with cti-mpicc or pkg-config's cti-mpi.
 * cti-mpi/covered.h lists the functions that work, and cti-mpi/unsupported.h those that only raise an error. */
#ifndef CTI_MPI_LAYER_H
#define CTI_MPI_LAYER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_VERSION 5
#define MPI_SUBVERSION 0
#define MPI_ABI_VERSION 1
#define MPI_ABI_SUBVERSION 0

typedef intptr_t MPI_Aint;
typedef int64_t MPI_Offset;
typedef int64_t MPI_Count;
typedef int MPI_Fint;

typedef struct {
    int MPI_SOURCE, MPI_TAG, MPI_ERROR;
    int MPI_internal[5];
} MPI_Status;

typedef struct MPI_ABI_Comm *MPI_Comm;
typedef struct MPI_ABI_Datatype *MPI_Datatype;
typedef struct MPI_ABI_Errhandler *MPI_Errhandler;
typedef struct MPI_ABI_File *MPI_File;
typedef struct MPI_ABI_Group *MPI_Group;
typedef struct MPI_ABI_Info *MPI_Info;
typedef struct MPI_ABI_Message *MPI_Message;
typedef struct MPI_ABI_Op *MPI_Op;
typedef struct MPI_ABI_Request *MPI_Request;
typedef struct MPI_ABI_Session *MPI_Session;
typedef struct MPI_ABI_Win *MPI_Win;

typedef struct MPI_T_cvar_handle_t *MPI_T_cvar_handle;
typedef struct MPI_T_enum_t *MPI_T_enum;
typedef struct MPI_T_event_instance_t *MPI_T_event_instance;
typedef struct MPI_T_event_registration_t *MPI_T_event_registration;
typedef struct MPI_T_pvar_handle_t *MPI_T_pvar_handle;
typedef struct MPI_T_pvar_session_t *MPI_T_pvar_session;

#include "cti-mpi/constants.h"

/* Callbacks */

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *);
typedef void MPI_User_function_c(void *in, void *inout, MPI_Count *count, MPI_Datatype *);

typedef void MPI_Comm_errhandler_function(MPI_Comm *, int *code, ...);
typedef void MPI_File_errhandler_function(MPI_File *, int *code, ...);
typedef void MPI_Session_errhandler_function(MPI_Session *, int *code, ...);
typedef void MPI_Win_errhandler_function(MPI_Win *, int *code, ...);

typedef int MPI_Comm_copy_attr_function(MPI_Comm, int keyval, void *state, void *value, void *copy, int *flag);
typedef int MPI_Type_copy_attr_function(MPI_Datatype, int keyval, void *state, void *value, void *copy, int *flag);
typedef int MPI_Win_copy_attr_function(MPI_Win, int keyval, void *state, void *value, void *copy, int *flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm, int keyval, void *value, void *state);
typedef int MPI_Type_delete_attr_function(MPI_Datatype, int keyval, void *value, void *state);
typedef int MPI_Win_delete_attr_function(MPI_Win, int keyval, void *value, void *state);

typedef int MPI_Grequest_query_function(void *state, MPI_Status *);
typedef int MPI_Grequest_free_function(void *state);
typedef int MPI_Grequest_cancel_function(void *state, int complete);

typedef int MPI_Datarep_extent_function(MPI_Datatype, MPI_Aint *extent, void *state);
typedef int MPI_Datarep_conversion_function(void *user, MPI_Datatype, int count, void *file, MPI_Offset, void *state);
typedef int MPI_Datarep_conversion_function_c(void *user, MPI_Datatype, MPI_Count, void *file, MPI_Offset, void *state);

typedef void MPI_T_event_cb_function(MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety, void *state);
typedef void MPI_T_event_free_cb_function(MPI_T_event_registration, MPI_T_cb_safety, void *state);
typedef void MPI_T_event_dropped_cb_function(MPI_Count, MPI_T_event_registration, int source, MPI_T_cb_safety,
                                             void *state);

/* Their older names. */
typedef MPI_Comm_copy_attr_function MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Delete_function;
typedef MPI_Comm_errhandler_function MPI_Comm_errhandler_fn, MPI_Handler_function;
typedef MPI_File_errhandler_function MPI_File_errhandler_fn;
typedef MPI_Session_errhandler_function MPI_Session_errhandler_fn;
typedef MPI_Win_errhandler_function MPI_Win_errhandler_fn;

/* Functions. Each has a second name, starting with PMPI_, so that a profiler can define the first. */

#pragma GCC visibility push(default)
#define CTI_MPI_COVERED(result, name, parameters) result MPI_##name parameters, PMPI_##name parameters;
#include "cti-mpi/covered.h"
#define CTI_MPI_UNSUPPORTED(name, raised_on, parameters) int MPI_##name parameters, PMPI_##name parameters;
#include "cti-mpi/unsupported.h"
#pragma GCC visibility pop

/* The ABI has no Fortran handles. Programs use these to keep a handle in an integer. */
#define MPI_Comm_c2f MPI_Comm_toint
#define MPI_Comm_f2c MPI_Comm_fromint
#define PMPI_Comm_c2f PMPI_Comm_toint
#define PMPI_Comm_f2c PMPI_Comm_fromint
#define MPI_Errhandler_c2f MPI_Errhandler_toint
#define MPI_Errhandler_f2c MPI_Errhandler_fromint
#define PMPI_Errhandler_c2f PMPI_Errhandler_toint
#define PMPI_Errhandler_f2c PMPI_Errhandler_fromint
#define MPI_File_c2f MPI_File_toint
#define MPI_File_f2c MPI_File_fromint
#define PMPI_File_c2f PMPI_File_toint
#define PMPI_File_f2c PMPI_File_fromint
#define MPI_Group_c2f MPI_Group_toint
#define MPI_Group_f2c MPI_Group_fromint
#define PMPI_Group_c2f PMPI_Group_toint
#define PMPI_Group_f2c PMPI_Group_fromint
#define MPI_Info_c2f MPI_Info_toint
#define MPI_Info_f2c MPI_Info_fromint
#define PMPI_Info_c2f PMPI_Info_toint
#define PMPI_Info_f2c PMPI_Info_fromint
#define MPI_Message_c2f MPI_Message_toint
#define MPI_Message_f2c MPI_Message_fromint
#define PMPI_Message_c2f PMPI_Message_toint
#define PMPI_Message_f2c PMPI_Message_fromint
#define MPI_Op_c2f MPI_Op_toint
#define MPI_Op_f2c MPI_Op_fromint
#define PMPI_Op_c2f PMPI_Op_toint
#define PMPI_Op_f2c PMPI_Op_fromint
#define MPI_Request_c2f MPI_Request_toint
#define MPI_Request_f2c MPI_Request_fromint
#define PMPI_Request_c2f PMPI_Request_toint
#define PMPI_Request_f2c PMPI_Request_fromint
#define MPI_Session_c2f MPI_Session_toint
#define MPI_Session_f2c MPI_Session_fromint
#define PMPI_Session_c2f PMPI_Session_toint
#define PMPI_Session_f2c PMPI_Session_fromint
#define MPI_Type_c2f MPI_Type_toint
#define MPI_Type_f2c MPI_Type_fromint
#define PMPI_Type_c2f PMPI_Type_toint
#define PMPI_Type_f2c PMPI_Type_fromint
#define MPI_Win_c2f MPI_Win_toint
#define MPI_Win_f2c MPI_Win_fromint
#define PMPI_Win_c2f PMPI_Win_toint
#define PMPI_Win_f2c PMPI_Win_fromint

#ifdef __cplusplus
}
#endif
#endif
