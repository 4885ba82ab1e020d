#include "analysis/balance/imbalance.h"

#include "analysis/balance/findings.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NAMED = 3 };

typedef struct {
    size_t location;
    int rank;
    bool is_main;
    double work, waiting;
    double known_serial; /* of a main thread: the work that is in none of the program's regions */
} Peer;

typedef struct {
    double least, most;
} Bounds;

typedef CTI_ARRAY(Peer) Peers;

/* One comparison. */
typedef struct {
    const Peer *peers;
    size_t count;
    double mean, most;
} Verdict;

typedef struct {
    bool compared, uneven, waits;
} Outcome;

static bool belongs(const CTI_Location *location, Group group)
{
    if (group == AMONG_RANKS) return is_main_thread(location);
    return location->kind == (group == AMONG_GPUS ? CTI_LOCATION_GPU : CTI_LOCATION_CPU);
}

static int compare_by_rank(const void *left, const void *right)
{
    const Peer *a = left;
    const Peer *b = right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a->location, b->location);
}

/* A main thread that sleeps keeps the other ranks waiting just as one that works. */
static int list_peers(const Evidence *evidence, Group group, Peers *peers)
{
    for (size_t i = 0; i < evidence->balance->loads.count; i++) {
        const Load *load = &evidence->balance->loads.items[i];
        const CTI_Location *location = run_location(evidence->run, load->location);
        if (!belongs(location, group) || load->is_cut_short) continue;
        Peer peer = {load->location,
                     location->rank,
                     is_main_thread(location),
                     load_work(load->time) + (group == AMONG_RANKS ? load->time[CTI_CLASS_IDLE] : 0),
                     load->time[CTI_CLASS_POINT_TO_POINT] + load->time[CTI_CLASS_COLLECTIVE],
                     load->outside + load->wrapped};
        CTI_TRY(CTI_ARRAY_PUSH(peers, peer));
    }
    if (peers->count && group != AMONG_RANKS) qsort(peers->items, peers->count, sizeof(Peer), compare_by_rank);
    return CTI_SUCCESS;
}

/* The streams of one rank run different kernels, in turn or at once, so only their sum compares. */
static void sum_by_rank(Peers *peers)
{
    size_t count = 0;
    for (size_t i = 0; i < peers->count; i++) {
        if (count && peers->items[count - 1].rank == peers->items[i].rank)
            peers->items[count - 1].work += peers->items[i].work;
        else
            peers->items[count++] = peers->items[i];
    }
    peers->count = count;
}

static Verdict weigh(const Peer peers[], size_t count)
{
    Verdict verdict = {peers, count, 0, 0};
    for (size_t i = 0; i < count; i++) {
        verdict.mean += peers[i].work / (double)count;
        verdict.most = fmax(verdict.most, peers[i].work);
    }
    return verdict;
}

/* The work of any one main thread in regions that no worker runs. The statistics of those regions bound it, closely if
 * the ranks are alike, and exactly if there is one. */
static Bounds bound_serial_work(const Evidence *evidence)
{
    const size_t ranks = evidence->balance->main_threads.locations;
    Bounds serial = {0, 0};
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (flat_kind(evidence->run, region) != CTI_LOCATION_CPU || region_wraps_thread(region->name) ||
            !class_is_work(run_class_of(evidence->run, region)) ||
            balance_runs_on_workers(evidence->balance, region->name))
            continue;
        const double most = CTI_Amount_to_double(region->exclusive.max);
        const double left_by_others = CTI_Amount_to_double(region->exclusive.sum) - ((double)ranks - 1) * most;
        serial.least +=
            fmax(left_by_others, region->locations < ranks ? 0 : CTI_Amount_to_double(region->exclusive.min));
        serial.most += most;
    }
    return serial;
}

/* A main thread's serial work is no part of its team's, and nor is what it does while all workers are idle. Within what
 * that allows, it is taken to work as long as the busiest worker. */
