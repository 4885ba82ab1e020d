#include "readers/tau/merged_trace.h"

#include <stdlib.h>

enum { CACHE_BYTES = 32 << 20 };

typedef int record_visitor(cti_tau_merged_trace *trace, uint32_t thread, const unsigned char *bytes);

static int visit_records(cti_tau_merged_trace *trace, cti_tau_records *records, record_visitor *visit)
{
    for (;;) {
        const unsigned char *next;
        const unsigned char *end;
        CTI_TRY(cti_tau_records_next(records, &next, &end));
        if (next == end) return CTI_SUCCESS;
        for (; next < end; next += records->layout.size)
            CTI_TRY(visit(trace, cti_tau_record_decode(next, records->layout).thread, next));
    }
}

static bool is_message(const cti_tau_merged_trace *trace, const unsigned char *bytes)
{
    const size_t index =
        cti_map_get(&trace->edf->event_of_id, (uint64_t)cti_tau_record_decode(bytes, trace->layout).event);
    if (index == CTI_ABSENT) return false;
    const cti_tau_event_kind kind = trace->edf->events.items[index].kind;
    return kind == CTI_TAU_EVENT_SEND || kind == CTI_TAU_EVENT_RECEIVE;
}

static int count_record(cti_tau_merged_trace *trace, uint32_t thread, const unsigned char *bytes)
{
    size_t index = cti_map_get(&trace->location_of_thread, thread);
    if (index == CTI_ABSENT) {
        index = trace->threads.count;
        CTI_TRY(CTI_ARRAY_PUSH(&trace->threads, (cti_tau_merged_thread){.id = thread}));
        CTI_TRY(cti_map_put(&trace->location_of_thread, thread, index));
    }
    cti_tau_merged_thread *counted = &trace->threads.items[index];
    counted->bytes += trace->layout.size;
    counted->ran = counted->ran || !is_message(trace, bytes);
    return CTI_SUCCESS;
}

/* Threads that ran come first. */
static int compare_threads(const void *a, const void *b)
{
    const cti_tau_merged_thread *left = a;
    const cti_tau_merged_thread *right = b;
    if (left->ran != right->ran) return right->ran - left->ran;
    return (left->id > right->id) - (left->id < right->id);
}

/* A one-sided operation names its target's node with its origin's thread number, and no such thread need exist. Its
 * messages go to the node's first location, or to the very first if the node has none. */
static int assign_absent_threads(cti_tau_merged_trace *trace, size_t location_count)
{
    cti_tau_merged_thread *threads = trace->threads.items;
    for (size_t i = location_count, first = 0; i < trace->threads.count; i++) {
        const uint32_t node = threads[i].id >> 16;
        while (first < location_count && threads[first].id >> 16 < node) first++;
        const size_t holder = first < location_count && threads[first].id >> 16 == node ? first : 0;
        threads[holder].bytes += threads[i].bytes;
        CTI_TRY(cti_map_put(&trace->location_of_thread, threads[i].id, holder));
    }
    trace->has_absent_threads = location_count < trace->threads.count;
    trace->threads.count = location_count;
    return CTI_SUCCESS;
}

static int index_threads(cti_tau_merged_trace *trace, cti_tau_records *records, cti_catalog *catalog)
{
    trace->layout = records->layout;
    CTI_TRY(visit_records(trace, records, count_record));
    trace->file_size = records->file.size;
    int status = cti_file_verify(&records->file);
    if (status == CTI_ERR_FORMAT) status = cti_catalog_keep_text(catalog, &trace->damage, CTI_Error_message());
    CTI_TRY(status);

    qsort(trace->threads.items, trace->threads.count, sizeof *trace->threads.items, compare_threads);
    size_t count = 0;
    for (; count < trace->threads.count && trace->threads.items[count].ran; count++) {
        const uint32_t id = trace->threads.items[count].id;
        CTI_TRY(cti_map_put(&trace->location_of_thread, id, count));
        CTI_TRY(cti_tau_add_location((cti_tau_thread){(int)(id >> 16), 0, (int)(id & UINT16_MAX)}, catalog));
    }
    CTI_TRY(assign_absent_threads(trace, count));
    return cti_tau_records_span(records, &catalog->input.start, &catalog->input.end);
}

