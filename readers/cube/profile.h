/* From one location's stored values to its call tree and flat profile. */
#ifndef CTI_READERS_CUBE_PROFILE_H
#define CTI_READERS_CUBE_PROFILE_H

#include "readers/cube/columns.h"

/* One metric on one location, for each node of the tree. */
typedef struct {
    long double *inclusive, *exclusive;
} cti_cube_node_values;

/* The memory for one location after another. */
typedef struct {
    const cti_cube_tree *tree;
    cti_cube_node_values values, visits;
    size_t *row_of_node;   /* in tree_rows, or CTI_ABSENT if nothing ran there */
    size_t *row_of_region; /* in flat_rows, or CTI_ABSENT */
    CTI_Tree_row *tree_rows;
    CTI_Profile_row *flat_rows;
    long double *longest; /* beside flat_rows */
    size_t tree_row_count, flat_row_count;
    uint64_t invalid_values;
} cti_cube_profile;

/* cti_cube_profile_free is safe after a failure too, and on a zeroed one. */
int cti_cube_profile_init(cti_cube_profile *profile, const cti_cube_tree *tree, size_t region_count);
void cti_cube_profile_free(cti_cube_profile *profile);

typedef struct {
    cti_cube_archive *archive;
    cti_cube_columns *values, *visits; /* visits has no metric if the file has none */
    size_t location;
    bool keep_negative;
} cti_cube_profile_request;

/* The summary points into the profile. A metric of minima or maxima gives no call tree. */
int cti_cube_profile_read(cti_cube_profile *profile, const cti_cube_profile_request *request,
                          CTI_Location_summary *summary);

/* Gives the summary of the latest read its `longest`, from a metric of the longest visit of each call path. */
int cti_cube_profile_read_longest(cti_cube_profile *profile, cti_cube_archive *archive, cti_cube_columns *columns,
                                  size_t location, CTI_Location_summary *summary);

#endif
