#include "analysis/traffic/traffic.h"

#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

/* Pairs whose bytes differ by less than this share carry about the same. */
static const double alike_within = 0.01;

static int add_pair(Pairs *pairs, uint64_t key)
{
    CTI_TRY(CTI_ARRAY_PUSH(pairs, (TrafficPair){.sender = (uint32_t)(key >> 32), .receiver = (uint32_t)key}));
    return cti_map_put(&pairs->indices, key, pairs->count - 1);
}

static inline int add_to_pair(Pairs *pairs, uint32_t sender, uint32_t receiver, uint64_t messages, uint64_t bytes)
{
    const uint64_t key = (uint64_t)sender << 32 | receiver;
    size_t index = cti_map_get(&pairs->indices, key);
    if (CTI_UNLIKELY(index == CTI_ABSENT)) {
        index = pairs->count;
        CTI_TRY(add_pair(pairs, key));
    }
    pairs->items[index].messages += messages;
    pairs->items[index].bytes += bytes;
    return CTI_SUCCESS;
}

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
            CTI_TRY(add_to_pair(&traffic->pairs, record->kind == CTI_RECORD_SEND ? own : record->sender,
                                record->message.peer, 1, bytes));
            break;
        case CTI_RECORD_PUT: CTI_TRY(add_to_pair(&traffic->one_sided, own, record->message.peer, 1, bytes)); break;
        case CTI_RECORD_GET: CTI_TRY(add_to_pair(&traffic->one_sided, record->message.peer, own, 1, bytes)); break;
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

static int add_peers(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    Traffic *traffic = state;
    const uint32_t sender = (uint32_t)run_location(run, location)->rank;
    for (size_t i = 0; i < summary->peer_count; i++) {
        const CTI_Peer_row *row = &summary->peers[i];
        if (row->messages)
            CTI_TRY(add_to_pair(&traffic->pairs, sender, (uint32_t)row->peer, row->messages, row->bytes));
    }
    return CTI_SUCCESS;
}

static int compare_pairs(const void *left, const void *right)
{
    const TrafficPair *a = left;
    const TrafficPair *b = right;
    return a->sender != b->sender ? ORDER(a->sender, b->sender) : ORDER(a->receiver, b->receiver);
}

/* Each blob is a sorted array of pairs. */
static int merge_pairs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    (void)arg;
    TrafficPair *sum = malloc(lower_size + upper_size + 1);
    if (!sum) return CTI_OUT_OF_MEMORY();
    const TrafficPair *a = lower;
    const TrafficPair *b = upper;
    size_t count = 0;
    for (size_t i = 0, j = 0, a_count = lower_size / sizeof *a, b_count = upper_size / sizeof *b;
         i < a_count || j < b_count;) {
        const TrafficPair *next = j == b_count || (i < a_count && compare_pairs(&a[i], &b[j]) <= 0) ? &a[i++] : &b[j++];
        if (count && compare_pairs(&sum[count - 1], next) == 0) {
            sum[count - 1].messages += next->messages;
            sum[count - 1].bytes += next->bytes;
        } else {
            sum[count++] = *next;
        }
    }
    *merged = sum;
    *merged_size = count * sizeof *sum;
    return CTI_SUCCESS;
}

