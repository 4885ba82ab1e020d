/* One case for both forms of a collective. */
#ifndef CTI_CONFORMANCE_FORMS_H
#define CTI_CONFORMANCE_FORMS_H

#include "check.h"

/* Calls the non-blocking form if there is an address for its request, and otherwise the blocking one. */
#define EITHER_FORM(request, blocking, nonblocking, ...) \
    SUCCEEDS((request) ? nonblocking(__VA_ARGS__, request) : blocking(__VA_ARGS__))

/* Waits for what EITHER_FORM has started, if anything. */
static inline void finish(CTI_Request *request)
{
    if (request) SUCCEEDS(CTI_Wait(request, NULL));
}

#endif
