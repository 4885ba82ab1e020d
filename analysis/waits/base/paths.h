/* The call paths that one rank of the analysis has met. Its indices mean nothing to other ranks, so each path also has
 * a key, which is a hash of its names and the same everywhere. */
#ifndef ANALYSIS_WAITS_BASE_PATHS_H
#define ANALYSIS_WAITS_BASE_PATHS_H

#include "analysis/calltree/trie.h"
#include "analysis/pass/run.h"
#include "analysis/waits/base/results.h"

/* The first indices stand for no region. Their keys are FIXED_KEY(index). */
enum { PATH_OUTSIDE = TRIE_ROOT, PATH_NOT_STARTED, PATH_UNEXPLAINED, FIRST_REGION_PATH };

/* A key's lowest bits are 0, so that a tally can put a pattern or a mark there. */
enum { KEY_SPARE_BITS = 15 };
#define FIXED_KEY(path) ((uint64_t)(path) * (KEY_SPARE_BITS + 1))

typedef struct {
    uint64_t key;
    uint32_t entry; /* where the history added time to this path last; only a hint */
    uint8_t kind;   /* a CallKind */
    bool in_mpi;    /* it or a caller is an MPI call */
    bool starts_mpi;
    bool in_phase : 1; /* it or a caller is the selected region, or none is selected */
    bool starts_phase : 1;
    bool in_startup : 1; /* the outermost MPI call around it is MPI_Init or MPI_Finalize */
} Path;

typedef struct {
    uint64_t parent;     /* a key */
    uint64_t region_key; /* see paths_region_key */
    const char *region;
    const char *whole; /* made when it is first asked for */
} PathName;

typedef struct {
    const Run *run;
    Trie trie; /* labelled with the reader's regions */
    CTI_ARRAY(Path) paths;
    CTI_ARRAY(uint64_t) long_name_hashes; /* by region; 0 until a path needs it */

    /* On rank 0, after paths_merge: those that the results name. */
    CTI_ARRAY(PathName) names;
    cti_map name_by_key, key_by_region;
} Paths;

/* paths_free ends it, whatever the result. */
int paths_init(Paths *paths, const Run *run);
void paths_free(Paths *paths);

int paths_add(Paths *paths, uint32_t parent, uint32_t region, uint32_t *child);

static inline int paths_child(Paths *paths, uint32_t parent, uint32_t region, uint32_t *child)
{
    const size_t found = trie_find(&paths->trie, parent, region);
    *child = (uint32_t)found;
    return CTI_LIKELY(found != CTI_ABSENT) ? CTI_SUCCESS : paths_add(paths, parent, region, child);
}

/* Collective. Tells rank 0 the names of the keys in its merged results, and frees each rank's own paths. */
int paths_merge(Paths *paths, const Results *results);

/* The rest is for rank 0, after that, and ignores a key's spare bits. The texts are from run_keep. */

const char *paths_region(const Paths *paths, uint64_t key);

/* One key for all paths that end in the same region. Which one depends on the number of ranks. */
uint64_t paths_region_key(const Paths *paths, uint64_t key);

/* Such as "main > solve > MPI_Wait". NULL if memory ran out. */
const char *paths_whole(Paths *paths, uint64_t key);

static inline bool key_is_region(uint64_t key)
{
    return key >= FIXED_KEY(FIRST_REGION_PATH);
}

#endif
