/* "user-events": the statistics of a profile's user events. */
#include "analysis/flat/flat.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    CTI_Profile profile;
    CTI_ARRAY(CTI_User_event_values) values;
    CTI_Statistics statistics;
} UserEvents;

static int begin(Run *run, void *state)
{
    if (run_has_phase(run))
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s: user events are totals of the whole run, and have no phases",
                        run->input->path);
    (void)run;
    return CTI_Profile_create(&(CTI_Profile_options){.streaming = true}, &((UserEvents *)state)->profile);
}

static int add_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    UserEvents *events = state;
    events->values.count = 0;
    for (size_t i = 0; i < summary->user_event_count; i++) {
        const CTI_User_event_row *row = &summary->user_events[i];
        if (row->count < 1 || !run_shows(run, row->name)) continue;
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

static int merge(Run *run, void *state)
{
    UserEvents *events = state;
    return CTI_Statistics_reduce(events->profile, run->group, 0, &events->statistics);
}

static int publish(Run *run, void *state)
{
    CTI_Statistics statistics = run->round ? run->round->statistics : ((UserEvents *)state)->statistics;
    CTI_Table table =
        RUN_TABLE(run, "user-events", TEXT("user_event"), COUNT("locations"), COUNT("count"), NUMBER("min"),
                  NUMBER("mean"), NUMBER("max"), NUMBER("stddev"), LOCATION("min_location"), LOCATION("max_location"),
                  TEXT("min_location_label"), TEXT("max_location_label"));
    for (size_t i = 0; i < CTI_Statistics_user_event_count(statistics); i++) {
        const CTI_User_event_statistics *event = CTI_Statistics_user_event(statistics, i);
        TABLE_ROW(table, cell_text(event->name), cell_integer(event->locations), cell_amount(event->count),
                  cell_real(event->min), cell_real(event->mean), cell_real(event->max), cell_real(event->stddev),
                  cell_location(run, event->min_location), cell_location(run, event->max_location),
                  cell_label(run, event->min_location), cell_label(run, event->max_location));
    }
    return CTI_SUCCESS;
}

static void free_events(void *state)
{
    UserEvents *events = state;
    (void)CTI_Statistics_free(&events->statistics);
    (void)CTI_Profile_free(&events->profile);
    free(events->values.items);
}

MODULE(user_events_module, "user-events", .state_size = sizeof(UserEvents), .reads = CTI_READ_PROFILE, .begin = begin,
       .end_location = add_location, .merge = merge, .publish = publish, .free = free_events);
