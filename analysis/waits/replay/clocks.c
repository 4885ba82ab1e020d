#include "analysis/waits/replay/clocks.h"

#include "analysis/pass/module.h"
#include "cti/collective.h"

#include <stdlib.h>
#include <string.h>

/* Noting */

static int find_pair(Clocks *clocks, ClockSource source, uint32_t first, uint32_t second, ClockPair **pair)
{
    const Key key = {word_of(first, second), source};
    uint64_t position = keymap_get(&clocks->positions, key);
    if (CTI_UNLIKELY(!position)) {
        CTI_TRY(CTI_ARRAY_PUSH(&clocks->pairs,
                               (ClockPair){first, second, source, false, INT64_MIN, INT64_MAX, 0, UINT64_MAX}));
        position = clocks->pairs.count;
        CTI_TRY(keymap_put(&clocks->positions, key, position));
    }
    *pair = &clocks->pairs.items[position - 1];
    return CTI_SUCCESS;
}

/* The difference of offsets at which these two times would be the same. */
static int64_t difference(const Clocks *clocks, const ClockPair *pair, uint64_t first_time, uint64_t second_time)
{
    return (int64_t)((first_time - clocks->offsets.items[pair->first]) -
                     (second_time - clocks->offsets.items[pair->second]));
}

static void narrow(ClockPair *pair, int64_t least, int64_t most)
{
    if (least > pair->least) pair->least = least;
    if (most < pair->most) pair->most = most;
}

static void improve(ClockPair *pair, int64_t estimate, uint64_t uncertainty)
{
    if (uncertainty > pair->uncertainty || (uncertainty == pair->uncertainty && estimate >= pair->estimate)) return;
    pair->estimate = estimate;
    pair->uncertainty = uncertainty;
}

int clocks_note_order(Clocks *clocks, ClockSource source, uint32_t earlier, uint64_t before, uint32_t later,
                      uint64_t after)
{
    ClockPair *pair = NULL;
    if (earlier < later) {
        CTI_TRY(find_pair(clocks, source, earlier, later, &pair));
        narrow(pair, difference(clocks, pair, before, after), INT64_MAX);
    } else if (later < earlier) {
        CTI_TRY(find_pair(clocks, source, later, earlier, &pair));
        narrow(pair, INT64_MIN, difference(clocks, pair, after, before));
    }
    return CTI_SUCCESS;
}

/* Members leave at about one time. The shorter the two calls are, the less that can be wrong. */
int clocks_note_meeting(Clocks *clocks, uint32_t one, Span one_call, uint32_t other, Span other_call)
{
    if (one == other) return CTI_SUCCESS;
    const Span first = one < other ? one_call : other_call;
    const Span second = one < other ? other_call : one_call;
    ClockPair *pair = NULL;
    CTI_TRY(find_pair(clocks, FROM_COLLECTIVES, one < other ? one : other, one < other ? other : one, &pair));
    narrow(pair, difference(clocks, pair, first.from, second.to), difference(clocks, pair, first.to, second.from));
    improve(pair, difference(clocks, pair, first.to, second.to), (first.to - first.from) + (second.to - second.from));
    return CTI_SUCCESS;
}

int clocks_distrust_messages(Clocks *clocks, uint32_t one, uint32_t other)
{
    ClockPair *pair = NULL;
    CTI_TRY(find_pair(clocks, FROM_MESSAGES, one < other ? one : other, one < other ? other : one, &pair));
    pair->is_distrusted = true;
    return CTI_SUCCESS;
}

void clocks_forget(Clocks *clocks)
{
    free(clocks->positions.slots);
    clocks->positions = (KeyMap){0};
    clocks->pairs.count = 0;
}

void clocks_free(Clocks *clocks)
{
    clocks_forget(clocks);
    free(clocks->pairs.items);
    free(clocks->offsets.items);
}

/* Aligning, on rank 0 */

typedef struct {
    cti_int128 offset, estimate;
    uint32_t leader;        /* of the processes that estimates have tied it to */
    uint32_t next_follower; /* in a ring of those */
    uint32_t count;         /* of those, if it leads */
} Clock;

/* With messages both ways, the middle of what they allow is the best guess, unless they allow no shift at all. */
static void estimate_from_messages(ClockPair *pair)
{
    if (pair->least == INT64_MIN || pair->most == INT64_MAX) return;
    const bool agree = pair->least <= 0 && pair->most >= 0;
    const cti_int128 width = (cti_int128)pair->most - pair->least;
    improve(pair, agree ? 0 : (int64_t)(pair->least + width / 2), (uint64_t)(width < 0 ? -width : width));
}

static int merge_pairs(Clocks *whole, const ClockPair noted[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ClockPair *pair = NULL;
        CTI_TRY(find_pair(whole, noted[i].source, noted[i].first, noted[i].second, &pair));
        narrow(pair, noted[i].least, noted[i].most);
        improve(pair, noted[i].estimate, noted[i].uncertainty);
        pair->is_distrusted |= noted[i].is_distrusted;
    }
    size_t kept = 0;
    for (size_t i = 0; i < whole->pairs.count; i++) {
        ClockPair pair = whole->pairs.items[i];
        if (pair.source == FROM_MESSAGES) estimate_from_messages(&pair);
        if (!pair.is_distrusted) whole->pairs.items[kept++] = pair;
    }
    whole->pairs.count = kept;
    return CTI_SUCCESS;
}

