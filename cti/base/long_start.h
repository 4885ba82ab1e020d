/* The notice that CTI_Init has waited long for other ranks, which may never call it. Modules use it too. */
#ifndef CTI_BASE_LONG_START_H
#define CTI_BASE_LONG_START_H

#include "cti/base/clock.h"

#include <stdio.h>

/* Nanoseconds. A larger job takes longer to start. */
static inline uint64_t cti_long_start_time(int ranks)
{
    return 5 * CTI_SECOND + (uint64_t)ranks * 10 * CTI_MILLISECOND;
}

static inline void cti_long_start_announce(int rank, const char *awaited)
{
    (void)fprintf(stderr, "cti: rank %d is still waiting for %s to join the job (CTI_BACKEND=serial runs it alone)\n",
                  rank, awaited);
}

#endif
