#include "readers/core/format.h"

#include "readers/tau/events.h"
#include "readers/tau/merged_trace.h"

#include <stdlib.h>
#include <unistd.h>

#define THREAD_PREFIX "tautrace"
#define MERGED_NAME "tau.trc"
#define NODE_EDF_PATTERN "events.?(-)+([0-9]).edf?(.gz)"

typedef struct {
    cti_catalog *catalog;
    const char *folder;
    cti_tau_threads threads;     /* if each thread has its own file */
    cti_tau_merged_trace merged; /* if all threads share one */
    const char *merged_edf;
    cti_tau_edf *cached_edf;
} trace_input;

static void thread_file_path(const trace_input *input, size_t location, cti_tau_path path)
{
    cti_tau_thread_path(input->folder, THREAD_PREFIX, input->threads.items[location], ".trc", path);
}

/* Loads the location's definitions into cached_edf, unless they are there already. */
static int load_edf(trace_input *input, size_t location)
{
    cti_tau_path path;
    if (input->merged_edf) {
        (void)snprintf(path, sizeof path, "%s", input->merged_edf);
    } else {
        (void)snprintf(path, sizeof path, "%s/events.%d.edf", input->folder, input->threads.items[location].node);
        cti_tau_find_gzipped(path);
    }
    if (input->cached_edf && strcmp(input->cached_edf->path, path) == 0) return CTI_SUCCESS;
    cti_tau_edf_release(input->cached_edf);
    input->cached_edf = NULL;
    const int status = cti_tau_edf_load(path, input->catalog, &input->cached_edf);
    if (status != CTI_ERR_SYSTEM || input->merged_edf || access(path, F_OK) == 0) return status;
    return CTI_FAIL(status, "%s: it is missing, and the node's records mean nothing without it. Was the run killed?",
                    path);
}

/* Takes the metrics and the metadata from the first definitions that can be read. */
static int describe(trace_input *input)
{
    cti_catalog *catalog = input->catalog;
    int status = load_edf(input, 0);
    for (size_t i = 1; i < input->threads.count && (status == CTI_ERR_FORMAT || status == CTI_ERR_SYSTEM); i++)
        status = load_edf(input, i);
    CTI_TRY(status);

    CTI_TRY(cti_tau_add_metric("TIME", catalog));
    const cti_names *counters = &input->cached_edf->counters;
    for (size_t i = 0; i < counters->texts.count; i++) CTI_TRY(cti_tau_add_metric(counters->texts.items[i], catalog));
    return cti_tau_describe_input(&input->cached_edf->metadata, catalog);
}

static int last_node_with_definitions(const cti_tau_folder *folder)
{
    long last = 0;
    for (size_t i = 0; i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        const long node = cti_tau_matches(NODE_EDF_PATTERN, name) ? strtol(name + strlen("events."), NULL, 10) : 0;
        if (node > last && node <= INT_MAX) last = node;
    }
    return (int)last;
}

static int open_threads(trace_input *input, const cti_tau_folder *folder)
{
    CTI_Input *about = &input->catalog->input;
    about->summary = "TAU trace (" THREAD_PREFIX ".*.trc)";
    CTI_TRY(cti_tau_add_locations(&input->threads, input->catalog));
    for (size_t i = 0; i < input->threads.count; i++) {
        cti_tau_path path;
        cti_tau_records records;
        thread_file_path(input, i, path);
        int status = cti_tau_records_open(path, input->threads.items[i].node, true, &records);
        if (status == CTI_SUCCESS) status = cti_tau_records_span(&records, &about->start, &about->end);
        cti_tau_records_close(&records);
        /* Damage is reported when the file is read. */
        if (status != CTI_ERR_FORMAT && status != CTI_ERR_SYSTEM) CTI_TRY(status);
    }
    return cti_tau_warn_of_missing_nodes(input->catalog, last_node_with_definitions(folder));
}

/* Gives the name with another extension in place of its ".trc" or ".edf", and no ".gz". */
static void change_extension(const char *name, const char *extension, cti_tau_path changed)
{
    (void)snprintf(changed, sizeof(cti_tau_path), "%.*s%s", (int)(cti_tau_plain_length(name) - strlen(extension)), name,
                   extension);
}

/* The definitions that go with a merged trace, or NULL. */
static const char *find_merged_edf(const cti_tau_folder *folder, const char *name)
{
    cti_tau_path edf;
    change_extension(name, ".edf", edf);
    const char *own = cti_tau_folder_find(folder, edf);
    return own ? own : cti_tau_folder_find(folder, "tau.edf");
}

/* name is that of the .trc or of the .edf. */
static int open_merged(trace_input *input, const cti_tau_folder *folder, const char *name)
{
    cti_catalog *catalog = input->catalog;
    cti_tau_path usual;
    change_extension(name, ".trc", usual);
    const char *found = cti_tau_folder_find(folder, usual);
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.path, "%s/%s", folder->path, found ? found : usual));
    change_extension(name, ".edf", usual);
    found = find_merged_edf(folder, name);
    CTI_TRY(cti_catalog_keep(catalog, &input->merged_edf, "%s/%s", folder->path, found ? found : usual));
    catalog->input.summary = "merged TAU trace";
    CTI_TRY(load_edf(input, 0));
    CTI_TRY(cti_tau_merged_trace_open(catalog->input.path, input->cached_edf, &input->merged));
    return cti_tau_warn_of_missing_nodes(catalog, 0);
}

