#include "analysis/waits/causes/delays.h"

#include "analysis/pass/module.h"

#include <stdlib.h>

#define NONE UINT32_MAX

enum { LOOK_AHEAD = 8 };

/* What is known of an entry beyond what it holds. */
typedef struct {
    uint64_t end;
    uint32_t wait; /* or NONE */
    uint32_t cost; /* the row for its location and path */
} Detail;

/* A track. Its entries now hold the epoch's own path numbers, and times without the waiting. */
typedef struct {
    Entry *entries;
    Detail *details;
    uint32_t *after_meeting; /* for each entry, the one after the latest meeting before it, or 0 */
    uint32_t first, count;
    uint32_t unexplained; /* a row of the costs */
} Thread;

/* A wait. Costs are fractions of ticks; they are added in an order that depends on the trace alone. */
typedef struct {
    const HeldWait *held;
    uint64_t length;
    uint32_t location;
    uint32_t entry, late_entry; /* indices in the two threads, or NONE for what has been dropped */
    uint32_t met, late_met;     /* likewise, of the latest earlier wait between the two */
    double passed;              /* the costs that later waits have passed to it */
} Node;

/* Of one path on one location. */
typedef struct {
    uint32_t location, path;
    double all, direct;
    double as_largest; /* the direct costs in those waits in which it was the largest delay */
} Cost;

typedef struct {
    Key key;
    double time;
} Sum;

/* Like a tally, in the order of first use. */
typedef struct {
    CTI_ARRAY(Sum) rows;
    KeyMap positions;
} Sums;

/* Its large arrays are kept from one epoch to the next, since fresh memory is slow to touch. */
struct Search {
    Processes *processes;
    uint64_t mark;
    Thread *threads; /* by location */
    CTI_ARRAY(Detail) details;
    CTI_ARRAY(uint32_t) after_meetings;
    CTI_ARRAY(const HeldWait *) waits;
    CTI_ARRAY(Node) nodes;
    CTI_ARRAY(uint64_t) keys; /* by path */
    cti_map path_by_key;
    CTI_ARRAY(uint32_t) renumbered; /* the paths of the part that is being read */
    cti_uint128 counted;

    /* Of the wait at hand: the late thread's extra time by path, where it ran those, and its own waits. */
    CTI_ARRAY(uint64_t) delays;
    CTI_ARRAY(uint32_t) delayed_entries, earlier_waits; /* the former has one for each path */

    CTI_ARRAY(Cost) costs;
    CTI_ARRAY(uint32_t) latest_cost; /* by path, from 1 */
    Sums suffered, sites;
};

/* Reading the epoch */

static void *take(char **next, size_t size)
{
    *next += size;
    return *next - size;
}

static int read_paths(Search *search, const uint64_t keys[], size_t count)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&search->renumbered, count));
    for (size_t i = 0; i < count; i++) {
        size_t path = cti_map_get(&search->path_by_key, keys[i]);
        if (path == CTI_ABSENT) {
            path = search->keys.count;
            CTI_TRY(cti_map_put(&search->path_by_key, keys[i], path));
            CTI_TRY(CTI_ARRAY_PUSH(&search->keys, keys[i]));
        }
        search->renumbered.items[i] = (uint32_t)path;
    }
    return CTI_SUCCESS;
}

static int find_cost(Search *search, uint32_t location, uint32_t path, uint32_t *row)
{
    uint32_t *latest = &search->latest_cost.items[path];
    if (!*latest || search->costs.items[*latest - 1].location != location) {
        CTI_TRY(CTI_ARRAY_PUSH(&search->costs, (Cost){location, .path = path}));
        *latest = (uint32_t)search->costs.count;
    }
    *row = *latest - 1;
    return CTI_SUCCESS;
}

