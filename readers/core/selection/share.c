/* Sharing locations out over ranks, and reporting progress through a rank's share. */
#include "readers/core/reader.h"

#include "cti/collective.h"
#include "cti/reduce.h"

#include <stdlib.h>
#include <string.h>

/* Opening a location takes about as long as decoding this many bytes. */
enum { OPENING_WEIGHT = 16 * 1024 };

uint64_t cti_reader_weight(const struct CTI_Reader_s *reader, size_t location)
{
    return reader->format->size(reader->state, location) + OPENING_WEIGHT;
}

/* Where the run from `start` ends if it may weigh up to `limit`. */
static size_t end_of_run(const uint64_t weights[], size_t count, size_t start, uint64_t limit)
{
    while (start < count && weights[start] <= limit) limit -= weights[start++];
    return start;
}

/* Where the first `runs` runs end. */
static size_t end_of_runs(const uint64_t weights[], size_t count, int runs, uint64_t limit)
{
    size_t end = 0;
    for (int run = 0; run < runs && end < count; run++) end = end_of_run(weights, count, end, limit);
    return end;
}

/* The lightest that the heaviest run can be. */
static uint64_t best_limit(const uint64_t weights[], size_t count, int runs)
{
    uint64_t low = 0;
    uint64_t high = UINT64_MAX;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (end_of_runs(weights, count, runs, middle) == count)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Cuts the share, which lists the whole selection, down to this rank's run. Each file is measured by one rank. */
static int keep_own_run(CTI_Reader reader, int rank, int ranks, uint64_t weights[])
{
    size_t *locations = reader->share.items;
    const size_t count = reader->share.count;
    for (size_t i = (size_t)rank; i < count; i += (size_t)ranks) weights[i] = cti_reader_weight(reader, locations[i]);
    CTI_TRY(CTI_Allreduce(reader->group, weights, weights, count, CTI_UINT64, CTI_SUM));

    const uint64_t limit = best_limit(weights, count, ranks);
    const size_t start = end_of_runs(weights, count, rank, limit);
    reader->share.count = end_of_run(weights, count, start, limit) - start;
    memmove(locations, locations + start, reader->share.count * sizeof *locations);
    return CTI_SUCCESS;
}

static int list_selection(CTI_Reader reader)
{
    reader->share.count = 0;
    for (size_t i = 0; i < reader->catalog.locations.count; i++)
        if (reader->catalog.locations.items[i].selected) CTI_TRY(CTI_ARRAY_PUSH(&reader->share, i));
    return CTI_SUCCESS;
}

int CTI_Reader_share(CTI_Reader reader, const size_t **locations, size_t *count)
{
    CTI_READER_REQUIRE(reader && locations && count);
    int rank = 0;
    int ranks = 0;
    CTI_TRY(CTI_Group_rank(reader->group, &rank));
    CTI_TRY(CTI_Group_size(reader->group, &ranks));
    uint64_t *weights = calloc(reader->catalog.locations.count, sizeof *weights);
    int status = CTI_Agree(reader->group, weights ? list_selection(reader) : CTI_OUT_OF_MEMORY());
    if (status == CTI_SUCCESS && weights && ranks > 1) status = keep_own_run(reader, rank, ranks, weights);
    free(weights);
    CTI_TRY(status);
    reader->progress.done = reader->progress.total = 0;
    *locations = reader->share.items;
    *count = reader->share.count;
    return CTI_SUCCESS;
}

int CTI_Reader_set_progress(CTI_Reader reader, CTI_Progress_callback *callback, void *arg)
{
    CTI_READER_REQUIRE(reader);
    reader->progress.callback = callback;
    reader->progress.arg = arg;
    return CTI_SUCCESS;
}

void cti_reader_report_progress(CTI_Reader reader, uint64_t done, uint64_t partial)
{
    cti_progress *progress = &reader->progress;
    if (!progress->callback || reader->share.count == 0) return;
    if (progress->total == 0)
        for (size_t i = 0; i < reader->share.count; i++)
            progress->total += cti_reader_weight(reader, reader->share.items[i]);
    progress->done += done;
    const double part = (double)(progress->done + partial) / (double)progress->total;
    progress->callback(part < 1 ? part : 1, progress->arg);
}
