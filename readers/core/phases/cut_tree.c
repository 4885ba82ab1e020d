/* Cutting a profile that has a whole call tree. */
#include "readers/core/reader.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    unsigned place;
    size_t index; /* in the part's tree, or SIZE_MAX */
} cti_cut_node;

/* Its callers lose what a call that is left out cost. */
static void take_from_callers(cti_profile_part *part, size_t caller, long double cost)
{
    for (; caller != SIZE_MAX; caller = part->tree.items[caller].parent) {
        CTI_Tree_row *row = &part->tree.items[caller];
        row->inclusive = fmaxl(row->inclusive - cost, row->exclusive);
    }
}

static int keep_nodes(CTI_Reader reader, const CTI_Location_summary *whole, cti_cut_node nodes[],
                      cti_profile_part *part)
{
    for (size_t i = 0; i < whole->tree_count; i++) {
        CTI_Tree_row row = whole->tree[i];
        const cti_cut_node parent = row.parent == SIZE_MAX ? (cti_cut_node){.index = SIZE_MAX} : nodes[row.parent];
        nodes[i] = (cti_cut_node){parent.place | cti_place_of(reader, row.region), SIZE_MAX};
        if (!cti_place_is_kept(reader, nodes[i].place)) {
            take_from_callers(part, parent.index, row.inclusive);
            continue;
        }
        nodes[i].index = part->tree.count;
        row.parent = parent.index;
        CTI_TRY(CTI_ARRAY_PUSH(&part->tree, row));
    }
    return CTI_SUCCESS;
}

/* The nodes are in preorder. Only a region's outermost calls add to its inclusive value. */
static int add_up_nodes(cti_profile_part *part, size_t open_calls[])
{
    const CTI_Tree_row *nodes = part->tree.items;
    for (size_t i = 0, top = SIZE_MAX; i < part->tree.count; top = i++) {
        for (; top != nodes[i].parent; top = nodes[top].parent) open_calls[nodes[top].region]--;
        CTI_Profile_row *row = NULL;
        CTI_TRY(cti_profile_part_row(part, nodes[i].region, &row));
        row->calls += nodes[i].calls;
        row->exclusive += nodes[i].exclusive;
        if (open_calls[nodes[i].region]++ == 0) row->inclusive += nodes[i].inclusive;
        if (top == SIZE_MAX) continue;
        CTI_TRY(cti_profile_part_row(part, nodes[top].region, &row));
        row->child_calls += nodes[i].calls;
    }
    return CTI_SUCCESS;
}

int cti_cut_tree(CTI_Reader reader, const CTI_Location_summary *whole, cti_profile_part *part)
{
    cti_cut_node *nodes = calloc(whole->tree_count, sizeof *nodes);
    size_t *open_calls = calloc(reader->catalog.regions.count, sizeof *open_calls);
    int status = nodes && open_calls ? keep_nodes(reader, whole, nodes, part) : CTI_OUT_OF_MEMORY();
    if (status == CTI_SUCCESS) status = add_up_nodes(part, open_calls);
    free(nodes);
    free(open_calls);
    return status;
}
