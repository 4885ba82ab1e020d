/* "streams": how long each GPU stream is busy and idle. */
#include "analysis/balance/findings.h"

#include <math.h>
#include <stdlib.h>

/* A stream of which something could be read. */
typedef struct {
    size_t location;
    double busy;
    bool is_cut_short; /* by damage, so that its idle time is unknown */
} Stream;

typedef CTI_ARRAY(Stream) Streams; /* this rank's; once merged, all in order on rank 0 */

/* Exclusive times never overlap, so activities that run at once count once. */
static int add_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    if (run_location(run, location)->kind != CTI_LOCATION_GPU) return CTI_SUCCESS;
    const ClassTimes times = balance_classes(run, location, summary);
    const long double busy =
        times.total + summary->overlap - times.time[CTI_CLASS_IDLE] - times.time[CTI_CLASS_DEVICE_WAIT];
    return CTI_ARRAY_PUSH((Streams *)state, (Stream){location, (double)busy, summary->damage != NULL});
}

static int merge(Run *run, void *state)
{
    return RUN_GATHER(run, (Streams *)state);
}

static void free_streams(void *state)
{
    free(((Streams *)state)->items);
}

MODULE(busy_streams_module, "busy-streams", .state_size = sizeof(Streams), .reads = CTI_READ_PROFILE,
       .end_location = add_location, .merge = merge, .free = free_streams);

static int begin(Run *run, void *state)
{
    (void)state;
    if (run->input->within)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "busy and idle times cannot go with --within, since the input does not "
                                             "say for which calls a stream works; use --from and --to");
    if (run->scale.ticks_per_second) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "busy and idle are times, but %s is a count", run->metric->name);
}

static int publish(Run *run, void *state)
{
    (void)state;
    const Streams *streams = run_state(run, &busy_streams_module);
    const double run_length = ((const Balance *)run_state(run, &balance_module))->run_length;
    CTI_Table table = RUN_TABLE(run, "streams", LOCATION("location"), AMOUNT("busy"), AMOUNT("idle"), SHARE("share"),
                                TEXT("location_label"), INDEX("rank"));
    for (size_t i = 0; i < streams->count; i++) {
        const Stream *own = &streams->items[i];
        /* In a window, an activity that a repair closed may run before the first selected event. */
        const double length = fmax(run_length, own->busy);
        const Cell none = {0};
        TABLE_ROW(table, cell_location(run, own->location), cell_value(own->busy),
                  own->is_cut_short ? none : cell_value(length - own->busy),
                  own->is_cut_short ? none : cell_real(own->busy / length), cell_label(run, own->location),
                  cell_rank(run, own->location));
    }
    return CTI_SUCCESS;
}

MODULE(streams_module, "streams", .needs = {&balance_module, &busy_streams_module}, .begin = begin, .publish = publish);

void find_idle_streams(const Evidence *evidence)
{
    Run *run = evidence->run;
    const Streams *streams = run_state(run, &busy_streams_module);
    if (run->input->within || !streams->count || streams->count < run->selected[CTI_LOCATION_GPU]) return;
    const Stream *busiest = streams->items;
    for (const Stream *next = streams->items; next < streams->items + streams->count; next++) {
        if (next->is_cut_short) return;
        if (next->busy > busiest->busy) busiest = next;
    }
    const double share = 1 - busiest->busy / evidence->balance->run_length;
    if (busiest->busy == 0 || share <= SUBSTANTIAL) return;
    const char *text = run_format(run, "%s (%s) is idle for %s of the run",
                                  streams->count > 1 ? "Even the busiest GPU stream" : "The GPU stream",
                                  run_label(run, busiest->location), percent_text(share).text);
    run_add_finding(run, (Finding){"streams", text, .share = cell_real(share), .share_of = "the run", .kind = "gpu",
                                   .location = cell_location(run, busiest->location)});
}
