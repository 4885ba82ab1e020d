/* A set of profile files, one for each thread and metric. A zeroed one is empty. */
#ifndef CTI_READERS_TAU_PROFILE_SET_H
#define CTI_READERS_TAU_PROFILE_SET_H

#include "readers/tau/folder.h"
#include "readers/tau/profile.h"

typedef struct {
    const char *path;
    const char *title; /* the metric as its files' first lines name it */
} cti_tau_metric_folder;

typedef struct {
    const char *prefix; /* of the files' names, such as "profile" or "dump" */
    cti_tau_threads threads;
    cti_names metrics;
    CTI_ARRAY(cti_tau_metric_folder) metric_folders;
    size_t described; /* the location whose metadata is the input's */
} cti_tau_profile_set;

/* Finds the set in a folder or in its MULTI__ folders, and fills the catalog. CTI_ERR_NOT_FOUND if there is none. */
int cti_tau_profile_set_open(const cti_tau_folder *folder, cti_catalog *catalog, cti_tau_profile_set *set);
void cti_tau_profile_set_close(cti_tau_profile_set *set);

uint64_t cti_tau_profile_set_size(const cti_tau_profile_set *set, size_t location);
int cti_tau_profile_set_read(const cti_tau_profile_set *set, size_t location, const char *metric,
                             cti_tau_profile *profile);

#endif
