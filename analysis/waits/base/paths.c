#include "analysis/waits/base/paths.h"

#include "analysis/waits/base/keymap.h"
#include "cti/base/assert.h"
#include "cti/base/bytes.h"
#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

/* A name of this many bytes is hashed once, and not again for each path that ends in it. */
enum { LONG_NAME = 128 };

static const char *const fixed_names[FIRST_REGION_PATH] = {RUN_OUTSIDE, "(not started)", "(unexplained)"};

int paths_init(Paths *paths, const Run *run)
{
    *paths = (Paths){.run = run};
    for (uint32_t path = 0; path < FIRST_REGION_PATH; path++) {
        size_t node = TRIE_ROOT;
        if (path != PATH_OUTSIDE) CTI_TRY(trie_descend(&paths->trie, &node, UINT32_MAX - path));
        CTI_TRY(CTI_ARRAY_PUSH(&paths->paths, (Path){.key = FIXED_KEY(path), .in_phase = !run->input->within}));
    }
    return CTI_SUCCESS;
}

static void free_own_paths(Paths *paths)
{
    trie_free(&paths->trie);
    free(paths->paths.items);
    paths->paths.items = NULL;
    paths->paths.count = paths->paths.capacity = 0;
}

void paths_free(Paths *paths)
{
    free_own_paths(paths);
    free(paths->long_name_hashes.items);
    free(paths->names.items);
    cti_map_free(&paths->name_by_key);
    cti_map_free(&paths->key_by_region);
}

static uint64_t add_name(uint64_t hash, const char *name)
{
    do hash = key_hash((Key){hash, (unsigned char)*name + 1U});
    while (*name++);
    return hash;
}

static int find_key(Paths *paths, uint64_t parent, uint32_t region, const char *name, uint64_t *key)
{
    uint64_t hash = 0;
    if (strnlen(name, LONG_NAME) < LONG_NAME) {
        hash = add_name(parent, name);
    } else {
        CTI_TRY(CTI_ARRAY_RESERVE(&paths->long_name_hashes, (size_t)region + 1));
        uint64_t *of_name = &paths->long_name_hashes.items[region];
        if (!*of_name) *of_name = add_name(0, name);
        hash = key_hash((Key){parent, *of_name});
    }
    const uint64_t unlike_fixed_keys = UINT64_C(1) << 63;
    *key = ((hash ^ hash >> 32) | unlike_fixed_keys) & ~(uint64_t)KEY_SPARE_BITS;
    return CTI_SUCCESS;
}

int paths_add(Paths *paths, uint32_t parent, uint32_t region, uint32_t *child)
{
    const CTI_Region *about = NULL;
    size_t node = parent;
    CTI_TRY(CTI_Reader_region(paths->run->reader, region, &about));
    CTI_TRY(trie_descend(&paths->trie, &node, region));
    *child = (uint32_t)node;
    const Path caller = paths->paths.items[parent];
    uint64_t key = 0;
    CTI_TRY(find_key(paths, caller.key, region, about->name, &key));
    const CTI_Input *input = paths->run->input;
    const bool in_phase = caller.in_phase || CTI_Region_match(about->name, input->within) == input->within_match;
    const bool mpi = is_mpi_call(about);
    const CallKind kind = call_kind_of(about);
    const bool starts_mpi = mpi && in_phase && !(caller.in_mpi && caller.in_phase);
    return CTI_ARRAY_PUSH(&paths->paths, (Path){.key = key,
                                                .kind = (uint8_t)kind,
                                                .in_mpi = mpi || caller.in_mpi,
                                                .starts_mpi = starts_mpi,
                                                .in_phase = in_phase,
                                                .starts_phase = in_phase && !caller.in_phase,
                                                .in_startup = starts_mpi ? call_is_startup(kind) : caller.in_startup});
}

