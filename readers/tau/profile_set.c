#include "readers/tau/profile_set.h"

#include "readers/tau/profile_file.h"

#include <stdlib.h>
#include <string.h>

#define METRIC_FOLDER "MULTI__"

typedef CTI_ARRAY(cti_tau_folder) folder_list;

static int list_metric_folders(const cti_tau_folder *top, cti_catalog *catalog, folder_list *folders)
{
    for (size_t i = 0; !top->chosen && i < top->names.count; i++) {
        if (!cti_tau_starts_with(top->names.items[i], METRIC_FOLDER)) continue;
        const char *path = NULL;
        CTI_TRY(cti_catalog_keep(catalog, &path, "%s/%s", top->path, top->names.items[i]));
        CTI_TRY(CTI_ARRAY_PUSH(folders, (cti_tau_folder){0}));
        cti_tau_folder *folder = &folders->items[folders->count - 1];
        const int status = cti_tau_folder_list(path, "", catalog, folder);
        if (status == CTI_ERR_NOT_FOUND)
            folders->count--; /* a file, such as a tarball */
        else
            CTI_TRY(status);
    }
    return CTI_SUCCESS;
}

/* If the file is a thread's, and its prefix matches the pattern, adds the prefix. */
static int note_prefix(const char *name, const char *pattern, cti_names *prefixes)
{
    size_t length = 0;
    cti_tau_thread thread;
    if (!cti_tau_thread_from_name(name, "", &length, &thread)) return CTI_SUCCESS;
    char prefix[NAME_MAX + 1];
    (void)snprintf(prefix, sizeof prefix, "%.*s", (int)length, name);
    return cti_tau_matches(pattern, prefix) ? cti_names_intern(prefixes, prefix, &length) : CTI_SUCCESS;
}

/* Prefers the final profile, then a dump, then partial or dated ones. */
static int find_prefixes(const cti_tau_folder *top, const cti_tau_folder folders[], size_t count, cti_names *prefixes)
{
    static const char *const patterns[] = {"profile", "dump", "?(sel_)@(profile|dump)?(__*__)", NULL};
    if (top->chosen) return note_prefix(top->chosen, "*", prefixes);
    for (const char *const *pattern = patterns; *pattern && prefixes->texts.count == 0; pattern++)
        for (const cti_tau_folder *folder = folders; folder < folders + count; folder++)
            for (size_t i = 0; i < folder->names.count; i++)
                CTI_TRY(note_prefix(folder->names.items[i], *pattern, prefixes));
    return CTI_SUCCESS;
}

static int choose_prefix(const cti_tau_folder *top, const cti_tau_folder folders[], size_t count, cti_catalog *catalog,
                         const char **prefix)
{
    cti_names prefixes = {0};
    int status = find_prefixes(top, folders, count, &prefixes);
    if (status == CTI_SUCCESS) status = cti_tau_folder_choose(top, &prefixes, catalog, prefix);
    cti_names_free(&prefixes);
    return status;
}

/* Takes the title and the metadata from the first of a folder's files whose first two lines can be read. */
static int describe_folder(cti_tau_profile_set *set, cti_tau_metric_folder *folder, cti_tau_profile *header)
{
    const char *name = basename(folder->path);
    folder->title = cti_tau_starts_with(name, METRIC_FOLDER) ? name + strlen(METRIC_FOLDER) : "TIME";
    for (size_t i = 0; i < set->threads.count; i++) {
        cti_tau_path path;
        cti_tau_thread_path(folder->path, set->prefix, set->threads.items[i], "", path);
        cti_tau_profile_clear(header);
        set->described = i;
        const int status = cti_tau_profile_file_describe(path, header, &folder->title);
        if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) return status;
    }
    return CTI_SUCCESS;
}

static int add_metric(cti_tau_profile_set *set, const char *path, cti_tau_profile *header)
{
    cti_tau_metric_folder folder = {.path = path};
    CTI_TRY(describe_folder(set, &folder, header));
    const char *metric = cti_tau_metadata_find(&header->metadata, "Metric Name");
    if (!metric) metric = folder.title;
    size_t index = 0;
    CTI_TRY(cti_names_intern(&set->metrics, metric, &index));
    if (index < set->metric_folders.count)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s and %s both measure %s, so name one of them",
                        set->metric_folders.items[index].path, path, metric);
    return CTI_ARRAY_PUSH(&set->metric_folders, folder);
}

static int add_metrics(cti_tau_profile_set *set, const cti_tau_folder folders[], size_t count, cti_tau_profile *header)
{
    for (size_t i = 0; i < count; i++) CTI_TRY(add_metric(set, folders[i].path, header));
    CTI_TRY(cti_tau_add_metrics(&set->metrics, header->catalog));
    const size_t shown = cti_names_find(&set->metrics, header->catalog->metrics.items[0].name);
    const bool header_is_shown = shown == count - 1;
    if (!header_is_shown) CTI_TRY(describe_folder(set, &set->metric_folders.items[shown], header));
    return cti_tau_describe_input(&header->metadata, header->catalog);
}

static int open_folders(const cti_tau_folder *top, const cti_tau_folder folders[], size_t count, cti_catalog *catalog,
                        cti_tau_profile_set *set)
{
    CTI_TRY(choose_prefix(top, folders, count, catalog, &set->prefix));
    catalog->input.path = top->path;
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.summary, "TAU profile (%s%s.*)",
                             folders == top ? "" : METRIC_FOLDER "*/", set->prefix));
    for (size_t i = 0; i < count; i++)
        CTI_TRY(cti_tau_folder_threads(&folders[i], set->prefix, "", catalog, &set->threads));
    CTI_TRY(cti_tau_add_locations(&set->threads, catalog));
    cti_tau_profile header = {.catalog = catalog};
    const int status = add_metrics(set, folders, count, &header);
    cti_tau_profile_clear(&header);
    return status;
}

int cti_tau_profile_set_open(const cti_tau_folder *folder, cti_catalog *catalog, cti_tau_profile_set *set)
{
    folder_list metric_folders = {0};
    int status = list_metric_folders(folder, catalog, &metric_folders);
    if (status == CTI_SUCCESS)
        status = metric_folders.count ? open_folders(folder, metric_folders.items, metric_folders.count, catalog, set)
                                      : CTI_ERR_NOT_FOUND;
    if (status == CTI_ERR_NOT_FOUND) status = open_folders(folder, folder, 1, catalog, set);
    for (size_t i = 0; i < metric_folders.count; i++) free(metric_folders.items[i].names.items);
    free(metric_folders.items);
    return status;
}

void cti_tau_profile_set_close(cti_tau_profile_set *set)
{
    free(set->threads.items);
    cti_names_free(&set->metrics);
    free(set->metric_folders.items);
}

uint64_t cti_tau_profile_set_size(const cti_tau_profile_set *set, size_t location)
{
    cti_tau_path path;
    cti_tau_thread_path(set->metric_folders.items[0].path, set->prefix, set->threads.items[location], "", path);
    return cti_tau_file_size(path);
}

int cti_tau_profile_set_read(const cti_tau_profile_set *set, size_t location, const char *metric,
                             cti_tau_profile *profile)
{
    const cti_tau_metric_folder *folder = &set->metric_folders.items[cti_names_find(&set->metrics, metric)];
    cti_tau_path path;
    cti_tau_thread_path(folder->path, set->prefix, set->threads.items[location], "", path);
    return cti_tau_profile_file_read(path, folder->title, profile);
}
