/* Finding the names that are most like one that was asked for, to list them in an error. */
#ifndef CTI_BASE_NEAREST_H
#define CTI_BASE_NEAREST_H

#include "cti/base/status.h"

#include <stddef.h>

enum { CTI_NEAREST_COUNT = 5 };

typedef struct {
    const char *name;
    size_t distance;
} cti_near_name;

/* Start with {.wanted = name}. */
typedef struct {
    const char *wanted;
    size_t offered;
    cti_near_name best[CTI_NEAREST_COUNT]; /* the nearest first */
} cti_nearest;

/* The name is not copied. The result does not depend on the order of the offers. */
void cti_nearest_offer(cti_nearest *nearest, const char *name);

/* Fails with CTI_ERR_NOT_FOUND, as in "PATH: no region is named 'sovle'. The nearest of its 40 are: solve, ...". */
int cti_nearest_fail(const cti_nearest *nearest, const char *path, const char *noun);

#endif
