#include "cti/coll/parts.h"
#include "tests/support/support.h"

#include <limits.h>

/* Walks down from a rank, and gives the depth below it. Its children must tile its branch, growing outwards. */
static int check_branch(int size, int root, int rank, int parent, cti_range branch)
{
    cti_tree tree;
    cti_tree_make((cti_range){0, size}, root, rank, &tree);
    cr_assert(tree.parent == parent && tree.own.first == branch.first && tree.own.end == branch.end);
    cti_range covered = cti_range_of(rank);
    int depth = 0;
    for (int i = tree.child_count - 1; i >= 0; i--) {
        const cti_range child = tree.children[i];
        cr_assert(child.first == covered.end || child.end == covered.first);
        covered =
            child.first == covered.end ? (cti_range){covered.first, child.end} : (cti_range){child.first, covered.end};
        const int below = check_branch(size, root, child.first, rank, child);
        depth = (below > depth ? below : depth) + 1;
    }
    cr_assert(covered.first == branch.first && covered.end == branch.end);
    return depth;
}

Test(tree, reaches_every_rank_once_in_log_steps)
{
    for (int size = 1, steps = 0; size <= 40; size++) {
        if (size > 1 << steps) steps++;
        for (int root = 0; root < size; root++)
            cr_assert_eq(check_branch(size, root, root, CTI_NO_PARENT, (cti_range){0, size}), steps);
    }
}

Test(tree, holds_the_largest_job)
{
    cti_tree tree;
    cti_tree_make((cti_range){0, INT_MAX}, 0, 0, &tree);
    cr_assert_eq(tree.child_count, CTI_TREE_DEPTH);
    cr_assert_eq(cti_slot_ranks(INT_MAX, cti_slot_of(INT_MAX, INT_MAX - 1)).end, INT_MAX);
}

Test(tree, slots_tile_the_ranks_in_ones_and_twos)
{
    for (int size = 1; size <= 130; size++) {
        int next = 0;
        for (int slot = 0; slot < cti_slot_count(size); slot++) {
            const cti_range ranks = cti_slot_ranks(size, slot);
            cr_assert(ranks.first == next && cti_range_size(ranks) >= 1 && cti_range_size(ranks) <= 2);
            for (; next < ranks.end; next++) cr_assert_eq(cti_slot_of(size, next), slot);
        }
        cr_assert_eq(next, size);
    }
}

static int count_bundles(int size, int root, size_t each)
{
    const cti_subset subset = {.size = size};
    const cti_parts parts = cti_parts_equal(size, each);
    int count = 0;
    for (int rank = 0; rank < size; count++) {
        const cti_range bundle = cti_parts_bundle(&parts, &subset, root, rank);
        cr_assert_eq(bundle.first, rank);
        for (; rank < bundle.end; rank++)
            cr_assert_eq(cti_parts_bundle(&parts, &subset, root, rank).first, bundle.first);
    }
    return count - 1; /* the root's own is no message */
}

Test(tree, small_parts_reach_the_root_in_log_messages_and_large_ones_directly)
{
    cr_assert_eq(count_bundles(1024, 333, 8), 10);
    cr_assert_eq(count_bundles(100, 7, 1 << 20), 99);
}
