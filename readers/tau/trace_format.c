#include "readers/core/format.h"

#include "readers/tau/events.h"
#include "readers/tau/merged_trace.h"

#include <fnmatch.h>
#include <stdlib.h>

#define THREAD_PREFIX "tautrace"
#define MERGED_NAME "tau.trc"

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
    if (input->merged_edf)
        (void)snprintf(path, sizeof path, "%s", input->merged_edf);
    else
        (void)snprintf(path, sizeof path, "%s/events.%d.edf", input->folder, input->threads.items[location].node);
    if (input->cached_edf && strcmp(input->cached_edf->path, path) == 0) return CTI_SUCCESS;
    cti_tau_edf_release(input->cached_edf);
    input->cached_edf = NULL;
    return cti_tau_edf_load(path, input->catalog, &input->cached_edf);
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

static int open_threads(trace_input *input)
{
    CTI_Input *about = &input->catalog->input;
    about->path = input->folder;
    about->summary = "TAU trace (" THREAD_PREFIX ".*.trc)";
    CTI_TRY(cti_tau_add_locations(&input->threads, input->catalog));
    for (size_t i = 0; i < input->threads.count; i++) {
        cti_tau_path path;
        cti_tau_records records;
        thread_file_path(input, i, path);
        int status = cti_tau_records_open(path, input->threads.items[i].node, true, &records);
        if (status == CTI_SUCCESS) status = cti_tau_records_span(&records, &about->start, &about->end);
        cti_tau_records_close(&records);
        if (status == CTI_ERR_MEMORY) return status; /* damage is reported when the file is read */
    }
    return CTI_SUCCESS;
}

/* name is that of the .trc or of the .edf. */
static int open_merged(trace_input *input, const cti_tau_folder *folder, const char *name)
{
    cti_catalog *catalog = input->catalog;
    const int stem = (int)(strlen(name) - strlen(".trc"));
    CTI_TRY(cti_catalog_keep(catalog, &catalog->input.path, "%s/%.*s.trc", folder->path, stem, name));
    CTI_TRY(cti_catalog_keep(catalog, &input->merged_edf, "%s/%.*s.edf", folder->path, stem, name));
    if (!cti_tau_folder_has(folder, basename(input->merged_edf)) && cti_tau_folder_has(folder, "tau.edf"))
        CTI_TRY(cti_catalog_keep(catalog, &input->merged_edf, "%s/tau.edf", folder->path));
    catalog->input.summary = "merged TAU trace";
    return cti_tau_merged_trace_open(catalog->input.path, catalog, &input->merged);
}

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

/* A merged trace is tau.trc, or else any .trc file that has an .edf file beside it. */
static int find_merged(trace_input *input, const cti_tau_folder *folder)
{
    if (cti_tau_folder_has(folder, MERGED_NAME)) return open_merged(input, folder, MERGED_NAME);
    cti_names found = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0, index; status == CTI_SUCCESS && i < folder->names.count; i++) {
        const char *name = folder->names.items[i];
        if (!matches("*.trc", name)) continue;
        cti_tau_path edf;
        (void)snprintf(edf, sizeof edf, "%.*s.edf", (int)(strlen(name) - strlen(".trc")), name);
        if (cti_tau_folder_has(folder, edf) || cti_tau_folder_has(folder, "tau.edf"))
            status = cti_names_intern(&found, name, &index);
    }
    const char *name = NULL;
    if (status == CTI_SUCCESS) status = cti_tau_folder_choose(folder, &found, input->catalog, &name);
    cti_names_free(&found);
    CTI_TRY(status);
    return open_merged(input, folder, name);
}

static int find_input(trace_input *input, const cti_tau_folder *folder)
{
    input->folder = folder->path;
    const char *chosen = folder->chosen;
    if (!chosen || matches(THREAD_PREFIX ".*.*.*.trc", chosen) || matches("events.?(-)+([0-9]).edf", chosen))
        CTI_TRY(cti_tau_folder_threads(folder, THREAD_PREFIX, ".trc", &input->threads));
    if (input->threads.count > 0) return open_threads(input);
    if (!chosen) return find_merged(input, folder);
    return matches("*.@(trc|edf)", chosen) ? open_merged(input, folder, chosen) : CTI_ERR_NOT_FOUND;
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
    int status = cti_tau_folder_list(path, catalog, &folder);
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

static int start_events(trace_input *input, const cti_request *request, cti_tau_events *events)
{
    CTI_TRY(load_edf(input, request->location));
    events->edf = input->cached_edf;
    events->edf->references++;
    events->what = request->what;
    const char *metric = input->catalog->metrics.items[request->metric].name;
    events->counter = request->metric == 0 ? CTI_ABSENT : cti_names_find(&events->edf->counters, metric);
    if (request->metric != 0 && events->counter == CTI_ABSENT)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: this node did not measure %s", events->edf->path, metric);

    if (input->merged.path) {
        events->path = input->merged.path;
        events->merged = &input->merged;
        events->thread = input->merged.threads.items[request->location].id;
        return cti_tau_merged_trace_acquire(&input->merged, request->location, request->many_open, &events->records);
    }
    cti_tau_path path;
    thread_file_path(input, request->location, path);
    const int node = input->threads.items[request->location].node;
    CTI_TRY(cti_tau_records_open(path, node, request->many_open, &events->records));
    events->path = events->records.file.path;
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
    .open = open_input,
    .close = close_input,
    .size = location_size,
    .open_events = open_events,
    .advance = cti_tau_events_advance,
    .close_events = close_events,
};
