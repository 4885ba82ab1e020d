#include "readers/tau/folder.h"

#include "readers/tau/text.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GZIP_SUFFIX ".gz"

enum { LISTED_GAPS = 8, LIST_SIZE = 256 };

/* Cuts ".NUMBER" off the first *length bytes of name. Only TAU's own spelling counts, with no padding. */
static bool cut_last_number(const char *name, size_t *length, int *number)
{
    const char *dot = memrchr(name, '.', *length);
    if (!dot) return false;
    const char *digits = dot[1] == '-' ? dot + 2 : dot + 1;
    const char *end = name + *length;
    if (digits >= end || digits + strspn(digits, "0123456789") != end) return false;
    const long value = strtol(dot + 1, NULL, 10);
    if (value < -1 || value > INT_MAX || (*digits == '0' && end - dot > 2)) return false;
    *number = (int)value;
    *length = (size_t)(dot - name);
    return true;
}

size_t cti_tau_plain_length(const char *name)
{
    return strlen(name) - (cti_tau_ends_with(name, GZIP_SUFFIX) ? strlen(GZIP_SUFFIX) : 0);
}

void cti_tau_find_gzipped(cti_tau_path path)
{
    const size_t length = strlen(path);
    if (access(path, F_OK) == 0) return;
    (void)snprintf(path + length, sizeof(cti_tau_path) - length, GZIP_SUFFIX);
    if (access(path, F_OK) != 0) path[length] = 0;
}

bool cti_tau_thread_from_name(const char *name, const char *suffix, size_t *prefix_length, cti_tau_thread *thread)
{
    const size_t length = cti_tau_plain_length(name);
    if (length < strlen(suffix)) return false;
    *prefix_length = length - strlen(suffix);
    if (strncmp(name + *prefix_length, suffix, strlen(suffix)) != 0) return false;
    return cut_last_number(name, prefix_length, &thread->thread) &&
           cut_last_number(name, prefix_length, &thread->context) &&
           cut_last_number(name, prefix_length, &thread->node);
}

void cti_tau_thread_path(const char *folder, const char *prefix, cti_tau_thread thread, const char *suffix,
                         cti_tau_path path)
{
    (void)snprintf(path, sizeof(cti_tau_path), "%s/%s.%d.%d.%d%s", folder, prefix, thread.node, thread.context,
                   thread.thread, suffix);
    cti_tau_find_gzipped(path);
}

static int compare_numbers(int a, int b)
{
    return (a > b) - (a < b);
}

int cti_tau_thread_compare(const void *a, const void *b)
{
    const cti_tau_thread *left = a;
    const cti_tau_thread *right = b;
    if (left->node != right->node) return compare_numbers(left->node, right->node);
    if (left->context != right->context) return compare_numbers(left->context, right->context);
    return compare_numbers(left->thread, right->thread);
}

int cti_tau_add_location(cti_tau_thread thread, cti_catalog *catalog)
{
    const int rank = thread.node < 0 ? 0 : thread.node;
    CTI_Location location = {.number = (uint64_t)rank,
                             .rank = rank,
                             .kind = CTI_LOCATION_CPU,
                             .number_in_process = thread.thread < 0 ? 0 : (uint32_t)thread.thread};
    CTI_TRY(cti_catalog_keep(catalog, &location.name, "%d.%d.%d", thread.node, thread.context, thread.thread));
    CTI_TRY(cti_catalog_keep(catalog, &location.label, "thread %d", thread.thread));
    CTI_TRY(cti_catalog_keep(catalog, &location.process, "node %d", thread.node));
    return CTI_ARRAY_PUSH(&catalog->locations, location);
}

int cti_tau_add_locations(cti_tau_threads *threads, cti_catalog *catalog)
{
    cti_tau_thread *items = threads->items;
    const size_t count = threads->count;
    if (count == 0) return CTI_SUCCESS;
    qsort(items, count, sizeof *items, cti_tau_thread_compare);
    const bool skip_unranked = items[0].node < 0 && items[count - 1].node >= 0;
    if (skip_unranked)
        CTI_TRY(cti_catalog_keep(catalog, &catalog->input.summary, "%s, without node -1", catalog->input.summary));
    threads->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (skip_unranked && items[i].node < 0) continue;
        if (threads->count > 0 && cti_tau_thread_compare(&items[threads->count - 1], &items[i]) == 0) continue;
        items[threads->count++] = items[i];
        CTI_TRY(cti_tau_add_location(items[i], catalog));
    }
    return CTI_SUCCESS;
}

/* Appends "N" or "N-M" to a list. */
static void list_gap(char list[LIST_SIZE], int64_t first, int64_t last)
{
    size_t used = strlen(list);
    (void)snprintf(list + used, LIST_SIZE - used, "%s%" PRId64, used ? ", " : "", first);
    used = strlen(list);
    if (last > first) (void)snprintf(list + used, LIST_SIZE - used, "-%" PRId64, last);
}

