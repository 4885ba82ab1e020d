#include "analysis/waits/base/paths.h"

#include "analysis/waits/base/keymap.h"
#include "cti/base/assert.h"
#include "cti/base/bytes.h"
#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

static const char *const fixed_names[FIRST_REGION_PATH] = {RUN_OUTSIDE, "(not started)", "(unexplained)"};

int paths_init(Paths *paths, const Run *run)
{
    *paths = (Paths){.run = run};
    for (uint32_t path = 0; path < FIRST_REGION_PATH; path++) {
        size_t node = TRIE_ROOT;
        if (path != PATH_OUTSIDE) CTI_TRY(trie_descend(&paths->trie, &node, UINT32_MAX - path));
        CTI_TRY(CTI_ARRAY_PUSH(&paths->paths, (Path){.key = FIXED_KEY(path)}));
    }
    return CTI_SUCCESS;
}

void paths_free(Paths *paths)
{
    trie_free(&paths->trie);
    free(paths->paths.items);
    free(paths->names.items);
    cti_map_free(&paths->name_by_key);
    cti_map_free(&paths->key_by_region);
}

static uint64_t key_of(uint64_t parent, const char *name)
{
    uint64_t key = parent;
    do key = key_hash((Key){key, (unsigned char)*name + 1U});
    while (*name++);
    const uint64_t unlike_fixed_keys = UINT64_C(1) << 63;
    return ((key ^ key >> 32) | unlike_fixed_keys) & ~(uint64_t)KEY_SPARE_BITS;
}

int paths_add(Paths *paths, uint32_t parent, uint32_t region, uint32_t *child)
{
    const CTI_Region *about = NULL;
    size_t node = parent;
    CTI_TRY(CTI_Reader_region(paths->run->reader, region, &about));
    CTI_TRY(trie_descend(&paths->trie, &node, region));
    *child = (uint32_t)node;
    const Path caller = paths->paths.items[parent];
    const bool mpi = is_mpi_call(about);
    return CTI_ARRAY_PUSH(&paths->paths, (Path){.key = key_of(caller.key, about->name),
                                                .kind = (uint8_t)call_kind_of(about),
                                                .in_mpi = mpi || caller.in_mpi,
                                                .starts_mpi = mpi && !caller.in_mpi});
}

static int write_paths(const Paths *paths, cti_writer *out)
{
    for (size_t path = 0; path < paths->paths.count; path++) {
        const TrieNode node = paths->trie.nodes.items[path];
        const CTI_Region *region = NULL;
        if (path >= FIRST_REGION_PATH) CTI_TRY(CTI_Reader_region(paths->run->reader, node.label, &region));
        cti_write_u64(out, paths->paths.items[path].key);
        cti_write_u64(out, paths->paths.items[node.parent].key);
        cti_write_string(out, path < FIRST_REGION_PATH ? fixed_names[path] : region->name);
    }
    return out->status;
}

static int read_paths(Paths *paths, cti_cursor in)
{
    while (in.left) {
        const uint64_t key = cti_read_u64(&in);
        const uint64_t parent = cti_read_u64(&in);
        const char *region = cti_read_string(&in);
        if (cti_map_get(&paths->name_by_key, key) != CTI_ABSENT) continue;
        CTI_TRY(cti_map_put(&paths->name_by_key, key, paths->names.count));
        region = run_keep(paths->run, region); /* which gives equal texts one address */
        if (cti_map_get(&paths->key_by_region, (uintptr_t)region) == CTI_ABSENT)
            CTI_TRY(cti_map_put(&paths->key_by_region, (uintptr_t)region, key));
        const uint64_t region_key = cti_map_get(&paths->key_by_region, (uintptr_t)region);
        CTI_TRY(CTI_ARRAY_PUSH(&paths->names, (PathName){parent, region_key, region, NULL}));
    }
    return CTI_SUCCESS;
}

int paths_merge(Paths *paths)
{
    CTI_Group group = paths->run->group;
    cti_writer own = {0};
    void *all = NULL;
    size_t size = 0;
    int result = CTI_Agree(group, write_paths(paths, &own));
    if (result == CTI_SUCCESS) result = CTI_Gatherv_alloc(group, own.bytes.items, own.bytes.count, 0, &all, &size);
    if (result == CTI_SUCCESS) result = read_paths(paths, (cti_cursor){.next = all, .left = size});
    free(own.bytes.items);
    free(all);
    return result;
}

static PathName *name_of(const Paths *paths, uint64_t key)
{
    const size_t index = cti_map_get(&paths->name_by_key, key & ~(uint64_t)KEY_SPARE_BITS);
    CTI_ASSERT(index != CTI_ABSENT);
    return &paths->names.items[index];
}

const char *paths_region(const Paths *paths, uint64_t key)
{
    return name_of(paths, key)->region;
}

uint64_t paths_region_key(const Paths *paths, uint64_t key)
{
    return name_of(paths, key)->region_key;
}

static const PathName *caller_of(const Paths *paths, const PathName *name)
{
    return key_is_region(name->parent) ? name_of(paths, name->parent) : NULL;
}

const char *paths_whole(Paths *paths, uint64_t key)
{
    static const char separator[] = {' ', '>', ' '};
    PathName *name = name_of(paths, key);
    if (name->whole) return name->whole;
    size_t size = 1;
    for (const PathName *part = name; part; part = caller_of(paths, part))
        size += sizeof separator + strlen(part->region);
    char *text = calloc(size, 1);
    if (!text) return NULL;
    char *start = text + size - 1;
    for (const PathName *part = name; part; part = caller_of(paths, part)) {
        const size_t length = strlen(part->region);
        start = memcpy(start - length, part->region, length);
        start = memcpy(start - sizeof separator, separator, sizeof separator);
    }
    name->whole = run_keep(paths->run, start + sizeof separator);
    free(text);
    return name->whole;
}