static Verdict weigh_team(Peer team[], size_t count, Bounds serial)
{
    double busiest = 0;
    double longest = 0;
    for (const Peer *peer = team; peer < team + count; peer++) {
        if (peer->is_main) continue;
        busiest = fmax(busiest, peer->work);
        longest = fmax(longest, peer->work + peer->waiting);
    }
    for (Peer *peer = team; peer < team + count; peer++) {
        if (!peer->is_main) continue;
        const double in_regions = peer->work - peer->known_serial;
        const Bounds parallel = {in_regions - serial.most, fmin(in_regions - serial.least, longest)};
        const bool shares_regions = parallel.most > NOTICEABLE * peer->work;
        peer->work = shares_regions ? fmin(fmax(busiest, parallel.least), parallel.most) : fmin(peer->work, busiest);
    }
    return weigh(team, count);
}

static Verdict weigh_worst_team(const Evidence *evidence, Peers *peers)
{
    const Bounds serial = bound_serial_work(evidence);
    Verdict worst = {0};
    for (size_t first = 0, end = 0; first < peers->count; first = end) {
        while (end < peers->count && peers->items[end].rank == peers->items[first].rank) end++;
        if (end - first < 2) continue;
        const Verdict team = weigh_team(&peers->items[first], end - first, serial);
        if (!worst.count || team.most - team.mean > worst.most - worst.mean) worst = team;
    }
    return worst;
}

/* Names one location only if no other comes close to it. */
static void say_uneven(const Evidence *evidence, Group group, Verdict verdict)
{
    static const char *const scopes[GROUP_COUNT] = {"", " in a team", " on GPUs"};
    Run *run = evidence->run;
    const double length = evidence->balance->run_length;
    const Peer *slowest = verdict.peers;
    const char *names = "";
    size_t tied = 0;
    for (const Peer *peer = verdict.peers; peer < verdict.peers + verdict.count; peer++) {
        if (peer->work < verdict.most - NOTICEABLE * length || tied++ >= MOST_NAMED) continue;
        const char *name =
            group == AMONG_THREADS ? run_label(run, peer->location) : run_format(run, "rank %d", peer->rank);
        names = run_format(run, "%s%s%s", names, *names ? ", " : "", name);
        slowest = peer;
    }
    if (tied > MOST_NAMED) names = run_format(run, "%s and %zu more", names, tied - MOST_NAMED);
    const double excess = verdict.most - verdict.mean;
    const char *text = run_format(run, "%s%s: %s %s %s (mean %s); the difference is %s of the run",
                                  tied == 1 ? "Slowest" : "Uneven load", scopes[group], names,
                                  tied == 1 ? "works" : "work about", amount_text(run, verdict.most).text,
                                  amount_text(run, verdict.mean).text, percent_text(excess / length).text);
    run_add_finding(run, (Finding){"balance", text, cell_real(excess * (double)verdict.count),
                                   cell_real(excess / length), "the run", group == AMONG_GPUS ? "gpu" : "cpu",
                                   .location = tied == 1 ? cell_location(run, slowest->location) : (Cell){0}});
}

/* Uneven totals cannot explain the waiting of the location that waits least. A main thread that waits where workers do,
 * as in an OpenMP barrier, waits for its team and not for another rank. */
static bool find_waiting(const Evidence *evidence, Group group, const Peers *peers, bool uneven)
{
    Run *run = evidence->run;
    double least = INFINITY;
    size_t count = 0;
    for (size_t i = 0; i < peers->count; i++) {
        if (peers->items[i].is_main != (group == AMONG_RANKS)) continue;
        least = fmin(least, peers->items[i].waiting);
        count++;
    }
    const char *costliest = NULL;
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        const CTI_Class time_class = run_class_of(run, region);
        if (flat_kind(run, region) != CTI_LOCATION_CPU ||
            (time_class != CTI_CLASS_POINT_TO_POINT && time_class != CTI_CLASS_COLLECTIVE))
            continue;
        const bool in_teams = balance_runs_on_workers(evidence->balance, region->name);
        if (in_teams && group == AMONG_RANKS) least -= CTI_Amount_to_double(region->exclusive.max);
        if (!costliest && in_teams == (group == AMONG_THREADS)) costliest = region->name;
    }
    const double share = least / evidence->balance->run_length;
    if (!count || !costliest || share < SUBSTANTIAL) return false;
    const char *text =
        run_format(run, "%s: every %s waits or communicates for at least %s of the run, most of all in %s%s",
                   uneven ? "Waiting" : "Even in total only", group == AMONG_RANKS ? "rank" : "worker thread",
                   percent_text(share).text, run_short_name(run, costliest),
                   uneven ? "" : ". Either such calls are costly, or the slow one changes from step to step");
    run_add_finding(run, (Finding){"waiting", text, cell_real(least * (double)count), cell_real(share), "the run",
                                   "cpu", .region = costliest});
    return true;
}

