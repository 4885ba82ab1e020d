/* "findings": sentences on what the time was spent on, and on what holds the run back. */
#include "analysis/balance/findings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A class below this share is left out of the sentence. */
static const double least_share = 0.0005;

/* Serial time and idle workers are the same thing if they agree this well. */
static const double agreement = 0.9;

Number percent_text(double share)
{
    Number number;
    const bool is_nearly_all = share >= 0.995 && share < 1 - least_share;
    (void)snprintf(number.text, sizeof number.text, "%.*f%%", share < 0.0995 || is_nearly_all, 100 * share);
    return number;
}

const CTI_Region_statistics *costliest_region(const Evidence *evidence, unsigned classes)
{
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (flat_kind(evidence->run, region) == CTI_LOCATION_CPU && classes >> run_class_of(evidence->run, region) & 1)
            return region;
    }
    return NULL;
}

/* Such as "CPU time", or "PAPI_TOT_CYC on GPUs". */
static const char *measure_of(const Run *run, CTI_Location_kind kind)
{
    static const char *const times[] = {"CPU time", "GPU time", "time on metric locations", "time on other locations"};
    static const char *const places[] = {"CPUs", "GPUs", "metric locations", "other locations"};
    return run->scale.ticks_per_second ? times[kind] : run_format(run, "%s on %s", run->metric->name, places[kind]);
}

static void find_classes(Run *run, CTI_Location_kind kind, LoadSum sum)
{
    const char *text = run_format(run, "%s of %s:", amount_text(run, sum.total).text, measure_of(run, kind));
    for (const char *separator = "";; separator = ",") {
        CTI_Class next = 0;
        for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each))
            if (sum.time[each] > sum.time[next]) next = each;
        if (sum.time[next] < least_share * sum.total) break;
        text = run_format(run, "%s%s %s %s", text, separator, percent_text(sum.time[next] / sum.total).text,
                          class_title(next));
        if (next == CTI_CLASS_COMPUTATION && sum.outside >= NOTICEABLE * sum.time[next] &&
            sum.outside >= least_share * sum.total)
            text = run_format(run, "%s (%s outside any region)", text, amount_text(run, sum.outside).text);
        sum.time[next] = 0;
    }
    run_add_finding(run, (Finding){"classes", text, .kind = CTI_Location_kind_name(kind)});
}

static void find_costliest(const Evidence *evidence, CTI_Location_kind kind)
{
    Run *run = evidence->run;
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (flat_kind(run, region) != kind) continue;
        const double share = CTI_Amount_to_double(region->exclusive.sum) / evidence->balance->kinds[kind].total;
        const char *text =
            run_format(run, "%s takes %s of %s, not counting what it calls", run_short_name(run, region->name),
                       percent_text(share).text, measure_of(run, kind));
        run_add_finding(run, (Finding){"cost", text, .share = cell_real(share), .share_of = measure_of(run, kind),
                                       .kind = CTI_Location_kind_name(kind), .region = region->name});
        return;
    }
}

/* `time` is a part of the total of some main threads. */
static void add_main_thread_finding(const Evidence *evidence, Finding finding, double time, const LoadSum *threads)
{
    Run *run = evidence->run;
    finding.share = cell_real(time / threads->total);
    finding.share_of = threads->locations > 1 ? "the main threads' time" : "the main thread's time";
    if (threads->locations < evidence->balance->main_threads.locations)
        finding.share_of =
            run_format(run, "%s on the %s with workers", finding.share_of, counted(threads->locations, "rank").text);
    finding.kind = "cpu";
    finding.text = run_format(run, "%s for %s of %s%s%s", finding.text, percent_text(finding.share.real).text,
                              finding.share_of, finding.region ? ", most of all in " : "",
                              finding.region ? run_short_name(run, finding.region) : "");
    run_add_finding(run, finding);
}

static void find_device_wait(const Evidence *evidence)
{
    const LoadSum *main_threads = &evidence->balance->main_threads;
    const double time = main_threads->time[CTI_CLASS_DEVICE_WAIT];
    if (time <= SUBSTANTIAL * main_threads->total) return;
    const CTI_Region_statistics *region = costliest_region(evidence, 1U << CTI_CLASS_DEVICE_WAIT);
    add_main_thread_finding(
        evidence,
        (Finding){"device", "The host waits for a device", cell_real(time), .region = region ? region->name : NULL},
        time, main_threads);
}

static double busy_time(const Load *load)
{
    return load_total(load->time) - load->time[CTI_CLASS_IDLE];
}

