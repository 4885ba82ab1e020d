#include "readers/core/location_reader.h"

#include <stdlib.h>

static int link_threads(CTI_Reader reader)
{
    const size_t count = reader->catalog.locations.count;
    size_t *next = malloc(count * sizeof *next);
    cti_map first_by_rank = {0};
    int status = next ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    for (size_t i = 0; next && i < count && status == CTI_SUCCESS; i++) {
        const CTI_Location *location = &reader->catalog.locations.items[i];
        const size_t first = cti_map_get(&first_by_rank, (uint64_t)location->rank);
        next[i] = i;
        if (location->kind == CTI_LOCATION_METRIC) continue;
        if (first == CTI_ABSENT) {
            status = cti_map_put(&first_by_rank, (uint64_t)location->rank, i);
        } else {
            next[i] = next[first];
            next[first] = i;
        }
    }
    cti_map_free(&first_by_rank);
    if (status == CTI_SUCCESS)
        reader->lookahead.next_thread = next;
    else
        free(next);
    return status;
}

int cti_next_thread(CTI_Reader reader, size_t location, size_t *next)
{
    if (!reader->lookahead.next_thread) CTI_TRY(link_threads(reader));
    *next = reader->lookahead.next_thread[location];
    return CTI_SUCCESS;
}

static int visit_records(cti_location_reader *source, cti_lookahead_visitor *visit, void *arg)
{
    const cti_sink *sink = &source->sink;
    while (source->events) {
        CTI_TRY(cti_location_reader_next(source));
        for (size_t i = 0; i < sink->records.count; i++)
            CTI_TRY(visit(arg, source->location, &sink->records.items[i], &sink->details.items[i]));
    }
    return visit(arg, source->location, NULL, NULL);
}

int cti_look_at_process(CTI_Reader reader, size_t location, unsigned what, cti_lookahead_visitor *visit, void *arg)
{
    size_t thread = location;
    do {
        cti_location_reader source;
        int status = cti_location_reader_open(&source, reader, thread, what | CTI_READ_AHEAD | CTI_READ_DETAILS, false);
        if (status == CTI_SUCCESS) status = visit_records(&source, visit, arg);
        cti_location_reader_close(&source);
        CTI_TRY(status);
        CTI_TRY(cti_next_thread(reader, thread, &thread));
    } while (thread != location);
    return CTI_SUCCESS;
}

void cti_lookahead_free(cti_lookahead *lookahead)
{
    free(lookahead->next_thread);
    cti_map_free(&lookahead->ranks_with_known_sends);
    cti_map_free(&lookahead->ranks_with_known_tasks);
    cti_map_free(&lookahead->cancelled_sends);
    cti_map_free(&lookahead->moved_tasks);
}