static int reduce_pairs(const Run *run, Pairs *pairs)
{
    cti_map_free(&pairs->indices);
    if (pairs->count) qsort(pairs->items, pairs->count, sizeof(TrafficPair), compare_pairs);
    const cti_writer own = {.bytes = {(char *)pairs->items, .count = pairs->count * sizeof(TrafficPair)}};
    *pairs = (Pairs){0};
    void *whole = NULL;
    size_t size = 0;
    CTI_TRY(run_reduce(run, own, merge_pairs, &whole, &size));
    pairs->items = whole;
    pairs->count = whole ? size / sizeof(TrafficPair) : 0;
    for (size_t i = 0; i < pairs->count; i++) add_to_bin(&pairs->all, pairs->items[i].messages, pairs->items[i].bytes);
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
    CTI_TRY(CTI_Agree(run->group, reduce_pairs(run, &traffic->pairs)));
    CTI_TRY(CTI_Agree(run->group, reduce_pairs(run, &traffic->one_sided)));
    cti_writer own = {0};
    cti_write(&own, &traffic->totals, sizeof traffic->totals);
    void *whole = NULL;
    CTI_TRY(run_reduce(run, own, merge_totals, &whole, &(size_t){0}));
    if (whole) memcpy(&traffic->totals, whole, sizeof traffic->totals);
    free(whole);
    return CTI_SUCCESS;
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
    const Pairs *pairs = state;
    const TrafficPair *pair = &pairs->items[row];
    TABLE_ROW(table, cell_integer(pair->sender), cell_integer(pair->receiver), cell_integer(pair->messages),
              cell_bytes(pair->bytes), cell_real((double)pair->bytes / (double)pairs->all.bytes));
}

static void publish_pairs(const Run *run, const char *name, Pairs *pairs, size_t top)
{
    if (pairs->count && top) qsort(pairs->items, pairs->count, sizeof(TrafficPair), compare_by_weight);
    CTI_Table table = RUN_TABLE(run, name, INDEX("sender"), INDEX("receiver"), COUNT("messages"), BYTES("bytes"),
                                DISPLAY("share", CTI_COLUMN_SHARE));
    table_compute(table, pairs->count, make_pair, pairs);
    table_keep_top(table, top);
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

static const char *describe_heaviest(const Run *run, const Pairs *pairs)
{
    const TrafficPair *heaviest = pairs->items;
    size_t tied = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->items[i].bytes > heaviest->bytes) heaviest = &pairs->items[i];
    for (size_t i = 0; i < pairs->count; i++)
        tied += (double)pairs->items[i].bytes >= (1 - alike_within) * (double)heaviest->bytes;
    if (pairs->count == 1) return "";
    if (tied == pairs->count) return "; every pair carries about the same";
    if (tied > 1) return run_format(run, "; no pair carries more than %s", bytes_text(heaviest->bytes).text);
    return run_format(run, "; the most, %s, goes from rank %u to rank %u", bytes_text(heaviest->bytes).text,
                      heaviest->sender, heaviest->receiver);
}

static void find_volume(Run *run, const char *noun, const Pairs *pairs)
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
    publish_pairs(run, "comm", &traffic->pairs, traffic->top);
    publish_pairs(run, "comm.rma", &traffic->one_sided, traffic->top);
    publish_totals(run, &traffic->totals);
    TABLE_ROW(RUN_TABLE(run, "comm.summary", COUNT("pairs"), COUNT("messages"), BYTES("bytes"), FLAG("incomplete")),
              cell_integer(traffic->pairs.count), cell_integer(traffic->pairs.all.messages),
              cell_bytes(traffic->pairs.all.bytes), cell_bool(run->faults->missing_sends));
    find_volume(run, "point-to-point message", &traffic->pairs);
    find_volume(run, "one-sided transfer", &traffic->one_sided);
    return CTI_SUCCESS;
}

static void free_traffic(void *state)
{
    Traffic *traffic = state;
    free(traffic->pairs.items);
    free(traffic->one_sided.items);
    cti_map_free(&traffic->pairs.indices);
    cti_map_free(&traffic->one_sided.indices);
}

static const Setting settings[] = {{"top", SETTING_COUNT, .offset = offsetof(Traffic, top)}, {0}};

MODULE(comm_module, "comm", .state_size = sizeof(Traffic), .settings = settings, .takes_any_metric = true,
       .reads = CTI_READ_SENDS | CTI_READ_REMOTE_SENDS | CTI_READ_COLLECTIVES | CTI_READ_ONE_SIDED | CTI_READ_COPIES,
       .add_records = add_records, .end_location = add_peers, .merge = merge, .publish = publish, .free = free_traffic);
