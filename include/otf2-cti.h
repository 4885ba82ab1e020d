/* OTF2's parallel reading and writing over CTI, with or without MPI. Link with cti-readers.
 *
 * Each call is collective over `global`, and is made once for a reader or archive. It works on private copies of the
 * groups, which OTF2 frees when it closes the reader or archive; that must come before CTI_Finalize.
 * When CTI was the cause of a failure, CTI_Error_message() explains it. */
#ifndef OTF2_CTI_H
#define OTF2_CTI_H

#include "cti/error.h"
#include "cti/group.h"
#include "cti/recorder.h"

#include <otf2/otf2.h>

CTI_BEGIN_DECLS

/* With allow_local_group, OTF2 may split the group by the files that ranks read. */
CTI_API OTF2_ErrorCode OTF2_CTI_Reader_SetCollectiveCallbacks(OTF2_Reader *reader, CTI_Group global,
                                                              bool allow_local_group);

/* local holds the ranks that share this rank's file, on a substrate that shares files. It may be CTI_GROUP_NULL. */
CTI_API OTF2_ErrorCode OTF2_CTI_Archive_SetCollectiveCallbacks(OTF2_Archive *archive, CTI_Group global,
                                                               CTI_Group local);

/* The same, with the ranks split evenly over a number of files: at least 1, and in effect at most one for each rank. */
CTI_API OTF2_ErrorCode OTF2_CTI_Archive_SetCollectiveCallbacksSplit(OTF2_Archive *archive, CTI_Group global,
                                                                    uint32_t number_of_files);

/* Collective over the recorded group. Writes a stopped recorder as the archive FOLDER/traces.otf2, and makes the folder
 * if it is missing. An archive of that name is never replaced, and a failure leaves no part of one.
 * Returns a CTI code, the same on every rank. */
CTI_API int CTI_Recorder_write_otf2(CTI_Recorder recorder, const char *folder);

CTI_END_DECLS
#endif
