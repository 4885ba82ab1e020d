/* Which node of OTF2's system tree is the host of a process. */
#include "readers/otf2/definitions/definitions.h"

#include <string.h>

/* Far more than lie between a core and its host. It ends a circle of parents. */
enum { MOST_LEVELS = 32 };

static bool is_host(const cti_otf2_definitions *definitions, const cti_otf2_node_definition *node)
{
    return cti_map_get(&definitions->shared_memory_nodes, node->id) != CTI_ABSENT ||
           strcmp(cti_otf2_text(definitions, node->class_name, ""), "node") == 0;
}

/* A tree without such a node names no host: EZTrace's has only the program's name. */
const char *cti_otf2_host(const cti_otf2_definitions *definitions, OTF2_SystemTreeNodeRef id)
{
    for (int level = 0; level < MOST_LEVELS; level++) {
        const size_t index = cti_map_get(&definitions->node_by_id, id);
        if (index == CTI_ABSENT) break;
        const cti_otf2_node_definition *node = &definitions->nodes.items[index];
        if (is_host(definitions, node)) return cti_otf2_text(definitions, node->name, "");
        id = node->parent;
    }
    return "";
}
