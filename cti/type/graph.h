/* The derived types that a type is built from. They may share items, so each is listed once, after its own. */
#ifndef CTI_TYPE_GRAPH_H
#define CTI_TYPE_GRAPH_H

#include "cti/base/array.h"
#include "cti/base/map.h"
#include "cti/type.h"

/* A zeroed one is empty. */
typedef struct {
    CTI_ARRAY(CTI_Type) types;
    cti_map places;
} cti_graph;

/* Lists type last, unless it is predefined. */
int cti_graph_add(cti_graph *graph, CTI_Type type);

/* Its place in the list, or CTI_ABSENT. */
size_t cti_graph_find(const cti_graph *graph, CTI_Type type);

void cti_graph_free(cti_graph *graph);

#endif
