/* tauprofile.xml, which holds every thread and metric. Opening indexes it, and each thread is read from its offset. */
#ifndef CTI_READERS_TAU_MERGED_PROFILE_H
#define CTI_READERS_TAU_MERGED_PROFILE_H

#include "readers/tau/folder.h"
#include "readers/tau/profile.h"

typedef enum { CTI_TAU_METRIC_ID, CTI_TAU_TIMER_ID, CTI_TAU_USER_EVENT_ID } cti_tau_id_kind;

typedef struct {
    const char *name, *groups;
} cti_tau_definition;

/* Where an element starts in the file. An offset of 0 means that the element is absent. */
typedef struct {
    uint64_t offset;
    size_t line_number;
} cti_tau_position;

/* What belongs to one of the file's thread ids. The id "*" holds the definitions that all threads share. */
typedef struct {
    cti_tau_thread thread;
    bool declared;
    cti_tau_position metadata, profile;
} cti_tau_scope;

/* A zeroed one is empty. */
typedef struct {
    const char *path;
    cti_tau_text text; /* stays open, so that a gzipped file is not inflated from its start for each thread */
    cti_names scope_names;
    CTI_ARRAY(cti_tau_scope) scopes;
    CTI_ARRAY(size_t) scope_of_location;
    cti_map definition_of_id;
    CTI_ARRAY(cti_tau_definition) definitions;
    cti_names metrics;
    const char *damage; /* what ended the indexing early, or NULL */
} cti_tau_merged_profile;

/* Fills the catalog. path must last as long as the catalog. */
int cti_tau_merged_profile_open(const char *path, cti_catalog *catalog, cti_tau_merged_profile *file);
void cti_tau_merged_profile_close(cti_tau_merged_profile *file);

/* The thread's own definition of an id, or else the shared one, or else NULL. */
const cti_tau_definition *cti_tau_merged_profile_find(const cti_tau_merged_profile *file, size_t scope,
                                                      cti_tau_id_kind kind, double id);

int cti_tau_merged_profile_read(cti_tau_merged_profile *file, size_t location, cti_tau_profile profiles[],
                                size_t count);

#endif
