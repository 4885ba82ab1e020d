/* The rest of MPI 5.0, as CTI_MPI_UNSUPPORTED(name, communicator, parameters). Each raises
 * MPI_ERR_UNSUPPORTED_OPERATION on that communicator. */

/* Files */
CTI_MPI_UNSUPPORTED(File_call_errhandler, MPI_COMM_SELF, (MPI_File fh, int errorcode))
CTI_MPI_UNSUPPORTED(File_close, MPI_COMM_SELF, (MPI_File * fh))
CTI_MPI_UNSUPPORTED(File_create_errhandler, MPI_COMM_SELF,
                    (MPI_File_errhandler_function * file_errhandler_fn, MPI_Errhandler *errhandler))
CTI_MPI_UNSUPPORTED(File_delete, MPI_COMM_SELF, (const char *filename, MPI_Info info))
CTI_MPI_UNSUPPORTED(File_get_amode, MPI_COMM_SELF, (MPI_File fh, int *amode))
CTI_MPI_UNSUPPORTED(File_get_atomicity, MPI_COMM_SELF, (MPI_File fh, int *flag))
CTI_MPI_UNSUPPORTED(File_get_byte_offset, MPI_COMM_SELF, (MPI_File fh, MPI_Offset offset, MPI_Offset *disp))
CTI_MPI_UNSUPPORTED(File_get_errhandler, MPI_COMM_SELF, (MPI_File file, MPI_Errhandler *errhandler))
CTI_MPI_UNSUPPORTED(File_get_group, MPI_COMM_SELF, (MPI_File fh, MPI_Group *group))
CTI_MPI_UNSUPPORTED(File_get_info, MPI_COMM_SELF, (MPI_File fh, MPI_Info *info_used))
CTI_MPI_UNSUPPORTED(File_get_position, MPI_COMM_SELF, (MPI_File fh, MPI_Offset *offset))
CTI_MPI_UNSUPPORTED(File_get_position_shared, MPI_COMM_SELF, (MPI_File fh, MPI_Offset *offset))
CTI_MPI_UNSUPPORTED(File_get_size, MPI_COMM_SELF, (MPI_File fh, MPI_Offset *size))
CTI_MPI_UNSUPPORTED(File_get_type_extent, MPI_COMM_SELF, (MPI_File fh, MPI_Datatype datatype, MPI_Aint *extent))
CTI_MPI_UNSUPPORTED(File_get_type_extent_c, MPI_COMM_SELF, (MPI_File fh, MPI_Datatype datatype, MPI_Count *extent))
CTI_MPI_UNSUPPORTED(File_get_view, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset *disp, MPI_Datatype *etype, MPI_Datatype *filetype, char *datarep))
CTI_MPI_UNSUPPORTED(File_iread, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_all, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_all_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_at, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_at_all, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_at_all_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_at_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_shared, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iread_shared_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_all, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_all_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_at, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_at_all, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_at_all_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_at_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_shared, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_iwrite_shared_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Request *request))
CTI_MPI_UNSUPPORTED(File_open, comm, (MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh))
CTI_MPI_UNSUPPORTED(File_preallocate, MPI_COMM_SELF, (MPI_File fh, MPI_Offset size))
CTI_MPI_UNSUPPORTED(File_read, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_all, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_all_begin, MPI_COMM_SELF, (MPI_File fh, void *buf, int count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_read_all_begin_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_read_all_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_all_end, MPI_COMM_SELF, (MPI_File fh, void *buf, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_at, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_at_all, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_at_all_begin, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, int count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_read_at_all_begin_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_read_at_all_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_at_all_end, MPI_COMM_SELF, (MPI_File fh, void *buf, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_at_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_ordered, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_ordered_begin, MPI_COMM_SELF, (MPI_File fh, void *buf, int count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_read_ordered_begin_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_read_ordered_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_ordered_end, MPI_COMM_SELF, (MPI_File fh, void *buf, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_shared, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_read_shared_c, MPI_COMM_SELF,
                    (MPI_File fh, void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_seek, MPI_COMM_SELF, (MPI_File fh, MPI_Offset offset, int whence))
CTI_MPI_UNSUPPORTED(File_seek_shared, MPI_COMM_SELF, (MPI_File fh, MPI_Offset offset, int whence))
CTI_MPI_UNSUPPORTED(File_set_atomicity, MPI_COMM_SELF, (MPI_File fh, int flag))
CTI_MPI_UNSUPPORTED(File_set_errhandler, MPI_COMM_SELF, (MPI_File file, MPI_Errhandler errhandler))
CTI_MPI_UNSUPPORTED(File_set_info, MPI_COMM_SELF, (MPI_File fh, MPI_Info info))
CTI_MPI_UNSUPPORTED(File_set_size, MPI_COMM_SELF, (MPI_File fh, MPI_Offset size))
CTI_MPI_UNSUPPORTED(File_set_view, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype, const char *datarep,
                     MPI_Info info))
CTI_MPI_UNSUPPORTED(File_sync, MPI_COMM_SELF, (MPI_File fh))
CTI_MPI_UNSUPPORTED(File_write, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_all, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_all_begin, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_write_all_begin_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_write_all_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_all_end, MPI_COMM_SELF, (MPI_File fh, const void *buf, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_at, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_at_all, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_at_all_begin, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, int count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_write_at_all_begin_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_write_at_all_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_at_all_end, MPI_COMM_SELF, (MPI_File fh, const void *buf, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_at_c, MPI_COMM_SELF,
                    (MPI_File fh, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype datatype,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_ordered, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_ordered_begin, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_write_ordered_begin_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(File_write_ordered_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_ordered_end, MPI_COMM_SELF, (MPI_File fh, const void *buf, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_shared, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, int count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(File_write_shared_c, MPI_COMM_SELF,
                    (MPI_File fh, const void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Status *status))
CTI_MPI_UNSUPPORTED(Register_datarep, MPI_COMM_SELF,
                    (const char *datarep, MPI_Datarep_conversion_function *read_conversion_fn,
                     MPI_Datarep_conversion_function *write_conversion_fn,
                     MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state))
CTI_MPI_UNSUPPORTED(Register_datarep_c, MPI_COMM_SELF,
                    (const char *datarep, MPI_Datarep_conversion_function_c *read_conversion_fn,
                     MPI_Datarep_conversion_function_c *write_conversion_fn,
                     MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state))

/* One-sided communication */
CTI_MPI_UNSUPPORTED(Accumulate, MPI_COMM_SELF,
                    (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win))
CTI_MPI_UNSUPPORTED(Compare_and_swap, MPI_COMM_SELF,
                    (const void *origin_addr, const void *compare_addr, void *result_addr, MPI_Datatype datatype,
                     int target_rank, MPI_Aint target_disp, MPI_Win win))
CTI_MPI_UNSUPPORTED(Fetch_and_op, MPI_COMM_SELF,
                    (const void *origin_addr, void *result_addr, MPI_Datatype datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Op op, MPI_Win win))
CTI_MPI_UNSUPPORTED(Get, MPI_COMM_SELF,
                    (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win))
CTI_MPI_UNSUPPORTED(Get_accumulate, MPI_COMM_SELF,
                    (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, void *result_addr,
                     int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                     int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win))
CTI_MPI_UNSUPPORTED(Put, MPI_COMM_SELF,
                    (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win))
CTI_MPI_UNSUPPORTED(Raccumulate, MPI_COMM_SELF,
                    (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rget, MPI_COMM_SELF,
                    (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rget_accumulate, MPI_COMM_SELF,
                    (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, void *result_addr,
                     int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                     int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rput, MPI_COMM_SELF,
                    (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Win_allocate, comm,
                    (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_allocate_shared, comm,
                    (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_attach, MPI_COMM_SELF, (MPI_Win win, void *base, MPI_Aint size))
CTI_MPI_UNSUPPORTED(Win_call_errhandler, MPI_COMM_SELF, (MPI_Win win, int errorcode))
CTI_MPI_UNSUPPORTED(Win_complete, MPI_COMM_SELF, (MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_create, comm,
                    (void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_create_dynamic, comm, (MPI_Info info, MPI_Comm comm, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_create_errhandler, MPI_COMM_SELF,
                    (MPI_Win_errhandler_function * win_errhandler_fn, MPI_Errhandler *errhandler))
CTI_MPI_UNSUPPORTED(Win_create_keyval, MPI_COMM_SELF,
                    (MPI_Win_copy_attr_function * win_copy_attr_fn, MPI_Win_delete_attr_function *win_delete_attr_fn,
                     int *win_keyval, void *extra_state))
CTI_MPI_UNSUPPORTED(Win_delete_attr, MPI_COMM_SELF, (MPI_Win win, int win_keyval))
CTI_MPI_UNSUPPORTED(Win_detach, MPI_COMM_SELF, (MPI_Win win, const void *base))
CTI_MPI_UNSUPPORTED(Win_fence, MPI_COMM_SELF, (int assert, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_flush, MPI_COMM_SELF, (int rank, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_flush_all, MPI_COMM_SELF, (MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_flush_local, MPI_COMM_SELF, (int rank, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_flush_local_all, MPI_COMM_SELF, (MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_free, MPI_COMM_SELF, (MPI_Win * win))
CTI_MPI_UNSUPPORTED(Win_free_keyval, MPI_COMM_SELF, (int *win_keyval))
CTI_MPI_UNSUPPORTED(Win_get_attr, MPI_COMM_SELF, (MPI_Win win, int win_keyval, void *attribute_val, int *flag))
CTI_MPI_UNSUPPORTED(Win_get_errhandler, MPI_COMM_SELF, (MPI_Win win, MPI_Errhandler *errhandler))
CTI_MPI_UNSUPPORTED(Win_get_group, MPI_COMM_SELF, (MPI_Win win, MPI_Group *group))
CTI_MPI_UNSUPPORTED(Win_get_info, MPI_COMM_SELF, (MPI_Win win, MPI_Info *info_used))
CTI_MPI_UNSUPPORTED(Win_get_name, MPI_COMM_SELF, (MPI_Win win, char *win_name, int *resultlen))
CTI_MPI_UNSUPPORTED(Win_lock, MPI_COMM_SELF, (int lock_type, int rank, int assert, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_lock_all, MPI_COMM_SELF, (int assert, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_post, MPI_COMM_SELF, (MPI_Group group, int assert, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_set_attr, MPI_COMM_SELF, (MPI_Win win, int win_keyval, void *attribute_val))
CTI_MPI_UNSUPPORTED(Win_set_errhandler, MPI_COMM_SELF, (MPI_Win win, MPI_Errhandler errhandler))
CTI_MPI_UNSUPPORTED(Win_set_info, MPI_COMM_SELF, (MPI_Win win, MPI_Info info))
CTI_MPI_UNSUPPORTED(Win_set_name, MPI_COMM_SELF, (MPI_Win win, const char *win_name))
CTI_MPI_UNSUPPORTED(Win_shared_query, MPI_COMM_SELF,
                    (MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr))
CTI_MPI_UNSUPPORTED(Win_start, MPI_COMM_SELF, (MPI_Group group, int assert, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_sync, MPI_COMM_SELF, (MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_test, MPI_COMM_SELF, (MPI_Win win, int *flag))
CTI_MPI_UNSUPPORTED(Win_unlock, MPI_COMM_SELF, (int rank, MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_unlock_all, MPI_COMM_SELF, (MPI_Win win))
CTI_MPI_UNSUPPORTED(Win_wait, MPI_COMM_SELF, (MPI_Win win))

/* Graph topologies and neighbourhood collectives */
CTI_MPI_UNSUPPORTED(Dist_graph_create, comm,
                    (MPI_Comm comm, int n, const int sources[], const int degrees[], const int destinations[],
                     const int *weights, MPI_Info info, int reorder, MPI_Comm *comm_dist_graph))
CTI_MPI_UNSUPPORTED(Dist_graph_create_adjacent, comm,
                    (MPI_Comm comm, int indegree, const int sources[], const int *sourceweights, int outdegree,
                     const int destinations[], const int *destweights, MPI_Info info, int reorder,
                     MPI_Comm *comm_dist_graph))
CTI_MPI_UNSUPPORTED(Dist_graph_neighbors, comm,
                    (MPI_Comm comm, int maxindegree, int sources[], int *sourceweights, int maxoutdegree,
                     int destinations[], int *destweights))
CTI_MPI_UNSUPPORTED(Dist_graph_neighbors_count, comm, (MPI_Comm comm, int *indegree, int *outdegree, int *weighted))
CTI_MPI_UNSUPPORTED(Graph_create, comm,
                    (MPI_Comm comm, int nnodes, const int indx[], const int edges[], int reorder, MPI_Comm *comm_graph))
CTI_MPI_UNSUPPORTED(Graph_get, comm, (MPI_Comm comm, int maxindex, int maxedges, int indx[], int edges[]))
CTI_MPI_UNSUPPORTED(Graph_map, comm, (MPI_Comm comm, int nnodes, const int indx[], const int edges[], int *newrank))
CTI_MPI_UNSUPPORTED(Graph_neighbors, comm, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]))
CTI_MPI_UNSUPPORTED(Graph_neighbors_count, comm, (MPI_Comm comm, int rank, int *nneighbors))
CTI_MPI_UNSUPPORTED(Graphdims_get, comm, (MPI_Comm comm, int *nnodes, int *nedges))
CTI_MPI_UNSUPPORTED(Ineighbor_allgather, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_allgatherv, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_alltoall, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_alltoallv, comm,
                    (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_alltoallw, comm,
                    (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[], const MPI_Aint rdispls[],
                     const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_allgather, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_allgather_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_allgatherv, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_allgatherv_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_alltoall, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_alltoall_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallv, comm,
                    (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallv_init, comm,
                    (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallw, comm,
                    (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[], const MPI_Aint rdispls[],
                     const MPI_Datatype recvtypes[], MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallw_init, comm,
                    (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[], const MPI_Aint rdispls[],
                     const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info, MPI_Request *request))

/* Persistent collectives and partitioned messages */
CTI_MPI_UNSUPPORTED(Allgather_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Allgatherv_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Allreduce_init, comm,
                    (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Alltoall_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Alltoallv_init, comm,
                    (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Alltoallw_init, comm,
                    (const void *sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
                     void *recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[],
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Barrier_init, comm, (MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Bcast_init, comm,
                    (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Exscan_init, comm,
                    (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Gather_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Gatherv_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                     const int displs[], MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Parrived, MPI_COMM_SELF, (MPI_Request request, int partition, int *flag))
CTI_MPI_UNSUPPORTED(Pready, MPI_COMM_SELF, (int partition, MPI_Request request))
CTI_MPI_UNSUPPORTED(Pready_list, MPI_COMM_SELF, (int length, const int partitions[], MPI_Request request))
CTI_MPI_UNSUPPORTED(Pready_range, MPI_COMM_SELF, (int partition_low, int partition_high, MPI_Request request))
CTI_MPI_UNSUPPORTED(Precv_init, comm,
                    (void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Psend_init, comm,
                    (const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Reduce_init, comm,
                    (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Reduce_scatter_block_init, comm,
                    (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Reduce_scatter_init, comm,
                    (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Scan_init, comm,
                    (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Scatter_init, comm,
                    (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
                     MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Scatterv_init, comm,
                    (const void *sendbuf, const int sendcounts[], const int displs[], MPI_Datatype sendtype,
                     void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))

/* Sessions and dynamic processes */
CTI_MPI_UNSUPPORTED(Close_port, MPI_COMM_SELF, (const char *port_name))
CTI_MPI_UNSUPPORTED(Comm_accept, comm,
                    (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm))
CTI_MPI_UNSUPPORTED(Comm_connect, comm,
                    (const char *port_name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *newcomm))
CTI_MPI_UNSUPPORTED(Comm_create_from_group, MPI_COMM_SELF,
                    (MPI_Group group, const char *stringtag, MPI_Info info, MPI_Errhandler errhandler,
                     MPI_Comm *newcomm))
CTI_MPI_UNSUPPORTED(Comm_disconnect, MPI_COMM_SELF, (MPI_Comm * comm))
CTI_MPI_UNSUPPORTED(Comm_join, MPI_COMM_SELF, (int fd, MPI_Comm *intercomm))
CTI_MPI_UNSUPPORTED(Comm_spawn, comm,
                    (const char *command, char *argv[], int maxprocs, MPI_Info info, int root, MPI_Comm comm,
                     MPI_Comm *intercomm, int errcodes[]))
CTI_MPI_UNSUPPORTED(Comm_spawn_multiple, comm,
                    (int count, char *commands[], char **argv[], const int maxprocs[], const MPI_Info info[], int root,
                     MPI_Comm comm, MPI_Comm *intercomm, int errcodes[]))
CTI_MPI_UNSUPPORTED(Group_from_session_pset, MPI_COMM_SELF,
                    (MPI_Session session, const char *pset_name, MPI_Group *newgroup))
CTI_MPI_UNSUPPORTED(Intercomm_create_from_groups, MPI_COMM_SELF,
                    (MPI_Group local_group, int local_leader, MPI_Group remote_group, int remote_leader,
                     const char *stringtag, MPI_Info info, MPI_Errhandler errhandler, MPI_Comm *newintercomm))
CTI_MPI_UNSUPPORTED(Lookup_name, MPI_COMM_SELF, (const char *service_name, MPI_Info info, char *port_name))
CTI_MPI_UNSUPPORTED(Open_port, MPI_COMM_SELF, (MPI_Info info, char *port_name))
CTI_MPI_UNSUPPORTED(Publish_name, MPI_COMM_SELF, (const char *service_name, MPI_Info info, const char *port_name))
CTI_MPI_UNSUPPORTED(Session_attach_buffer, MPI_COMM_SELF, (MPI_Session session, void *buffer, int size))
CTI_MPI_UNSUPPORTED(Session_call_errhandler, MPI_COMM_SELF, (MPI_Session session, int errorcode))
CTI_MPI_UNSUPPORTED(Session_create_errhandler, MPI_COMM_SELF,
                    (MPI_Session_errhandler_function * session_errhandler_fn, MPI_Errhandler *errhandler))
CTI_MPI_UNSUPPORTED(Session_detach_buffer, MPI_COMM_SELF, (MPI_Session session, void *buffer_addr, int *size))
CTI_MPI_UNSUPPORTED(Session_finalize, MPI_COMM_SELF, (MPI_Session * session))
CTI_MPI_UNSUPPORTED(Session_flush_buffer, MPI_COMM_SELF, (MPI_Session session))
CTI_MPI_UNSUPPORTED(Session_get_errhandler, MPI_COMM_SELF, (MPI_Session session, MPI_Errhandler *errhandler))
CTI_MPI_UNSUPPORTED(Session_get_info, MPI_COMM_SELF, (MPI_Session session, MPI_Info *info_used))
CTI_MPI_UNSUPPORTED(Session_get_nth_pset, MPI_COMM_SELF,
                    (MPI_Session session, MPI_Info info, int n, int *pset_len, char *pset_name))
CTI_MPI_UNSUPPORTED(Session_get_num_psets, MPI_COMM_SELF, (MPI_Session session, MPI_Info info, int *npset_names))
CTI_MPI_UNSUPPORTED(Session_get_pset_info, MPI_COMM_SELF, (MPI_Session session, const char *pset_name, MPI_Info *info))
CTI_MPI_UNSUPPORTED(Session_iflush_buffer, MPI_COMM_SELF, (MPI_Session session, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Session_init, MPI_COMM_SELF, (MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session))
CTI_MPI_UNSUPPORTED(Session_set_errhandler, MPI_COMM_SELF, (MPI_Session session, MPI_Errhandler errhandler))
CTI_MPI_UNSUPPORTED(Unpublish_name, MPI_COMM_SELF, (const char *service_name, MPI_Info info, const char *port_name))

/* The tool interface */
CTI_MPI_UNSUPPORTED(T_category_changed, MPI_COMM_SELF, (int *update_number))
CTI_MPI_UNSUPPORTED(T_category_get_categories, MPI_COMM_SELF, (int cat_index, int len, int indices[]))
CTI_MPI_UNSUPPORTED(T_category_get_cvars, MPI_COMM_SELF, (int cat_index, int len, int indices[]))
CTI_MPI_UNSUPPORTED(T_category_get_events, MPI_COMM_SELF, (int cat_index, int len, int indices[]))
CTI_MPI_UNSUPPORTED(T_category_get_index, MPI_COMM_SELF, (const char *name, int *cat_index))
CTI_MPI_UNSUPPORTED(T_category_get_info, MPI_COMM_SELF,
                    (int cat_index, char *name, int *name_len, char *desc, int *desc_len, int *num_cvars,
                     int *num_pvars, int *num_categories))
CTI_MPI_UNSUPPORTED(T_category_get_num, MPI_COMM_SELF, (int *num_cat))
CTI_MPI_UNSUPPORTED(T_category_get_num_events, MPI_COMM_SELF, (int cat_index, int *num_events))
CTI_MPI_UNSUPPORTED(T_category_get_pvars, MPI_COMM_SELF, (int cat_index, int len, int indices[]))
CTI_MPI_UNSUPPORTED(T_cvar_get_index, MPI_COMM_SELF, (const char *name, int *cvar_index))
CTI_MPI_UNSUPPORTED(T_cvar_get_info, MPI_COMM_SELF,
                    (int cvar_index, char *name, int *name_len, int *verbosity, MPI_Datatype *datatype,
                     MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind, int *scope))
CTI_MPI_UNSUPPORTED(T_cvar_get_num, MPI_COMM_SELF, (int *num_cvar))
CTI_MPI_UNSUPPORTED(T_cvar_handle_alloc, MPI_COMM_SELF,
                    (int cvar_index, void *obj_handle, MPI_T_cvar_handle *handle, int *count))
CTI_MPI_UNSUPPORTED(T_cvar_handle_free, MPI_COMM_SELF, (MPI_T_cvar_handle * handle))
CTI_MPI_UNSUPPORTED(T_cvar_read, MPI_COMM_SELF, (MPI_T_cvar_handle handle, void *buf))
CTI_MPI_UNSUPPORTED(T_cvar_write, MPI_COMM_SELF, (MPI_T_cvar_handle handle, const void *buf))
CTI_MPI_UNSUPPORTED(T_enum_get_info, MPI_COMM_SELF, (MPI_T_enum enumtype, int *num, char *name, int *name_len))
CTI_MPI_UNSUPPORTED(T_enum_get_item, MPI_COMM_SELF,
                    (MPI_T_enum enumtype, int indx, int *value, char *name, int *name_len))
CTI_MPI_UNSUPPORTED(T_event_callback_get_info, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info *info_used))
CTI_MPI_UNSUPPORTED(T_event_callback_set_info, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info info))
CTI_MPI_UNSUPPORTED(T_event_copy, MPI_COMM_SELF, (MPI_T_event_instance event_instance, void *buffer))
CTI_MPI_UNSUPPORTED(T_event_get_index, MPI_COMM_SELF, (const char *name, int *event_index))
CTI_MPI_UNSUPPORTED(T_event_get_info, MPI_COMM_SELF,
                    (int event_index, char *name, int *name_len, int *verbosity, MPI_Datatype datatypes[],
                     MPI_Aint displacements[], int *num_elements, MPI_T_enum *enumtype, MPI_Info *info, char *desc,
                     int *desc_len, int *bind))
CTI_MPI_UNSUPPORTED(T_event_get_num, MPI_COMM_SELF, (int *num_events))
CTI_MPI_UNSUPPORTED(T_event_get_source, MPI_COMM_SELF, (MPI_T_event_instance event_instance, int *source_index))
CTI_MPI_UNSUPPORTED(T_event_get_timestamp, MPI_COMM_SELF,
                    (MPI_T_event_instance event_instance, MPI_Count *event_timestamp))
CTI_MPI_UNSUPPORTED(T_event_handle_alloc, MPI_COMM_SELF,
                    (int event_index, void *obj_handle, MPI_Info info, MPI_T_event_registration *event_registration))
CTI_MPI_UNSUPPORTED(T_event_handle_free, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, void *user_data,
                     MPI_T_event_free_cb_function free_cb_function))
CTI_MPI_UNSUPPORTED(T_event_handle_get_info, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, MPI_Info *info_used))
CTI_MPI_UNSUPPORTED(T_event_handle_set_info, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, MPI_Info info))
CTI_MPI_UNSUPPORTED(T_event_read, MPI_COMM_SELF, (MPI_T_event_instance event_instance, int element_index, void *buffer))
CTI_MPI_UNSUPPORTED(T_event_register_callback, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, MPI_T_cb_safety cb_safety, MPI_Info info,
                     void *user_data, MPI_T_event_cb_function event_cb_function))
CTI_MPI_UNSUPPORTED(T_event_set_dropped_handler, MPI_COMM_SELF,
                    (MPI_T_event_registration event_registration, MPI_T_event_dropped_cb_function dropped_cb_function))
CTI_MPI_UNSUPPORTED(T_finalize, MPI_COMM_SELF, (void))
CTI_MPI_UNSUPPORTED(T_init_thread, MPI_COMM_SELF, (int required, int *provided))
CTI_MPI_UNSUPPORTED(T_pvar_get_index, MPI_COMM_SELF, (const char *name, int var_class, int *pvar_index))
CTI_MPI_UNSUPPORTED(T_pvar_get_info, MPI_COMM_SELF,
                    (int pvar_index, char *name, int *name_len, int *verbosity, int *var_class, MPI_Datatype *datatype,
                     MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind, int *readonly, int *continuous,
                     int *atomic))
CTI_MPI_UNSUPPORTED(T_pvar_get_num, MPI_COMM_SELF, (int *num_pvar))
CTI_MPI_UNSUPPORTED(T_pvar_handle_alloc, MPI_COMM_SELF,
                    (MPI_T_pvar_session session, int pvar_index, void *obj_handle, MPI_T_pvar_handle *handle,
                     int *count))
CTI_MPI_UNSUPPORTED(T_pvar_handle_free, MPI_COMM_SELF, (MPI_T_pvar_session session, MPI_T_pvar_handle *handle))
CTI_MPI_UNSUPPORTED(T_pvar_read, MPI_COMM_SELF, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf))
CTI_MPI_UNSUPPORTED(T_pvar_readreset, MPI_COMM_SELF, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf))
CTI_MPI_UNSUPPORTED(T_pvar_reset, MPI_COMM_SELF, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))
CTI_MPI_UNSUPPORTED(T_pvar_session_create, MPI_COMM_SELF, (MPI_T_pvar_session * session))
CTI_MPI_UNSUPPORTED(T_pvar_session_free, MPI_COMM_SELF, (MPI_T_pvar_session * session))
CTI_MPI_UNSUPPORTED(T_pvar_start, MPI_COMM_SELF, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))
CTI_MPI_UNSUPPORTED(T_pvar_stop, MPI_COMM_SELF, (MPI_T_pvar_session session, MPI_T_pvar_handle handle))
CTI_MPI_UNSUPPORTED(T_pvar_write, MPI_COMM_SELF,
                    (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf))
CTI_MPI_UNSUPPORTED(T_source_get_info, MPI_COMM_SELF,
                    (int source_index, char *name, int *name_len, char *desc, int *desc_len,
                     MPI_T_source_order *ordering, MPI_Count *ticks_per_second, MPI_Count *max_ticks, MPI_Info *info))
CTI_MPI_UNSUPPORTED(T_source_get_num, MPI_COMM_SELF, (int *num_sources))
CTI_MPI_UNSUPPORTED(T_source_get_timestamp, MPI_COMM_SELF, (int source_index, MPI_Count *timestamp))

/* Large counts */
CTI_MPI_UNSUPPORTED(Accumulate_c, MPI_COMM_SELF,
                    (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op,
                     MPI_Win win))
CTI_MPI_UNSUPPORTED(Allgather_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Allgather_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Allgatherv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Allgatherv_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Allreduce_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Allreduce_init_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Alltoall_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Alltoall_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Alltoallv_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[], MPI_Datatype recvtype,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Alltoallv_init_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[], MPI_Datatype recvtype,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Alltoallw_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Alltoallw_init_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Bcast_c, comm, (void *buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Bcast_init_c, comm,
                    (void *buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Bsend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Bsend_init_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Buffer_attach_c, MPI_COMM_SELF, (void *buffer, MPI_Count size))
CTI_MPI_UNSUPPORTED(Buffer_detach_c, MPI_COMM_SELF, (void *buffer_addr, MPI_Count *size))
CTI_MPI_UNSUPPORTED(Comm_attach_buffer_c, comm, (MPI_Comm comm, void *buffer, MPI_Count size))
CTI_MPI_UNSUPPORTED(Comm_detach_buffer_c, comm, (MPI_Comm comm, void *buffer_addr, MPI_Count *size))
CTI_MPI_UNSUPPORTED(Exscan_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Exscan_init_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Gather_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Gather_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Gatherv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, int root,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Gatherv_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, int root,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Get_accumulate_c, MPI_COMM_SELF,
                    (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, void *result_addr,
                     MPI_Count result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                     MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win))
CTI_MPI_UNSUPPORTED(Get_c, MPI_COMM_SELF,
                    (void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Win win))
CTI_MPI_UNSUPPORTED(Get_count_c, MPI_COMM_SELF, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count))
CTI_MPI_UNSUPPORTED(Get_elements_c, MPI_COMM_SELF, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count))
CTI_MPI_UNSUPPORTED(Iallgather_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Iallgatherv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Iallreduce_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ialltoall_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ialltoallv_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[], MPI_Datatype recvtype,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ialltoallw_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ibcast_c, comm,
                    (void *buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ibsend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Iexscan_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Igather_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Igatherv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, int root,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Imrecv_c, MPI_COMM_SELF,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_allgather_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_allgatherv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_alltoall_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_alltoallv_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[], MPI_Datatype recvtype,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ineighbor_alltoallw_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Irecv_c, comm,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ireduce_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op, int root,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ireduce_scatter_block_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Ireduce_scatter_c, comm,
                    (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[], MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Irsend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Iscan_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Iscatter_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Iscatterv_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[], MPI_Datatype sendtype,
                     void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Isend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Isendrecv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                     void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Isendrecv_replace_c, comm,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                     MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Issend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Mrecv_c, MPI_COMM_SELF,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status))
CTI_MPI_UNSUPPORTED(Neighbor_allgather_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_allgather_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_allgatherv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_allgatherv_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm,
                     MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_alltoall_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_alltoall_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallv_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[], MPI_Datatype recvtype,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallv_init_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[], MPI_Datatype sendtype,
                     void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint rdispls[], MPI_Datatype recvtype,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallw_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Neighbor_alltoallw_init_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
                     const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
                     const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Op_create_c, MPI_COMM_SELF, (MPI_User_function_c * user_fn, int commute, MPI_Op *op))
CTI_MPI_UNSUPPORTED(Pack_c, comm,
                    (const void *inbuf, MPI_Count incount, MPI_Datatype datatype, void *outbuf, MPI_Count outsize,
                     MPI_Count *position, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Pack_external_c, MPI_COMM_SELF,
                    (const char *datarep, const void *inbuf, MPI_Count incount, MPI_Datatype datatype, void *outbuf,
                     MPI_Count outsize, MPI_Count *position))
CTI_MPI_UNSUPPORTED(Pack_external_size_c, MPI_COMM_SELF,
                    (const char *datarep, MPI_Count incount, MPI_Datatype datatype, MPI_Count *size))
CTI_MPI_UNSUPPORTED(Pack_size_c, comm, (MPI_Count incount, MPI_Datatype datatype, MPI_Comm comm, MPI_Count *size))
CTI_MPI_UNSUPPORTED(Put_c, MPI_COMM_SELF,
                    (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Win win))
CTI_MPI_UNSUPPORTED(Raccumulate_c, MPI_COMM_SELF,
                    (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Recv_c, comm,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(Recv_init_c, comm,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Reduce_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op, int root,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Reduce_init_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op, int root,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Reduce_local_c, MPI_COMM_SELF,
                    (const void *inbuf, void *inoutbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op))
CTI_MPI_UNSUPPORTED(Reduce_scatter_block_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Reduce_scatter_block_init_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Reduce_scatter_c, comm,
                    (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[], MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Reduce_scatter_init_c, comm,
                    (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[], MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rget_accumulate_c, MPI_COMM_SELF,
                    (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, void *result_addr,
                     MPI_Count result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                     MPI_Count target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rget_c, MPI_COMM_SELF,
                    (void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rput_c, MPI_COMM_SELF,
                    (const void *origin_addr, MPI_Count origin_count, MPI_Datatype origin_datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Count target_count, MPI_Datatype target_datatype, MPI_Win win,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Rsend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Rsend_init_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Scan_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Scan_init_c, comm,
                    (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                     MPI_Comm comm, MPI_Info info, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Scatter_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Scatter_init_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
                     MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Scatterv_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[], MPI_Datatype sendtype,
                     void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Scatterv_init_c, comm,
                    (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[], MPI_Datatype sendtype,
                     void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Info info,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Send_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Send_init_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Sendrecv_c, comm,
                    (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                     void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm,
                     MPI_Status *status))
CTI_MPI_UNSUPPORTED(Sendrecv_replace_c, comm,
                    (void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                     MPI_Comm comm, MPI_Status *status))
CTI_MPI_UNSUPPORTED(Session_attach_buffer_c, MPI_COMM_SELF, (MPI_Session session, void *buffer, MPI_Count size))
CTI_MPI_UNSUPPORTED(Session_detach_buffer_c, MPI_COMM_SELF, (MPI_Session session, void *buffer_addr, MPI_Count *size))
CTI_MPI_UNSUPPORTED(Ssend_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Ssend_init_c, comm,
                    (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                     MPI_Request *request))
CTI_MPI_UNSUPPORTED(Status_set_elements_c, MPI_COMM_SELF, (MPI_Status * status, MPI_Datatype datatype, MPI_Count count))
CTI_MPI_UNSUPPORTED(Type_contiguous_c, MPI_COMM_SELF, (MPI_Count count, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_darray_c, MPI_COMM_SELF,
                    (int size, int rank, int ndims, const MPI_Count gsizes[], const int distribs[], const int dargs[],
                     const int psizes[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_hindexed_block_c, MPI_COMM_SELF,
                    (MPI_Count count, MPI_Count blocklength, const MPI_Count displacements[], MPI_Datatype oldtype,
                     MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_hindexed_c, MPI_COMM_SELF,
                    (MPI_Count count, const MPI_Count blocklengths[], const MPI_Count displacements[],
                     MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_hvector_c, MPI_COMM_SELF,
                    (MPI_Count count, MPI_Count blocklength, MPI_Count stride, MPI_Datatype oldtype,
                     MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_indexed_block_c, MPI_COMM_SELF,
                    (MPI_Count count, MPI_Count blocklength, const MPI_Count displacements[], MPI_Datatype oldtype,
                     MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_resized_c, MPI_COMM_SELF,
                    (MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_struct_c, MPI_COMM_SELF,
                    (MPI_Count count, const MPI_Count blocklengths[], const MPI_Count displacements[],
                     const MPI_Datatype types[], MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_subarray_c, MPI_COMM_SELF,
                    (int ndims, const MPI_Count sizes[], const MPI_Count subsizes[], const MPI_Count starts[],
                     int order, MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_get_contents_c, MPI_COMM_SELF,
                    (MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses, MPI_Count max_large_counts,
                     MPI_Count max_datatypes, int integers[], MPI_Aint addresses[], MPI_Count large_counts[],
                     MPI_Datatype datatypes[]))
CTI_MPI_UNSUPPORTED(Type_get_envelope_c, MPI_COMM_SELF,
                    (MPI_Datatype datatype, MPI_Count *num_integers, MPI_Count *num_addresses,
                     MPI_Count *num_large_counts, MPI_Count *num_datatypes, int *combiner))
CTI_MPI_UNSUPPORTED(Type_get_extent_c, MPI_COMM_SELF, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent))
CTI_MPI_UNSUPPORTED(Type_get_true_extent_c, MPI_COMM_SELF,
                    (MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent))
CTI_MPI_UNSUPPORTED(Type_indexed_c, MPI_COMM_SELF,
                    (MPI_Count count, const MPI_Count blocklengths[], const MPI_Count displacements[],
                     MPI_Datatype oldtype, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_size_c, MPI_COMM_SELF, (MPI_Datatype datatype, MPI_Count *size))
CTI_MPI_UNSUPPORTED(Type_vector_c, MPI_COMM_SELF,
                    (MPI_Count count, MPI_Count blocklength, MPI_Count stride, MPI_Datatype oldtype,
                     MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Unpack_c, comm,
                    (const void *inbuf, MPI_Count insize, MPI_Count *position, void *outbuf, MPI_Count outcount,
                     MPI_Datatype datatype, MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Unpack_external_c, MPI_COMM_SELF,
                    (const char datarep[], const void *inbuf, MPI_Count insize, MPI_Count *position, void *outbuf,
                     MPI_Count outcount, MPI_Datatype datatype))
CTI_MPI_UNSUPPORTED(Win_allocate_c, comm,
                    (MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_allocate_shared_c, comm,
                    (MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_create_c, comm,
                    (void *base, MPI_Aint size, MPI_Aint disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win))
CTI_MPI_UNSUPPORTED(Win_shared_query_c, MPI_COMM_SELF,
                    (MPI_Win win, int rank, MPI_Aint *size, MPI_Aint *disp_unit, void *baseptr))

/* Others */
CTI_MPI_UNSUPPORTED(Abi_get_fortran_booleans, MPI_COMM_SELF,
                    (int logical_size, void *logical_true, void *logical_false, int *is_set))
CTI_MPI_UNSUPPORTED(Abi_get_fortran_info, MPI_COMM_SELF, (MPI_Info * info))
CTI_MPI_UNSUPPORTED(Abi_set_fortran_booleans, MPI_COMM_SELF,
                    (int logical_size, void *logical_true, void *logical_false))
CTI_MPI_UNSUPPORTED(Abi_set_fortran_info, MPI_COMM_SELF, (MPI_Info info))
CTI_MPI_UNSUPPORTED(Buffer_iflush, MPI_COMM_SELF, (MPI_Request * request))
CTI_MPI_UNSUPPORTED(Comm_attach_buffer, comm, (MPI_Comm comm, void *buffer, int size))
CTI_MPI_UNSUPPORTED(Comm_detach_buffer, comm, (MPI_Comm comm, void *buffer_addr, int *size))
CTI_MPI_UNSUPPORTED(Comm_flush_buffer, comm, (MPI_Comm comm))
CTI_MPI_UNSUPPORTED(Comm_idup, comm, (MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Comm_idup_with_info, comm, (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Comm_iflush_buffer, comm, (MPI_Comm comm, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Get_hw_resource_info, MPI_COMM_SELF, (MPI_Info * hw_info))
CTI_MPI_UNSUPPORTED(Grequest_complete, MPI_COMM_SELF, (MPI_Request request))
CTI_MPI_UNSUPPORTED(Grequest_start, MPI_COMM_SELF,
                    (MPI_Grequest_query_function * query_fn, MPI_Grequest_free_function *free_fn,
                     MPI_Grequest_cancel_function *cancel_fn, void *extra_state, MPI_Request *request))
CTI_MPI_UNSUPPORTED(Pack_external, MPI_COMM_SELF,
                    (const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf,
                     MPI_Aint outsize, MPI_Aint *position))
CTI_MPI_UNSUPPORTED(Pack_external_size, MPI_COMM_SELF,
                    (const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size))
CTI_MPI_UNSUPPORTED(Type_create_f90_complex, MPI_COMM_SELF, (int p, int r, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_f90_integer, MPI_COMM_SELF, (int r, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Type_create_f90_real, MPI_COMM_SELF, (int p, int r, MPI_Datatype *newtype))
CTI_MPI_UNSUPPORTED(Unpack_external, MPI_COMM_SELF,
                    (const char datarep[], const void *inbuf, MPI_Aint insize, MPI_Aint *position, void *outbuf,
                     int outcount, MPI_Datatype datatype))

#undef CTI_MPI_UNSUPPORTED
