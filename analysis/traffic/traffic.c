#include "analysis/traffic/traffic.h"

#include <stdlib.h>
#include <string.h>

/* Pairs whose bytes differ by less than this share carry about the same. */
static const double alike_within = 0.01;

/* Finding a row of a whole table of pairs takes reading up to this many. */
enum { ROWS_PER_START = 32 };

static void add_to_bin(SizeBin *bin, uint64_t messages, cti_uint128 bytes)
{
    bin->messages += messages;
    bin->bytes += bytes;
}

static int add_records(Run *run, void *state, size_t location, const CTI_Record *records, size_t count)
{
    Traffic *traffic = state;
    const uint32_t own = (uint32_t)run_location(run, location)->rank;
    for (const CTI_Record *record = records; record < records + count; record++) {
        if (record->kind <= CTI_RECORD_LEAVE) continue;
        const uint64_t bytes = record->message.bytes;
        switch (record->kind) {
        case CTI_RECORD_SEND:
        case CTI_RECORD_REMOTE_SEND:
            add_to_bin(&traffic->totals.sizes[bytes ? 64 - __builtin_clzll(bytes) : 0], 1, bytes);
            CTI_TRY(pairs_add(&traffic->two_sided.pairs, record->kind == CTI_RECORD_SEND ? own : record->sender,
                              record->message.peer, 1, bytes));
            break;
        case CTI_RECORD_PUT: CTI_TRY(pairs_add(&traffic->one_sided.pairs, own, record->message.peer, 1, bytes)); break;
        case CTI_RECORD_GET: CTI_TRY(pairs_add(&traffic->one_sided.pairs, record->message.peer, own, 1, bytes)); break;
        case CTI_RECORD_COPY: add_to_bin(&traffic->totals.copies[record->operation], 1, bytes); break;
        case CTI_RECORD_COLLECTIVE: {
            CollectiveTotal *total = &traffic->totals.collectives[record->operation];
            total->calls++;
            total->sent += record->collective.sent;
            total->received += record->collective.received;
            break;
        }
        default: break;
        }
    }
    return CTI_SUCCESS;
}

static int end_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Traffic *traffic = state;
    const uint32_t sender = (uint32_t)run_location(run, location)->rank;
    for (size_t i = 0; i < summary->peer_count; i++) {
        const CTI_Peer_row *row = &summary->peers[i];
        if (row->messages)
            CTI_TRY(pairs_add(&traffic->two_sided.pairs, sender, (uint32_t)row->peer, row->messages, row->bytes));
    }
    CTI_TRY(pairs_end_location(&traffic->two_sided.pairs));
    return pairs_end_location(&traffic->one_sided.pairs);
}

static int merge_pairs(const Run *run, PairTable *table)
{
    CTI_TRY(pairs_merge(&table->pairs, run));
    for (PairReader reader = pairs_read(&table->pairs); pair_next(&reader); table->count++) {
        const TrafficPair *pair = &reader.pair;
        const uint32_t low = pair->sender < pair->receiver ? pair->sender : pair->receiver;
        const uint32_t high = pair->sender < pair->receiver ? pair->receiver : pair->sender;
        add_to_bin(&table->all, pair->messages, pair->bytes);
        if (!table->count || pair->bytes > table->heaviest.bytes) table->heaviest = *pair;
        if (!table->count || low < table->lowest_rank) table->lowest_rank = low;
        if (high > table->highest_rank) table->highest_rank = high;
    }
    return CTI_SUCCESS;
}

static int merge_totals(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                        void **merged, size_t *merged_size)
{
    (void)upper_size, (void)arg;
    const TrafficTotals *added = upper;
    TrafficTotals *sum = malloc(sizeof *sum);
    if (!sum) return CTI_OUT_OF_MEMORY();
    *sum = *(const TrafficTotals *)lower;
    for (size_t i = 0; i < SIZE_BIN_COUNT; i++)
        add_to_bin(&sum->sizes[i], added->sizes[i].messages, added->sizes[i].bytes);
    for (size_t i = 0; i < COPY_DIRECTION_COUNT; i++)
        add_to_bin(&sum->copies[i], added->copies[i].messages, added->copies[i].bytes);
    for (size_t i = 0; i < CTI_COLLECTIVE_LIMIT; i++) {
        sum->collectives[i].calls += added->collectives[i].calls;
        sum->collectives[i].sent += added->collectives[i].sent;
        sum->collectives[i].received += added->collectives[i].received;
    }
    *merged = sum;
    *merged_size = lower_size;
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    Traffic *traffic = state;
    CTI_TRY(merge_pairs(run, &traffic->two_sided));
    CTI_TRY(merge_pairs(run, &traffic->one_sided));
    cti_writer own = {0};
    cti_write(&own, &traffic->totals, sizeof traffic->totals);
    void *whole = NULL;
    CTI_TRY(run_reduce(run, own, merge_totals, &whole, &(size_t){0}));
    if (whole) memcpy(&traffic->totals, whole, sizeof traffic->totals);
    free(whole);
    return CTI_SUCCESS;
}

static TrafficPair pair_in_row(const PairTable *pairs, size_t row)
{
    if (pairs->top) return pairs->top[row];
    PairReader reader = pairs->starts.items[row / ROWS_PER_START];
    for (size_t i = 0; i < row % ROWS_PER_START; i++) (void)pair_next(&reader);
    return reader.pair;
}

