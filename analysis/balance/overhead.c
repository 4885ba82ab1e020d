/* The finding about regions whose calls are so short and frequent that measuring them distorts the run. */
#include "analysis/balance/findings.h"

/* In seconds. TAU throttles calls below the first. The second is on the low side for recording an enter and a leave. */
static const double short_call = 10e-6, cost_of_measuring = 100e-9;

/* On one location. */
enum { FREQUENT_CALLS = 10000 };

static bool is_short_and_frequent(const Run *run, const CTI_Region_statistics *region)
{
    return flat_kind(run, region) == CTI_LOCATION_CPU && CTI_Amount_to_double(region->calls.max) >= FREQUENT_CALLS &&
           flat_mean_call(run, region) < short_call * (double)run->scale.ticks_per_second;
}

void find_overhead(const Evidence *evidence)
{
    Run *run = evidence->run;
    if (run->faults->sampled_locations) return;
    const CTI_Region_statistics *worst = NULL;
    size_t count = 0;
    double calls = 0; /* if one location had the most of each */
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (!is_short_and_frequent(run, region)) continue;
        count++;
        calls += CTI_Amount_to_double(region->calls.max);
        if (!worst || CTI_Amount_compare(region->calls.sum, worst->calls.sum) > 0) worst = region;
    }
    const double cost = calls * cost_of_measuring * (double)run->scale.ticks_per_second;
    if (!worst || cost <= NOTICEABLE * evidence->balance->run_length) return;

    const char *others = count > 1 ? run_format(run, " and %s like it", counted(count - 1, "region").text) : "";
    const char *text = run_format(
        run, "Measuring distorts this run: %s has %s calls of %s each. Filter it%s out when recording",
        run_short_name(run, worst->name), number_readable(cell_amount(worst->calls.sum), AS_COUNT, run->scale).text,
        amount_text(run, flat_mean_call(run, worst)).text, others);
    run_add_finding(run, (Finding){"overhead", text, .kind = "cpu", .region = worst->name});
}
