#include "analysis/waits/tables/findings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 5, MOST_NAMED = 4 };

/* The least shares of all locations' time that are worth a sentence. Some waiting at start-up, and some that comes
 * from a different rank each time, is in every run. */
static const double least_share = 0.02;
static const double least_moving_share = 0.05;
static const double least_start_up_share = 0.10;

/* With this much waiting in all, its largest cause is named however small that is. */
static const double much_waiting = 0.10;

typedef struct {
    const WaitSource *source;
    const Run *run;
    cti_uint128 total;
    Tally regions, locations, turns, sites;
} Evidence;

/* A region, and who is behind its costs. */
typedef struct {
    uint64_t region;
    cti_uint128 time; /* the costs of those locations */
    bool moves;       /* from one to another, so that none is named */
    size_t count;
    uint64_t locations[MOST_NAMED]; /* the first of them, by descending cost */
} Cause;

/* Whether those that make others wait for this region also wait for it themselves, at other times. */
static bool takes_turns(const Evidence *evidence, uint64_t region)
{
    cti_uint128 caused = 0;
    cti_uint128 returned = 0;
    TALLY_EACH(row, &evidence->turns)
    {
        if (row->key.first != region) continue;
        caused += row->time;
        returned += row->time < row->extra ? row->time : row->extra;
    }
    return caused && 2 * returned >= caused;
}

/* Names those with at least a third of the largest cost. One that stands out so is named even if others take turns. */
static Cause find_locations(const Evidence *evidence, const TallyRow *region)
{
    Cause cause = {.region = region->key.first};
    cti_uint128 largest = 0;
    TALLY_EACH(row, &evidence->locations)
    {
        if (row->key.first != cause.region) continue;
        if (3 * row->time < largest) break;
        if (!cause.count) largest = row->time;
        if (cause.count < MOST_NAMED) cause.locations[cause.count] = row->key.second;
        cause.count++;
        cause.time += row->time;
    }
    const bool stands_out = cause.count == 1 && 3 * largest >= region->time;
    cause.moves = !stands_out && cause.region != FIXED_KEY(PATH_UNEXPLAINED) && takes_turns(evidence, cause.region);
    if (cause.moves) cause.time = region->time;
    return cause;
}

static bool comes_first(const Evidence *evidence, const TallyRow *a, const TallyRow *b)
{
    const Paths *paths = &evidence->source->trace.paths;
    if (a->time != b->time) return a->time > b->time;
    const int order = strcmp(paths_region(paths, a->key.second), paths_region(paths, b->key.second));
    return order ? order < 0 : pattern_in(a->key.second) < pattern_in(b->key.second);
}

/* Where the region's delays start most waiting, apart from `other`. NULL if there is no such place. */
static const TallyRow *largest_site(const Evidence *evidence, uint64_t region, const TallyRow *other)
{
    const TallyRow *best = NULL;
    TALLY_EACH(row, &evidence->sites)
    {
        if (row != other && row->key.first == region && (!best || comes_first(evidence, row, best))) best = row;
    }
    return best;
}

static const char *site_name(const Evidence *evidence, const TallyRow *site)
{
    const char *region = paths_region(&evidence->source->trace.paths, site->key.second);
    return run_format(evidence->run, "%s (%s)", run_short_name(evidence->run, region),
                      pattern_phrase(pattern_in(site->key.second)));
}

/* Names a second place if it has a third as much as the first. */
static const char *describe_site(const Evidence *evidence, uint64_t region)
{
    const TallyRow *first = largest_site(evidence, region, NULL);
    if (!first) return "Others wait";
    const TallyRow *second = largest_site(evidence, region, first);
    const bool both = second && 3 * second->time >= first->time;
    return run_format(evidence->run, "%s wait in %s%s%s",
                      pattern_in(first->key.second) == WAIT_AT_OMP_BARRIER ? "Threads" : "Ranks",
                      site_name(evidence, first), both ? " and " : "", both ? site_name(evidence, second) : "");
}

static const char *region_name(const Evidence *evidence, uint64_t region)
{
    return paths_region(&evidence->source->trace.paths, region);
}

static bool is_start_up(const Evidence *evidence, uint64_t region)
{
    return region == FIXED_KEY(PATH_NOT_STARTED) ||
           call_kind_of(&(CTI_Region){.name = region_name(evidence, region), .paradigm = ""}) == CALL_INIT;
}

