/* The backend of a job with one rank. */
#ifndef CTI_BACKENDS_SERIAL_H
#define CTI_BACKENDS_SERIAL_H

#include "cti/backend.h"

extern const CTI_Backend cti_serial_backend;

#endif
