/* Finding a Cube profile. This needs no expat, so that a build without it can say what it lacks. */
#ifndef CTI_READERS_CUBE_FIND_H
#define CTI_READERS_CUBE_FIND_H

#include "readers/core/catalog.h"

#define CTI_CUBE_LOOKS_FOR "a Cube profile (*.cubex)"

/* Sets the input's path, from a file or a folder. CTI_ERR_NOT_FOUND if there is no Cube profile. */
int cti_cube_find(const char *path, cti_catalog *catalog);

#endif
