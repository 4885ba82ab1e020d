/* What the Cube tests share. */
#ifndef TESTS_CUBE_CUBES_H
#define TESTS_CUBE_CUBES_H

#include "tests/cube/generate.h"
#include "tests/tau/reading.h"

/* The flat profile of cube_sample. */
#define SAMPLE_ROWS                                                                                    \
    "0,main,1,10,1\n0,solve<T>,6,6,5.75\n0,MPI_Allreduce,8,0.25,0.25\n0,output,1,3,1\n0,write,3,2,2\n" \
    "1,main,0,7,0\n1,solve<T>,1,7,7\n2,idle,5,0.5,0.5\n"

/* Writes profile.cubex in the scratch folder, and gives its path. */
const char *written(cube_file cube);

/* Each gives the same cube with one member changed. Only the latest change holds. */
cube_file with_text(cube_file cube, const char *old, const char *new); /* in anchor.xml */
cube_file with_byte(cube_file cube, const char *member, size_t offset, int byte);
cube_file with_size(cube_file cube, const char *member, size_t size);
cube_file without(cube_file cube, const char *member);

#endif
