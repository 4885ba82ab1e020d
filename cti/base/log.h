/* What the library prints when asked to explain itself. */
#ifndef CTI_BASE_LOG_H
#define CTI_BASE_LOG_H

#include "cti/api.h"

/* One line on standard error, under CTI_LOG=debug. */
void cti_log(const char *format, ...) CTI_PRINTF(1);

#endif
