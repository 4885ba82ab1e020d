/* Calling libotf2 so that its errors become CTI's and are never printed. */
#ifndef CTI_READERS_OTF2_LIBRARY_H
#define CTI_READERS_OTF2_LIBRARY_H

#include "cti/base/status.h"

#include <otf2/otf2.h>

/* Between these, this thread's first error from libotf2 is stored, and none is printed. A host that has registered a
 * handler of its own gets them instead. The second returns its argument. */
void cti_otf2_library_begin_capture(void);
int cti_otf2_library_end_capture(int status);

/* The stored error, or an empty text. */
const char *cti_otf2_library_error(void);

/* Opens an archive for this thread alone. OTF2_Reader_Close ends it. */
int cti_otf2_library_open(const char *anchor, OTF2_Reader **reader);

/* Fails with the stored error, and clears it:
 * CTI_ERR_LIMIT if it ran out of descriptors, and otherwise CTI_ERR_FORMAT. */
int cti_otf2_library_failure(const char *path);

void cti_otf2_library_clear_error(void);

/* What a callback returns for a CTI status, which it leaves in *kept if it is a failure. */
static inline OTF2_CallbackCode cti_otf2_callback_code(int status, int *kept)
{
    if (CTI_LIKELY(status == CTI_SUCCESS)) return OTF2_CALLBACK_SUCCESS;
    *kept = status;
    return OTF2_CALLBACK_INTERRUPT;
}

#endif
