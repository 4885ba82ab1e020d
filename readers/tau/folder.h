/* The files in a folder, and the threads that their names stand for. */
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

void cti_tau_thread_path(const char *folder, const char *prefix, cti_tau_thread thread, const char *suffix,
                         cti_tau_path path);

/* For qsort and bsearch. */
int cti_tau_thread_compare(const void *a, const void *b);

/* Adds one thread to the catalog's locations. */
int cti_tau_add_location(cti_tau_thread thread, cti_catalog *catalog);

/* Sorts the threads, drops repeats, and makes them the catalog's locations. Node -1 belongs to a process that never
 * learnt its rank, such as a launcher: it is left out if there are others, and the input's summary then says so. */
int cti_tau_add_locations(cti_tau_threads *threads, cti_catalog *catalog);

/* Strings in it belong to the catalog. The caller frees folder.names.items. */
typedef struct {
    const char *path;
    const char *chosen;            /* the file that the user named, or NULL */
    CTI_ARRAY(const char *) names; /* sorted */
} cti_tau_folder;

/* Lists the folder at path, or the one that holds the file at path. */
int cti_tau_folder_list(const char *path, cti_catalog *catalog, cti_tau_folder *folder);

bool cti_tau_folder_has(const cti_tau_folder *folder, const char *name);

/* Adds the threads of the files that are named PREFIX.NODE.CONTEXT.THREAD followed by `suffix`. */
int cti_tau_folder_threads(const cti_tau_folder *folder, const char *prefix, const char *suffix,
                           cti_tau_threads *threads);

/* Gives the only candidate. With none it is CTI_ERR_NOT_FOUND, and with several an error that lists them. */
int cti_tau_folder_choose(const cti_tau_folder *folder, const cti_names *candidates, cti_catalog *catalog,
                          const char **only);

/* 0 if the file cannot be found. */
uint64_t cti_tau_file_size(const char *path);

#endif
