#include "analysis/calltree/merged.h"

#include "analysis/calltree/folding.h"
#include "cti/collective.h"

static int begin(Run *run, void *state)
{
    MergedTree *tree = state;
    if (!tree->most_paths) tree->most_paths = USUAL_MOST_PATHS;
    run->reads |= run->input->has_records ? CTI_READ_CALLS : CTI_READ_PROFILE;
    return callcount_init(&tree->counter, run);
}

static int check_size(MergedTree *tree)
{
    tree->is_too_large = pathtree_count(&tree->counter.tree) > tree->most_paths;
    if (tree->is_too_large) callcount_free(&tree->counter);
    return CTI_SUCCESS;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    (void)run;
    MergedTree *tree = state;
    if (tree->is_too_large) return CTI_SUCCESS;
    CTI_TRY(callcount_add_records(&tree->counter, location, records, count));
    return check_size(tree);
}

static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    (void)run;
    MergedTree *tree = state;
    if (tree->is_too_large) return CTI_SUCCESS;
    CTI_TRY(callcount_end_location(&tree->counter, location, summary));
    return check_size(tree);
}

/* The whole tree is too large if a rank's part is, or else the merge finds out. So any number of ranks agree. */
static int merge(Run *run, void *state)
{
    MergedTree *tree = state;
    tree->paths = tree->counter.tree;
    tree->counter.tree = (PathTree){0};
    callcount_free(&tree->counter);

    int result = CTI_Agree(run->group, tree->is_too_large ? CTI_ERR_LIMIT : CTI_SUCCESS);
    if (result == CTI_SUCCESS) result = pathtree_merge(&tree->paths, run, tree->most_paths);
    if (result != CTI_ERR_LIMIT) return result;
    pathtree_free(&tree->paths);
    return folding_make_tree(run, tree->most_paths, &tree->paths, &tree->folded_below);
}

static void free_tree(void *state)
{
    MergedTree *tree = state;
    callcount_free(&tree->counter);
    pathtree_free(&tree->paths);
}

MODULE(merged_tree_module, "merged-tree", .state_size = sizeof(MergedTree), .begin = begin, .add_records = add_records,
       .end_location = end_location, .merge = merge, .free = free_tree);
