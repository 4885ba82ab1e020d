/* The metrics that an archive offers: time, and the totals that it records with enters and leaves. All other values of
 * its metric events are sampled counters. */
#include "readers/otf2/definitions/definitions.h"

#include <inttypes.h>
#include <math.h>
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

/* The member that a value is of, or NULL if that is not defined. */
static const cti_otf2_counter_definition *member_of(const cti_otf2_definitions *definitions,
                                                    const cti_otf2_value_definition *value)
{
    const size_t index = cti_map_get(&definitions->counter_by_id, value->member);
    return index == CTI_ABSENT ? NULL : &definitions->counters.items[index];
}

static bool is_metric(const cti_otf2_value_definition *value, const cti_otf2_counter_definition *member)
{
    return value->with_calls && member->accumulates;
}

/* `metric` is the id that events give: that of the value's class, or of an instance. */
static int add_sampled(const cti_otf2_definitions *definitions, const cti_otf2_value_definition *value,
                       OTF2_MetricRef metric, bool needs_scope)
{
    cti_otf2_archive *archive = definitions->archive;
    const cti_otf2_counter_definition *member = member_of(definitions, value);
    if (!member || is_metric(value, member)) return CTI_SUCCESS;
    const char *unit = cti_otf2_text(definitions, member->unit, "");
    CTI_Counter counter = {cti_otf2_text(definitions, member->name, ""), strcmp(unit, "#") == 0 ? "" : unit, ""};
    if (needs_scope) CTI_TRY(cti_catalog_keep(archive->catalog, &counter.scope, "instance %" PRIu32, metric));
    cti_otf2_sampled_value sampled = {.factor =
                                          pow(member->base == OTF2_BASE_BINARY ? 2 : 10, (double)member->exponent)};
    CTI_TRY(cti_catalog_add_counter(archive->catalog, counter, &sampled.counter));
    CTI_TRY(CTI_ARRAY_PUSH(&archive->sampled_values, sampled));
    return cti_map_put(&archive->sampled_by_position, cti_pair(metric, value->position),
                       archive->sampled_values.count - 1);
}

static int add_class_value(const cti_otf2_definitions *definitions, const cti_otf2_value_definition *value)
{
    const cti_otf2_counter_definition *member = member_of(definitions, value);
    if (!member || !is_metric(value, member)) return add_sampled(definitions, value, value->metric, false);
    size_t metric = 0;
    CTI_TRY(find_or_add(definitions, member, &metric));
    return cti_map_put(&definitions->archive->counter_positions, cti_pair(value->metric, metric), value->position);
}

typedef struct {
    cti_map first_values; /* by class, to an index of the definitions' values */
    cti_map instances;    /* by recording_key, to their number */
} class_index;

static uint64_t recording_key(const cti_otf2_definitions *definitions, const cti_otf2_instance_definition *instance)
{
    return cti_pair(instance->metric_class, (uint32_t)cti_otf2_find_location(definitions, instance->recorder));
}

static int index_classes(const cti_otf2_definitions *definitions, class_index *index)
{
    for (size_t i = 0; i < definitions->values.count; i++)
        if (definitions->values.items[i].position == 0)
            CTI_TRY(cti_map_put(&index->first_values, definitions->values.items[i].metric, i));
    for (size_t i = 0; i < definitions->instances.count; i++) {
        const uint64_t key = recording_key(definitions, &definitions->instances.items[i]);
        const size_t earlier = cti_map_get(&index->instances, key);
        CTI_TRY(cti_map_put(&index->instances, key, earlier == CTI_ABSENT ? 1 : earlier + 1));
    }
    return CTI_SUCCESS;
}

/* One location may record a class for several things, such as each core's temperature. Their values must not mix. */
static int add_sampled_instance(const cti_otf2_definitions *definitions, const class_index *index,
                                const cti_otf2_instance_definition *instance)
{
    const cti_otf2_value_definition *values = definitions->values.items;
    const bool is_one_of_several = cti_map_get(&index->instances, recording_key(definitions, instance)) > 1;
    for (size_t i = cti_map_get(&index->first_values, instance->metric_class);
         i < definitions->values.count && values[i].metric == instance->metric_class; i++)
        CTI_TRY(add_sampled(definitions, &values[i], instance->id, is_one_of_several));
    return CTI_SUCCESS;
}

static int add_instances(const cti_otf2_definitions *definitions, class_index *index)
{
    CTI_TRY(index_classes(definitions, index));
    for (size_t i = 0; i < definitions->instances.count; i++) {
        CTI_TRY(add_instance(definitions->archive, &definitions->instances.items[i]));
        CTI_TRY(add_sampled_instance(definitions, index, &definitions->instances.items[i]));
    }
    return CTI_SUCCESS;
}

int cti_otf2_resolve_metrics(const cti_otf2_definitions *definitions)
{
    CTI_TRY(add_time(definitions->archive->catalog));
    for (size_t i = 0; i < definitions->values.count; i++)
        CTI_TRY(add_class_value(definitions, &definitions->values.items[i]));
    class_index index = {0};
    const int status = add_instances(definitions, &index);
    cti_map_free(&index.first_values);
    cti_map_free(&index.instances);
    return status;
}
