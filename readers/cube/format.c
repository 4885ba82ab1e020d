/* The Cube format's table. */
#include "readers/core/format.h"

#include "readers/cube/find.h"
#include "readers/cube/locations.h"
#include "readers/cube/profile.h"

#include <inttypes.h>
#include <stdlib.h>

/* A selected metric after the first. */
typedef struct {
    cti_cube_columns values;
    cti_cube_profile profile;
} other_metric;

typedef struct {
    cti_catalog *catalog;
    cti_cube_archive archive;
    cti_cube_tree tree;
    cti_cube_metrics metrics;
    cti_cube_profile profile;

    cti_cube_columns values, visits, longest; /* of the latest read */
    other_metric others[CTI_MAX_SELECTED_METRICS];
    const char *damage; /* all that is known to go with them, or NULL */
} cube_input;

static const char *find_attribute(const cti_catalog *catalog, const char *key)
{
    for (size_t i = 0; i < catalog->metadata.count; i++)
        if (strcmp(catalog->metadata.items[i].key, key) == 0) return catalog->metadata.items[i].value;
    return "";
}

static int describe(const cti_cube_anchor *anchor, cti_catalog *catalog)
{
    catalog->input.producer = find_attribute(catalog, "Creator");
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.summary, "Cube %s profile", anchor->version));
    if (strcmp(find_attribute(catalog, "CLUSTERING"), "ON") != 0) return CTI_SUCCESS;
    return cti_catalog_warn(catalog,
                            "similar iterations were merged into clusters, which are shown as they are stored and "
                            "not as the iterations that they stand for");
}

static int define(cube_input *input, const cti_cube_anchor *anchor)
{
    cti_catalog *catalog = input->catalog;
    int status = cti_cube_add_metrics(anchor, catalog, &input->metrics);
    if (status == CTI_SUCCESS) status = cti_cube_tree_build(anchor, catalog, &input->tree);
    if (status == CTI_SUCCESS) status = cti_cube_add_locations(anchor, catalog);
    if (status == CTI_ERR_FORMAT) return CTI_CUBE_DAMAGED(&input->archive, CTI_CUBE_ANCHOR, "%s", CTI_Error_message());
    CTI_TRY(status);
    return describe(anchor, catalog);
}

/* A metric with no members is zero everywhere. For time and for visits, they are more likely lost. */
static int warn_if_not_stored(cube_input *input, size_t metric)
{
    const uint32_t id = input->metrics.all.items[metric].id;
    if (input->archive.damage || cti_cube_is_stored(&input->archive, id)) return CTI_SUCCESS;
    return cti_catalog_warn(input->catalog,
                            "members %" PRIu32 ".index and %" PRIu32 ".data are missing, so %s is 0 everywhere", id, id,
                            input->catalog->metrics.items[metric].name);
}

static int load(cube_input *input)
{
    CTI_TRY(cti_cube_archive_open(input->catalog, &input->archive));
    cti_cube_anchor anchor;
    int status = cti_cube_anchor_read(&input->archive, input->catalog, &anchor);
    if (status == CTI_SUCCESS) status = define(input, &anchor);
    cti_cube_anchor_free(&anchor);
    CTI_TRY(status);
    CTI_TRY(warn_if_not_stored(input, 0));
    const size_t visits = input->metrics.visits;
    if (visits != CTI_ABSENT && visits != 0) CTI_TRY(warn_if_not_stored(input, visits));
    return cti_cube_profile_init(&input->profile, &input->tree, input->catalog->regions.count);
}

static void close_columns(cube_input *input)
{
    cti_cube_columns_free(&input->values);
    cti_cube_columns_free(&input->visits);
    cti_cube_columns_free(&input->longest);
    for (size_t i = 0; i < CTI_MAX_SELECTED_METRICS; i++) cti_cube_columns_free(&input->others[i].values);
}

static void close_input(void *state)
{
    cube_input *input = state;
    close_columns(input);
    for (size_t i = 0; i < CTI_MAX_SELECTED_METRICS; i++) cti_cube_profile_free(&input->others[i].profile);
    cti_cube_profile_free(&input->profile);
    free(input->metrics.all.items);
    cti_cube_tree_free(&input->tree);
    cti_cube_archive_close(&input->archive);
    free(input);
}

static int open_input(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state)
{
    (void)decoder;
    CTI_TRY(cti_cube_find(path, catalog));
    cube_input *input = calloc(1, sizeof *input);
    if (!input) return CTI_OUT_OF_MEMORY();
    input->catalog = catalog;
    const int status = load(input);
    if (status == CTI_SUCCESS)
        *state = input;
    else
        close_input(input);
    return status;
}

/* All locations cost the same. */
static uint64_t location_size(void *state, size_t location)
{
    (void)state, (void)location;
    return 0;
}

