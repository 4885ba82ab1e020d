/* An input that is opened once for all ranks of a process. Their readers borrow its definitions, and change none. */
#ifndef CTI_READERS_ORIGINAL_H
#define CTI_READERS_ORIGINAL_H

#include "readers/core/format.h"

typedef struct {
    const cti_format *format;
    cti_catalog catalog;
    void *state;
    _Atomic int users;
} cti_original;

/* Collective. Leaves *original NULL if the rank has to open the input itself: if it is alone in its process, or if the
 * format, which must be one that can borrow, cannot open the path. */
int cti_original_open(CTI_Group group, const cti_format *format, const char *path, CTI_Decoder decoder,
                      cti_original **original);

/* The last user closes it. Takes NULL too. */
void cti_original_release(cti_original *original);

#endif