/* Collective. Only rank 0 has the merged results, so it tells the others which keys they hold. */
static int share_keys(const Paths *paths, const Results *results, cti_map *wanted)
{
    cti_writer own = {0};
    for (TallyKind kind = 0; kind < TALLY_COUNT; kind++) {
        if (kind == TALLY_THREADS || kind == TALLY_MPI || kind == TALLY_PATH_BINS) continue;
        TALLY_EACH(row, &results->tallies[kind])
        {
            cti_write_u64(&own, row->key.first);
            if (kind == TALLY_SITES) cti_write_u64(&own, row->key.second);
        }
    }
    void *all = NULL;
    size_t size = 0;
    int result = CTI_Agree(paths->run->group, own.status);
    if (result == CTI_SUCCESS)
        result = CTI_Allgatherv_alloc(paths->run->group, own.bytes.items, own.bytes.count, &all, &size);
    for (cti_cursor in = {all, size, false}; in.left && result == CTI_SUCCESS;)
        result = cti_map_put(wanted, cti_read_u64(&in) & ~(uint64_t)KEY_SPARE_BITS, 0);
    free(own.bytes.items);
    free(all);
    return result;
}

/* Writes a path's key, its caller's, and the key of the first path that this rank wrote with the same region. Only that
 * one is followed by the name. `first_keys` has those by label. */
static int write_path(const Paths *paths, size_t path, cti_map *first_keys, cti_writer *out)
{
    const TrieNode node = paths->trie.nodes.items[path];
    const uint64_t key = paths->paths.items[path].key;
    const uint64_t first = path < FIRST_REGION_PATH ? CTI_ABSENT : cti_map_get(first_keys, node.label);
    cti_write_u64(out, key);
    cti_write_u64(out, paths->paths.items[node.parent].key);
    cti_write_u64(out, first == CTI_ABSENT ? key : first);
    if (first != CTI_ABSENT && first != key) return out->status;
    if (path < FIRST_REGION_PATH) {
        cti_write_string(out, fixed_names[path]);
        return out->status;
    }
    const CTI_Region *region = NULL;
    CTI_TRY(CTI_Reader_region(paths->run->reader, node.label, &region));
    cti_write_string(out, region->name);
    CTI_TRY(out->status);
    return cti_map_put(first_keys, node.label, key);
}

/* The wanted ones, their callers and the fixed ones. */
static int write_paths(const Paths *paths, cti_map *wanted, cti_writer *out)
{
    cti_map first_keys = {0};
    int result = CTI_SUCCESS;
    for (size_t path = paths->paths.count; path-- > 0 && result == CTI_SUCCESS;) {
        if (path >= FIRST_REGION_PATH && cti_map_get(wanted, paths->paths.items[path].key) == CTI_ABSENT) continue;
        result = cti_map_put(wanted, paths->paths.items[paths->trie.nodes.items[path].parent].key, 0);
        if (result == CTI_SUCCESS) result = write_path(paths, path, &first_keys, out);
    }
    cti_map_free(&first_keys);
    return result;
}

static int read_paths(Paths *paths, cti_cursor in)
{
    while (in.left) {
        const uint64_t key = cti_read_u64(&in);
        const uint64_t parent = cti_read_u64(&in);
        const uint64_t first = cti_read_u64(&in);
        /* run_keep gives equal texts one address. */
        const char *region = first == key ? run_keep(paths->run, cti_read_string(&in)) : paths_region(paths, first);
        if (cti_map_get(&paths->name_by_key, key) != CTI_ABSENT) continue;
        CTI_TRY(cti_map_put(&paths->name_by_key, key, paths->names.count));
        if (cti_map_get(&paths->key_by_region, (uintptr_t)region) == CTI_ABSENT)
            CTI_TRY(cti_map_put(&paths->key_by_region, (uintptr_t)region, key));
        const uint64_t region_key = cti_map_get(&paths->key_by_region, (uintptr_t)region);
        CTI_TRY(CTI_ARRAY_PUSH(&paths->names, (PathName){parent, region_key, region, NULL}));
    }
    return CTI_SUCCESS;
}

int paths_merge(Paths *paths, const Results *results)
{
    CTI_Group group = paths->run->group;
    cti_map wanted = {0};
    cti_writer own = {0};
    void *all = NULL;
    size_t size = 0;
    int result = share_keys(paths, results, &wanted);
    result = CTI_Agree(group, result == CTI_SUCCESS ? write_paths(paths, &wanted, &own) : result);
    cti_map_free(&wanted);
    free_own_paths(paths);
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
