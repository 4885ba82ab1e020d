/* "profile": each region's statistics across the locations of one kind. */
#include "analysis/balance/balance.h"
#include "analysis/flat/flat.h"
#include "analysis/flat/region_extras.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    SortKey key;
    size_t top;
    double always;
    const Run *run;
    RegionList regions;
    double totals[CTI_LOCATION_KIND_COUNT];
} Profile;

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Profile *profile = state;
    const Run *run = profile->run;
    const CTI_Region_statistics *region = profile->regions.items[row];
    const CTI_Distribution *own = &region->exclusive;
    const CTI_Location_kind kind = flat_kind(run, region);
    RegionExtras extras;
    region_extras_get(run, region, &extras);
    const LongestCall *longest = &extras.longest;
    const Cell none = {0};
    TABLE_ROW(table, cell_text(region->name), cell_integer(region->locations), cell_amount(region->calls.sum),
              cell_amount(flat_combined(run, &region->inclusive)), cell_amount(flat_combined(run, own)),
              cell_amount(own->min), cell_amount(own->mean), cell_amount(own->max), cell_real(own->stddev),
              cell_location(run, own->min_location), cell_location(run, own->max_location),
              cell_real(region->imbalance), cell_kind(kind), cell_class(run_class_of(run, region)),
              cell_integer(region->all_locations), cell_amount(own->mean_all), cell_real(own->stddev_all),
              cell_real(CTI_Amount_to_double(own->sum) / profile->totals[kind]), cell_label(run, own->min_location),
              cell_label(run, own->max_location), cell_estimate(run, region->name),
              run->round ? none : cell_bool(balance_of_region(run, region).excess > 0),
              cell_real(flat_mean_call(run, region)), longest->is_known ? cell_value(longest->value) : none,
              longest->is_known ? cell_location(run, longest->location) : none,
              longest->is_known ? cell_label(run, longest->location) : none, cell_file(run, region->name),
              cell_line(run, region->name), cell_source(run, region->name));
    measures_fill(run, table, extras.metrics);
}

static void publish_totals(Profile *profile, const Balance *balance)
{
    const Run *run = profile->run;
    CTI_Table table = RUN_TABLE(run, "profile.totals", TEXT("kind"), COUNT("locations"), COUNT("regions"),
                                COUNT("calls"), AMOUNT("total"), AMOUNT("outside"));
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++) {
        size_t regions = 0;
        CTI_Amount calls = {0};
        CTI_Amount total = {0};
        for (size_t i = 0; i < profile->regions.count; i++) {
            const CTI_Region_statistics *region = profile->regions.items[i];
            if (flat_kind(run, region) != kind) continue;
            regions++;
            calls = CTI_Amount_add(calls, region->calls.sum);
            total = CTI_Amount_add(total, region->exclusive.sum);
        }
        const CTI_Amount outside = amount_from_reader(balance->kinds[kind].outside);
        total = CTI_Amount_add(total, outside);
        const bool adds_up = run->round || run->metric->combination == CTI_COMBINE_SUM;
        profile->totals[kind] = adds_up ? CTI_Amount_to_double(total) : NAN;
        if (regions)
            TABLE_ROW(table, cell_kind(kind), cell_integer(CTI_Statistics_location_count(flat_statistics(run, kind))),
                      cell_integer(regions), cell_amount(calls), adds_up ? cell_amount(total) : (Cell){0},
                      cell_amount(outside));
    }
}

static int compare_by_max(const void *left, const void *right)
{
    const CTI_Region_statistics *a = **(const CTI_Region_statistics *const *const *)left;
    const CTI_Region_statistics *b = **(const CTI_Region_statistics *const *const *)right;
    const int order = CTI_Amount_compare(b->exclusive.max, a->exclusive.max);
    return order ? order : ORDER(*(const char *const *)left, *(const char *const *)right);
}

/* A region on one location of hundreds is small in the sum, and can still take much of the run. So past the top rows
 * stay as many more that have the most on one location, if that reaches `always`. */
static int choose_rows(Profile *profile, double run_length)
{
    const CTI_Region_statistics **regions = profile->regions.items;
    const size_t count = profile->regions.count;
    if (!profile->top || count <= profile->top) return CTI_SUCCESS;
    CTI_ARRAY(const CTI_Region_statistics **) large = {0};
    CTI_TRY(CTI_ARRAY_RESERVE(&large, count));
    for (size_t i = profile->top; i < count; i++) {
        if (CTI_Amount_to_double(regions[i]->exclusive.max) > profile->always * run_length)
            large.items[large.count++] = &regions[i];
        else
            regions[i] = NULL;
    }
    qsort((void *)large.items, large.count, sizeof *large.items, compare_by_max);
    for (size_t i = profile->top; i < large.count; i++) *large.items[i] = NULL;
    free((void *)large.items);
    profile->regions.count = 0;
    for (size_t i = 0; i < count; i++)
        if (regions[i]) regions[profile->regions.count++] = regions[i];
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    Profile *profile = state;
    const Balance *balance = run_state(run, &balance_module);
    profile->run = run;
    CTI_TRY(flat_sort(run, profile->key, &profile->regions));
    CTI_Table table =
        RUN_TABLE(run, "profile", TEXT("region"), COUNT("locations"), COUNT("calls"), AMOUNT("inclusive"),
                  AMOUNT("exclusive"), AMOUNT("min"), AMOUNT("mean"), AMOUNT("max"), AMOUNT("stddev"),
                  LOCATION("min_location"), LOCATION("max_location"), NUMBER("imbalance"), TEXT("kind"), CLASS("class"),
                  COUNT("all_locations"), AMOUNT("mean_all"), AMOUNT("stddev_all"), SHARE("share"),
                  TEXT("min_location_label"), TEXT("max_location_label"), TEXT("estimate"), FLAG("uneven"),
                  AMOUNT("mean_call"), AMOUNT("longest_call"), LOCATION("longest_location"),
                  TEXT("longest_location_label"), TEXT("file"), INDEX("line"), DISPLAY("source", CTI_COLUMN_TEXT));
    if (!table) return CTI_OUT_OF_MEMORY();
    measures_add_columns(run, table);
    publish_totals(profile, balance);
    size_t shown = 0;
    for (size_t i = 0; i < profile->regions.count; i++)
        if (run_shows(run, profile->regions.items[i]->name))
            profile->regions.items[shown++] = profile->regions.items[i];
    profile->regions.count = shown;
    CTI_TRY(choose_rows(profile, balance->run_length));
    table_compute(table, profile->regions.count, make_row, profile);
    table->omitted_count = shown - table->row_count;
    return CTI_SUCCESS;
}

static void free_profile(void *state)
{
    free((void *)((Profile *)state)->regions.items);
}

static const char *const sort_names[] = {"exclusive", "inclusive", "calls", "region", "mean", "max", "imbalance", NULL};
static const Setting settings[] = {{"sort", SETTING_CHOICE, offsetof(Profile, key), .choices = sort_names},
                                   {"top", SETTING_COUNT, .offset = offsetof(Profile, top)},
                                   {"always", SETTING_NUMBER, offsetof(Profile, always), .initial = "inf"},
                                   {0}};

MODULE(profile_module, "profile", .state_size = sizeof(Profile), .settings = settings,
       .needs = {&flat_module, &balance_module, &region_extras_module}, .takes_any_metric = true,
       .takes_measures = true, .publish = publish, .free = free_profile);
