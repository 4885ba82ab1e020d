#include "tools/analysis/traffic.h"

#include "tools/analysis/merge.h"
#include "tools/analysis/order.h"

#include <stdlib.h>
#include <string.h>

/* What ranks exchange. */
typedef struct {
    TrafficTotals totals;
    TrafficPair pairs[];
} Blob;

static int add_pair(Traffic *traffic, uint64_t key)
{
    CTI_TRY(CTI_ARRAY_PUSH(&traffic->pairs, (TrafficPair){.sender = (uint32_t)(key >> 32), .receiver = (uint32_t)key}));
    return cti_map_put(&traffic->pair_indices, key, traffic->pairs.count - 1);
}

static inline int add_to_pair(Traffic *traffic, uint32_t sender, uint32_t receiver, uint64_t messages, uint64_t bytes)
{
    const uint64_t key = (uint64_t)sender << 32 | receiver;
    size_t index = cti_map_get(&traffic->pair_indices, key);
    if (CTI_UNLIKELY(index == CTI_ABSENT)) {
        index = traffic->pairs.count;
        CTI_TRY(add_pair(traffic, key));
    }
    traffic->pairs.items[index].messages += messages;
    traffic->pairs.items[index].bytes += bytes;
    return CTI_SUCCESS;
}

static int feed(size_t location, const CTI_Record *records, size_t count, void *state)
{
    Traffic *traffic = state;
    const uint32_t sender = (uint32_t)input_location(traffic->input, location)->rank;
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind == CTI_RECORD_SEND) {
            const uint64_t bytes = record->message.bytes;
            SizeBin *bin = &traffic->totals.sizes[bytes ? 64 - __builtin_clzll(bytes) : 0];
            bin->messages++;
            bin->bytes += bytes;
            CTI_TRY(add_to_pair(traffic, sender, record->message.peer, 1, bytes));
        } else if (record->kind == CTI_RECORD_COLLECTIVE) {
            CollectiveTotal *total = &traffic->totals.collectives[record->operation];
            total->calls++;
            total->sent += record->collective.sent;
            total->received += record->collective.received;
        }
    }
    return CTI_SUCCESS;
}

static int add_peers(size_t location, const CTI_Location_summary *summary, void *state)
{
    Traffic *traffic = state;
    const uint32_t sender = (uint32_t)input_location(traffic->input, location)->rank;
    for (size_t i = 0; i < summary->peer_count; i++) {
        const CTI_Peer_row *row = &summary->peers[i];
        if (row->messages) CTI_TRY(add_to_pair(traffic, sender, (uint32_t)row->peer, row->messages, row->bytes));
    }
    return CTI_SUCCESS;
}

Accumulator traffic_accumulator(Traffic *traffic)
{
    return (Accumulator){CTI_READ_SENDS | CTI_READ_COLLECTIVES, traffic, feed, add_peers};
}

static int compare_pairs(const void *left, const void *right)
{
    const TrafficPair *a = left;
    const TrafficPair *b = right;
    return a->sender != b->sender ? ORDER(a->sender, b->sender) : ORDER(a->receiver, b->receiver);
}

static void add_totals(TrafficTotals *sum, const TrafficTotals *added)
{
    for (size_t i = 0; i < SIZE_BIN_COUNT; i++) {
        sum->sizes[i].messages += added->sizes[i].messages;
        sum->sizes[i].bytes += added->sizes[i].bytes;
    }
    for (size_t i = 0; i < CTI_COLLECTIVE_LIMIT; i++) {
        sum->collectives[i].calls += added->collectives[i].calls;
        sum->collectives[i].sent += added->collectives[i].sent;
        sum->collectives[i].received += added->collectives[i].received;
    }
}

static size_t pair_count(size_t blob_size)
{
    return (blob_size - sizeof(Blob)) / sizeof(TrafficPair);
}

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    (void)arg;
    Blob *sum = malloc(lower_size + upper_size);
    if (!sum) return CTI_OUT_OF_MEMORY();
    sum->totals = ((const Blob *)lower)->totals;
    add_totals(&sum->totals, &((const Blob *)upper)->totals);

    const TrafficPair *a = ((const Blob *)lower)->pairs;
    const TrafficPair *b = ((const Blob *)upper)->pairs;
    const TrafficPair *const a_end = a + pair_count(lower_size);
    const TrafficPair *const b_end = b + pair_count(upper_size);
    size_t count = 0;
    while (a < a_end || b < b_end) {
        const TrafficPair *next = b == b_end || (a < a_end && compare_pairs(a, b) <= 0) ? a++ : b++;
        if (count && compare_pairs(&sum->pairs[count - 1], next) == 0) {
            sum->pairs[count - 1].messages += next->messages;
            sum->pairs[count - 1].bytes += next->bytes;
        } else {
            sum->pairs[count++] = *next;
        }
    }
    *merged = sum;
    *merged_size = sizeof(Blob) + count * sizeof(TrafficPair);
    return CTI_SUCCESS;
}

/* The pairs move to the front of the blob, which becomes their array. */
static void adopt(Traffic *traffic, Blob *blob, size_t size)
{
    traffic->totals = blob->totals;
    traffic->pairs.count = traffic->pairs.capacity = pair_count(size);
    traffic->pairs.items = memmove(blob, blob->pairs, size - sizeof(Blob));
}

int traffic_merge(Traffic *traffic)
{
    if (traffic->pairs.count) qsort(traffic->pairs.items, traffic->pairs.count, sizeof(TrafficPair), compare_pairs);
    cti_writer own = {0};
    cti_write(&own, &traffic->totals, sizeof traffic->totals);
    cti_write(&own, traffic->pairs.items, traffic->pairs.count * sizeof(TrafficPair));
    traffic_free(traffic);

    void *whole = NULL;
    size_t size = 0;
    const int result = merge_to_root(&own, merge_blobs, &whole, &size);
    if (whole) adopt(traffic, whole, size);
    return result;
}

void traffic_free(Traffic *traffic)
{
    free(traffic->pairs.items);
    cti_map_free(&traffic->pair_indices);
    *traffic = (Traffic){.input = traffic->input};
}
