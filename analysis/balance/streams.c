/* "streams": how long each GPU stream is busy and idle. */
#include "analysis/balance/findings.h"

/* Exclusive times never overlap, so activities that run at once count once. */
static double busy_time(const Load *load)
{
    return load_total(load->time) + load->overlap - load->time[CTI_CLASS_IDLE] - load->time[CTI_CLASS_DEVICE_WAIT];
}

static int begin(Run *run, void *state)
{
    (void)state;
    if (run->scale.ticks_per_second) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "busy and idle are times, but %s is a count", run->metric->name);
}

static int publish(Run *run, void *state)
{
    (void)state;
    const Balance *balance = run_state(run, &balance_module);
    CTI_Table table = RUN_TABLE(run, "streams", LOCATION("location"), AMOUNT("busy"), AMOUNT("idle"), SHARE("share"),
                                TEXT("location_label"), INDEX("rank"));
    size_t next = 0; /* among the loads, which leave out streams that ran nothing */
    for (size_t location = 0; location < run->input->location_count; location++) {
        const bool ran = next < balance->loads.count && balance->loads.items[next].location == location;
        const double busy = ran ? busy_time(&balance->loads.items[next++]) : 0;
        if (!run_location(run, location)->selected || run_location(run, location)->kind != CTI_LOCATION_GPU) continue;
        TABLE_ROW(table, cell_location(run, location), cell_value(busy), cell_value(balance->run_length - busy),
                  cell_real(busy / balance->run_length), cell_label(run, location), cell_rank(run, location));
    }
    return CTI_SUCCESS;
}

MODULE(streams_module, "streams", .needs = {&balance_module}, .begin = begin, .publish = publish);

void find_idle_streams(const Evidence *evidence)
{
    Run *run = evidence->run;
    const Balance *balance = evidence->balance;
    const Load *busiest = NULL;
    for (const Load *load = balance->loads.items; load < balance->loads.items + balance->loads.count; load++)
        if (run_location(run, load->location)->kind == CTI_LOCATION_GPU &&
            (!busiest || busy_time(load) > busy_time(busiest)))
            busiest = load;
    if (!busiest || balance->kinds[CTI_LOCATION_GPU].cut_short) return;
    const double share = 1 - busy_time(busiest) / balance->run_length;
    if (share <= SUBSTANTIAL) return;
    const char *text =
        run_format(run, "%s (%s) is idle for %s of the run",
                   run->selected[CTI_LOCATION_GPU] > 1 ? "Even the busiest GPU stream" : "The GPU stream",
                   run_label(run, busiest->location), percent_text(share).text);
    run_add_finding(run, (Finding){"streams", text, .share = cell_real(share), .share_of = "the run", .kind = "gpu",
                                   .location = cell_location(run, busiest->location)});
}
