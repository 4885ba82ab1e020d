/* The files in a folder, and the threads that their names stand for. Any name may have ".gz" after it. */
#ifndef CTI_READERS_TAU_FOLDER_H
#define CTI_READERS_TAU_FOLDER_H

#include "readers/core/catalog.h"

#include <limits.h>

typedef struct {
    int node, context, thread;
} cti_tau_thread;

typedef CTI_ARRAY(cti_tau_thread) cti_tau_threads;

/* Splits PREFIX.NODE.CONTEXT.THREAD followed by `suffix`. False for any other name. */
bool cti_tau_thread_from_name(const char *name, const char *suffix, size_t *prefix_length, cti_tau_thread *thread);

/* Has room for any name in a folder that could be listed. */
typedef char cti_tau_path[PATH_MAX + NAME_MAX + 2];

/* The length of a name without its ".gz". */
size_t cti_tau_plain_length(const char *name);

/* Appends ".gz" if only that file exists. */
void cti_tau_find_gzipped(cti_tau_path path);

/* The path of the thread's file, gzipped or not. */
void cti_tau_thread_path(const char *folder, const char *prefix, cti_tau_thread thread, const char *suffix,
                         cti_tau_path path);

/* For qsort and bsearch. */
int cti_tau_thread_compare(const void *a, const void *b);

/* Adds one thread to the catalog's locations. */
int cti_tau_add_location(cti_tau_thread thread, cti_catalog *catalog);

/* Sorts the threads, drops repeats, and makes them the catalog's locations. Node -1 belongs to a process that never
 * learnt its rank, such as a launcher: it is left out if there are others, and the input's summary then says so. */
int cti_tau_add_locations(cti_tau_threads *threads, cti_catalog *catalog);

/* Warns of gaps in the nodes of the catalog's locations, from 0 up to the last of them or to last_known_node. */
int cti_tau_warn_of_missing_nodes(cti_catalog *catalog, int last_known_node);

/* Strings in it belong to the catalog. The caller frees folder.names.items. */
typedef struct {
    const char *path;
    const char *chosen;            /* the file that the user named, or NULL */
    CTI_ARRAY(const char *) names; /* sorted */
} cti_tau_folder;

/* Lists the folder at path, or the one that holds the file at path. A file whose name does not match the pattern, as
 * in cti_tau_matches, is CTI_ERR_NOT_FOUND. */
int cti_tau_folder_list(const char *path, const char *pattern, cti_catalog *catalog, cti_tau_folder *folder);

/* The name, or else the name with ".gz", or NULL if neither is there. Of the two, one that the user chose wins. */
const char *cti_tau_folder_find(const cti_tau_folder *folder, const char *name);

/* Adds the threads of the files that are named PREFIX.NODE.CONTEXT.THREAD followed by `suffix`. Warns if only some
 * are gzipped, since those may be left from an earlier run. */
int cti_tau_folder_threads(const cti_tau_folder *folder, const char *prefix, const char *suffix, cti_catalog *catalog,
                           cti_tau_threads *threads);

/* Gives the only candidate. With none it is CTI_ERR_NOT_FOUND, and with several an error that lists them. */
int cti_tau_folder_choose(const cti_tau_folder *folder, const cti_names *candidates, cti_catalog *catalog,
                          const char **only);

/* 0 if the file cannot be found. */
uint64_t cti_tau_file_size(const char *path);

#endif
