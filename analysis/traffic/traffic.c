#include "analysis/traffic/traffic.h"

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

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    Traffic *traffic = state;
    const uint32_t sender = (uint32_t)run_location(run, location)->rank;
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

static int add_peers(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Traffic *traffic = state;
    const uint32_t sender = (uint32_t)run_location(run, location)->rank;
    for (size_t i = 0; i < summary->peer_count; i++) {
        const CTI_Peer_row *row = &summary->peers[i];
        if (row->messages) CTI_TRY(add_to_pair(traffic, sender, (uint32_t)row->peer, row->messages, row->bytes));
    }
    return CTI_SUCCESS;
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

static void free_traffic(void *state)
{
    Traffic *traffic = state;
    free(traffic->pairs.items);
    cti_map_free(&traffic->pair_indices);
    *traffic = (Traffic){.top = traffic->top};
}

static int merge(Run *run, void *state)
{
    Traffic *traffic = state;
    if (traffic->pairs.count) qsort(traffic->pairs.items, traffic->pairs.count, sizeof(TrafficPair), compare_pairs);
    cti_writer own = {0};
    cti_write(&own, &traffic->totals, sizeof traffic->totals);
    cti_write(&own, traffic->pairs.items, traffic->pairs.count * sizeof(TrafficPair));
    free_traffic(traffic);

    void *whole = NULL;
    size_t size = 0;
    int result = run_reduce(run, own, merge_blobs, &whole, &size);
    if (whole) adopt(traffic, whole, size);
    return result;
}

static int compare_by_weight(const void *left, const void *right)
{
    const TrafficPair *a = left;
    const TrafficPair *b = right;
    if (a->bytes != b->bytes) return ORDER(b->bytes, a->bytes);
    return a->messages != b->messages ? ORDER(b->messages, a->messages) : compare_pairs(a, b);
}

static void make_pair(CTI_Table table, const void *state, size_t row)
{
    const Traffic *traffic = state;
    const TrafficPair *pair = &traffic->pairs.items[row];
    TABLE_ROW(table, cell_integer(pair->sender), cell_integer(pair->receiver), cell_integer(pair->messages),
              cell_bytes(pair->bytes), cell_real((double)pair->bytes / (double)traffic->all.bytes));
}

static void publish_totals(const Run *run, const TrafficTotals *totals)
{
    CTI_Table table =
        RUN_TABLE(run, "comm.sizes", BYTES("low"), BYTES("high"), COUNT("messages"), BYTES("bytes"), BYTES("below"));
    for (size_t bin = 0; bin < SIZE_BIN_COUNT; bin++) {
        const SizeBin *size = &totals->sizes[bin];
        const cti_uint128 end = (cti_uint128)1 << bin;
        if (size->messages)
            TABLE_ROW(table, cell_bytes(end / 2), cell_bytes(end - 1), cell_integer(size->messages),
                      cell_bytes(size->bytes), cell_bytes(end));
    }
    table = RUN_TABLE(run, "comm.collectives", TEXT("collective"), COUNT("calls"), BYTES("bytes_sent"),
                      BYTES("bytes_received"));
    for (unsigned operation = 0; operation < CTI_COLLECTIVE_LIMIT; operation++) {
        const CollectiveTotal *total = &totals->collectives[operation];
        if (total->calls)
            TABLE_ROW(table, cell_text(CTI_Collective_name(operation)), cell_integer(total->calls),
                      cell_bytes(total->sent), cell_bytes(total->received));
    }
}

static int publish(Run *run, void *state)
{
    Traffic *traffic = state;
    const size_t count = traffic->pairs.count;
    for (size_t i = 0; i < count; i++) {
        traffic->all.messages += traffic->pairs.items[i].messages;
        traffic->all.bytes += traffic->pairs.items[i].bytes;
    }
    if (count && traffic->top) qsort(traffic->pairs.items, count, sizeof(TrafficPair), compare_by_weight);
    CTI_Table table =
        RUN_TABLE(run, "comm", INDEX("sender"), INDEX("receiver"), COUNT("messages"), BYTES("bytes"), SHARE("share"));
    table_compute(table, count, make_pair, traffic);
    table_keep_top(table, traffic->top);
    TABLE_ROW(RUN_TABLE(run, "comm.summary", COUNT("pairs"), COUNT("messages"), BYTES("bytes")), cell_integer(count),
              cell_integer(traffic->all.messages), cell_bytes(traffic->all.bytes));
    publish_totals(run, &traffic->totals);
    return CTI_SUCCESS;
}

static const Setting settings[] = {{"top", SETTING_COUNT, .offset = offsetof(Traffic, top)}, {0}};

MODULE(comm_module, "comm", .state_size = sizeof(Traffic), .settings = settings,
       .reads = CTI_READ_SENDS | CTI_READ_COLLECTIVES, .add_records = add_records, .end_location = add_peers,
       .merge = merge, .publish = publish, .free = free_traffic);
