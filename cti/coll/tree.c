#include "cti/coll/tree.h"

void cti_tree_make(cti_range ranks, int root, int rank, cti_tree *tree)
{
    CTI_ASSERT(cti_range_holds(ranks, root) && cti_range_holds(ranks, rank));
    tree->parent = CTI_NO_PARENT;
    tree->own = ranks;
    tree->child_count = 0;
    for (int leader = root; cti_range_size(ranks) > 1; ranks = cti_range_half_holding(ranks, rank)) {
        const cti_range other = cti_range_half(ranks, leader < cti_range_half(ranks, true).first);
        if (rank == leader) tree->children[tree->child_count++] = other;
        if (rank == other.first) {
            tree->parent = leader;
            tree->own = other;
        }
        if (cti_range_holds(other, rank)) leader = other.first;
    }
}

int cti_slot_count(int size)
{
    return 1 << (31 - __builtin_clz((unsigned)size));
}

int cti_slot_of(int size, int rank)
{
    cti_range range = {0, size};
    int slot = 0;
    for (int bit = cti_slot_count(size) / 2; bit; bit /= 2) {
        const bool upper = rank >= cti_range_half(range, true).first;
        slot |= upper ? bit : 0;
        range = cti_range_half(range, upper);
    }
    return slot;
}

cti_range cti_slot_ranks(int size, int slot)
{
    cti_range range = {0, size};
    for (int bit = cti_slot_count(size) / 2; bit; bit /= 2) range = cti_range_half(range, slot & bit);
    return range;
}