int cti_tau_merged_trace_open(const char *path, const cti_tau_edf *edf, cti_tau_merged_trace *trace)
{
    trace->path = path;
    trace->edf = edf;
    cti_tau_records records;
    int status = cti_tau_records_open(path, CTI_TAU_ANY_NODE, false, &records);
    if (status == CTI_SUCCESS) status = index_threads(trace, &records, edf->catalog);
    cti_tau_records_close(&records);
    return status;
}

void cti_tau_merged_trace_close(cti_tau_merged_trace *trace)
{
    free(trace->threads.items);
    cti_map_free(&trace->location_of_thread);
    free(trace->cache);
}

static bool is_cached(const cti_tau_merged_trace *trace, size_t location)
{
    return location >= trace->first_cached && location - trace->first_cached < trace->cached_count;
}

static int cache_record(cti_tau_merged_trace *trace, uint32_t thread, const unsigned char *bytes)
{
    const size_t location = cti_map_get(&trace->location_of_thread, thread);
    if (!is_cached(trace, location)) return CTI_SUCCESS;
    cti_tau_merged_thread *owner = &trace->threads.items[location];
    if (owner->cache_end - owner->cache_start == owner->bytes)
        return CTI_FAIL(CTI_ERR_FORMAT, "%s: the file changed while it was read", trace->path);
    memcpy(trace->cache + owner->cache_end, bytes, trace->layout.size);
    owner->cache_end += trace->layout.size;
    return CTI_SUCCESS;
}

static int fill_cache(cti_tau_merged_trace *trace, size_t first)
{
    size_t used = 0;
    size_t next = first;
    for (; next < trace->threads.count && trace->threads.items[next].bytes <= CACHE_BYTES - used; next++) {
        cti_tau_merged_thread *thread = &trace->threads.items[next];
        thread->cache_start = thread->cache_end = used;
        used += (size_t)thread->bytes;
    }
    trace->cached_count = 0;
    if (used == 0) return CTI_SUCCESS;
    free(trace->cache);
    trace->cache = malloc(used);
    if (!trace->cache) return CTI_OUT_OF_MEMORY();
    trace->first_cached = first;
    trace->cached_count = next - first;

    cti_tau_records records;
    int status = cti_tau_records_open(trace->path, CTI_TAU_ANY_NODE, false, &records);
    records.layout = trace->layout;
    if (status == CTI_SUCCESS) status = visit_records(trace, &records, cache_record);
    cti_tau_records_close(&records);
    if (status != CTI_SUCCESS) trace->cached_count = 0;
    return status;
}

int cti_tau_merged_trace_acquire(cti_tau_merged_trace *trace, size_t location, bool many_open, cti_tau_records *records)
{
    *records = (cti_tau_records){0};
    if (!is_cached(trace, location) && trace->cache_users == 0) CTI_TRY(fill_cache(trace, location));
    if (!is_cached(trace, location)) return cti_tau_records_open(trace->path, CTI_TAU_ANY_NODE, many_open, records);
    const cti_tau_merged_thread *thread = &trace->threads.items[location];
    records->layout = trace->layout;
    records->file.next = trace->cache + thread->cache_start;
    records->file.end = trace->cache + thread->cache_end;
    records->file.size = trace->file_size;
    trace->cache_users++;
    return CTI_SUCCESS;
}

void cti_tau_merged_trace_release(cti_tau_merged_trace *trace, cti_tau_records *records)
{
    if (!records->file.path && records->file.next) trace->cache_users--;
    cti_tau_records_close(records);
}
