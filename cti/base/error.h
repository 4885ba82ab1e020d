/* Finding out whether a user's callback set an error text. Only libcti can use this, since the count is its state. */
#ifndef CTI_BASE_ERROR_H
#define CTI_BASE_ERROR_H

#include "cti/base/status.h"

/* How often this thread's error text has been set. */
unsigned cti_error_count(void);

#endif