static int read_track(Search *search, char **next)
{
    const TrackHeader *header = take(next, sizeof *header);
    Thread *thread = &search->threads[header->location];
    thread->first = header->first;
    thread->count = (uint32_t)header->entry_count;
    thread->entries = take(next, thread->count * sizeof(Entry));
    thread->details = search->details.items + search->details.count;
    thread->after_meeting = search->after_meetings.items + search->details.count;
    search->details.count += thread->count;
    CTI_TRY(find_cost(search, header->location, search->renumbered.items[PATH_UNEXPLAINED], &thread->unexplained));

    uint64_t time = header->start;
    uint32_t after_meeting = 0;
    for (uint32_t i = 0; i < thread->count; i++) {
        Entry *entry = &thread->entries[i];
        entry->path = search->renumbered.items[entry->path];
        time += entry->time;
        thread->details[i] = (Detail){time, .wait = NONE};
        CTI_TRY(find_cost(search, header->location, entry->path, &thread->details[i].cost));
        thread->after_meeting[i] = after_meeting;
        if (entry->meeting != NO_MEETING) after_meeting = i + 1;
    }
    return CTI_SUCCESS;
}

static int read_part(Search *search, char **next)
{
    const PartHeader *header = take(next, sizeof *header);
    CTI_TRY(read_paths(search, take(next, header->path_count * sizeof(uint64_t)), header->path_count));
    CTI_TRY(CTI_ARRAY_RESERVE(&search->latest_cost, search->keys.count));
    HeldWait *waits = take(next, header->wait_count * sizeof *waits);
    CTI_TRY(CTI_ARRAY_RESERVE(&search->waits, search->waits.count + header->wait_count));
    for (HeldWait *held = waits; held < waits + header->wait_count; held++) {
        held->wait.path = search->renumbered.items[held->wait.path];
        search->waits.items[search->waits.count++] = held;
        search->counted += held->counted;
    }
    for (size_t i = 0; i < header->track_count; i++) CTI_TRY(read_track(search, next));
    return CTI_SUCCESS;
}

/* Linking the waits */

/* By their ends, since a wait ends before any that it causes. The rest only makes the order a fixed one. */
static int compare_waits(const void *left, const void *right)
{
    const Wait *a = &(*(const HeldWait *const *)left)->wait;
    const Wait *b = &(*(const HeldWait *const *)right)->wait;
    if (a->late.time != b->late.time) return ORDER(a->late.time, b->late.time);
    if (a->location != b->location) return ORDER(a->location, b->location);
    if (a->entry != b->entry) return ORDER(a->entry, b->entry);
    if (a->from != b->from) return ORDER(a->from, b->from);
    if (a->pattern != b->pattern) return ORDER(a->pattern, b->pattern);
    return ORDER(word_of(a->late.location, a->late.entry), word_of(b->late.location, b->late.entry));
}

static uint32_t index_of(const Thread *thread, uint32_t number)
{
    return number - thread->first < thread->count ? number - thread->first : NONE;
}

/* An epoch is larger than the processor's caches, and its waits jump from thread to thread. */
static inline void prefetch_entry(const Search *search, uint32_t location, uint32_t number)
{
    const Thread *thread = &search->threads[location];
    const uint32_t index = index_of(thread, number);
    if (index == NONE) return;
    __builtin_prefetch(&thread->entries[index]);
    __builtin_prefetch(&thread->details[index]);
}

