/* The text of one profile.NODE.CONTEXT.THREAD file. */
#ifndef CTI_READERS_TAU_PROFILE_FILE_H
#define CTI_READERS_TAU_PROFILE_FILE_H

#include "readers/tau/profile.h"

/* The metadata key of a file's metric. The title supplies it where the metadata does not. */
#define CTI_TAU_METRIC_KEY "Metric Name"

/* Reads the first two lines only. */
int cti_tau_profile_file_describe(const char *path, cti_tau_metadata *metadata);

/* Fails if the file measures another metric. What came before a failure stays in the profile. */
int cti_tau_profile_file_read(const char *path, const char *metric, cti_tau_profile *profile);

#endif
