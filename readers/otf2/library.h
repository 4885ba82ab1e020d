/* Calling libotf2 so that its errors become CTI's and are never printed. */
#ifndef CTI_READERS_OTF2_LIBRARY_H
#define CTI_READERS_OTF2_LIBRARY_H

#include "cti/base/status.h"

#include <otf2/otf2.h>

/* From now on libotf2's complaints are kept. Forgets this thread's earlier one. */
void cti_otf2_library_listen(void);

/* The first complaint since then, or an empty text. */
const char *cti_otf2_library_complaint(void);

/* Opens an archive for this thread alone. OTF2_Reader_Close ends it. */
int cti_otf2_library_open(const char *anchor, OTF2_Reader **reader);

/* Fails with the first complaint that libotf2 has made on this thread since it last failed or opened an archive:
 * CTI_ERR_LIMIT if it ran out of descriptors, and otherwise CTI_ERR_FORMAT. */
int cti_otf2_library_failure(const char *path);

/* Forgets a complaint that was harmless. */
void cti_otf2_library_forgive(void);

/* What a callback returns for a CTI status, which it leaves in *kept if it is a failure. */
static inline OTF2_CallbackCode cti_otf2_library_verdict(int status, int *kept)
{
    if (CTI_LIKELY(status == CTI_SUCCESS)) return OTF2_CALLBACK_SUCCESS;
    *kept = status;
    return OTF2_CALLBACK_INTERRUPT;
}

#endif