static int link_nodes(Search *search, cti_map *latest_of_pair)
{
    qsort(search->waits.items, search->waits.count, sizeof(HeldWait *), compare_waits);
    CTI_TRY(CTI_ARRAY_RESERVE(&search->nodes, search->waits.count));
    for (uint32_t i = 0; i < search->waits.count; i++) {
        const Wait *ahead = &search->waits.items[cti_size_min(i + LOOK_AHEAD, search->waits.count - 1)]->wait;
        prefetch_entry(search, ahead->location, ahead->entry);
        const Wait *wait = &search->waits.items[i]->wait;
        Node *node = &search->nodes.items[search->nodes.count++];
        *node =
            (Node){search->waits.items[i], .length = wait->late.time - wait->from, wait->location, .met = NONE, NONE};
        const uint64_t pair = wait->location < wait->late.location ? word_of(wait->location, wait->late.location)
                                                                   : word_of(wait->late.location, wait->location);
        const size_t latest = cti_map_get(latest_of_pair, pair);
        if (latest != CTI_ABSENT) {
            const Node *previous = &search->nodes.items[latest];
            node->met = previous->location == wait->location ? previous->entry : previous->late_entry;
            node->late_met = previous->location == wait->location ? previous->late_entry : previous->entry;
        }
        CTI_TRY(cti_map_put(latest_of_pair, pair, i));

        const Thread *thread = &search->threads[wait->location];
        node->entry = index_of(thread, wait->entry);
        node->late_entry = index_of(&search->threads[wait->late.location], wait->late.entry);
        if (node->entry == NONE) continue;
        thread->details[node->entry].wait = i;
        thread->entries[node->entry].time = excess_of(thread->entries[node->entry].time, node->length);
    }
    return CTI_SUCCESS;
}

/* Explaining one wait */

/* A thread's entries from `begin` up to `end`, after the last part of the call before them. */
typedef struct {
    const Thread *thread;
    uint32_t begin, end;
    uint64_t carried;
} Interval;

/* From the location's previous meeting with the partner, which is the entry `met` or later, up to the entry `end`. */
static inline int find_interval(Search *search, uint32_t location, uint32_t partner, uint32_t met, uint32_t end,
                                Interval *interval)
{
    const Thread *thread = &search->threads[location];
    const uint32_t least = met == NONE ? 0 : met + 1;
    if (end == NONE) end = 0;
    uint32_t begin = end ? thread->after_meeting[end] : 0;
    for (; begin > least; begin = thread->after_meeting[begin - 1]) {
        const uint32_t meeting = thread->entries[begin - 1].meeting;
        if (meeting == MEETING_OF_ALL) break;
        const Communicator *members = NULL;
        CTI_TRY(communicator_get(search->processes, meeting - FIRST_COMMUNICATOR_MEETING, &members));
        if (communicator_holds(search->processes, members, partner)) break;
    }
    *interval = (Interval){thread, (uint32_t)earlier_of(later_of(begin, least), end), .end = end};
    return CTI_SUCCESS;
}

/* Of the call in which the two last met, only what came after the other had left it belongs to an interval. */
static inline void carry_over(Interval *interval, const Interval *other)
{
    if (!interval->begin || !other->begin) return;
    const uint64_t stayed =
        excess_of(interval->thread->details[interval->begin - 1].end, other->thread->details[other->begin - 1].end);
    interval->carried = earlier_of(stayed, interval->thread->entries[interval->begin - 1].time);
}

/* Sets the delays and the late thread's own waits, and returns their sum. */
static uint64_t compare_intervals(Search *search, uint32_t index, const Interval *late, const Interval *waiting)
{
    uint64_t *delays = search->delays.items;
    uint32_t *delayed = search->delayed_entries.items;
    uint32_t *earlier = search->earlier_waits.items;
    const Entry *entries = late->thread->entries;
    if (late->carried) {
        *delayed++ = late->begin - 1;
        delays[entries[late->begin - 1].path] = late->carried;
    }
    for (uint32_t i = late->begin; i < late->end; i++) {
        /* These write first and keep what they wrote only if it counts, since branches here cannot be predicted. */
        *delayed = i;
        delayed += (entries[i].time != 0) & (delays[entries[i].path] == 0);
        delays[entries[i].path] += entries[i].time;
        /* Where clocks disagree, one of these can seem to end after the wait at hand, and has been dealt with. */
        *earlier = late->thread->details[i].wait;
        earlier += *earlier < index;
    }
    search->delayed_entries.count = (size_t)(delayed - search->delayed_entries.items);
    search->earlier_waits.count = (size_t)(earlier - search->earlier_waits.items);

    const Entry *others = waiting->thread->entries;
    for (uint32_t i = waiting->begin - (waiting->carried > 0); i < waiting->end; i++)
        delays[others[i].path] =
            excess_of(delays[others[i].path], i < waiting->begin ? waiting->carried : others[i].time);

    uint64_t sum = 0;
    for (const uint32_t *i = search->delayed_entries.items; i < delayed; i++) sum += delays[entries[*i].path];
    for (const uint32_t *i = search->earlier_waits.items; i < earlier; i++) sum += search->nodes.items[*i].length;
    return sum;
}

