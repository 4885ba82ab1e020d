#include "cti/base/names.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t added)
{
    hash = (hash ^ added) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/* Takes eight bytes at a time, since C++ names have thousands. */
static uint64_t hash_of(const char *name)
{
    size_t left = strlen(name);
    uint64_t hash = mix(0, left);
    for (uint64_t word = 0; left >= sizeof word; name += sizeof word, left -= sizeof word) {
        memcpy(&word, name, sizeof word);
        hash = mix(hash, word);
    }
    for (; *name; name++) hash = mix(hash, (unsigned char)*name);
    return hash;
}

/* Finds the name, and the key under which it is or belongs. Names with one hash take successive keys. */
static size_t locate(const cti_names *names, const char *name, uint64_t *key)
{
    for (*key = hash_of(name);; ++*key) {
        const size_t index = cti_map_get(&names->by_hash, *key);
        if (index == CTI_ABSENT || strcmp(names->texts.items[index], name) == 0) return index;
    }
}

size_t cti_names_find(const cti_names *names, const char *name)
{
    uint64_t key = 0;
    return locate(names, name, &key);
}

int cti_names_intern(cti_names *names, const char *name, size_t *index)
{
    uint64_t key = 0;
    size_t found = locate(names, name, &key);
    if (found == CTI_ABSENT) {
        found = names->texts.count;
        CTI_TRY(CTI_ARRAY_RESERVE(&names->texts, found + 1));
        char *copy = strdup(name);
        if (!copy || cti_map_put(&names->by_hash, key, found) != CTI_SUCCESS) {
            free(copy);
            return CTI_OUT_OF_MEMORY();
        }
        names->texts.items[names->texts.count++] = copy;
    }
    *index = found;
    return CTI_SUCCESS;
}

void cti_names_free(cti_names *names)
{
    for (size_t i = 0; i < names->texts.count; i++) free(names->texts.items[i]);
    free(names->texts.items);
    cti_map_free(&names->by_hash);
    *names = (cti_names){0};
}