static void make_pair(CTI_Table table, const void *state, size_t row)
{
    const PairTable *pairs = state;
    const TrafficPair pair = pair_in_row(pairs, row);
    TABLE_ROW(table, cell_integer(pair.sender), cell_integer(pair.receiver), cell_integer(pair.messages),
              cell_bytes(pair.bytes), cell_real((double)pair.bytes / (double)pairs->all.bytes));
}

static int publish_pairs(const Run *run, const char *name, PairTable *pairs, size_t top)
{
    CTI_Table table = RUN_TABLE(run, name, INDEX("sender"), INDEX("receiver"), COUNT("messages"), BYTES("bytes"),
                                DISPLAY("share", CTI_COLUMN_SHARE));
    table_compute(table, pairs->count, make_pair, pairs);
    table_keep_top(table, top);
    if (top) return pairs_select(&pairs->pairs, pair_order_by_bytes, top, &pairs->top, &(size_t){0});
    PairReader reader = pairs_read(&pairs->pairs);
    for (size_t row = 0; pair_next(&reader); row++)
        if (row % ROWS_PER_START == 0) CTI_TRY(CTI_ARRAY_PUSH(&pairs->starts, reader));
    return CTI_SUCCESS;
}

static void publish_totals(const Run *run, const TrafficTotals *totals)
{
    static const char *const directions[COPY_DIRECTION_COUNT] = {"host-to-device", "device-to-host", "device-to-device",
                                                                 "host-to-host"};
    CTI_Table table = RUN_TABLE(run, "comm.sizes", BYTES("low"), BYTES("high"), COUNT("messages"), BYTES("bytes"),
                                DISPLAY("below", CTI_COLUMN_BYTES));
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
    table = RUN_TABLE(run, "comm.copies", TEXT("direction"), COUNT("copies"), BYTES("bytes"));
    for (size_t i = 0; i < COPY_DIRECTION_COUNT; i++)
        if (totals->copies[i].messages)
            TABLE_ROW(table, cell_text(directions[i]), cell_integer(totals->copies[i].messages),
                      cell_bytes(totals->copies[i].bytes));
}

static Number bytes_text(cti_uint128 bytes)
{
    return number_readable(cell_bytes(bytes), AS_BYTES, (Scale){0});
}

static const char *describe_heaviest(const Run *run, const PairTable *pairs)
{
    const TrafficPair *heaviest = &pairs->heaviest;
    const double alike_from = (1 - alike_within) * (double)heaviest->bytes;
    size_t tied = 0;
    for (PairReader reader = pairs_read(&pairs->pairs); pair_next(&reader);)
        tied += (double)reader.pair.bytes >= alike_from;
    if (pairs->count == 1) return "";
    if (tied == pairs->count) return "; every pair carries about the same";
    if (tied > 1) return run_format(run, "; no pair carries more than %s", bytes_text(heaviest->bytes).text);
    return run_format(run, "; the most, %s, goes from rank %u to rank %u", bytes_text(heaviest->bytes).text,
                      heaviest->sender, heaviest->receiver);
}

static void find_volume(Run *run, const char *noun, const PairTable *pairs)
{
    if (!pairs->count) return;
    const char *text = run_format(run, "%s %s %s between %s of world ranks%s", counted(pairs->all.messages, noun).text,
                                  pairs->all.messages == 1 ? "carries" : "carry", bytes_text(pairs->all.bytes).text,
                                  counted(pairs->count, "pair").text, describe_heaviest(run, pairs));
    run_add_finding(run, (Finding){"messages", .text = text});
}

static int publish(Run *run, void *state)
{
    Traffic *traffic = state;
    CTI_TRY(publish_pairs(run, "comm", &traffic->two_sided, traffic->top));
    CTI_TRY(publish_pairs(run, "comm.rma", &traffic->one_sided, traffic->top));
    publish_totals(run, &traffic->totals);
    TABLE_ROW(RUN_TABLE(run, "comm.summary", COUNT("pairs"), COUNT("messages"), BYTES("bytes"), FLAG("incomplete")),
              cell_integer(traffic->two_sided.count), cell_integer(traffic->two_sided.all.messages),
              cell_bytes(traffic->two_sided.all.bytes), cell_bool(run->faults->missing_sends));
    find_volume(run, "point-to-point message", &traffic->two_sided);
    find_volume(run, "one-sided transfer", &traffic->one_sided);
    return CTI_SUCCESS;
}

static void free_pairs(PairTable *table)
{
    pairs_free(&table->pairs);
    free(table->top);
    free(table->starts.items);
}

static void free_traffic(void *state)
{
    Traffic *traffic = state;
    free_pairs(&traffic->two_sided);
    free_pairs(&traffic->one_sided);
}

static const Setting settings[] = {{"top", SETTING_COUNT, .offset = offsetof(Traffic, top)}, {0}};

MODULE(comm_module, "comm", .state_size = sizeof(Traffic), .settings = settings, .takes_any_metric = true,
       .reads = TRAFFIC_READS, .add_records = add_records, .end_location = end_location, .merge = merge,
       .publish = publish, .free = free_traffic);
