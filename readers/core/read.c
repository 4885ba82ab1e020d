/* Reading one location. */
#include "readers/core/location_reader.h"

#include "cti/interrupt.h"

#include <stdlib.h>

enum { BYTES_BETWEEN_PROGRESS = 1 << 20 };

static int join_other_metrics(CTI_Reader reader, const cti_other_metrics *others)
{
    cti_profile_rows rows[CTI_MAX_SELECTED_METRICS] = {0};
    cti_row_list lists[CTI_MAX_SELECTED_METRICS];
    cti_longest_calls unused = {0};
    int status = CTI_SUCCESS;
    for (size_t i = 0; i < others->count && status == CTI_SUCCESS; i++) {
        status = cti_stack_profile(&others->items[i].stack, &rows[i], &unused);
        lists[i] = (cti_row_list){rows[i].items, rows[i].count};
    }
    if (status == CTI_SUCCESS) status = cti_join_rows(&reader->joined, &reader->catalog, lists, &reader->summary);
    for (size_t i = 0; i < others->count; i++) free(rows[i].items);
    free(unused.items);
    return status;
}

static int summarise(CTI_Reader reader, const cti_location_reader *source)
{
    const cti_sink *sink = &source->sink;
    reader->rows.count = reader->counts.count = 0;
    if (sink->what & CTI_READ_PROFILE)
        CTI_TRY(cti_stack_profile(cti_location_reader_calls(source), &reader->rows, &reader->longest));
    for (size_t kind = 0; kind < sink->counts.count; kind++)
        if (sink->counts.items[kind].count) CTI_TRY(CTI_ARRAY_PUSH(&reader->counts, sink->counts.items[kind]));
    reader->summary = (CTI_Location_summary){
        .damage = source->damage ? source->damage : reader->catalog.damage,
        .unreadable = source->damage && !sink->has_events,
        .rows = reader->rows.items,
        .row_count = reader->rows.count,
        .counts = reader->counts.items,
        .count_count = reader->counts.count,
        .first_time = cti_location_reader_span(source).first,
        .last_time = cti_location_reader_span(source).last,
        .has_clock_offsets = sink->has_clock_offsets,
        .longest = reader->longest.items,
        .overlap = source->within ? 0 : sink->overlaps.time,
    };
    reader->summary.duration =
        source->within ? source->within->duration : reader->summary.last_time - reader->summary.first_time;
    return sink->others.count ? join_other_metrics(reader, &sink->others) : CTI_SUCCESS;
}

static int find_overlap_from(CTI_Reader reader, size_t location, uint64_t first, uint64_t *overlap)
{
    cti_location_reader source;
    int status = cti_location_reader_open(&source, reader, location, CTI_READ_PROFILE | CTI_READ_AHEAD, false);
    source.sink.window.first = first;
    if (first > 0) source.sink.phase = CTI_BEFORE_WINDOW;
    while (status == CTI_SUCCESS && source.events) status = cti_location_reader_next(&source);
    *overlap = source.sink.overlaps.time;
    cti_location_reader_close(&source);
    return status;
}

/* Only a leave after the window tells whether a call that a repair closed still ran at its end. */
static int complete_overlap(CTI_Reader reader, const cti_location_reader *source)
{
    const cti_sink *sink = &source->sink;
    if (!sink->overlaps.cut.count || sink->phase != CTI_AFTER_WINDOW || !(sink->what & CTI_READ_PROFILE) ||
        sink->by_counter || source->within || sink->window.last == UINT64_MAX)
        return CTI_SUCCESS;
    uint64_t from_start = 0;
    uint64_t from_end = 0;
    CTI_TRY(find_overlap_from(reader, source->location, sink->window.first, &from_start));
    CTI_TRY(find_overlap_from(reader, source->location, sink->window.last + 1, &from_end));
    reader->summary.overlap = from_start - from_end;
    return CTI_SUCCESS;
}

