/* The metrics that an archive offers: time, and the counters that it records with enters and leaves. */
#include "readers/otf2/definitions/definitions.h"

#include <inttypes.h>
#include <string.h>

static int add_time(cti_catalog *catalog)
{
    const uint64_t rate = catalog->input.ticks_per_second;
    const CTI_Metric time = {.name = "time", .unit = rate ? "" : "ticks", .ticks_per_second = rate};
    /* With no clock defined, values stay plain counts, and whoever divides by the rate gets ticks. */
    if (rate == 0) {
        catalog->input.ticks_per_second = 1;
        CTI_TRY(cti_catalog_warn(catalog, "it gives no timer resolution, so times are in ticks of unknown length"));
    }
    return CTI_ARRAY_PUSH(&catalog->metrics, time);
}

/* Gives the index of the catalog's metric for a counter. Counters with one name are one metric. */
static int find_or_add(const cti_otf2_definitions *definitions, const cti_otf2_counter_definition *counter,
                       size_t *index)
{
    cti_catalog *catalog = definitions->archive->catalog;
    const char *name = cti_otf2_text(definitions, counter->name, "");
    for (*index = 1; *index < catalog->metrics.count; ++*index)
        if (strcmp(catalog->metrics.items[*index].name, name) == 0) return CTI_SUCCESS;

    const char *unit = cti_otf2_text(definitions, counter->unit, "");
    CTI_Metric metric = {0};
    CTI_TRY(cti_catalog_keep_text(catalog, &metric.name, name));
    CTI_TRY(cti_catalog_keep_text(catalog, &metric.unit, strcmp(unit, "#") == 0 ? "" : unit));
    if (counter->exponent != 0)
        CTI_TRY(cti_catalog_keep(catalog, &metric.unit, "%d^%" PRId64 " %s", counter->base == OTF2_BASE_BINARY ? 2 : 10,
                                 counter->exponent, unit));
    return CTI_ARRAY_PUSH(&catalog->metrics, metric);
}

/* An instance has the values of its class. */
static int add_instance(cti_otf2_archive *archive, const cti_otf2_instance_definition *instance)
{
    cti_map *positions = &archive->counter_positions;
    for (size_t metric = 1; metric < archive->catalog->metrics.count; metric++) {
        const size_t position = cti_map_get(positions, cti_pair(instance->metric_class, metric));
        if (position != CTI_ABSENT) CTI_TRY(cti_map_put(positions, cti_pair(instance->id, metric), position));
    }
    return CTI_SUCCESS;
}

int cti_otf2_resolve_metrics(const cti_otf2_definitions *definitions)
{
    cti_otf2_archive *archive = definitions->archive;
    CTI_TRY(add_time(archive->catalog));
    for (size_t i = 0; i < definitions->values.count; i++) {
        const cti_otf2_value_definition *value = &definitions->values.items[i];
        const size_t counter = cti_map_get(&definitions->counter_by_id, value->member);
        if (counter == CTI_ABSENT) continue;
        size_t metric = 0;
        CTI_TRY(find_or_add(definitions, &definitions->counters.items[counter], &metric));
        CTI_TRY(cti_map_put(&archive->counter_positions, cti_pair(value->metric, metric), value->position));
    }
    for (size_t i = 0; i < definitions->instances.count; i++)
        CTI_TRY(add_instance(archive, &definitions->instances.items[i]));
    return CTI_SUCCESS;
}
