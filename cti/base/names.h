/* A set of strings, numbered in the order that they were added. A zeroed one is empty. */
#ifndef CTI_BASE_NAMES_H
#define CTI_BASE_NAMES_H

#include "cti/base/array.h"
#include "cti/base/map.h"

typedef struct {
    CTI_ARRAY(char *) texts; /* each stays where it is until the set is freed */
    cti_map by_hash;
} cti_names;

/* The name's index, or CTI_ABSENT. */
size_t cti_names_find(const cti_names *names, const char *name);

/* Gives the name's index, and adds a copy of the name if it is new. */
int cti_names_intern(cti_names *names, const char *name, size_t *index);

void cti_names_free(cti_names *names);

#endif
