/* The functions that CTI's MPI covers, as CTI_MPI_COVERED(result, name, parameters). The declarations, the MPI_ names
 * of the library and the manual's list are all made from this. */

/* Start-up, errors, info objects, attribute keys and handles */
CTI_MPI_COVERED(int, Abi_get_info, (MPI_Info * info))
CTI_MPI_COVERED(int, Abi_get_version, (int *abi_major, int *abi_minor))
CTI_MPI_COVERED(int, Abort, (MPI_Comm comm, int errorcode))
CTI_MPI_COVERED(int, Add_error_class, (int *errorclass))
CTI_MPI_COVERED(int, Add_error_code, (int errorclass, int *errorcode))
CTI_MPI_COVERED(int, Add_error_string, (int errorcode, const char *string))
CTI_MPI_COVERED(int, Alloc_mem, (MPI_Aint size, MPI_Info info, void *baseptr))
CTI_MPI_COVERED(int, Comm_call_errhandler, (MPI_Comm comm, int errorcode))
CTI_MPI_COVERED(int, Comm_create_errhandler, (MPI_Comm_errhandler_function * function, MPI_Errhandler *errhandler))
CTI_MPI_COVERED(int, Comm_create_keyval,
                (MPI_Comm_copy_attr_function * copy_fn, MPI_Comm_delete_attr_function *delete_fn, int *keyval,
                 void *extra_state))
CTI_MPI_COVERED(int, Comm_free_keyval, (int *keyval))
CTI_MPI_COVERED(MPI_Comm, Comm_fromint, (int value))
CTI_MPI_COVERED(int, Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler *errhandler))
CTI_MPI_COVERED(int, Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler))
CTI_MPI_COVERED(int, Comm_toint, (MPI_Comm handle))
CTI_MPI_COVERED(int, Errhandler_free, (MPI_Errhandler * errhandler))
CTI_MPI_COVERED(MPI_Errhandler, Errhandler_fromint, (int value))
CTI_MPI_COVERED(int, Errhandler_toint, (MPI_Errhandler handle))
CTI_MPI_COVERED(int, Error_class, (int errorcode, int *errorclass))
CTI_MPI_COVERED(int, Error_string, (int errorcode, char *string, int *resultlen))
CTI_MPI_COVERED(MPI_File, File_fromint, (int value))
CTI_MPI_COVERED(int, File_toint, (MPI_File handle))
CTI_MPI_COVERED(int, Finalize, (void))
CTI_MPI_COVERED(int, Finalized, (int *flag))
CTI_MPI_COVERED(int, Free_mem, (void *base))
CTI_MPI_COVERED(int, Get_library_version, (char *version, int *resultlen))
CTI_MPI_COVERED(int, Get_processor_name, (char *name, int *resultlen))
CTI_MPI_COVERED(int, Get_version, (int *version, int *subversion))
CTI_MPI_COVERED(MPI_Group, Group_fromint, (int value))
CTI_MPI_COVERED(int, Group_toint, (MPI_Group handle))
CTI_MPI_COVERED(int, Info_create, (MPI_Info * info))
CTI_MPI_COVERED(int, Info_create_env, (int argc, char *argv[], MPI_Info *info))
CTI_MPI_COVERED(int, Info_delete, (MPI_Info info, const char *key))
CTI_MPI_COVERED(int, Info_dup, (MPI_Info info, MPI_Info *newinfo))
CTI_MPI_COVERED(int, Info_free, (MPI_Info * info))
CTI_MPI_COVERED(MPI_Info, Info_fromint, (int value))
CTI_MPI_COVERED(int, Info_get, (MPI_Info info, const char *key, int valuelen, char *value, int *flag))
CTI_MPI_COVERED(int, Info_get_nkeys, (MPI_Info info, int *nkeys))
CTI_MPI_COVERED(int, Info_get_nthkey, (MPI_Info info, int n, char *key))
CTI_MPI_COVERED(int, Info_get_string, (MPI_Info info, const char *key, int *buflen, char *value, int *flag))
CTI_MPI_COVERED(int, Info_get_valuelen, (MPI_Info info, const char *key, int *valuelen, int *flag))
CTI_MPI_COVERED(int, Info_set, (MPI_Info info, const char *key, const char *value))
CTI_MPI_COVERED(int, Info_toint, (MPI_Info handle))
CTI_MPI_COVERED(int, Init, (int *argc, char ***argv))
CTI_MPI_COVERED(int, Init_thread, (int *argc, char ***argv, int required, int *provided))
CTI_MPI_COVERED(int, Initialized, (int *flag))
CTI_MPI_COVERED(int, Is_thread_main, (int *flag))
CTI_MPI_COVERED(MPI_Message, Message_fromint, (int value))
CTI_MPI_COVERED(int, Message_toint, (MPI_Message handle))
CTI_MPI_COVERED(MPI_Op, Op_fromint, (int value))
CTI_MPI_COVERED(int, Op_toint, (MPI_Op handle))
CTI_MPI_COVERED(int, Pcontrol, (int level, ...))
CTI_MPI_COVERED(int, Query_thread, (int *provided))
CTI_MPI_COVERED(int, Remove_error_class, (int errorclass))
CTI_MPI_COVERED(int, Remove_error_code, (int errorcode))
CTI_MPI_COVERED(int, Remove_error_string, (int errorcode))
CTI_MPI_COVERED(MPI_Request, Request_fromint, (int value))
CTI_MPI_COVERED(int, Request_toint, (MPI_Request handle))
CTI_MPI_COVERED(MPI_Session, Session_fromint, (int value))
CTI_MPI_COVERED(int, Session_toint, (MPI_Session handle))
CTI_MPI_COVERED(int, Type_create_keyval,
                (MPI_Type_copy_attr_function * copy_fn, MPI_Type_delete_attr_function *delete_fn, int *keyval,
                 void *extra_state))
