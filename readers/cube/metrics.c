#include "readers/cube/metrics.h"

#include "cti/base/checked.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { METRIC_LIMIT = 65536, MOST_FIELDS = 5 };

typedef struct {
    const char *suffix; /* of the metric's name. NULL ends a list of fields */
    size_t size;
    cti_cube_number_kind kind;
    CTI_Combination combination;
    bool unitless; /* the metric's unit is not this field's */
} field;

typedef struct {
    const char *name;
    field fields[MOST_FIELDS + 1];
    bool counted;      /* as in cti_cube_metric */
    const char *array; /* if set, the type is written NAME(N), and N doubles with this suffix follow the fields */
    bool unitless_array;
} data_type;

#define INTEGER(name_, size_, kind_)                      \
    {                                                     \
        name_, .fields = { {"", size_, .kind = (kind_)} } \
    }
#define REAL(suffix_, combination_)                                             \
    {                                                                           \
        suffix_, sizeof(double), CTI_CUBE_DOUBLE, .combination = (combination_) \
    }
#define UNITLESS(suffix_, size_, kind_)         \
    {                                           \
        suffix_, size_, kind_, .unitless = true \
    }

static const data_type data_types[] = {
    {"DOUBLE", .fields = {REAL("", CTI_COMBINE_SUM)}},
    {"FLOAT", .fields = {REAL("", CTI_COMBINE_SUM)}},
    {"MINDOUBLE", .fields = {REAL("", CTI_COMBINE_MIN)}},
    {"MAXDOUBLE", .fields = {REAL("", CTI_COMBINE_MAX)}},
    INTEGER("INTEGER", 8, CTI_CUBE_SIGNED),
    INTEGER("INT64", 8, CTI_CUBE_SIGNED),
    INTEGER("INT32", 4, CTI_CUBE_SIGNED),
    INTEGER("INT16", 2, CTI_CUBE_SIGNED),
    INTEGER("INT8", 1, CTI_CUBE_SIGNED),
    INTEGER("UINT64", 8, CTI_CUBE_UNSIGNED),
    INTEGER("UINT32", 4, CTI_CUBE_UNSIGNED),
    INTEGER("UINT16", 2, CTI_CUBE_UNSIGNED),
    INTEGER("UINT8", 1, CTI_CUBE_UNSIGNED),
    {"TAU_ATOMIC",
     .fields = {UNITLESS(".count", 4, CTI_CUBE_UNSIGNED), REAL(".min", CTI_COMBINE_MIN), REAL(".max", CTI_COMBINE_MAX),
                REAL("", CTI_COMBINE_SUM), UNITLESS(".squares", 8, CTI_CUBE_DOUBLE)},
     .counted = true},
    {"RATE", .fields = {UNITLESS(".numerator", 8, CTI_CUBE_DOUBLE), UNITLESS(".denominator", 8, CTI_CUBE_DOUBLE)}},
    {"COMPLEX", .fields = {REAL(".real", CTI_COMBINE_SUM), REAL(".imaginary", CTI_COMBINE_SUM)}},
    {"NDOUBLES", .array = "."},
    {"HISTOGRAM", .fields = {REAL(".min", CTI_COMBINE_MIN), REAL(".max", CTI_COMBINE_MAX)}, .array = ".bin",
     .unitless_array = true},
};

/* NULL if the metric holds no numbers. */
static const data_type *type_of(const cti_cube_metric_definition *defined, size_t *array_length)
{
    if (strstr(defined->type, "DERIVED")) return NULL;
    const size_t length = strcspn(defined->data_type, "(");
    *array_length = defined->data_type[length] ? strtoul(defined->data_type + length + 1, NULL, 10) : 0;
    for (const data_type *type = data_types; type < data_types + CTI_LENGTH(data_types); type++)
        if (strlen(type->name) == length && strncmp(type->name, defined->data_type, length) == 0)
            return (type->array != NULL) == (*array_length > 0) ? type : NULL;
    return NULL;
}

static uint64_t ticks_per_second(const char *unit)
{
    if (strcmp(unit, "sec") == 0 || strcmp(unit, "seconds") == 0 || strcmp(unit, "s") == 0) return 1;
    return strcmp(unit, "usec") == 0 ? 1000000 : 0;
}