static int compare_locations(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static const char *describe_locations(const Run *run, Cause cause)
{
    if (cause.count <= MOST_NAMED) qsort(cause.locations, cause.count, sizeof *cause.locations, compare_locations);
    const char *text = run_label(run, cause.locations[0]);
    if (cause.count > MOST_NAMED) return run_format(run, "%s and %s", text, counted(cause.count - 1, "other").text);
    for (size_t i = 1; i < cause.count; i++)
        text =
            run_format(run, "%s%s%s", text, i + 1 < cause.count ? ", " : " and ", run_label(run, cause.locations[i]));
    return text;
}

static const char *describe_cause(const Evidence *evidence, const Cause *cause)
{
    const Run *run = evidence->run;
    const char *region = run_short_name(run, region_name(evidence, cause->region));
    const char *place =
        cause->region == FIXED_KEY(PATH_OUTSIDE) ? "outside any region" : run_format(run, "in %s", region);
    if (cause->moves)
        return run_format(run, "whichever is last, because the imbalance %s moves from one to another", place);

    const char *who = describe_locations(run, *cause);
    const bool one = cause->count == 1;
    if (cause->region == FIXED_KEY(PATH_UNEXPLAINED))
        return run_format(run, "%s, for a reason that the trace does not show", who);
    if (cause->region == FIXED_KEY(PATH_NOT_STARTED))
        return run_format(run, "%s, because %s later", who, one ? "it starts" : "they start");
    if (is_start_up(evidence, cause->region))
        return run_format(run, "%s, because %s %s later", who, one ? "it leaves" : "they leave", region);
    return run_format(run, "%s, because %s longer %s", who, one ? "it spends" : "they spend", place);
}

static void add_finding(const Evidence *evidence, CTI_Table table, const Cause *cause)
{
    const Run *run = evidence->run;
    const Results *results = &evidence->source->results;
    const Cell share = cell_part_of(cause->time, evidence->total);
    const bool estimated = results->sampled_from != results->sampled;
    const char *text =
        run_format(run, "%s for %s: that causes %s%s of waiting, %s of all locations' time.",
                   describe_site(evidence, cause->region), describe_cause(evidence, cause), estimated ? "about " : "",
                   number_readable(cell_ticks(cause->time), AS_AMOUNT, run->clock).text,
                   number_readable(share, AS_SHARE, run->clock).text);
    TABLE_ROW(table, cell_text(text), cell_ticks(cause->time), share, cell_text(region_name(evidence, cause->region)),
              cause->moves ? (Cell){0} : cell_location(run, cause->locations[0]),
              cause->moves ? (Cell){0} : cell_label(run, cause->locations[0]), cell_bool(cause->moves),
              cell_bool(estimated));
}

static bool reaches(const Evidence *evidence, cti_uint128 time, double share)
{
    return (double)time >= share * (double)evidence->total;
}

static void add_findings(const Evidence *evidence, CTI_Table table)
{
    cti_uint128 after_start_up = 0;
    TALLY_EACH(region, &evidence->regions)
    after_start_up += is_start_up(evidence, region->key.first) ? 0 : region->time;
    bool owes_a_cause = reaches(evidence, after_start_up, much_waiting);

    Cause best[MOST_FINDINGS + 1];
    size_t count = 0;
    TALLY_EACH(region, &evidence->regions)
    {
        if (!owes_a_cause && !reaches(evidence, region->time, least_share)) break;
        const Cause cause = find_locations(evidence, region);
        const bool start_up = is_start_up(evidence, cause.region);
        const double least = start_up ? least_start_up_share : cause.moves ? least_moving_share : least_share;
        if (!reaches(evidence, cause.time, least) && (start_up || !owes_a_cause)) continue;
        owes_a_cause &= start_up;
        size_t place = count;
        for (; place > 0 && best[place - 1].time < cause.time; place--) best[place] = best[place - 1];
        best[place] = cause;
        count += count < MOST_FINDINGS;
    }
    for (size_t i = 0; i < count; i++) add_finding(evidence, table, &best[i]);
}

static int collect(Evidence *evidence)
{
    const WaitSource *source = evidence->source;
    CTI_TRY(source_group(source, TALLY_COSTS, 0, &evidence->regions));
    CTI_TRY(source_group(source, TALLY_COSTS, BY_LOCATION, &evidence->locations));
    CTI_TRY(source_group(source, TALLY_TURNS, BY_LOCATION, &evidence->turns));
    TALLY_EACH(row, &source->results.tallies[TALLY_SITES])
    {
        const Key site = {paths_region_key(&source->trace.paths, row->key.first),
                          source_group_key(source, (Key){row->key.second, 0}, BY_PATTERN).first};
        CTI_TRY(tally_add(&evidence->sites, site, row->time, 0));
    }
    return CTI_SUCCESS;
}

int publish_wait_findings(const WaitSource *source)
{
    Evidence evidence = {source, source->trace.run, .total = source_total_time(source)};
    CTI_Table table =
        RUN_TABLE(evidence.run, "waits.findings", TEXT("text"), TIME("time"), SHARE("share"), TEXT("region"),
                  LOCATION("location"), TEXT("location_label"), FLAG("moves"), FLAG("estimated"));
    const int result = collect(&evidence);
    if (result == CTI_SUCCESS && table && evidence.total) add_findings(&evidence, table);
    tally_free(&evidence.regions);
    tally_free(&evidence.locations);
    tally_free(&evidence.turns);
    tally_free(&evidence.sites);
    return result;
}
