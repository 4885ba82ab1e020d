#include "cti/type/graph.h"

#include "cti/type/object.h"

#include <stdlib.h>

size_t cti_graph_find(const cti_graph *graph, CTI_Type type)
{
    return cti_map_get(&graph->places, (uintptr_t)type);
}

int cti_graph_add(cti_graph *graph, CTI_Type type)
{
    if (!cti_type_is_derived(type) || cti_graph_find(graph, type) != CTI_ABSENT) return CTI_SUCCESS;
    for (size_t i = 0; i < cti_recipe_item_count(&type->recipe); i++)
        CTI_TRY(cti_graph_add(graph, cti_recipe_item(&type->recipe, i)));
    CTI_TRY(cti_map_put(&graph->places, (uintptr_t)type, graph->types.count));
    return CTI_ARRAY_PUSH(&graph->types, type);
}

void cti_graph_free(cti_graph *graph)
{
    free(graph->types.items);
    cti_map_free(&graph->places);
}
