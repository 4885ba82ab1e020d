/* The text of one profile.NODE.CONTEXT.THREAD file. */
#ifndef CTI_READERS_TAU_PROFILE_FILE_H
#define CTI_READERS_TAU_PROFILE_FILE_H

#include "readers/tau/profile.h"

/* Reads the first two lines: the metric that the title names, which the catalog keeps, and the metadata. */
int cti_tau_profile_file_describe(const char *path, cti_tau_profile *profile, const char **title);

/* Fails if the title names another metric. What came before a failure stays in the profile. */
int cti_tau_profile_file_read(const char *path, const char *title, cti_tau_profile *profile);

#endif
