/* Telling whether a caller's function that failed has said why. Unlike the rest of this folder, it is for libcti alone.
 */
#ifndef CTI_BASE_ERROR_H
#define CTI_BASE_ERROR_H

#include "cti/base/status.h"

/* How often this thread's error text has been set. */
unsigned cti_error_count(void);

#endif