static inline int sums_add(Sums *sums, Key key, double time)
{
    KeySlot *slot = keymap_slot(&sums->positions, key);
    if (!slot) return CTI_ERR_MEMORY;
    if (CTI_UNLIKELY(!slot->value)) {
        CTI_TRY(CTI_ARRAY_PUSH(&sums->rows, (Sum){key, 0}));
        keymap_set(&sums->positions, slot, sums->rows.count);
    }
    sums->rows.items[slot->value - 1].time += time;
    return CTI_SUCCESS;
}

/* Findings need to know where a delay is felt and by whom, and the largest delay of each wait is enough for that. */
static int note_largest_delay(Search *search, const Wait *wait, Cost *cost, double direct, double all)
{
    const uint64_t key = search->keys.items[cost->path] | search->mark;
    cost->as_largest += direct;
    CTI_TRY(sums_add(&search->suffered, (Key){key, wait->location}, direct));
    return sums_add(&search->sites, (Key){key, search->keys.items[wait->path] | wait->pattern}, all);
}

static int share_out(Search *search, const Node *node, uint64_t sum)
{
    const Wait *wait = &node->held->wait;
    const Thread *late = &search->threads[wait->late.location];
    const double own = (double)node->held->counted;
    if (!sum) {
        Cost *cost = &search->costs.items[late->unexplained];
        cost->all += own + node->passed;
        cost->direct += own;
        return note_largest_delay(search, wait, cost, own, own + node->passed);
    }

    const double cost_per_tick = (own + node->passed) / (double)sum;
    const double direct_per_tick = own / (double)sum;
    for (size_t i = 0; i < search->earlier_waits.count; i++) {
        Node *earlier = &search->nodes.items[search->earlier_waits.items[i]];
        earlier->passed += cost_per_tick * (double)earlier->length;
    }
    double largest = 0;
    Cost *of_largest = NULL;
    for (size_t i = 0; i < search->delayed_entries.count; i++) {
        Cost *cost = &search->costs.items[late->details[search->delayed_entries.items[i]].cost];
        const double delay = (double)search->delays.items[cost->path];
        search->delays.items[cost->path] = 0;
        cost->all += cost_per_tick * delay;
        cost->direct += direct_per_tick * delay;
        if (delay > largest) largest = delay, of_largest = cost;
    }
    if (!of_largest) return CTI_SUCCESS;
    return note_largest_delay(search, wait, of_largest, direct_per_tick * largest, cost_per_tick * largest);
}

static int explain(Search *search, uint32_t index)
{
    const Node *node = &search->nodes.items[index];
    const Wait *wait = &node->held->wait;
    if (!node->held->counted && node->passed == 0) return CTI_SUCCESS;
    Interval late;
    Interval waiting;
    CTI_TRY(find_interval(search, wait->late.location, wait->location, node->late_met, node->late_entry, &late));
    CTI_TRY(find_interval(search, wait->location, wait->late.location, node->met, node->entry, &waiting));
    carry_over(&late, &waiting);
    carry_over(&waiting, &late);
    return share_out(search, node, compare_intervals(search, index, &late, &waiting));
}

/* The results */

static cti_uint128 rounded(double time)
{
    return (cti_uint128)(time + 0.5);
}

