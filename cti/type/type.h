/* What the layers above need to know of a type. */
#ifndef CTI_TYPE_TYPE_H
#define CTI_TYPE_TYPE_H

#include "cti/type.h"

/* Checks that count items of type are addressable, and gives their packed size. *contiguous says whether that stream
 * lies in memory as it is, starting *start bytes from the buffer's address. It is on every message's path. */
int cti_type_measure(CTI_Type type, size_t count, size_t *size, bool *contiguous, ptrdiff_t *start);

/* The one predefined type that all of type's data has, or CTI_TYPE_NULL if it mixes several. */
CTI_Type cti_type_element(CTI_Type type);

/* The name of the predefined type whose handle is this number, such as "CTI_INT", or "an unknown type". */
const char *cti_type_name_of_number(size_t number);

/* Keep a type alive past CTI_Type_free. Both do nothing to a predefined type. */
void cti_type_retain(CTI_Type type);
void cti_type_release(CTI_Type type);

#endif