/* Adds the field that starts at stored->field_offset, and moves that past it. */
static int add_field(const cti_cube_metric_definition *defined, const field *added, cti_cube_metric *stored,
                     cti_catalog *catalog, cti_cube_metrics *metrics)
{
    if (metrics->all.count == METRIC_LIMIT)
        return CTI_FAIL(CTI_ERR_FORMAT, "it has more than %d metrics", METRIC_LIMIT);
    const char *unit = added->unitless ? "" : defined->unit;
    CTI_Metric metric = {.ticks_per_second = ticks_per_second(unit), .combination = added->combination};
    metric.unit = metric.ticks_per_second || strcmp(unit, "occ") == 0 || strcmp(unit, "#") == 0 ? "" : unit;
    CTI_TRY(cti_catalog_keep(catalog, &metric.name, "%.1000s%s", defined->name, added->suffix));
    CTI_TRY(CTI_ARRAY_PUSH(&catalog->metrics, metric));
    stored->field_size = added->size;
    stored->kind = added->kind;
    stored->combination = added->combination;
    CTI_TRY(CTI_ARRAY_PUSH(&metrics->all, *stored));
    stored->field_offset += added->size;
    return CTI_SUCCESS;
}

/* otf-profiler puts "met_" before the usual names. */
static bool is_named(const char *name, const char *usual)
{
    return strcmp(strncmp(name, "met_", 4) == 0 ? name + 4 : name, usual) == 0;
}

static int add_metric(const cti_cube_metric_definition *defined, cti_catalog *catalog, cti_cube_metrics *metrics)
{
    size_t array_length = 0;
    const data_type *type = type_of(defined, &array_length);
    if (!type) {
        if (is_named(defined->name, "time"))
            CTI_TRY(cti_catalog_warn(catalog, "its time is a formula or of an unknown type, and is not read"));
        return cti_catalog_add_attribute(catalog, "Metric that holds no numbers", defined->name);
    }
    const size_t first = metrics->all.count;
    cti_cube_metric stored = {defined->id, strcmp(defined->type, "INCLUSIVE") == 0, .counted = type->counted};
    for (const field *each = type->fields; each->suffix; each++)
        CTI_TRY(add_field(defined, each, &stored, catalog, metrics));
    for (size_t i = 0; i < array_length; i++) {
        char suffix[32];
        (void)snprintf(suffix, sizeof suffix, "%s%zu", type->array, i);
        const field element = {suffix, sizeof(double), CTI_CUBE_DOUBLE, CTI_COMBINE_SUM, type->unitless_array};
        CTI_TRY(add_field(defined, &element, &stored, catalog, metrics));
    }
    for (size_t i = first; i < metrics->all.count; i++) metrics->all.items[i].value_size = stored.field_offset;
    return CTI_SUCCESS;
}

static int check_ids(const cti_cube_anchor *anchor)
{
    cti_map seen = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; i < anchor->metrics.count && status == CTI_SUCCESS; i++) {
        const uint32_t id = anchor->metrics.items[i].id;
        status = cti_map_get(&seen, id) == CTI_ABSENT
                     ? cti_map_put(&seen, id, i)
                     : CTI_FAIL(CTI_ERR_FORMAT, "two metrics have the id %" PRIu32, id);
    }
    cti_map_free(&seen);
    return status;
}

static size_t find_sum(const cti_catalog *catalog, const char *usual_name)
{
    for (size_t i = 0; i < catalog->metrics.count; i++)
        if (catalog->metrics.items[i].combination == CTI_COMBINE_SUM &&
            is_named(catalog->metrics.items[i].name, usual_name))
            return i;
    return CTI_ABSENT;
}

/* Time, or else any time that adds up, or else the first. */
static size_t default_metric(const cti_catalog *catalog)
{
    const size_t time = find_sum(catalog, "time");
    if (time != CTI_ABSENT) return time;
    for (size_t i = 0; i < catalog->metrics.count; i++)
        if (catalog->metrics.items[i].ticks_per_second && catalog->metrics.items[i].combination == CTI_COMBINE_SUM)
            return i;
    return 0;
}

static void move_to_front(size_t index, cti_catalog *catalog, cti_cube_metrics *metrics)
{
    const CTI_Metric described = catalog->metrics.items[index];
    const cti_cube_metric stored = metrics->all.items[index];
    memmove(catalog->metrics.items + 1, catalog->metrics.items, index * sizeof described);
    memmove(metrics->all.items + 1, metrics->all.items, index * sizeof stored);
    catalog->metrics.items[0] = described;
    metrics->all.items[0] = stored;
}

int cti_cube_add_metrics(const cti_cube_anchor *anchor, cti_catalog *catalog, cti_cube_metrics *metrics)
{
    CTI_TRY(check_ids(anchor));
    for (size_t i = 0; i < anchor->metrics.count; i++) CTI_TRY(add_metric(&anchor->metrics.items[i], catalog, metrics));
    if (metrics->all.count == 0) return CTI_FAIL(CTI_ERR_FORMAT, "it defines no metric that holds numbers");
    move_to_front(default_metric(catalog), catalog, metrics);
    metrics->visits = find_sum(catalog, "visits");
    return CTI_SUCCESS;
}