/* Rounds the running sum and not each row, so that the rows add up to exactly the waiting. */
static int add_costs(const Search *search, Tally tallies[])
{
    size_t count = search->costs.count;
    while (count && search->costs.items[count - 1].all == 0) count--;
    double running = 0;
    cti_uint128 given = 0;
    for (size_t i = 0; i < count; i++) {
        const Cost *row = &search->costs.items[i];
        if (row->all == 0) continue;
        running += row->all;
        const bool takes_rest = i + 1 == count || rounded(running) > search->counted;
        const cti_uint128 cost = (takes_rest ? search->counted : rounded(running)) - given;
        const Key key = {search->keys.items[row->path] | search->mark, row->location};
        given += cost;
        CTI_TRY(tally_add(&tallies[TALLY_COSTS], key, cost, rounded(row->direct) < cost ? rounded(row->direct) : cost));
        if (row->as_largest > 0) CTI_TRY(tally_add(&tallies[TALLY_TURNS], key, rounded(row->as_largest), 0));
    }
    return CTI_SUCCESS;
}

static int add_results(const Search *search, Tally tallies[])
{
    for (size_t i = 0; i < search->suffered.rows.count; i++) {
        const Sum *row = &search->suffered.rows.items[i];
        CTI_TRY(tally_add(&tallies[TALLY_TURNS], row->key, 0, rounded(row->time)));
    }
    for (size_t i = 0; i < search->sites.rows.count; i++) {
        const Sum *row = &search->sites.rows.items[i];
        CTI_TRY(tally_add(&tallies[TALLY_SITES], row->key, rounded(row->time), 0));
    }
    return add_costs(search, tallies);
}

static int search_epoch(Search *search, char *epoch, size_t size, size_t entries, Results *results)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&search->details, entries + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&search->after_meetings, entries + 1));
    for (char *next = epoch; next < epoch + size;) CTI_TRY(read_part(search, &next));
    cti_map latest_of_pair = {0};
    const int result = link_nodes(search, &latest_of_pair);
    cti_map_free(&latest_of_pair);
    CTI_TRY(result);

    CTI_TRY(CTI_ARRAY_RESERVE(&search->delays, search->keys.count));
    CTI_TRY(CTI_ARRAY_RESERVE(&search->delayed_entries, search->keys.count + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&search->earlier_waits, search->nodes.count + 1));
    for (size_t i = search->nodes.count; i-- > 0;) CTI_TRY(explain(search, (uint32_t)i));
    return add_results(search, results->tallies);
}

static void sums_free(Sums *sums)
{
    free(sums->rows.items);
    free(sums->positions.slots);
    *sums = (Sums){0};
}

int search_create(Processes *processes, Search **made)
{
    *made = calloc(1, sizeof **made);
    if (!*made) return CTI_OUT_OF_MEMORY();
    (*made)->processes = processes;
    (*made)->threads = calloc(processes->run->input->location_count + 1, sizeof(Thread));
    return (*made)->threads ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}

int search_run(Search *search, void *epoch, size_t size, size_t entries, uint64_t mark, Results *results)
{
    for (size_t i = 0; i < search->costs.count; i++) search->latest_cost.items[search->costs.items[i].path] = 0;
    search->details.count = search->waits.count = search->nodes.count = search->costs.count = 0;
    search->keys.count = 0;
    cti_map_free(&search->path_by_key);
    search->counted = 0;
    search->mark = mark;
    sums_free(&search->suffered);
    sums_free(&search->sites);
    return search_epoch(search, epoch, size, entries, results);
}

void search_free(Search *search)
{
    if (!search) return;
    free(search->threads);
    free(search->details.items);
    free(search->after_meetings.items);
    free((void *)search->waits.items);
    free(search->nodes.items);
    free(search->keys.items);
    cti_map_free(&search->path_by_key);
    free(search->renumbered.items);
    free(search->delays.items);
    free(search->delayed_entries.items);
    free(search->earlier_waits.items);
    free(search->costs.items);
    free(search->latest_cost.items);
    sums_free(&search->suffered);
    sums_free(&search->sites);
    free(search);
}
