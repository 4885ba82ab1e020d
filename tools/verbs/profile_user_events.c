#include "cti/base/array.h"
#include "cti/statistics.h"
#include "tools/analysis/flat.h"
#include "tools/cli/result.h"
#include "tools/cli/shared.h"
#include "tools/verbs/profile.h"

#include <math.h>
#include <stdlib.h>

static const Column columns[] = {
    {"user_event", "User event", .meaning = AS_NAME}, {"locations", "Locations", AS_COUNT, .spare = 3},
    {"count", "Count", .meaning = AS_COUNT},          {"min", "Min", AS_AMOUNT, .spare = 1},
    {"mean", "Mean", .meaning = AS_AMOUNT},           {"max", "Max", .meaning = AS_AMOUNT},
    {"stddev", "Deviation", AS_AMOUNT, .spare = 4},   {"min_location", .meaning = AS_ID},
    {"max_location", "Max on", AS_ID, .spare = 2},    {0},
};

typedef struct {
    CTI_Profile profile;
    CTI_ARRAY(CTI_User_event_values) values;
} UserEvents;

static int add_location(size_t location, const CTI_Location_summary *summary, void *state)
{
    UserEvents *events = state;
    events->values.count = 0;
    for (size_t i = 0; i < summary->user_event_count; i++) {
        const CTI_User_event_row *row = &summary->user_events[i];
        if (row->count < 1 || !filter_keeps(&shared->filter, row->name)) continue;
        const double variance = row->min == row->max ? 0 : row->sum_of_squares / row->count - row->mean * row->mean;
        CTI_User_event_values values = {0,         (uint64_t)row->count,   row->min, row->max,
                                        row->mean, sqrt(fmax(variance, 0))};
        CTI_TRY(CTI_Profile_define_user_event(events->profile, row->name, &values.user_event));
        CTI_TRY(CTI_ARRAY_PUSH(&events->values, values));
    }
    return CTI_Profile_add(events->profile, &(CTI_Profile_location){.id = location,
                                                                    .user_events = events->values.items,
                                                                    .user_event_count = events->values.count});
}

static int print(const Input *input, CTI_Statistics statistics)
{
    const size_t count = CTI_Statistics_user_event_count(statistics);
    const size_t shown = cti_size_min(count, shared_row_limit(SIZE_MAX));
    Document document = result_open(input);
    document_table(&document, "user_events", columns);
    for (size_t i = 0; i < shown; i++) {
        const CTI_User_event_statistics *event = CTI_Statistics_user_event(statistics, i);
        document_row(&document,
                     (Cell[]){cell_text(event->name), cell_integer(event->locations), cell_amount(event->count),
                              cell_real(event->min), cell_real(event->mean), cell_real(event->max),
                              cell_real(event->stddev), cell_location(input, event->min_location),
                              cell_location(input, event->max_location)});
    }
    if (!count) document_say(&document, "There are no user events in what was selected.");
    result_note_cut(&document, shown, count, "user event");
    return result_close(input, &document);
}

int profile_user_events(Input *input)
{
    if (input->about->has_records)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "--user-events needs a TAU profile, but %s is a trace (%s)", input->path,
                        input->about->summary);
    input->scale.ticks_per_second = 0; /* each has a unit of its own */
    UserEvents events = {0};
    CTI_Statistics statistics = NULL;
    int result = CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &events.profile);
    if (result == CTI_SUCCESS)
        result = input_pass(input, &(Accumulator){CTI_READ_PROFILE, &events, NULL, add_location}, 1);
    result = flat_reduce(input, result, &events.profile, &statistics);
    free(events.values.items);
    if (!statistics) return result;
    result = print(input, statistics);
    (void)CTI_Statistics_free(&statistics);
    return result;
}
