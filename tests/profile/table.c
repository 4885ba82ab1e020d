#include "tests/profile/table.h"

#include <math.h>
#include <string.h>

void check_at(const char *file, int line, const char *text, bool holds)
{
    if (!holds) cr_assert_fail("%s:%d: %s", file, line, text);
}

void expect_at(const char *file, int line, int status, int expected, const char *words)
{
    if (status != expected || !strstr(CTI_Error_message(), words))
        cr_assert_fail("%s:%d: %s (%s), not %s (%s)", file, line, CTI_Error_name(status), CTI_Error_message(),
                       CTI_Error_name(expected), words);
}

void near_at(const char *file, int line, double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
        cr_assert_fail("%s:%d: %.17g, not %.17g", file, line, actual, expected);
}

bool same_text(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool is_whole(CTI_Amount amount, uint64_t whole)
{
    return amount.whole == whole && !amount.fraction && !amount.high;
}

Table table_of(size_t locations, size_t regions)
{
    const Table table = {.locations = locations,
                         .regions = regions,
                         .entries = lasting_memory(locations * regions * sizeof(Entry) + 1),
                         .kinds = lasting_memory(locations * sizeof(unsigned) + 1),
                         .names = (const char **)lasting_memory(regions * sizeof(char *) + 1)};
    for (size_t region = 0; region < regions; region++) table.names[region] = text_format("r%03zu", region);
    return table;
}

Table table_of_values(size_t count, const double values[])
{
    const Table table = table_of(count, 1);
    for (size_t location = 0; location < count; location++) table_set(&table, location, 0, values[location]);
    return table;
}

Entry *table_entry(const Table *table, size_t location, size_t region)
{
    return &table->entries[location * table->regions + region];
}

void table_set(const Table *table, size_t location, size_t region, double value)
{
    table_entry(table, location, region)->present = true;
    OK(CTI_Amount_from_double(value, &table_entry(table, location, region)->value));
}

int world_rank(void)
{
    int rank = 0;
    OK(CTI_Group_rank(CTI_GROUP_WORLD, &rank));
    return rank;
}

static size_t world_size(void)
{
    int size = 0;
    OK(CTI_Group_size(CTI_GROUP_WORLD, &size));
    return (size_t)size;
}

/* Ranks meet the regions in different orders, so their local ids differ. */
static void add_location(const Table *table, size_t location, CTI_Profile profile)
{
    CTI_Region_row *rows = calloc(table->regions + 1, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < table->regions; i++) {
        const size_t region = (i + location) % table->regions;
        const Entry *entry = table_entry(table, location, region);
        if (!entry->present) continue;
        rows[count] = (CTI_Region_row){
            .calls = location + 1, .child_calls = 2, .inclusive = entry->value, .exclusive = entry->value};
        OK(CTI_Profile_define_region(profile, table->names[region], CTI_CLASS_BY_NAME, &rows[count++].region));
    }
    OK(CTI_Profile_add(profile,
                       &(CTI_Profile_location){location, table->kinds[location], rows, .region_count = count}));
    free(rows);
}

CTI_Profile table_share(const Table *table, bool streaming)
{
    CTI_Profile profile = NULL;
    OK(CTI_Profile_create(&(CTI_Profile_options){.streaming = streaming}, &profile));
    for (size_t location = table->locations; location-- > 0;) {
        rng dealer = {location};
        if (rng_below(&dealer, world_size()) == (size_t)world_rank()) add_location(table, location, profile);
    }
    return profile;
}

typedef struct {
    const Table *table;
    Results results;
} Job;

static int analyse_share(void *arg)
{
    Job *job = arg;
    const int last = (int)world_size() - 1;
    const int root = last % 2 ? CTI_ALL_RANKS : last;
    CTI_Profile profile = table_share(job->table, false);
    Results mine = {0};
    OK(CTI_Statistics_reduce(profile, CTI_GROUP_WORLD, root, &mine.statistics));
    OK(CTI_Histograms_reduce(profile, mine.statistics, &job->table->binning, CTI_GROUP_WORLD, root, &mine.histograms));
    OK(CTI_Clusters_reduce(profile, mine.statistics, &job->table->clustering, CTI_GROUP_WORLD, root, &mine.clusters));
    OK(CTI_Classes_reduce(profile, mine.statistics, 0, CTI_GROUP_WORLD, root, &mine.classes));
    const bool gets = root == CTI_ALL_RANKS || root == world_rank();
    CHECK(!mine.statistics == !gets && !mine.histograms == !gets && !mine.clusters == !gets && !mine.classes == !gets);
    if (world_rank() == last)
        job->results = mine;
    else
        results_free(&mine);
    return CTI_Profile_free(&profile);
}

Results analyse(const Table *table, int ranks)
{
    Job job = {.table = table};
    OK(CTI_Run(ranks, analyse_share, &job));
    return job.results;
}

void results_free(Results *results)
{
    OK(CTI_Statistics_free(&results->statistics));
    OK(CTI_Histograms_free(&results->histograms));
    OK(CTI_Clusters_free(&results->clusters));
    OK(CTI_Classes_free(&results->classes));
}

const CTI_Region_statistics *region_of(const Results *results, size_t index)
{
    return CTI_Statistics_region(results->statistics, index, 0);
}

void add_value(CTI_Profile profile, uint64_t location, const char *region, uint64_t value)
{
    CTI_Region_row row = {.calls = 1, .child_calls = 3, .inclusive.whole = 2 * value, .exclusive.whole = value};
    OK(CTI_Profile_define_region(profile, region, CTI_CLASS_BY_NAME, &row.region));
    OK(CTI_Profile_add(profile, &(CTI_Profile_location){.id = location, .regions = &row, .region_count = 1}));
}
