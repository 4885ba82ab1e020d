/* What TAU records about a run: keys with values, and the names of its metrics. */
#ifndef CTI_READERS_TAU_METADATA_H
#define CTI_READERS_TAU_METADATA_H

#include "readers/core/catalog.h"
#include "readers/tau/text.h"

enum { CTI_TAU_TICKS_PER_SECOND = 1000000 };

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

/* The name of the host, or "". */
const char *cti_tau_metadata_host(const cti_tau_metadata *metadata);

/* Copies the metadata into the catalog, and sets the input's producer from it. */
int cti_tau_describe_input(const cti_tau_metadata *metadata, cti_catalog *catalog);

void cti_tau_metadata_free(cti_tau_metadata *metadata);

/* Adds a metric to the catalog, as a time if its name says so. */
int cti_tau_add_metric(const char *name, cti_catalog *catalog);

/* Adds one or more, with the default first: TIME, or else any time, or else any. */
int cti_tau_add_metrics(const cti_names *metrics, cti_catalog *catalog);

#endif
