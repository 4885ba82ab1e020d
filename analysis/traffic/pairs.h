/* Traffic by pair of ranks. An all-to-all has millions of pairs, so they are kept sorted and packed, in about 5 bytes
 * each. */
#ifndef ANALYSIS_TRAFFIC_PAIRS_H
#define ANALYSIS_TRAFFIC_PAIRS_H

#include "analysis/pass/module.h"

typedef struct {
    uint32_t sender, receiver; /* world ranks */
    uint64_t messages;
    cti_uint128 bytes;
} TrafficPair;

/* By sender and then receiver, each pair once. */
typedef struct {
    cti_writer packed;
    uint64_t last_key;
} PairList;

/* A zeroed one is empty. */
typedef struct {
    /* While pairs are added. */
    CTI_ARRAY(TrafficPair) recent;
    cti_map recent_indices;
    CTI_ARRAY(PairList) lists; /* each less than half the size of the one before */

    /* On rank 0, after pairs_merge. */
    void *merged;
    size_t merged_size;
} Pairs;

static inline uint64_t pair_key(uint32_t sender, uint32_t receiver)
{
    return (uint64_t)sender << 32 | receiver;
}

/* The rare part of the next function. */
int pairs_add_recent(Pairs *pairs, TrafficPair pair);

static inline int pairs_add(Pairs *pairs, uint32_t sender, uint32_t receiver, uint64_t messages, uint64_t bytes)
{
    const size_t index = cti_map_get(&pairs->recent_indices, pair_key(sender, receiver));
    if (CTI_UNLIKELY(index == CTI_ABSENT))
        return pairs_add_recent(pairs, (TrafficPair){sender, receiver, messages, bytes});
    pairs->recent.items[index].messages += messages;
    pairs->recent.items[index].bytes += bytes;
    return CTI_SUCCESS;
}

/* Packs the recent pairs if they are many. That is cheapest between senders, when they just follow the packed ones. */
int pairs_end_location(Pairs *pairs);

/* Collective. Gives rank 0 the sum of all. */
int pairs_merge(Pairs *pairs, const Run *run);

void pairs_free(Pairs *pairs);

/* Reads pairs in order. A copy goes on from the same place. */
typedef struct {
    const char *next, *end;
    TrafficPair pair; /* the latest */
} PairReader;

/* Before the first of the merged pairs. */
PairReader pairs_read(const Pairs *pairs);

/* False after the last. */
bool pair_next(PairReader *reader);

/* Below 0 if `a` goes first. */
typedef int PairOrder(const TrafficPair *a, const TrafficPair *b);
PairOrder pair_order_by_bytes, pair_order_by_messages; /* most first, with ties to the other and then to low ranks */

/* Gives the first of the merged pairs in that order: `most`, which is not 0, or all. The caller frees them. */
int pairs_select(const Pairs *pairs, PairOrder *order, size_t most, TrafficPair **first, size_t *count);

#endif