int cti_tau_warn_of_missing_nodes(cti_catalog *catalog, int last_known_node)
{
    const size_t count = catalog->locations.count;
    char list[LIST_SIZE] = "";
    size_t gaps = 0;
    int64_t missing = 0;
    int64_t expected = 0;
    for (size_t i = 0; i <= count; i++) {
        const int64_t node = i < count ? catalog->locations.items[i].rank : (int64_t)last_known_node + 1;
        if (node > expected && gaps++ < LISTED_GAPS) list_gap(list, expected, node - 1);
        if (node > expected) missing += node - expected;
        expected = node + 1;
    }
    if (missing == 0) return CTI_SUCCESS;
    return cti_catalog_warn(catalog, "%s %s%s %s missing, so the results cover only a part of the run",
                            missing > 1 ? "nodes" : "node", list, gaps > LISTED_GAPS ? " and others" : "",
                            missing > 1 ? "are" : "is");
}

static int split_path(const char *path, cti_catalog *catalog, cti_tau_folder *folder)
{
    struct stat about;
    size_t length = strlen(path);
    if (stat(path, &about) != 0 || !S_ISDIR(about.st_mode)) {
        const char *slash = strrchr(path, '/');
        CTI_TRY(cti_catalog_keep_text(catalog, &folder->chosen, slash ? slash + 1 : path));
        if (!slash) return cti_catalog_keep(catalog, &folder->path, ".");
        length = (size_t)(slash - path) + 1;
    }
    while (length > 1 && path[length - 1] == '/') length--;
    return cti_catalog_keep(catalog, &folder->path, "%.*s", (int)length, path);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int cti_tau_folder_list(const char *path, const char *pattern, cti_catalog *catalog, cti_tau_folder *folder)
{
    *folder = (cti_tau_folder){0};
    CTI_TRY(split_path(path, catalog, folder));
    if (folder->chosen && !cti_tau_matches(pattern, folder->chosen)) return CTI_ERR_NOT_FOUND;
    DIR *listing = opendir(folder->path);
    if (!listing) return cti_file_errno(folder->path);
    int status = CTI_SUCCESS;
    for (const struct dirent *entry; status == CTI_SUCCESS && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        const char *name = NULL;
        status = cti_catalog_keep_text(catalog, &name, entry->d_name);
        if (status == CTI_SUCCESS) status = CTI_ARRAY_PUSH(&folder->names, name);
    }
    closedir(listing);
    if (folder->names.count > 0) qsort(folder->names.items, folder->names.count, sizeof(char *), compare_names);
    return status;
}

/* The folder's entry for the first `length` bytes of name followed by `suffix`, or NULL. */
static const char *find_entry(const cti_tau_folder *folder, const char *name, size_t length, const char *suffix)
{
    if (folder->names.count == 0) return NULL;
    cti_tau_path text;
    (void)snprintf(text, sizeof text, "%.*s%s", (int)length, name, suffix);
    const char *key = text;
    const char *const *found = bsearch(&key, folder->names.items, folder->names.count, sizeof key, compare_names);
    return found ? *found : NULL;
}

const char *cti_tau_folder_find(const cti_tau_folder *folder, const char *name)
{
    const char *gzipped = find_entry(folder, name, strlen(name), GZIP_SUFFIX);
    if (gzipped && folder->chosen && strcmp(gzipped, folder->chosen) == 0) return gzipped;
    const char *plain = find_entry(folder, name, strlen(name), "");
    return plain ? plain : gzipped;
}

int cti_tau_folder_threads(const cti_tau_folder *folder, const char *prefix, const char *suffix, cti_catalog *catalog,
                           cti_tau_threads *threads)
{
    const char *gzipped = NULL;
    bool found_plain = false;
    for (size_t i = 0; i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        size_t length;
        cti_tau_thread thread;
        if (!cti_tau_thread_from_name(name, suffix, &length, &thread) || length != strlen(prefix) ||
            !cti_tau_starts_with(name, prefix))
            continue;
        CTI_TRY(CTI_ARRAY_PUSH(threads, thread));
        if (!cti_tau_ends_with(name, GZIP_SUFFIX))
            found_plain = true;
        else if (!gzipped && !find_entry(folder, name, cti_tau_plain_length(name), ""))
            gzipped = name;
    }
    if (!gzipped || !found_plain) return CTI_SUCCESS;
    return cti_catalog_warn(catalog,
                            "%.*s is missing, and %s was read in its place. Other files are not gzipped, so check "
                            "that all are from one run",
                            (int)cti_tau_plain_length(gzipped), gzipped, gzipped);
}

int cti_tau_folder_choose(const cti_tau_folder *folder, const cti_names *candidates, cti_catalog *catalog,
                          const char **only)
{
    if (candidates->texts.count == 0) return CTI_ERR_NOT_FOUND;
    if (candidates->texts.count == 1) return cti_catalog_keep_text(catalog, only, candidates->texts.items[0]);
    (void)CTI_Error_set(CTI_ERR_ARGUMENT, "%s holds several TAU inputs, so name a file of one:", folder->path);
    for (size_t i = 0; i < candidates->texts.count; i++)
        (void)CTI_Error_set(CTI_ERR_ARGUMENT, "%s%s %s", CTI_Error_message(), i ? "," : "", candidates->texts.items[i]);
    return CTI_ERR_ARGUMENT;
}

uint64_t cti_tau_file_size(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 ? (uint64_t)about.st_size : 0;
}
