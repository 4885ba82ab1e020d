/* Inflating in a build without zlib. */
#include "readers/core/files/inflate.h"

int cti_inflate(cti_inflater *inflater, cti_file *file, uint64_t offset, void *bytes, size_t size, size_t *got)
{
    (void)inflater, (void)offset, (void)bytes, (void)size;
    *got = 0;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED,
                    "%s: its data is compressed, and this CTI was built without zlib. Build it with -Dzlib=enabled",
                    file->path);
}

void cti_inflater_reset(cti_inflater *inflater)
{
    (void)inflater;
}
