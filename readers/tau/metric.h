/* TAU's metrics, which are known by their names alone. */
#ifndef CTI_READERS_TAU_METRIC_H
#define CTI_READERS_TAU_METRIC_H

#include "readers/core/catalog.h"

enum { CTI_TAU_TICKS_PER_SECOND = 1000000 };

/* Adds a metric to the catalog, as a time if its name says so. */
int cti_tau_metric_publish(const char *name, cti_catalog *catalog);

/* Adds one or more, with the default first: TIME, or else any time, or else any. */
int cti_tau_metrics_publish(const cti_names *metrics, cti_catalog *catalog);

#endif
