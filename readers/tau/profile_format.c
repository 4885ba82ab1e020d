#include "readers/core/format.h"

#include "readers/tau/merged_profile.h"
#include "readers/tau/profile_set.h"

#include <stdlib.h>
#include <string.h>

#define MERGED_NAME "tauprofile.xml"
#define MERGED_PATTERN "!(anchor).xml?(.gz)" /* anchor.xml is Cube's */

/* Either the set or the merged file is in use. */
typedef struct {
    cti_tau_profile_set set;
    cti_tau_merged_profile merged;
    cti_catalog *catalog;
    cti_tau_profile latest[CTI_MAX_SELECTED_METRICS]; /* one for each metric that was read */
} profile_input;

static void close_input(void *state)
{
    profile_input *input = state;
    cti_tau_profile_set_close(&input->set);
    cti_tau_merged_profile_close(&input->merged);
    for (size_t i = 0; i < CTI_MAX_SELECTED_METRICS; i++) cti_tau_profile_clear(&input->latest[i]);
    free(input);
}

static int find_input(const cti_tau_folder *folder, cti_catalog *catalog, profile_input *input)
{
    const char *merged = NULL;
    if (folder->chosen && cti_tau_matches(MERGED_PATTERN, folder->chosen)) merged = folder->chosen;
    if (!folder->chosen && !cti_tau_folder_find(folder, "profile.0.0.0"))
        merged = cti_tau_folder_find(folder, MERGED_NAME);
    if (!merged) return cti_tau_profile_set_open(folder, catalog, &input->set);
    const char *path = NULL;
    CTI_TRY(cti_catalog_keep(catalog, &path, "%s/%s", folder->path, merged));
    return cti_tau_merged_profile_open(path, catalog, &input->merged);
}

static int open_input(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state)
{
    (void)decoder;
    profile_input *input = calloc(1, sizeof *input);
    if (!input) return CTI_OUT_OF_MEMORY();
    input->catalog = catalog;
    cti_tau_folder folder;
    int status = cti_tau_folder_list(path, "@(" MERGED_PATTERN "|*.*.*.*)", catalog, &folder);
    if (status == CTI_SUCCESS) status = find_input(&folder, catalog, input);
    if (status == CTI_SUCCESS) status = cti_tau_warn_of_missing_nodes(catalog, 0);
    free(folder.names.items);
    if (status == CTI_SUCCESS)
        *state = input;
    else
        close_input(input);
    return status;
}

static uint64_t location_size(void *state, size_t location)
{
    const profile_input *input = state;
    return input->merged.path ? 0 : cti_tau_profile_set_size(&input->set, location);
}

/* A set of files has a folder for each metric, and a merged file a column. */
static int read_metrics(profile_input *input, size_t location, size_t count)
{
    if (input->merged.path) return cti_tau_merged_profile_read(&input->merged, location, input->latest, count);
    for (size_t i = 0; i < count; i++)
        CTI_TRY(cti_tau_profile_set_read(&input->set, location, input->latest[i].metric, &input->latest[i]));
    return CTI_SUCCESS;
}

/* In an MPI run TAU drops from the other ranks' metadata whatever is the same as on rank 0. */
static const char *host_of(const profile_input *input, size_t location)
{
    const cti_catalog *catalog = input->catalog;
    const cti_tau_metadata *metadata = &input->latest->metadata;
    const char *host = cti_tau_metadata_host(metadata);
    const CTI_Location *locations = catalog->locations.items;
    if (*host || !metadata->attributes.count || locations[location].number_in_process) return host;
    if (locations[input->set.described].rank != 0) return ""; /* rank 0's files are lost */
    for (size_t i = 0; i < catalog->metadata.count; i++)
        if (strcmp(catalog->metadata.items[i].key, "Hostname") == 0) return catalog->metadata.items[i].value;
    return "";
}

static int read_profile(void *state, const cti_request *request, CTI_Location_summary *summary)
{
    profile_input *input = state;
    cti_catalog *catalog = input->catalog;
    for (size_t i = 0; i <= request->other_count; i++) {
        cti_tau_profile_clear(&input->latest[i]);
        const size_t metric = i ? request->other_metrics[i - 1] : request->metric;
        input->latest[i] = (cti_tau_profile){catalog, .metric = catalog->metrics.items[metric].name};
    }
    const int status = read_metrics(input, request->location, 1 + request->other_count);
    if (status == CTI_ERR_MEMORY) return status;
    CTI_TRY(cti_tau_profile_summarise(input->latest, summary));
    for (size_t i = 0; i < request->other_count; i++)
        CTI_TRY(cti_tau_profile_summarise(&input->latest[i + 1], &request->others[i]));
    const char *host = host_of(input, request->location);
    CTI_TRY(cti_catalog_keep_text(catalog, &catalog->locations.items[request->location].node, host));
    return status;
}

const cti_format cti_tau_profile_format = {
    .name = "tau-profile",
    .looks_for = "a TAU profile (profile.N.C.T, dump.N.C.T, MULTI__* or " MERGED_NAME ")",
    .defines_regions_by_location = true,
    .open = open_input,
    .close = close_input,
    .size = location_size,
    .read_profile = read_profile,
};
