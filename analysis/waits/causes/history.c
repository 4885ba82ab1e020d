#include "analysis/waits/causes/history.h"

#include "analysis/waits/causes/delays.h"
#include "cti/collective.h"
#include "cti/reduce.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_EPOCH = 1 << 15, /* entries; so few stay in the processor's caches */
    EPOCH_PER_THREAD = 128,
    LONG_EPOCH_FACTOR = 4, /* for the first, which is all of a small trace, and for all in a search of all causes */
    KEPT_PARTS = 5,        /* one part in so many of an epoch is kept for the next */
    LEAST_KEPT = 128,      /* entries of each thread, since one that waits for long adds none meanwhile */

    /* A sample takes one in so many epochs, and any with this many times the usual waiting. */
    SAMPLE_STEP = 16,
    UNUSUAL_FACTOR = 3,
};

/* The sample cannot stand for an epoch in which more than this share of the waiting is of another kind. */
static const double most_difference = 0.2;

typedef enum { EPOCH_SKIPPED, EPOCH_SAMPLED, EPOCH_EXACT } EpochUse;

static size_t short_epoch(const History *history)
{
    return cti_size_max(LEAST_EPOCH, EPOCH_PER_THREAD * history->processes->threads.count);
}

int history_init(History *history)
{
    const Processes *processes = history->processes;
    history->epoch_size = LONG_EPOCH_FACTOR * short_epoch(history);
    for (size_t i = 0; i < processes->threads.count; i++) {
        const uint32_t location = processes->threads.items[i];
        if (owner_of_location(processes, location) == processes->run->rank)
            CTI_TRY(CTI_ARRAY_PUSH(&history->tracks, (Track){.location = location}));
    }
    return search_create(history->processes, &history->search);
}

void history_free(History *history)
{
    for (size_t i = 0; i < history->tracks.count; i++) free(history->tracks.items[i].entries.items);
    free(history->tracks.items);
    free(history->waits.items);
    free(history->work.items);
    search_free(history->search);
}

size_t history_size(const History *history)
{
    size_t size = 0;
    for (size_t i = 0; i < history->tracks.count; i++) size += history->tracks.items[i].entries.count;
    return size;
}

/* Collective. */
static int sum_waiting(const History *history, Mix *mix)
{
    uint64_t halves[MIX_BUCKETS][2] = {0};
    for (size_t i = 0; i < history->waits.count; i++) {
        const HeldWait *held = &history->waits.items[i];
        const Key kind = {history->paths->paths.items[held->wait.path].key, held->wait.late.location};
        uint64_t *bucket = halves[high_half(key_hash(kind)) % MIX_BUCKETS];
        bucket[0] += high_half(held->counted);
        bucket[1] += (uint32_t)held->counted;
    }
    CTI_TRY(CTI_Allreduce(history->processes->run->group, halves, halves, sizeof halves / sizeof(uint64_t), CTI_UINT64,
                          CTI_SUM));
    for (size_t i = 0; i < MIX_BUCKETS; i++) {
        mix->buckets[i] = ((cti_uint128)halves[i][0] << 32) + halves[i][1];
        mix->total += mix->buckets[i];
    }
    return CTI_SUCCESS;
}

static bool differs(const Mix *mix, const Mix *sample)
{
    double distance = 0; /* counts what has moved twice: where it left, and where it came */
    for (size_t i = 0; i < MIX_BUCKETS && sample->total; i++)
        distance +=
            fabs((double)mix->buckets[i] / (double)mix->total - (double)sample->buckets[i] / (double)sample->total);
    return distance > 2 * most_difference;
}

/* The first and last epochs hold start-up and shutdown, so they stand only for themselves, as unusual ones do. */
static EpochUse choose_use(History *history, const Mix *mix, size_t size, bool is_last)
{
    const cti_uint128 waiting = mix->total;
    if (!waiting) return EPOCH_SKIPPED;
    const bool unusual = waiting * history->entries >= UNUSUAL_FACTOR * history->waiting * size;
    history->entries += size;
    history->waiting += waiting;
    if (history->scope == CAUSES_ALL || unusual || is_last || differs(mix, &history->sample)) return EPOCH_EXACT;
    history->results->sampled_from += waiting;
    if (history->ordinary_epochs++ % SAMPLE_STEP != 0) return EPOCH_SKIPPED;
    for (size_t i = 0; i < MIX_BUCKETS; i++) history->sample.buckets[i] += mix->buckets[i];
    history->results->sampled = history->sample.total += waiting;
    return EPOCH_SAMPLED;
}

/* A part numbers the paths that it uses afresh. Were all sent with each epoch, time would be quadratic in a trace that
 * keeps adding paths. */
typedef struct {
    uint32_t *numbers; /* by path, from 1 */
    uint32_t count;
} UsedPaths;

static void write_key_once(const History *history, UsedPaths *used, uint32_t path, cti_writer *out)
{
    if (used->numbers[path]) return;
    used->numbers[path] = ++used->count;
    cti_write_u64(out, history->paths->paths.items[path].key);
}

static void write_keys(const History *history, UsedPaths *used, cti_writer *out)
{
    for (uint32_t path = 0; path < FIRST_REGION_PATH; path++) write_key_once(history, used, path, out);
    for (size_t i = 0; i < history->waits.count; i++)
        write_key_once(history, used, history->waits.items[i].wait.path, out);
    for (size_t i = 0; i < history->tracks.count; i++) {
        const Track *track = &history->tracks.items[i];
        for (size_t entry = 0; entry < track->entries.count; entry++)
            write_key_once(history, used, track->entries.items[entry].path, out);
    }
}

