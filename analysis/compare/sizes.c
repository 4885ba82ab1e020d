#include "analysis/compare/sizes.h"

#include "analysis/pass/module.h"

#include <math.h>
#include <stdlib.h>

static int find_run_size(const Run *run, RunSize *size)
{
    cti_map ranks = {0};
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < run->input->location_count && result == CTI_SUCCESS; i++) {
        const CTI_Location *location = run_location(run, i);
        if (location->selected && location->kind != CTI_LOCATION_METRIC)
            result = cti_map_put(&ranks, (uint64_t)location->rank, 0);
    }
    *size = (RunSize){ranks.count, run->selected[CTI_LOCATION_CPU]};
    cti_map_free(&ranks);
    return result;
}

static size_t size_of(const Sizes *sizes, size_t run)
{
    return sizes->unit == SIZE_IN_RANKS ? sizes->runs.items[run].ranks : sizes->runs.items[run].threads;
}

static const char *noun_of(const Sizes *sizes)
{
    return sizes->unit == SIZE_IN_RANKS ? "rank" : "thread";
}

static void note_unlike_repeat(const Sizes *sizes, const Run *run, RunSize first)
{
    const RunSize own = sizes->runs.items[run->index];
    if (own.ranks == first.ranks && own.threads == first.threads) return;
    run_note(run, "repeats",
             run_format(run, "%s (%s, %s) counts as a repeat of a run of %s and %s%s", run->input->path,
                        counted(own.ranks, "rank").text, counted(own.threads, "thread").text,
                        counted(first.ranks, "rank").text, counted(first.threads, "thread").text,
                        sizes->unit == SIZE_IN_RANKS ? "; --size threads tells them apart" : ""));
}

static int add_run(Sizes *sizes, const Run *run)
{
    RunSize own;
    CTI_TRY(find_run_size(run, &own));
    CTI_TRY(CTI_ARRAY_PUSH(&sizes->runs, own));
    const size_t size = size_of(sizes, run->index);
    if (!size)
        return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s has no size to scale by: no %s of it is selected", run->input->path,
                        noun_of(sizes));
    for (size_t i = 0; i < sizes->all.count; i++) {
        if (sizes->all.items[i].size != size) continue;
        sizes->all.items[i].repeats++;
        note_unlike_repeat(sizes, run, sizes->all.items[i].first);
        return CTI_SUCCESS;
    }
    return CTI_ARRAY_PUSH(&sizes->all, (Size){size, own, 1});
}

static int compare_sizes(const void *left, const void *right)
{
    return ORDER(((const Size *)left)->size, ((const Size *)right)->size);
}

int sizes_find(Sizes *sizes, const Run runs[], size_t count)
{
    for (size_t i = 0; i < count; i++) CTI_TRY(add_run(sizes, &runs[i]));
    qsort(sizes->all.items, sizes->all.count, sizeof(Size), compare_sizes);
    return CTI_SUCCESS;
}

void sizes_free(Sizes *sizes)
{
    free(sizes->runs.items);
    free(sizes->all.items);
}

Number sizes_text(const Sizes *sizes, size_t index)
{
    return counted(sizes->all.items[index].size, noun_of(sizes));
}

Repeats sizes_repeats(const Sizes *sizes, size_t index, const double amounts[])
{
    const Size *size = &sizes->all.items[index];
    Repeats repeats = {.min = INFINITY, .max = -INFINITY};
    long double sum = 0;
    for (size_t run = 0; run < sizes->runs.count; run++) {
        if (size_of(sizes, run) != size->size) continue;
        sum += amounts[run];
        repeats.min = fmin(repeats.min, amounts[run]);
        repeats.max = fmax(repeats.max, amounts[run]);
    }
    repeats.mean = (double)(sum / (long double)size->repeats);
    long double squares = 0;
    for (size_t run = 0; run < sizes->runs.count; run++)
        if (size_of(sizes, run) == size->size) squares += (amounts[run] - repeats.mean) * (amounts[run] - repeats.mean);
    repeats.stddev = (double)sqrtl(squares / (long double)size->repeats);
    return repeats;
}

double sizes_ratio(const Sizes *sizes, size_t index)
{
    return (double)sizes->all.items[index].size / (double)sizes->all.items[0].size;
}

double sizes_ideal(const Sizes *sizes, size_t index, double base)
{
    return sizes->weak ? base : base / sizes_ratio(sizes, index);
}
