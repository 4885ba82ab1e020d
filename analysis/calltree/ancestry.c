#include "analysis/calltree/ancestry.h"

/* Two jumps of one length in a row make one, as in a skew-binary number. Any other goes to the parent. */
static int add_new_nodes(Ancestry *ancestry, const Trie *trie)
{
    CTI_TRY(CTI_ARRAY_RESERVE(ancestry, trie->nodes.count));
    Ancestors *all = ancestry->items;
    for (size_t node = ancestry->count ? ancestry->count : 1; node < trie->nodes.count; node++) {
        const uint32_t parent = trie->nodes.items[node].parent;
        const Ancestors near = all[parent];
        const Ancestors far = all[near.jump];
        const bool joins = near.depth - far.depth == far.depth - all[far.jump].depth;
        all[node] = (Ancestors){near.depth + 1, joins ? far.jump : parent};
    }
    ancestry->count = trie->nodes.count;
    return CTI_SUCCESS;
}

static size_t climb_to(const Ancestors all[], const Trie *trie, size_t node, uint32_t depth)
{
    while (all[node].depth > depth)
        node = all[all[node].jump].depth >= depth ? all[node].jump : trie->nodes.items[node].parent;
    return node;
}

int ancestry_find_common(Ancestry *ancestry, const Trie *trie, size_t *node, size_t other)
{
    CTI_TRY(add_new_nodes(ancestry, trie));
    const Ancestors *all = ancestry->items;
    size_t a = climb_to(all, trie, *node, all[other].depth);
    size_t b = climb_to(all, trie, other, all[a].depth);
    while (a != b) {
        const bool jumps = all[a].jump != all[b].jump;
        a = jumps ? all[a].jump : trie->nodes.items[a].parent;
        b = jumps ? all[b].jump : trie->nodes.items[b].parent;
    }
    *node = a;
    return CTI_SUCCESS;
}
