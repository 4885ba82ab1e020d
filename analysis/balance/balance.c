#include "analysis/balance/balance.h"

#include "analysis/flat/flat.h"
#include "cti/collective.h"

#include <math.h>
#include <stdlib.h>

/* Exclusive times that are differences of stored ones leave about this share where they should be 0. */
static const double rounding = 1e-9;

ClassTimes balance_classes(const Run *run, size_t location, const CTI_Location_summary *summary)
{
    const bool is_main = is_main_thread(run_location(run, location));
    ClassTimes times = {0};
    for (size_t i = 0; i < summary->row_count; i++)
        times.time[region_class(&run->regions.items[summary->rows[i].region], is_main)] += summary->rows[i].exclusive;
    for (size_t i = 0; i < CLASS_SLOTS; i++) times.total += times.time[i];
    times.outside = run_outside(run, summary, times.total);
    if (is_main) {
        times.time[CTI_CLASS_COMPUTATION] += times.outside;
        times.total += times.outside;
    }
    return times;
}

double load_total(const double time[CLASS_SLOTS])
{
    double total = 0;
    for (size_t i = 0; i < CLASS_SLOTS; i++) total += time[i];
    return total;
}

static int add_location(Run *run, void *state, size_t index, const CTI_Location_summary *summary)
{
    if (!summary->row_count) return CTI_SUCCESS;
    Balance *balance = state;
    const CTI_Location *location = run_location(run, index);
    const ClassTimes times = balance_classes(run, index, summary);
    Load load = {index, summary->first_time - run_hidden_offset(run, index),
                 .outside = is_main_thread(location) ? (double)times.outside : 0,
                 .is_cut_short = summary->damage != NULL};
    for (const CTI_Profile_row *row = summary->rows; row < summary->rows + summary->row_count; row++)
        if (run->regions.items[row->region].wraps_thread) load.wrapped = (double)row->exclusive;
    for (size_t i = 0; i < CLASS_SLOTS; i++) load.time[i] = (double)times.time[i];
    CTI_TRY(CTI_ARRAY_RESERVE(&balance->loads, run->share_count));
    CTI_TRY(CTI_ARRAY_PUSH(&balance->loads, load));
    if (location->kind != CTI_LOCATION_CPU || is_main_thread(location)) return CTI_SUCCESS;

    CTI_TRY(CTI_ARRAY_RESERVE(&balance->ran_on_worker, run->regions.count));
    balance->ran_on_worker.count = run->regions.count;
    for (const CTI_Profile_row *row = summary->rows; row < summary->rows + summary->row_count; row++)
        if (row->exclusive > rounding * times.total &&
            region_class(&run->regions.items[row->region], false) != CTI_CLASS_IDLE)
            balance->ran_on_worker.items[row->region] = true;
    return CTI_SUCCESS;
}

static int gather_worker_regions(const Run *run, Balance *balance)
{
    cti_writer own = {0};
    for (size_t i = 0; i < balance->ran_on_worker.count; i++)
        if (balance->ran_on_worker.items[i]) cti_write_string(&own, run->regions.items[i].name);
    void *all = NULL;
    size_t size = 0;
    int result = CTI_Agree(run->group, own.status);
    if (result == CTI_SUCCESS) result = CTI_Gatherv_alloc(run->group, own.bytes.items, own.bytes.count, 0, &all, &size);
    for (cti_cursor names = {all, all ? size : 0, false}; names.left && result == CTI_SUCCESS;)
        result = cti_names_intern(&balance->worker_regions, cti_read_string(&names), &(size_t){0});
    free(own.bytes.items);
    free(all);
    return result;
}

static void add_load(LoadSum *sum, const Load *load)
{
    sum->locations++;
    sum->cut_short += load->is_cut_short;
    sum->outside += load->outside;
    sum->wrapped += load->wrapped;
    sum->total += load_total(load->time);
    for (size_t i = 0; i < CLASS_SLOTS; i++) sum->time[i] += load->time[i];
}

static int merge(Run *run, void *state)
{
    Balance *balance = state;
    CTI_TRY(RUN_GATHER(run, &balance->loads));

    for (size_t i = 0; i < balance->loads.count; i++) {
        const Load *load = &balance->loads.items[i];
        const CTI_Location *location = run_location(run, load->location);
        add_load(&balance->kinds[location->kind], load);
        if (location->kind == CTI_LOCATION_CPU)
            add_load(is_main_thread(location) ? &balance->main_threads : &balance->workers, load);
        if (location->kind != CTI_LOCATION_METRIC)
            balance->run_length = fmax(balance->run_length, load_total(load->time));
    }
    if (run->measures_clock) balance->run_length = (double)run_duration(run).integer;
    return run->threaded_ranks.count ? gather_worker_regions(run, balance) : CTI_SUCCESS;
}

static void free_balance(void *state)
{
    Balance *balance = state;
    free(balance->loads.items);
    free(balance->ran_on_worker.items);
    cti_names_free(&balance->worker_regions);
}

MODULE(balance_module, "balance", .state_size = sizeof(Balance), .reads = CTI_READ_PROFILE,
       .end_location = add_location, .merge = merge, .free = free_balance);

bool class_is_work(CTI_Class time_class)
{
    return time_class == CTI_CLASS_COMPUTATION || time_class == CTI_CLASS_IO || time_class == CTI_CLASS_DEVICE_WAIT;
}

double load_work(const double time[CLASS_SLOTS])
{
    double work = 0;
    for (int each = 0; each < CLASS_SLOTS; each++)
        if (class_is_work((CTI_Class)each)) work += time[each];
    return work;
}

bool balance_runs_on_workers(const Balance *balance, const char *region)
{
    return cti_names_find(&balance->worker_regions, region) != CTI_ABSENT;
}

/* Any rank could have shared a region that only main threads run. Teams and GPUs differ in size and purpose, so there
 * only those that ran it are compared. The region around threads mixes work with idle time if there are workers. */
RegionBalance balance_of_region(const Run *run, const CTI_Region_statistics *region)
{
    const Balance *balance = run_state(run, &balance_module);
    const CTI_Location_kind kind = flat_kind(run, region);
    const bool on_main_threads = kind == CTI_LOCATION_CPU && !balance_runs_on_workers(balance, region->name);
    RegionBalance result = {.peers = on_main_threads ? balance->main_threads.locations : region->locations};
    if (!run->scale.ticks_per_second || kind == CTI_LOCATION_METRIC || result.peers < region->locations ||
        !class_is_work(run_class_of(run, region)) || run->metric->combination != CTI_COMBINE_SUM)
        return result;
    result.mean = CTI_Amount_to_double(region->exclusive.sum) / (double)result.peers;
    const double excess = CTI_Amount_to_double(region->exclusive.max) - result.mean;
    if (excess > NOTICEABLE * balance->run_length) result.excess = excess;
    return result;
}