static int compare_pairs(const void *left, const void *right)
{
    const ClockPair *a = left;
    const ClockPair *b = right;
    if (a->source != b->source) return ORDER(a->source, b->source);
    if (a->uncertainty != b->uncertainty) return ORDER(a->uncertainty, b->uncertainty);
    return ORDER(word_of(a->first, a->second), word_of(b->first, b->second));
}

/* Shifts the smaller of the two sets of processes so that the pair has its estimate, and joins the sets. */
static void apply_estimate(Clock clocks[], const ClockPair *pair)
{
    uint32_t stays = clocks[pair->first].leader;
    uint32_t moves = clocks[pair->second].leader;
    if (stays == moves || pair->uncertainty == UINT64_MAX) return;
    cti_int128 shift = clocks[pair->first].estimate + pair->estimate - clocks[pair->second].estimate;
    if (clocks[moves].count > clocks[stays].count) {
        moves = stays;
        stays = clocks[pair->second].leader;
        shift = -shift;
    }
    for (uint32_t at = moves; clocks[at].leader == moves; at = clocks[at].next_follower) {
        clocks[at].leader = stays;
        clocks[at].estimate += shift;
    }
    const uint32_t after = clocks[stays].next_follower;
    clocks[stays].next_follower = clocks[moves].next_follower;
    clocks[moves].next_follower = after;
    clocks[stays].count += clocks[moves].count;
}

static bool raise_to(Clock *clock, cti_int128 least)
{
    if (clock->offset >= least) return false;
    clock->offset = least;
    return true;
}

/* Bellman and Ford's relaxation: raises offsets as little as the bounds need. False if they contradict each other. */
static bool satisfy_bounds(Clock clocks[], size_t count, const ClockPair pairs[], size_t pair_count)
{
    const size_t most_steps = (size_t)1 << 28;
    for (size_t sweep = 0; sweep <= count && sweep * pair_count < most_steps; sweep++) {
        bool raised = false;
        for (size_t i = 0; i < pair_count; i++) {
            const ClockPair *pair = &pairs[sweep % 2 ? pair_count - 1 - i : i];
            Clock *first = &clocks[pair->first];
            Clock *second = &clocks[pair->second];
            if (pair->least != INT64_MIN) raised |= raise_to(second, first->offset + pair->least);
            if (pair->most != INT64_MAX) raised |= raise_to(first, second->offset - pair->most);
        }
        if (!raised) return true;
    }
    return false;
}

static void choose_offsets(Clock clocks[], const Clocks *whole, bool all_matched, uint64_t limit, uint64_t offsets[],
                           size_t count)
{
    for (uint32_t i = 0; i < count; i++) clocks[i] = (Clock){.leader = i, .next_follower = i, .count = 1};
    for (size_t i = 0; i < whole->pairs.count; i++) apply_estimate(clocks, &whole->pairs.items[i]);
    for (size_t i = 0; i < count; i++) clocks[i].offset = clocks[i].estimate;
    if (!satisfy_bounds(clocks, count, whole->pairs.items, whole->pairs.count)) {
        if (!all_matched) return;
        for (size_t i = 0; i < count; i++) clocks[i].offset = clocks[i].estimate;
    }
    cti_int128 least = clocks[0].offset;
    cti_int128 most = least;
    for (size_t i = 0; i < count; i++) {
        if (clocks[i].offset < least) least = clocks[i].offset;
        if (clocks[i].offset > most) most = clocks[i].offset;
    }
    for (size_t i = 0; i < count && most - least <= limit; i++) offsets[i] = (uint64_t)(clocks[i].offset - least);
}

static int solve(const ClockPair noted[], size_t noted_count, bool all_matched, uint64_t limit, uint64_t offsets[],
                 size_t count)
{
    Clocks whole = {0};
    Clock *clocks = calloc(count, sizeof *clocks);
    const int result = clocks ? merge_pairs(&whole, noted, noted_count) : CTI_OUT_OF_MEMORY();
    if (result == CTI_SUCCESS && whole.pairs.count) {
        qsort(whole.pairs.items, whole.pairs.count, sizeof(ClockPair), compare_pairs);
        choose_offsets(clocks, &whole, all_matched, limit, offsets, count);
    }
    free(clocks);
    clocks_free(&whole);
    return result;
}

int clocks_align(Clocks *clocks, CTI_Group group, bool all_matched, uint64_t limit, bool *changed)
{
    const size_t count = clocks->offsets.count;
    const size_t size = count * sizeof(uint64_t);
    void *noted = NULL;
    size_t noted_size = 0;
    CTI_TRY(
        CTI_Gatherv_alloc(group, clocks->pairs.items, clocks->pairs.count * sizeof(ClockPair), 0, &noted, &noted_size));
    uint64_t *offsets = malloc(size);
    int result = offsets ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
    if (offsets) memcpy(offsets, clocks->offsets.items, size);
    if (offsets && noted_size)
        result = solve(noted, noted_size / sizeof(ClockPair), all_matched, limit, offsets, count);
    result = CTI_Agree(group, result);
    if (result == CTI_SUCCESS) result = CTI_Bcast(group, offsets, size, 0);
    if (result == CTI_SUCCESS && offsets) {
        *changed = memcmp(offsets, clocks->offsets.items, size) != 0;
        memcpy(clocks->offsets.items, offsets, size);
    }
    free(offsets);
    free(noted);
    return result;
}
