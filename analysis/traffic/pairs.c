/* A packed pair is three numbers: the step from the previous key, the messages and the bytes. Each takes a byte for
 * every 7 of its bits, lowest first, and all but its last byte have the top bit set. */
#include "analysis/traffic/pairs.h"

#include "cti/collective.h"

#include <stdlib.h>

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS, LONGEST_PAIR = 10 + 10 + 19, MANY_RECENT = 1 << 12 };

static uint64_t key_of(const TrafficPair *pair)
{
    return pair_key(pair->sender, pair->receiver);
}

/* Packing */

static char *write_number(char *out, cti_uint128 number)
{
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS) *out++ = (char)(number % MORE_DIGITS + MORE_DIGITS);
    *out++ = (char)number;
    return out;
}

static inline cti_uint128 read_number(PairReader *reader)
{
    unsigned char digit = (unsigned char)*reader->next++;
    cti_uint128 number = digit % MORE_DIGITS;
    for (unsigned shift = DIGIT_BITS; digit >= MORE_DIGITS; shift += DIGIT_BITS) {
        digit = (unsigned char)*reader->next++;
        number |= (cti_uint128)(digit % MORE_DIGITS) << shift;
    }
    return number;
}

static int append(PairList *list, const TrafficPair *pair)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&list->packed.bytes, list->packed.bytes.count + LONGEST_PAIR));
    char *out = list->packed.bytes.items + list->packed.bytes.count;
    out = write_number(out, key_of(pair) - list->last_key);
    out = write_number(out, pair->messages);
    out = write_number(out, pair->bytes);
    list->packed.bytes.count = (size_t)(out - list->packed.bytes.items);
    list->last_key = key_of(pair);
    return CTI_SUCCESS;
}

bool pair_next(PairReader *reader)
{
    if (reader->next == reader->end) return false;
    const uint64_t key = key_of(&reader->pair) + (uint64_t)read_number(reader);
    reader->pair.sender = (uint32_t)(key >> 32);
    reader->pair.receiver = (uint32_t)key;
    reader->pair.messages = (uint64_t)read_number(reader);
    reader->pair.bytes = read_number(reader);
    return true;
}

static PairReader reader_of(const char *packed, size_t size)
{
    return size ? (PairReader){packed, .end = packed + size} : (PairReader){0};
}

PairReader pairs_read(const Pairs *pairs)
{
    return reader_of(pairs->merged, pairs->merged_size);
}

/* Merging */

static int add_up(PairReader a, PairReader b, PairList *sum)
{
    bool has_a = pair_next(&a);
    bool has_b = pair_next(&b);
    while (has_a || has_b) {
        const int order = has_a && has_b ? ORDER(key_of(&a.pair), key_of(&b.pair)) : has_b - has_a;
        TrafficPair pair = order <= 0 ? a.pair : b.pair;
        if (order == 0) {
            pair.messages += b.pair.messages;
            pair.bytes += b.pair.bytes;
        }
        CTI_TRY(append(sum, &pair));
        if (order <= 0) has_a = pair_next(&a);
        if (order >= 0) has_b = pair_next(&b);
    }
    return CTI_SUCCESS;
}

static size_t size_from_end(const Pairs *pairs, size_t place)
{
    return pairs->lists.items[pairs->lists.count - 1 - place].packed.bytes.count;
}

static int merge_last_lists(Pairs *pairs)
{
    PairList *last = &pairs->lists.items[--pairs->lists.count];
    PairList *previous = last - 1;
    PairList sum = {0};
    const int result = add_up(reader_of(previous->packed.bytes.items, previous->packed.bytes.count),
                              reader_of(last->packed.bytes.items, last->packed.bytes.count), &sum);
    free(previous->packed.bytes.items);
    free(last->packed.bytes.items);
    *previous = sum;
    return result;
}

static int compare_keys(const void *left, const void *right)
{
    return ORDER(key_of(left), key_of(right));
}

