/* From Cube's system tree to the catalog's locations. */
#ifndef CTI_READERS_CUBE_LOCATIONS_H
#define CTI_READERS_CUBE_LOCATIONS_H

#include "readers/cube/anchor.h"

/* A location's index is its id, which is also its column in each row of values. */
int cti_cube_add_locations(const cti_cube_anchor *anchor, cti_catalog *catalog);

#endif