CTI_MPI_COVERED(int, Type_free_keyval, (int *keyval))
CTI_MPI_COVERED(MPI_Datatype, Type_fromint, (int value))
CTI_MPI_COVERED(int, Type_toint, (MPI_Datatype handle))
CTI_MPI_COVERED(MPI_Win, Win_fromint, (int value))
CTI_MPI_COVERED(int, Win_toint, (MPI_Win handle))
CTI_MPI_COVERED(double, Wtick, (void))
CTI_MPI_COVERED(double, Wtime, (void))

/* Communicators, groups and Cartesian topologies */
CTI_MPI_COVERED(int, Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]))
CTI_MPI_COVERED(int, Cart_create,
                (MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]))
CTI_MPI_COVERED(int, Cart_map, (MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank))
CTI_MPI_COVERED(int, Cart_rank, (MPI_Comm comm, const int coords[], int *rank))
CTI_MPI_COVERED(int, Cart_shift, (MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest))
CTI_MPI_COVERED(int, Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Cartdim_get, (MPI_Comm comm, int *ndims))
CTI_MPI_COVERED(int, Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int *result))
CTI_MPI_COVERED(int, Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Comm_delete_attr, (MPI_Comm comm, int keyval))
CTI_MPI_COVERED(int, Comm_dup, (MPI_Comm comm, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Comm_free, (MPI_Comm * comm))
CTI_MPI_COVERED(int, Comm_get_attr, (MPI_Comm comm, int keyval, void *value, int *flag))
CTI_MPI_COVERED(int, Comm_get_info, (MPI_Comm comm, MPI_Info *info_used))
CTI_MPI_COVERED(int, Comm_get_name, (MPI_Comm comm, char *name, int *resultlen))
CTI_MPI_COVERED(int, Comm_get_parent, (MPI_Comm * parent))
CTI_MPI_COVERED(int, Comm_group, (MPI_Comm comm, MPI_Group *group))
CTI_MPI_COVERED(int, Comm_rank, (MPI_Comm comm, int *rank))
CTI_MPI_COVERED(int, Comm_remote_group, (MPI_Comm comm, MPI_Group *group))
CTI_MPI_COVERED(int, Comm_remote_size, (MPI_Comm comm, int *size))
CTI_MPI_COVERED(int, Comm_set_attr, (MPI_Comm comm, int keyval, void *value))
CTI_MPI_COVERED(int, Comm_set_info, (MPI_Comm comm, MPI_Info info))
CTI_MPI_COVERED(int, Comm_set_name, (MPI_Comm comm, const char *name))
CTI_MPI_COVERED(int, Comm_size, (MPI_Comm comm, int *size))
CTI_MPI_COVERED(int, Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Comm_split_type, (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm))
CTI_MPI_COVERED(int, Comm_test_inter, (MPI_Comm comm, int *flag))
CTI_MPI_COVERED(int, Dims_create, (int nnodes, int ndims, int dims[]))
CTI_MPI_COVERED(int, Group_compare, (MPI_Group group1, MPI_Group group2, int *result))
CTI_MPI_COVERED(int, Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup))
CTI_MPI_COVERED(int, Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup))
CTI_MPI_COVERED(int, Group_free, (MPI_Group * group))
CTI_MPI_COVERED(int, Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup))
CTI_MPI_COVERED(int, Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup))
CTI_MPI_COVERED(int, Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup))
CTI_MPI_COVERED(int, Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup))
CTI_MPI_COVERED(int, Group_rank, (MPI_Group group, int *rank))
CTI_MPI_COVERED(int, Group_size, (MPI_Group group, int *size))
CTI_MPI_COVERED(int, Group_translate_ranks,
                (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]))