static int pack_recent(Pairs *pairs)
{
    if (!pairs->recent.count) return CTI_SUCCESS;
    qsort(pairs->recent.items, pairs->recent.count, sizeof(TrafficPair), compare_keys);
    if (!pairs->lists.count || pairs->lists.items[pairs->lists.count - 1].last_key >= key_of(pairs->recent.items))
        CTI_TRY(CTI_ARRAY_PUSH(&pairs->lists, (PairList){0}));
    for (size_t i = 0; i < pairs->recent.count; i++)
        CTI_TRY(append(&pairs->lists.items[pairs->lists.count - 1], &pairs->recent.items[i]));
    pairs->recent.count = 0;
    cti_map_free(&pairs->recent_indices);
    while (pairs->lists.count > 1 && 2 * size_from_end(pairs, 0) >= size_from_end(pairs, 1))
        CTI_TRY(merge_last_lists(pairs));
    return CTI_SUCCESS;
}

int pairs_add_recent(Pairs *pairs, TrafficPair pair)
{
    CTI_TRY(CTI_ARRAY_PUSH(&pairs->recent, pair));
    return cti_map_put(&pairs->recent_indices, key_of(&pair), pairs->recent.count - 1);
}

int pairs_end_location(Pairs *pairs)
{
    return pairs->recent.count >= MANY_RECENT ? pack_recent(pairs) : CTI_SUCCESS;
}

static int merge_blobs(const void *lower, size_t lower_size, const void *upper, size_t upper_size, void *arg,
                       void **merged, size_t *merged_size)
{
    (void)arg;
    PairList sum = {0};
    int result = CTI_ARRAY_RESERVE(&sum.packed.bytes, lower_size + upper_size + LONGEST_PAIR);
    if (result == CTI_SUCCESS) result = add_up(reader_of(lower, lower_size), reader_of(upper, upper_size), &sum);
    if (result != CTI_SUCCESS) {
        free(sum.packed.bytes.items);
        return result;
    }
    *merged = sum.packed.bytes.items;
    *merged_size = sum.packed.bytes.count;
    return CTI_SUCCESS;
}

int pairs_merge(Pairs *pairs, const Run *run)
{
    cti_writer own = {.status = pack_recent(pairs)};
    while (own.status == CTI_SUCCESS && pairs->lists.count > 1) own.status = merge_last_lists(pairs);
    if (own.status == CTI_SUCCESS && pairs->lists.count) own = pairs->lists.items[--pairs->lists.count].packed;
    pairs_free(pairs);
    return CTI_Agree(run->group, run_reduce(run, own, merge_blobs, &pairs->merged, &pairs->merged_size));
}

void pairs_free(Pairs *pairs)
{
    free(pairs->recent.items);
    cti_map_free(&pairs->recent_indices);
    for (size_t i = 0; i < pairs->lists.count; i++) free(pairs->lists.items[i].packed.bytes.items);
    free(pairs->lists.items);
    free(pairs->merged);
    *pairs = (Pairs){0};
}

/* Selecting */

int pair_order_by_bytes(const TrafficPair *a, const TrafficPair *b)
{
    if (a->bytes != b->bytes) return ORDER(b->bytes, a->bytes);
    return a->messages != b->messages ? ORDER(b->messages, a->messages) : compare_keys(a, b);
}

int pair_order_by_messages(const TrafficPair *a, const TrafficPair *b)
{
    return a->messages != b->messages ? ORDER(b->messages, a->messages) : pair_order_by_bytes(a, b);
}

static int compare_in_order(const void *left, const void *right, void *order)
{
    return (*(PairOrder **)order)(left, right);
}

/* Collects twice as many as are wanted, and then sorts them and drops half. */
int pairs_select(const Pairs *pairs, PairOrder *order, size_t most, TrafficPair **first, size_t *count)
{
    CTI_ARRAY(TrafficPair) kept = {0};
    bool has_dropped = false;
    for (PairReader reader = pairs_read(pairs); pair_next(&reader);) {
        if (has_dropped && order(&reader.pair, &kept.items[most - 1]) > 0) continue;
        if (CTI_ARRAY_PUSH(&kept, reader.pair) != CTI_SUCCESS) {
            free(kept.items);
            return CTI_ERR_MEMORY;
        }
        if (kept.count / 2 < most) continue;
        qsort_r(kept.items, kept.count, sizeof(TrafficPair), compare_in_order, (void *)&order);
        kept.count = most;
        has_dropped = true;
    }
    if (kept.count) qsort_r(kept.items, kept.count, sizeof(TrafficPair), compare_in_order, (void *)&order);
    *first = kept.items;
    *count = cti_size_min(kept.count, most);
    return CTI_SUCCESS;
}
