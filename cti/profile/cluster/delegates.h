/* k-means takes dozens of collectives, whose size does not shrink with a rank's share of the points. So where many
 * ranks have a few rows each, one rank of each block of neighbours takes the block's rows, and only those ranks go on.
 */
#ifndef CTI_PROFILE_CLUSTER_DELEGATES_H
#define CTI_PROFILE_CLUSTER_DELEGATES_H

#include "cti/profile/model/exchange.h"

/* A zeroed one is not in use. */
typedef struct {
    CTI_Profile profile;   /* the block's rows, on a delegate. NULL elsewhere */
    cti_exchange exchange; /* among the delegates, with the same leader as all ranks have */
} cti_delegates;

/* Collective, with the same answer on every rank. */
int cti_delegates_are_worthwhile(const cti_exchange *exchange, CTI_Profile profile, bool *worthwhile);

/* Collective. The delegates all get the same result, and the others only that of their block. */
int cti_delegates_begin(const cti_exchange *exchange, CTI_Profile profile, cti_delegates *delegates);
void cti_delegates_end(cti_delegates *delegates);

#endif