static int read_batches(cti_location_reader *source, CTI_Record_callback *callback, void *arg)
{
    const cti_sink *sink = &source->sink;
    for (uint64_t reported = 0; source->events;) {
        CTI_TRY(cti_location_reader_next(source));
        if (callback && sink->records.count)
            CTI_TRY(callback(source->location, sink->records.items, sink->records.count, arg));
        if (sink->position < reported + BYTES_BETWEEN_PROGRESS) continue;
        reported = sink->position;
        cti_reader_report_progress(source->reader, 0, reported);
    }
    return CTI_SUCCESS;
}

static int read_trace(CTI_Reader reader, size_t location, unsigned what, CTI_Record_callback *callback, void *arg)
{
    const unsigned allowed = CTI_READ_PROFILE | CTI_READ_COUNTS | CTI_READ_NO_FAULTS | CTI_READ_ENDS | CTI_READ_WHOLE |
                             (callback ? CTI_READ_RECORDS : 0);
    cti_location_reader source;
    int status = cti_location_reader_open(&source, reader, location, what & allowed, false);
    if (status == CTI_SUCCESS) status = read_batches(&source, callback, arg);
    if (status == CTI_SUCCESS) status = summarise(reader, &source);
    if (status == CTI_SUCCESS) status = complete_overlap(reader, &source);
    cti_location_reader_close(&source);
    return status;
}

static int join_profiles(CTI_Reader reader, const cti_request *request)
{
    cti_row_list lists[CTI_MAX_SELECTED_METRICS];
    for (size_t i = 0; i < request->other_count; i++) {
        CTI_Location_summary *other = &request->others[i];
        other->damage = reader->summary.damage;
        CTI_TRY(cti_cut_profile(reader, request->other_metrics[i], request->what, &reader->parts[i + 1], other));
        lists[i] = (cti_row_list){other->rows, other->row_count};
        reader->summary.invalid_values += other->invalid_values;
    }
    return cti_join_rows(&reader->joined, &reader->catalog, lists, &reader->summary);
}

static int read_profile(CTI_Reader reader, size_t location, unsigned what)
{
    const CTI_Input *input = &reader->catalog.input;
    CTI_Location_summary others[CTI_MAX_SELECTED_METRICS];
    const cti_request request = {location,
                                 input->metric,
                                 what,
                                 .other_metrics = input->selected_metrics + 1,
                                 .other_count = what & CTI_READ_PROFILE ? input->selected_metric_count - 1 : 0,
                                 .others = others};
    for (size_t i = 0; i < request.other_count; i++) others[i] = (CTI_Location_summary){0};
    CTI_Location_summary *summary = &reader->summary;
    *summary = (CTI_Location_summary){0};
    CTI_TRY(CTI_Interrupt_poll());
    const int status = reader->format->read_profile(reader->state, &request, summary);
    CTI_TRY(cti_reader_note_damage(reader, location, status, &summary->damage));
    summary->unreadable =
        summary->damage && !summary->row_count && !summary->path_count && !summary->peer_count && !summary->tree_count;
    reader->read_something |= !summary->unreadable;
    CTI_TRY(cti_cut_profile(reader, request.metric, what, &reader->parts[0], summary));
    if (request.other_count) CTI_TRY(join_profiles(reader, &request));
    const cti_location_faults found = {.repairs.invalid_values = summary->invalid_values};
    return summary->invalid_values ? cti_reader_note_faults(reader, location, &found) : CTI_SUCCESS;
}

int CTI_Reader_read(CTI_Reader reader, size_t location, unsigned what, CTI_Record_callback *callback, void *arg,
                    const CTI_Location_summary **summary)
{
    CTI_READER_REQUIRE(reader);
    CTI_TRY(cti_reader_check_index(__func__, "location", location, reader->catalog.locations.count));
    if (reader->reading) return CTI_FAIL(CTI_ERR_STATE, "CTI_Reader_read: called from inside a read");
    reader->reading = true;
    const int status = reader->catalog.input.has_records ? read_trace(reader, location, what, callback, arg)
                                                         : read_profile(reader, location, what);
    reader->reading = false;
    CTI_TRY(status);
    if (reader->progress.callback) cti_reader_report_progress(reader, cti_reader_weight(reader, location), 0);
    if (summary) *summary = &reader->summary;
    return CTI_SUCCESS;
}
