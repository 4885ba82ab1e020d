/* What TAU records about a run, as keys and values. */
#ifndef CTI_READERS_TAU_METADATA_H
#define CTI_READERS_TAU_METADATA_H

#include "readers/core/catalog.h"
#include "readers/tau/text.h"

/* A zeroed one is empty. */
typedef struct {
    cti_names keys;
    cti_names values;
    CTI_ARRAY(CTI_Attribute) attributes; /* one for each key */
} cti_tau_metadata;

/* A key keeps its first value. */
int cti_tau_metadata_add(cti_tau_metadata *metadata, const char *key, const char *value);

/* Reads attributes up to </metadata>. A nested value becomes one text, such as "a=1, b=2". */
int cti_tau_metadata_read(cti_tau_text *text, cti_tau_metadata *metadata);

/* NULL if the key is absent. */
const char *cti_tau_metadata_find(const cti_tau_metadata *metadata, const char *key);

/* Makes it the input's metadata, and takes the producer from it. */
int cti_tau_metadata_publish(const cti_tau_metadata *metadata, cti_catalog *catalog);

void cti_tau_metadata_free(cti_tau_metadata *metadata);

#endif