/* Adds damage to the input's sentence, and passes other failures on. */
static int note_damage(cube_input *input, int status)
{
    if (status != CTI_ERR_FORMAT) return status;
    if (!input->damage) return cti_catalog_keep_text(input->catalog, &input->damage, CTI_Error_message());
    const char *without_path = strstr(CTI_Error_message(), ": member ");
    if (!without_path || strstr(input->damage, without_path + 1)) return CTI_SUCCESS;
    return cti_catalog_keep(input->catalog, &input->damage, "%s;%s", input->damage, without_path + 1);
}

static int list_rows(cube_input *input, const cti_cube_metric *metric, cti_cube_rows *rows)
{
    const size_t locations = input->catalog->locations.count;
    return note_damage(input, cti_cube_rows_list(&input->archive, &input->tree, metric, locations, rows));
}

static int open_columns(cube_input *input, size_t index, cti_cube_columns *columns)
{
    const cti_cube_metric *metric = &input->metrics.all.items[index];
    CTI_TRY(list_rows(input, metric, &columns->rows));
    CTI_TRY(note_damage(input, cti_cube_rows_verify(&input->archive, &columns->rows)));
    columns->metric = metric;
    return CTI_SUCCESS;
}

/* Damage to another metric changes no value, but a user should learn that the file is not whole. */
static int check_all_metrics(cube_input *input)
{
    for (size_t i = 0; i < input->metrics.all.count && !input->damage; i++) {
        const cti_cube_metric *metric = &input->metrics.all.items[i];
        if (metric->field_offset > 0) continue;
        cti_cube_rows rows;
        const int status = list_rows(input, metric, &rows);
        cti_cube_rows_free(&rows);
        CTI_TRY(status);
    }
    return CTI_SUCCESS;
}

static int select_metric(cube_input *input, size_t metric)
{
    close_columns(input);
    input->damage = input->archive.damage;
    if (input->metrics.visits != CTI_ABSENT) CTI_TRY(open_columns(input, input->metrics.visits, &input->visits));
    CTI_TRY(open_columns(input, metric, &input->values));
    return check_all_metrics(input);
}

/* Score-P stores the longest visit of each call path as a metric of its own. */
static int read_longest(cube_input *input, const cti_request *request, CTI_Location_summary *summary)
{
    const CTI_Metric *metrics = input->catalog->metrics.items;
    if (!(request->what & CTI_READ_LONGEST) || strcmp(metrics[request->metric].name, "time") != 0) return CTI_SUCCESS;
    for (size_t i = 0; i < input->metrics.all.count && !input->longest.metric; i++)
        if (metrics[i].combination == CTI_COMBINE_MAX && strcmp(metrics[i].name, "max_time") == 0)
            CTI_TRY(open_columns(input, i, &input->longest));
    if (input->longest.rows.list.count == 0) return CTI_SUCCESS;
    return cti_cube_profile_read_longest(&input->profile, &input->archive, &input->longest, request->location, summary);
}

static int read_other_metric(cube_input *input, size_t metric, other_metric *other, cti_cube_profile_request wanted,
                             CTI_Location_summary *summary)
{
    if (other->values.metric != &input->metrics.all.items[metric]) {
        cti_cube_columns_free(&other->values);
        cti_cube_profile_free(&other->profile);
        CTI_TRY(cti_cube_profile_init(&other->profile, &input->tree, input->catalog->regions.count));
        CTI_TRY(open_columns(input, metric, &other->values));
    }
    wanted.values = &other->values;
    return cti_cube_profile_read(&other->profile, &wanted, summary);
}

static int read_profile(void *state, const cti_request *request, CTI_Location_summary *summary)
{
    cube_input *input = state;
    if (input->values.metric != &input->metrics.all.items[request->metric])
        CTI_TRY(select_metric(input, request->metric));
    const cti_cube_profile_request wanted = {&input->archive, &input->values, &input->visits, request->location,
                                             .keep_negative = request->what & CTI_READ_NEGATIVE};
    CTI_TRY(cti_cube_profile_read(&input->profile, &wanted, summary));
    CTI_TRY(read_longest(input, request, summary));
    for (size_t i = 0; i < request->other_count; i++)
        CTI_TRY(read_other_metric(input, request->other_metrics[i], &input->others[i], wanted, &request->others[i]));
    return input->damage ? CTI_FAIL(CTI_ERR_FORMAT, "%s", input->damage) : CTI_SUCCESS;
}

const cti_format cti_cube_format = {
    .name = "cube",
    .looks_for = CTI_CUBE_LOOKS_FOR,
    .open = open_input,
    .close = close_input,
    .size = location_size,
    .read_profile = read_profile,
};
