/* A merged trace, in which all threads' records are interleaved.
 *
 * Reading one thread means passing over the whole file. So that many small threads do not cost a pass each, one pass
 * copies the records of as many of the following threads as fit a bounded cache. */
#ifndef CTI_READERS_TAU_MERGED_TRACE_H
#define CTI_READERS_TAU_MERGED_TRACE_H

#include "readers/tau/edf.h"
#include "readers/tau/folder.h"
#include "readers/tau/records.h"

typedef struct {
    uint32_t id; /* as in cti_tau_record */
    bool ran;    /* it has other records than messages */
    uint64_t bytes;
    size_t cache_start, cache_end; /* while it is cached */
} cti_tau_merged_thread;

/* A zeroed one is empty. */
typedef struct {
    const char *path;
    const cti_tau_edf *edf;
    cti_tau_layout layout;
    uint64_t file_size;
    CTI_ARRAY(cti_tau_merged_thread) threads; /* one for each location */
    cti_map location_of_thread;
    bool has_absent_threads; /* whose messages some location holds */
    const char *damage;      /* to its compression, or NULL */
    unsigned char *cache;
    size_t first_cached, cached_count, cache_users;
} cti_tau_merged_trace;

/* Finds the threads, and makes them the locations of edf's catalog. path must last as long as the catalog. */
int cti_tau_merged_trace_open(const char *path, const cti_tau_edf *edf, cti_tau_merged_trace *trace);
void cti_tau_merged_trace_close(cti_tau_merged_trace *trace);

/* Whether a record with that thread field is one of the location's. */
static inline bool cti_tau_merged_trace_belongs(const cti_tau_merged_trace *trace, uint32_t thread, size_t location)
{
    return thread == trace->threads.items[location].id ||
           (trace->has_absent_threads && cti_map_get(&trace->location_of_thread, thread) == location);
}

/* Opens records among which are all of the location's. cti_tau_merged_trace_release ends them, after any result. */
int cti_tau_merged_trace_acquire(cti_tau_merged_trace *trace, size_t location, bool many_open,
                                 cti_tau_records *records);
void cti_tau_merged_trace_release(cti_tau_merged_trace *trace, cti_tau_records *records);

#endif
