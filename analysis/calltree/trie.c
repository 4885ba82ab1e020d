#include "analysis/calltree/trie.h"

#include <stdlib.h>

int trie_descend(Trie *trie, size_t *node, uint32_t label)
{
    size_t child = trie_find(trie, *node, label);
    if (child == CTI_ABSENT) {
        if (!trie->nodes.count) CTI_TRY(CTI_ARRAY_PUSH(&trie->nodes, (TrieNode){0}));
        child = trie->nodes.count;
        if (child > TRIE_MOST_NODES)
            return CTI_FAIL(CTI_ERR_LIMIT, "there are more than %d call paths; select fewer locations or less time",
                            TRIE_MOST_NODES);
        CTI_TRY(CTI_ARRAY_PUSH(&trie->nodes, (TrieNode){(uint32_t)*node, label}));
        CTI_TRY(cti_map_put(&trie->children, trie_key(*node, label), child));
    }
    *node = child;
    return CTI_SUCCESS;
}

void trie_free(Trie *trie)
{
    free(trie->nodes.items);
    cti_map_free(&trie->children);
    *trie = (Trie){0};
}