CTI_MPI_COVERED(int, Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup))
CTI_MPI_COVERED(int, Intercomm_create,
                (MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag,
                 MPI_Comm *newintercomm))
CTI_MPI_COVERED(int, Intercomm_merge, (MPI_Comm intercomm, int high, MPI_Comm *newintracomm))
CTI_MPI_COVERED(int, Topo_test, (MPI_Comm comm, int *status))

/* Messages, requests and statuses */
CTI_MPI_COVERED(int, Bsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_COVERED(int, Bsend_init,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Buffer_attach, (void *buffer, int size))
CTI_MPI_COVERED(int, Buffer_detach, (void *buffer_addr, int *size))
CTI_MPI_COVERED(int, Buffer_flush, (void))
CTI_MPI_COVERED(int, Cancel, (MPI_Request * request))
CTI_MPI_COVERED(int, Get_count, (const MPI_Status *status, MPI_Datatype datatype, int *count))
CTI_MPI_COVERED(int, Get_elements, (const MPI_Status *status, MPI_Datatype datatype, int *count))
CTI_MPI_COVERED(int, Get_elements_x, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count))
CTI_MPI_COVERED(int, Ibsend,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Improbe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status))
CTI_MPI_COVERED(int, Imrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Request *request))
CTI_MPI_COVERED(int, Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status))
CTI_MPI_COVERED(int, Irecv,
                (void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Irsend,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Isend,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Isendrecv,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Isendrecv_replace,
                (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                 MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Issend,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Mprobe, (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status))
CTI_MPI_COVERED(int, Mrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status))
CTI_MPI_COVERED(int, Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status))
CTI_MPI_COVERED(int, Recv,
                (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status *status))