static Verdict weigh_group(const Evidence *evidence, Group group, Peers *peers)
{
    if (group == AMONG_GPUS) sum_by_rank(peers);
    return group == AMONG_THREADS ? weigh_worst_team(evidence, peers) : weigh(peers->items, peers->count);
}

int imbalance_of_group(Run *run, Group group, Imbalance *imbalance)
{
    Evidence evidence = {.run = run, .balance = run_state(run, &balance_module)};
    Peers peers = {0};
    int result = list_peers(&evidence, group, &peers);
    if (result == CTI_SUCCESS && group == AMONG_THREADS) result = flat_sort(run, SORT_EXCLUSIVE, &evidence.regions);
    const Verdict verdict = weigh_group(&evidence, group, &peers);
    *imbalance = (Imbalance){verdict.count, verdict.mean, verdict.most};
    free((void *)evidence.regions.items);
    free(peers.items);
    return result;
}

static int compare_group(const Evidence *evidence, Group group, Outcome *outcome)
{
    Peers peers = {0};
    const int result = list_peers(evidence, group, &peers);
    const Verdict verdict = weigh_group(evidence, group, &peers);
    if (result == CTI_SUCCESS && verdict.count > 1) {
        outcome->compared = true;
        outcome->uneven = verdict.most - verdict.mean > NOTICEABLE * evidence->balance->run_length;
        if (outcome->uneven) say_uneven(evidence, group, verdict);
        outcome->waits = group != AMONG_GPUS && find_waiting(evidence, group, &peers, outcome->uneven);
    }
    free(peers.items);
    return result;
}

/* Ranks may divide their work by region, so an uneven one on CPUs matters only if something else is amiss. */
static void find_uneven_region(const Evidence *evidence, bool on_cpus)
{
    Run *run = evidence->run;
    const CTI_Region_statistics *worst = NULL;
    RegionBalance most = {0};
    for (size_t i = 0; i < evidence->regions.count; i++) {
        const CTI_Region_statistics *region = evidence->regions.items[i];
        if (CTI_Amount_to_double(region->exclusive.sum) <= most.excess) break;
        const RegionBalance own = balance_of_region(run, region);
        if (own.excess <= most.excess || (!on_cpus && flat_kind(run, region) == CTI_LOCATION_CPU)) continue;
        worst = region;
        most = own;
    }
    if (!worst) return;
    const double share = most.excess / evidence->balance->run_length;
    const char *text = run_format(
        run, "Most uneven region: %s takes up to %s, on %s (mean %s); the difference is %s of the run",
        run_short_name(run, worst->name), amount_text(run, CTI_Amount_to_double(worst->exclusive.max)).text,
        run_label(run, worst->exclusive.max_location), amount_text(run, most.mean).text, percent_text(share).text);
    run_add_finding(run, (Finding){"region", text, .share = cell_real(share), "the run",
                                   CTI_Location_kind_name(flat_kind(run, worst)), worst->name,
                                   cell_location(run, worst->exclusive.max_location)});
}

int find_imbalance(const Evidence *evidence)
{
    static const char *const nouns[GROUP_COUNT] = {"ranks", "the threads of each rank", "the ranks' GPUs"};
    Run *run = evidence->run;
    const char *even = "";
    bool amiss = false;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        Outcome outcome = {0};
        if (group == AMONG_THREADS && !evidence->balance->workers.locations) continue;
        CTI_TRY(compare_group(evidence, group, &outcome));
        amiss |= outcome.uneven || outcome.waits;
        const bool is_idle = group == AMONG_THREADS && evidence->has_idle_workers;
        if (outcome.compared && !outcome.uneven && !outcome.waits && !is_idle)
            even = run_format(run, "%s%samong %s", even, *even ? " and " : "", nouns[group]);
    }
    find_uneven_region(evidence, amiss);
    if (*even)
        run_add_finding(
            run, (Finding){"even", .text = run_format(
                                       run, "Even load %s: none works more than %.0f%% of the run above the mean", even,
                                       100 * NOTICEABLE)});
    return CTI_SUCCESS;
}
