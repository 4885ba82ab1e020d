#include "analysis/compare/measure.h"

#include "analysis/flat/flat.h"

#include <math.h>
#include <strings.h>

const char *const measure_names[] = {"mean", "max", "sum", NULL};

int measure_check(const Run *run)
{
    const Run *first = run - run->index;
    const uint64_t a = first->scale.ticks_per_second;
    const uint64_t b = run->scale.ticks_per_second;
    if (!a != !b || (!a && strcasecmp(first->metric->name, run->metric->name) != 0))
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s measures %s, but %s measures %s; choose one with --metric",
                        first->input->path, first->metric->name, run->input->path, run->metric->name);
    if (a != b && run->scale.unit == UNIT_TICKS)
        return CTI_FAIL(CTI_ERR_UNSUPPORTED, "--unit ticks is ambiguous: a second has %s in %s, and %s in %s",
                        counted(a, "tick").text, first->input->path, counted(b, "tick").text, run->input->path);
    return CTI_SUCCESS;
}

Scale measure_scale(const Run runs[], size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (runs[i].scale.ticks_per_second != runs->scale.ticks_per_second)
            return (Scale){units_per_second(UNIT_NS), runs->scale.unit};
    return runs->scale;
}

double measure_convert(const Run *run, Scale scale, double amount)
{
    if (scale.ticks_per_second == run->scale.ticks_per_second) return amount;
    return amount * ((double)scale.ticks_per_second / (double)run->scale.ticks_per_second);
}

bool measure_counts_outside(const Run runs[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!runs[i].measures_clock) return false;
    return true;
}

void measure_note_outside(const Run runs[], size_t count)
{
    if (measure_counts_outside(runs, count)) return;
    for (const Run *run = runs; run < runs + count; run++) {
        const LoadSum *cpu = &((const Balance *)run_state(run, &balance_module))->kinds[CTI_LOCATION_CPU];
        if (cpu->outside > NOTICEABLE * cpu->total)
            run_note(run, "outside",
                     run_format(run, "%s has %.0f%% of its time outside regions, which is left out beside a profile",
                                run->input->path, 100 * cpu->outside / cpu->total));
    }
}

double measure_wall(const Run *run)
{
    const Balance *balance = run_state(run, &balance_module);
    if (measure_counts_outside(run - run->index, run->count)) return balance->run_length;
    double most = 0;
    for (size_t i = 0; i < balance->loads.count; i++) {
        const Load *load = &balance->loads.items[i];
        if (run_location(run, load->location)->kind != CTI_LOCATION_METRIC)
            most = fmax(most, load_total(load->time) - load->outside);
    }
    return most;
}

double measure_region(const CTI_Region_statistics *region, Measure measure, bool inclusive)
{
    if (!region) return 0;
    const CTI_Distribution *distribution = inclusive ? &region->inclusive : &region->exclusive;
    switch (measure) {
    case MEASURE_MAX: return CTI_Amount_to_double(distribution->max);
    case MEASURE_SUM: return CTI_Amount_to_double(distribution->sum);
    default: return CTI_Amount_to_double(distribution->mean_all);
    }
}

double measure_mean(const Run *run, CTI_Location_kind kind, double sum)
{
    const uint64_t locations = CTI_Statistics_location_count(flat_statistics(run, kind));
    return locations ? sum / (double)locations : 0;
}
