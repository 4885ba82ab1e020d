#include "readers/core/format.h"

#include "readers/tau/merged_profile.h"
#include "readers/tau/profile_set.h"

#include <stdlib.h>

#define MERGED_NAME "tauprofile.xml"
#define MERGED_PATTERN "!(anchor).xml?(.gz)" /* anchor.xml is Cube's */

/* Either the set or the merged file is in use. */
typedef struct {
    cti_tau_profile_set set;
    cti_tau_merged_profile merged;
    cti_tau_profile latest;
} profile_input;

static void close_input(void *state)
{
    profile_input *input = state;
    cti_tau_profile_set_close(&input->set);
    cti_tau_merged_profile_close(&input->merged);
    cti_tau_profile_clear(&input->latest);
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
    input->latest.catalog = catalog;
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

static int read_profile(void *state, const cti_request *request, CTI_Location_summary *summary)
{
    profile_input *input = state;
    cti_tau_profile *profile = &input->latest;
    cti_tau_profile_clear(profile);
    const char *metric = profile->catalog->metrics.items[request->metric].name;
    const int status = input->merged.path
                           ? cti_tau_merged_profile_read(&input->merged, request->location, metric, profile)
                           : cti_tau_profile_set_read(&input->set, request->location, metric, profile);
    if (status != CTI_ERR_MEMORY) CTI_TRY(cti_tau_profile_summarise(profile, summary));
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