/* Needs room in the writer. */
static void write_track(const Track *track, const UsedPaths *used, cti_writer *out)
{
    TrackHeader *header = (TrackHeader *)(out->bytes.items + out->bytes.count);
    Entry *entries = (Entry *)(header + 1);
    uint64_t start = track->now;
    for (size_t i = 0; i < track->entries.count; i++) {
        entries[i] = track->entries.items[i];
        entries[i].path = used->numbers[entries[i].path] - 1;
        start -= entries[i].time;
    }
    *header = (TrackHeader){track->location, track->first, start, track->entries.count};
    out->bytes.count += sizeof *header + track->entries.count * sizeof *entries;
}

static int write_renumbered(const History *history, UsedPaths *used, cti_writer *out)
{
    PartHeader header = {.wait_count = history->waits.count, .track_count = history->tracks.count};
    cti_write(out, &header, sizeof header);
    write_keys(history, used, out);
    CTI_TRY(out->status);
    header.path_count = used->count;
    memcpy(out->bytes.items, &header, sizeof header);
    CTI_TRY(CTI_ARRAY_RESERVE(&out->bytes, out->bytes.count + header.wait_count * sizeof(HeldWait) +
                                               header.track_count * sizeof(TrackHeader) +
                                               history_size(history) * sizeof(Entry)));
    for (size_t i = 0; i < header.wait_count; i++) {
        HeldWait held = history->waits.items[i];
        held.wait.path = used->numbers[held.wait.path] - 1;
        cti_write(out, &held, sizeof held);
    }
    for (size_t i = 0; i < header.track_count; i++) write_track(&history->tracks.items[i], used, out);
    return CTI_SUCCESS;
}

static int write_part(const History *history, cti_writer *out)
{
    UsedPaths used = {calloc(history->paths->paths.count, sizeof *used.numbers), .count = 0};
    const int result = used.numbers ? write_renumbered(history, &used, out) : CTI_OUT_OF_MEMORY();
    free(used.numbers);
    return result;
}

/* Collective. */
static int hand_out(History *history, EpochUse use, size_t entries)
{
    const Run *run = history->processes->run;
    const int worker = (int)history->handed_out++;
    cti_writer part = {0};
    int result = CTI_Agree(run->group, write_part(history, &part));
    uint64_t size = part.bytes.count;
    if (result == CTI_SUCCESS) result = CTI_Allreduce(run->group, &size, &size, 1, CTI_UINT64, CTI_SUM);
    if (run->rank == worker && result == CTI_SUCCESS) {
        result = CTI_ARRAY_RESERVE(&history->work, size);
        history->work.count = size;
        history->work_entries = entries;
        history->work_is_sampled = use == EPOCH_SAMPLED;
    }
    result = CTI_Agree(run->group, result);
    if (result == CTI_SUCCESS)
        result = CTI_Gatherv(run->group, part.bytes.items, history->work.items, part.bytes.count, worker);
    free(part.bytes.items);
    return result;
}

/* Collective. */
static int work(History *history)
{
    const uint64_t mark = history->work_is_sampled ? KEY_SAMPLED : 0;
    int result = CTI_SUCCESS;
    if (history->work.count)
        result = search_run(history->search, history->work.items, history->work.count, history->work_entries, mark,
                            history->results);
    history->work.count = history->handed_out = 0;
    return CTI_Agree(history->processes->run->group, result);
}

static void drop_old_entries(Track *track)
{
    const size_t dropped = cti_size_min(track->kept, excess_of(track->entries.count, LEAST_KEPT));
    if (!dropped) return;
    track->first += (uint32_t)dropped;
    track->entries.count -= dropped;
    track->open = excess_of(track->open, dropped);
    memmove(track->entries.items, track->entries.items + dropped, track->entries.count * sizeof(Entry));

    /* Otherwise threads that are busy in turn would each hold on to an epoch's memory. */
    const size_t needed = 2 * (track->entries.count + dropped);
    Entry *smaller = needed < track->entries.capacity ? realloc(track->entries.items, needed * sizeof(Entry)) : NULL;
    if (!smaller) return;
    track->entries.items = smaller;
    track->entries.capacity = needed;
}

static void start_next_epoch(History *history)
{
    for (size_t i = 0; i < history->tracks.count; i++) drop_old_entries(&history->tracks.items[i]);
    size_t kept = 0;
    for (size_t i = 0; i < history->waits.count; i++) {
        const Wait wait = history->waits.items[i].wait;
        if (track_entry(history_track(history, wait.location), wait.entry))
            history->waits.items[kept++] = (HeldWait){wait, .counted = 0};
    }
    history->waits.count = kept;
    history->near_end = false;
    if (history->scope != CAUSES_ALL) history->epoch_size = short_epoch(history);
}

int history_advance(History *history, size_t size, bool is_last)
{
    const size_t kept_size = history->epoch_size / KEPT_PARTS;
    if (!history->near_end && size >= history->epoch_size) {
        for (size_t i = 0; i < history->tracks.count; i++)
            history->tracks.items[i].kept = history->tracks.items[i].entries.count;
        history->near_end = true;
        history->end_size = size + kept_size;
    }
    if (!is_last && (!history->near_end || size < history->end_size)) return CTI_SUCCESS;

    Mix mix = {0};
    CTI_TRY(sum_waiting(history, &mix));
    const EpochUse use = choose_use(history, &mix, size, is_last);
    if (use != EPOCH_SKIPPED) CTI_TRY(hand_out(history, use, size));
    if (is_last || history->handed_out == (size_t)history->processes->run->ranks) CTI_TRY(work(history));
    if (!is_last) start_next_epoch(history);
    return CTI_SUCCESS;
}