CTI_MPI_COVERED(int, Recv_init,
                (void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Request_free, (MPI_Request * request))
CTI_MPI_COVERED(int, Request_get_status, (MPI_Request request, int *flag, MPI_Status *status))
CTI_MPI_COVERED(int, Request_get_status_all, (int count, const MPI_Request requests[], int *flag, MPI_Status *statuses))
CTI_MPI_COVERED(int, Request_get_status_any,
                (int count, const MPI_Request requests[], int *indx, int *flag, MPI_Status *status))
CTI_MPI_COVERED(int, Request_get_status_some,
                (int incount, const MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses))
CTI_MPI_COVERED(int, Rsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_COVERED(int, Rsend_init,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Send, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_COVERED(int, Send_init,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Sendrecv,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status *status))
CTI_MPI_COVERED(int, Sendrecv_replace,
                (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                 MPI_Comm comm, MPI_Status *status))
CTI_MPI_COVERED(int, Ssend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_COVERED(int, Ssend_init,
                (const void *buf, int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Start, (MPI_Request * request))
CTI_MPI_COVERED(int, Startall, (int count, MPI_Request requests[]))
CTI_MPI_COVERED(int, Status_get_error, (const MPI_Status *status, int *value))
CTI_MPI_COVERED(int, Status_get_source, (const MPI_Status *status, int *value))
CTI_MPI_COVERED(int, Status_get_tag, (const MPI_Status *status, int *value))
CTI_MPI_COVERED(int, Status_set_cancelled, (MPI_Status * status, int value))
CTI_MPI_COVERED(int, Status_set_elements, (MPI_Status * status, MPI_Datatype datatype, int count))
CTI_MPI_COVERED(int, Status_set_elements_x, (MPI_Status * status, MPI_Datatype datatype, MPI_Count count))
CTI_MPI_COVERED(int, Status_set_error, (MPI_Status * status, int value))
CTI_MPI_COVERED(int, Status_set_source, (MPI_Status * status, int value))
CTI_MPI_COVERED(int, Status_set_tag, (MPI_Status * status, int value))
CTI_MPI_COVERED(int, Test, (MPI_Request * request, int *flag, MPI_Status *status))
CTI_MPI_COVERED(int, Test_cancelled, (const MPI_Status *status, int *value))
CTI_MPI_COVERED(int, Testall, (int count, MPI_Request requests[], int *flag, MPI_Status *statuses))
CTI_MPI_COVERED(int, Testany, (int count, MPI_Request requests[], int *indx, int *flag, MPI_Status *status))
CTI_MPI_COVERED(int, Testsome,
                (int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses))
CTI_MPI_COVERED(int, Wait, (MPI_Request * request, MPI_Status *status))
CTI_MPI_COVERED(int, Waitall, (int count, MPI_Request requests[], MPI_Status *statuses))
CTI_MPI_COVERED(int, Waitany, (int count, MPI_Request requests[], int *indx, MPI_Status *status))
CTI_MPI_COVERED(int, Waitsome,
                (int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses))

/* Datatypes and packing */
CTI_MPI_COVERED(MPI_Aint, Aint_add, (MPI_Aint base, MPI_Aint disp))
CTI_MPI_COVERED(MPI_Aint, Aint_diff, (MPI_Aint addr1, MPI_Aint addr2))
CTI_MPI_COVERED(int, Get_address, (const void *location, MPI_Aint *address))
CTI_MPI_COVERED(int, Pack,
                (const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize, int *position,
                 MPI_Comm comm))
CTI_MPI_COVERED(int, Pack_size, (int incount, MPI_Datatype datatype, MPI_Comm comm, int *size))
CTI_MPI_COVERED(int, Type_commit, (MPI_Datatype * datatype))
CTI_MPI_COVERED(int, Type_contiguous, (int count, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_darray,
                (int size, int rank, int ndims, const int gsizes[], const int distribs[], const int dargs[],
                 const int psizes[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_hindexed,
                (int count, const int blocklengths[], const MPI_Aint displacements[], MPI_Datatype oldtype,
                 MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_hindexed_block,
                (int count, int blocklength, const MPI_Aint displacements[], MPI_Datatype oldtype,
                 MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_hvector,
                (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_indexed_block,
                (int count, int blocklength, const int displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_resized, (MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_struct,
                (int count, const int blocklengths[], const MPI_Aint displacements[], const MPI_Datatype types[],
                 MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_create_subarray,
                (int ndims, const int sizes[], const int subsizes[], const int starts[], int order,
                 MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_delete_attr, (MPI_Datatype datatype, int keyval))
CTI_MPI_COVERED(int, Type_dup, (MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_free, (MPI_Datatype * datatype))
CTI_MPI_COVERED(int, Type_get_attr, (MPI_Datatype datatype, int keyval, void *value, int *flag))
CTI_MPI_COVERED(int, Type_get_contents,
                (MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes, int integers[],
                 MPI_Aint addresses[], MPI_Datatype datatypes[]))
CTI_MPI_COVERED(int, Type_get_envelope,
                (MPI_Datatype datatype, int *num_integers, int *num_addresses, int *num_datatypes, int *combiner))
CTI_MPI_COVERED(int, Type_get_extent, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent))
CTI_MPI_COVERED(int, Type_get_name, (MPI_Datatype datatype, char *name, int *resultlen))
CTI_MPI_COVERED(int, Type_get_true_extent, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent))
CTI_MPI_COVERED(int, Type_get_value_index, (MPI_Datatype value_type, MPI_Datatype index_type, MPI_Datatype *pair_type))
CTI_MPI_COVERED(int, Type_indexed,
                (int count, const int blocklengths[], const int displacements[], MPI_Datatype oldtype,
                 MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_match_size, (int typeclass, int size, MPI_Datatype *datatype))
CTI_MPI_COVERED(int, Type_set_attr, (MPI_Datatype datatype, int keyval, void *value))
CTI_MPI_COVERED(int, Type_set_name, (MPI_Datatype datatype, const char *name))
CTI_MPI_COVERED(int, Type_size, (MPI_Datatype datatype, int *size))
CTI_MPI_COVERED(int, Type_size_x, (MPI_Datatype datatype, MPI_Count *size))
CTI_MPI_COVERED(int, Type_vector, (int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Unpack,
                (const void *inbuf, int insize, int *position, void *outbuf, int outcount, MPI_Datatype datatype,
                 MPI_Comm comm))

/* Collectives and operators */
CTI_MPI_COVERED(int, Allgather,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_COVERED(int, Allgatherv,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                 const int displs[], MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_COVERED(int, Allreduce,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm))
CTI_MPI_COVERED(int, Alltoall,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_COVERED(int, Alltoallv,
                (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
                 const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_COVERED(int, Alltoallw,
                (const void *sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
                 void *recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[],
                 MPI_Comm comm))
CTI_MPI_COVERED(int, Barrier, (MPI_Comm comm))
CTI_MPI_COVERED(int, Bcast, (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm))
CTI_MPI_COVERED(int, Exscan,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm))
CTI_MPI_COVERED(int, Gather,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, int root, MPI_Comm comm))
CTI_MPI_COVERED(int, Gatherv,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                 const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm))
CTI_MPI_COVERED(int, Iallgather,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Iallgatherv,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                 const int displs[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Iallreduce,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Ialltoall,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Ialltoallv,
                (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
                 const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Ialltoallw,
                (const void *sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
                 void *recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[],
                 MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Ibarrier, (MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Ibcast,
                (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Iexscan,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Igather,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Igatherv,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                 const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Ireduce,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
                 MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Ireduce_scatter,
                (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
                 MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Ireduce_scatter_block,
                (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Iscan,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                 MPI_Request *request))
CTI_MPI_COVERED(int, Iscatter,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Iscatterv,
                (const void *sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_COVERED(int, Op_commutative, (MPI_Op op, int *commute))
CTI_MPI_COVERED(int, Op_create, (MPI_User_function * user_fn, int commute, MPI_Op *op))
CTI_MPI_COVERED(int, Op_free, (MPI_Op * op))
CTI_MPI_COVERED(int, Reduce,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
                 MPI_Comm comm))
CTI_MPI_COVERED(int, Reduce_local, (const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op))
CTI_MPI_COVERED(int, Reduce_scatter,
                (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
                 MPI_Comm comm))
CTI_MPI_COVERED(int, Reduce_scatter_block,
                (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm))
CTI_MPI_COVERED(int, Scan,
                (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm))
CTI_MPI_COVERED(int, Scatter,
                (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                 MPI_Datatype recvtype, int root, MPI_Comm comm))
CTI_MPI_COVERED(int, Scatterv,
                (const void *sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm))

/* Older names */
CTI_MPI_COVERED(int, Address, (const void *location, MPI_Aint *address))
CTI_MPI_COVERED(int, Attr_delete, (MPI_Comm comm, int keyval))
CTI_MPI_COVERED(int, Attr_get, (MPI_Comm comm, int keyval, void *value, int *flag))
CTI_MPI_COVERED(int, Attr_put, (MPI_Comm comm, int keyval, void *value))
CTI_MPI_COVERED(int, Errhandler_create, (MPI_Comm_errhandler_function * function, MPI_Errhandler *errhandler))
CTI_MPI_COVERED(int, Errhandler_get, (MPI_Comm comm, MPI_Errhandler *errhandler))
CTI_MPI_COVERED(int, Errhandler_set, (MPI_Comm comm, MPI_Errhandler errhandler))
CTI_MPI_COVERED(int, Keyval_create,
                (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state))
CTI_MPI_COVERED(int, Keyval_free, (int *keyval))
CTI_MPI_COVERED(int, Type_extent, (MPI_Datatype datatype, MPI_Aint *extent))
CTI_MPI_COVERED(int, Type_get_extent_x, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent))
CTI_MPI_COVERED(int, Type_get_true_extent_x, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent))
CTI_MPI_COVERED(int, Type_hindexed,
                (int count, const int blocklengths[], const MPI_Aint displacements[], MPI_Datatype oldtype,
                 MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_hvector,
                (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_lb, (MPI_Datatype datatype, MPI_Aint *displacement))
CTI_MPI_COVERED(int, Type_struct,
                (int count, const int blocklengths[], const MPI_Aint displacements[], const MPI_Datatype types[],
                 MPI_Datatype *newtype))
CTI_MPI_COVERED(int, Type_ub, (MPI_Datatype datatype, MPI_Aint *displacement))

#undef CTI_MPI_COVERED
