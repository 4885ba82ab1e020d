/* A job that loses ranks, shrinks and goes on, until only those who are meant to survive are left. */
#ifndef CTI_CONFORMANCE_SURVIVE_H
#define CTI_CONFORMANCE_SURVIVE_H

#include <cti.h>

enum { HISTORY_SIZE = 256 };

/* Makes the calling rank die soon, at a moment that `random` decides. */
typedef void doom_function(void *arg, bool in_shrink, uint64_t random);

/* The ranks that die, as a bit each: from one to all but one. Low ranks, which lead a shrink, are likelier. */
unsigned victims_of(uint64_t seed, int size);

/* One victim dies with messages and collectives in flight, and the others in or just after a shrink. `history` gets the
 * members of each group that a shrink gave, in hexadecimal. Wrong data or a wrong error gives CTI_ERR_MISMATCH. */
int survive(CTI_Group world, uint64_t seed, doom_function *doom, void *arg, char history[HISTORY_SIZE]);

#endif