/* A merged trace is tau.trc, or else any .trc file that has an .edf file beside it. */
static int find_merged(trace_input *input, const cti_tau_folder *folder)
{
    if (cti_tau_folder_find(folder, MERGED_NAME)) return open_merged(input, folder, MERGED_NAME);
    cti_names found = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0, index; status == CTI_SUCCESS && i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        if (!cti_tau_matches("*.trc?(.gz)", name) || !find_merged_edf(folder, name)) continue;
        cti_tau_path plain;
        change_extension(name, ".trc", plain);
        status = cti_names_intern(&found, plain, &index);
    }
    const char *name = NULL;
    if (status == CTI_SUCCESS) status = cti_tau_folder_choose(folder, &found, input->catalog, &name);
    cti_names_free(&found);
    CTI_TRY(status);
    return open_merged(input, folder, name);
}

static int find_input(trace_input *input, const cti_tau_folder *folder)
{
    input->folder = input->catalog->input.path = folder->path;
    const char *chosen = folder->chosen;
    if (!chosen || cti_tau_matches(THREAD_PREFIX ".*.*.*.trc?(.gz)", chosen) ||
        cti_tau_matches(NODE_EDF_PATTERN, chosen))
        CTI_TRY(cti_tau_folder_threads(folder, THREAD_PREFIX, ".trc", input->catalog, &input->threads));
    if (input->threads.count > 0) return open_threads(input, folder);
    if (!chosen) return find_merged(input, folder);
    return cti_tau_matches(NODE_EDF_PATTERN, chosen) ? CTI_ERR_NOT_FOUND : open_merged(input, folder, chosen);
}

static void close_input(void *state)
{
    trace_input *input = state;
    free(input->threads.items);
    cti_tau_merged_trace_close(&input->merged);
    cti_tau_edf_release(input->cached_edf);
    free(input);
}

static int open_input(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state)
{
    (void)decoder;
    trace_input *input = calloc(1, sizeof *input);
    if (!input) return CTI_OUT_OF_MEMORY();
    input->catalog = catalog;
    catalog->input.ticks_per_second = CTI_TAU_TICKS_PER_SECOND;
    catalog->input.start = UINT64_MAX;
    cti_tau_folder folder;
    int status = cti_tau_folder_list(path, "*.@(trc|edf)?(.gz)", catalog, &folder);
    if (status == CTI_SUCCESS) status = find_input(input, &folder);
    if (status == CTI_SUCCESS) status = describe(input);
    free(folder.names.items);
    if (catalog->input.start > catalog->input.end) catalog->input.start = catalog->input.end;
    if (status == CTI_SUCCESS)
        *state = input;
    else
        close_input(input);
    return status;
}

static uint64_t location_size(void *state, size_t location)
{
    const trace_input *input = state;
    if (input->merged.path) return input->merged.threads.items[location].bytes;
    cti_tau_path path;
    thread_file_path(input, location, path);
    return cti_tau_file_size(path);
}

static void close_events(void *state)
{
    cti_tau_events *events = state;
    if (events->merged) cti_tau_merged_trace_release(events->merged, &events->records);
    cti_tau_records_close(&events->records);
    cti_tau_edf_release(events->edf);
    free(events);
}

static int find_counter(const trace_input *input, size_t metric, size_t position, cti_tau_events *events)
{
    if (metric == 0) return CTI_SUCCESS;
    const char *name = input->catalog->metrics.items[metric].name;
    events->counters[position] = cti_names_find(&events->edf->counters, name);
    events->counted |= 1U << position;
    if (events->counters[position] != CTI_ABSENT) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_FORMAT, "%s: this node did not measure %s", events->edf->path, name);
}

static int start_events(trace_input *input, const cti_request *request, cti_tau_events *events)
{
    CTI_TRY(load_edf(input, request->location));
    events->edf = input->cached_edf;
    events->edf->references++;
    events->what = request->what;
    events->location = request->location;
    CTI_TRY(find_counter(input, request->metric, 0, events));
    for (size_t i = 0; i < request->other_count; i++)
        CTI_TRY(find_counter(input, request->other_metrics[i], i + 1, events));
    const char *host = cti_tau_metadata_host(&events->edf->metadata);
    if (!input->merged.path)
        CTI_TRY(cti_catalog_keep_text(input->catalog, &input->catalog->locations.items[request->location].node, host));

    if (input->merged.path) {
        events->path = input->merged.path;
        events->merged = &input->merged;
        events->node = (uint16_t)input->catalog->locations.items[request->location].rank;
        return cti_tau_merged_trace_acquire(&input->merged, request->location, request->many_open, &events->records);
    }
    cti_tau_path path;
    thread_file_path(input, request->location, path);
    const int node = input->threads.items[request->location].node;
    CTI_TRY(cti_tau_records_open(path, node, request->many_open, &events->records));
    events->path = events->records.file.path;
    events->node = (uint16_t)node;
    return CTI_SUCCESS;
}

static int open_events(void *state, const cti_request *request, void **events)
{
    cti_tau_events *made = calloc(1, sizeof *made);
    if (!made) return CTI_OUT_OF_MEMORY();
    const int status = start_events(state, request, made);
    if (status == CTI_SUCCESS)
        *events = made;
    else
        close_events(made);
    return status;
}

const cti_format cti_tau_trace_format = {
    .name = "tau-trace",
    .looks_for = "a TAU trace (" THREAD_PREFIX ".N.C.T.trc or " MERGED_NAME ")",
    .defines_regions_by_location = true,
    .open = open_input,
    .close = close_input,
    .size = location_size,
    .open_events = open_events,
    .advance = cti_tau_events_advance,
    .close_events = close_events,
};