/* Sums up the main threads that have workers, and the time for which even the busiest of each one's is idle. */
static int sum_teams(const Evidence *evidence, LoadSum *main_threads, double *idle)
{
    const Load *loads = evidence->balance->loads.items;
    cti_map busiest = {0}; /* for each rank, an index of loads */
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < evidence->balance->loads.count && result == CTI_SUCCESS; i++) {
        const CTI_Location *location = run_location(evidence->run, loads[i].location);
        if (location->kind != CTI_LOCATION_CPU || is_main_thread(location)) continue;
        const size_t other = cti_map_get(&busiest, (uint64_t)location->rank);
        if (other == CTI_ABSENT || busy_time(&loads[i]) > busy_time(&loads[other]))
            result = cti_map_put(&busiest, (uint64_t)location->rank, i);
    }
    for (size_t i = 0; i < evidence->balance->loads.count; i++) {
        const CTI_Location *location = run_location(evidence->run, loads[i].location);
        const size_t worker = cti_map_get(&busiest, (uint64_t)location->rank);
        if (!is_main_thread(location) || worker == CTI_ABSENT) continue;
        main_threads->locations++;
        main_threads->total += load_total(loads[i].time);
        *idle += load_total(loads[i].time) - busy_time(&loads[worker]);
    }
    cti_map_free(&busiest);
    return result;
}

/* Time is serial if it is in regions that no worker runs, and workers are idle for as long. Where they are busy, the
 * main thread just has other work than they have. */
static int find_serial(Evidence *evidence)
{
    const Balance *balance = evidence->balance;
    const LoadSum *workers = &balance->workers;
    if (!workers->locations || balance->kinds[CTI_LOCATION_CPU].cut_short) return CTI_SUCCESS;
    /* The regions that workers run hold all of their time, and the rest of these regions' is the main threads'. */
    double shared = workers->time[CTI_CLASS_IDLE] - workers->total;
    const double in_no_region = balance->main_threads.outside + balance->main_threads.wrapped;
    const char *costliest = NULL;
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (flat_kind(evidence->run, region) != CTI_LOCATION_CPU) continue;
        const double time = CTI_Amount_to_double(region->exclusive.sum);
        if (balance_runs_on_workers(balance, region->name))
            shared += time;
        else if (!costliest && time > in_no_region && run_class_of(evidence->run, region) != CTI_CLASS_IDLE &&
                 !region_wraps_thread(region->name))
            costliest = region->name;
    }

    LoadSum main_threads = {0};
    double idle = 0;
    CTI_TRY(sum_teams(evidence, &main_threads, &idle));
    const double serial = main_threads.total - shared;
    const bool agree = main_threads.locations == balance->main_threads.locations &&
                       fmin(idle, serial) >= agreement * fmax(idle, serial);
    const double time = agree ? serial : idle;
    if (!main_threads.locations || time <= SUBSTANTIAL * main_threads.total) return CTI_SUCCESS;
    evidence->has_idle_workers = true;
    const Cell lost = cell_real(time * (double)workers->locations / (double)main_threads.locations);
    add_main_thread_finding(evidence,
                            (Finding){"serial",
                                      agree ? "Serial: worker threads are idle" : "Each worker thread is idle", lost,
                                      .region = agree ? costliest : NULL},
                            time, &main_threads);
    return CTI_SUCCESS;
}

static int find_all(Evidence *evidence)
{
    Run *run = evidence->run;
    CTI_TRY(flat_sort(run, SORT_EXCLUSIVE, &evidence->regions));
    if (run->scale.ticks_per_second && evidence->balance->run_length > 0) {
        CTI_TRY(find_serial(evidence));
        find_device_wait(evidence);
        CTI_TRY(find_late_rank(evidence));
        CTI_TRY(find_long_startup(evidence));
        CTI_TRY(find_imbalance(evidence));
        find_idle_streams(evidence);
        find_overhead(evidence);
    }
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        if (evidence->balance->kinds[kind].total <= 0) continue;
        find_classes(run, kind, evidence->balance->kinds[kind]);
        find_costliest(evidence, kind);
    }
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    (void)state;
    if (run->metric->combination != CTI_COMBINE_SUM) return CTI_SUCCESS;
    Evidence evidence = {.run = run, .balance = run_state(run, &balance_module)};
    const int result = find_all(&evidence);
    free((void *)evidence.regions.items);
    return result;
}

MODULE(findings_module, "findings", .needs = {&flat_module, &balance_module, &busy_streams_module},
       .takes_any_metric = true, .publish = publish);
