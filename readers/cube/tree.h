/* The call tree that all locations share. */
#ifndef CTI_READERS_CUBE_TREE_H
#define CTI_READERS_CUBE_TREE_H

#include "readers/cube/anchor.h"

typedef struct {
    size_t parent;   /* its index, or CTI_ABSENT */
    uint32_t region; /* in the catalog */
    bool recursive;  /* an ancestor has the same region */
} cti_cube_node;

/* A zeroed one is empty. */
typedef struct {
    size_t count;
    cti_cube_node *nodes;    /* in preorder, which is how an exclusive metric's index counts them */
    size_t *inclusive_order; /* their indices, as an inclusive metric's index counts them */
} cti_cube_tree;

/* Adds the regions to the catalog. cti_cube_tree_free is safe after a failure too. */
int cti_cube_tree_build(const cti_cube_anchor *anchor, cti_catalog *catalog, cti_cube_tree *tree);
void cti_cube_tree_free(cti_cube_tree *tree);

#endif
