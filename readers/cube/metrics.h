/* From Cube's metrics to the catalog's. A Cube metric whose values have several fields gives one metric for each. */
#ifndef CTI_READERS_CUBE_METRICS_H
#define CTI_READERS_CUBE_METRICS_H

#include "readers/cube/anchor.h"

typedef enum { CTI_CUBE_UNSIGNED, CTI_CUBE_SIGNED, CTI_CUBE_DOUBLE } cti_cube_number_kind;

/* Where a metric of the catalog is stored, and how. */
typedef struct {
    uint32_t id;    /* its members are ID.index and ID.data */
    bool inclusive; /* along the call tree */
    size_t value_size;
    size_t field_offset, field_size; /* within a value */
    cti_cube_number_kind kind;
    CTI_Combination combination;
    bool counted; /* a value starts with the 32-bit number of samples that it summarises */
} cti_cube_metric;

typedef struct {
    CTI_ARRAY(cti_cube_metric) all; /* one for each of the catalog's. The owner frees all.items */
    size_t visits;                  /* its index, or CTI_ABSENT */
} cti_cube_metrics;

/* Time comes first. Metrics that hold no numbers, such as formulas, are only named in the metadata. */
int cti_cube_add_metrics(const cti_cube_anchor *anchor, cti_catalog *catalog, cti_cube_metrics *metrics);

#endif
