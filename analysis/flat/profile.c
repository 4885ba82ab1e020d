/* "profile": each region's statistics across locations. */
#include "analysis/balance/balance.h"
#include "analysis/flat/flat.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    SortKey key;
    const Run *run;
    RegionList regions;
    double total;
} Profile;

static const char *const sort_names[] = {"exclusive", "inclusive", "calls", "region", "mean", "max", "imbalance", NULL};

static const char *list_kinds(const Run *run, uint32_t kinds)
{
    char list[sizeof "cpu+gpu+metric+other"] = "";
    char *end = list;
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (kinds >> kind & 1) end = stpcpy(stpcpy(end, end > list ? "+" : ""), CTI_Location_kind_name(kind));
    return run_keep(run, list);
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Profile *profile = state;
    const CTI_Region_statistics *region = profile->regions.items[row];
    const CTI_Distribution *own = &region->exclusive;
    TABLE_ROW(table, cell_text(region->name), cell_integer(region->locations), cell_amount(region->calls.sum),
              cell_amount(region->inclusive.sum), cell_amount(own->sum), cell_amount(own->min), cell_amount(own->mean),
              cell_amount(own->max), cell_real(own->stddev), cell_location(profile->run, own->min_location),
              cell_location(profile->run, own->max_location), cell_real(region->imbalance),
              cell_text(list_kinds(profile->run, region->kinds)), cell_class(region->time_class),
              cell_integer(region->all_locations), cell_amount(own->mean_all), cell_real(own->stddev_all),
              cell_real(CTI_Amount_to_double(own->sum) / profile->total));
}

static int publish(Run *run, void *state)
{
    Profile *profile = state;
    const Flat *flat = run_state(run, &flat_module);
    profile->run = run;
    CTI_TRY(flat_sort(run->round ? run->round->statistics : flat->statistics, run->round ? run->round->counter : 0,
                      profile->key, &profile->regions));
    profile->total = balance_total(run_state(run, &balance_module));
    CTI_Amount calls = {0};
    for (size_t i = 0; i < profile->regions.count; i++) {
        calls = CTI_Amount_add(calls, profile->regions.items[i]->calls.sum);
        if (run->round) profile->total += CTI_Amount_to_double(profile->regions.items[i]->exclusive.sum);
    }
    TABLE_ROW(RUN_TABLE(run, "profile.total", COUNT("calls")), cell_amount(calls));
    table_compute(RUN_TABLE(run, "profile", TEXT("region"), COUNT("locations"), COUNT("calls"), AMOUNT("inclusive"),
                            AMOUNT("exclusive"), AMOUNT("min"), AMOUNT("mean"), AMOUNT("max"), AMOUNT("stddev"),
                            LOCATION("min_location"), LOCATION("max_location"), NUMBER("imbalance"), TEXT("kind"),
                            CLASS("class"), COUNT("all_locations"), AMOUNT("mean_all"), AMOUNT("stddev_all"),
                            SHARE("share")),
                  profile->regions.count, make_row, profile);
    return CTI_SUCCESS;
}

static void free_profile(void *state)
{
    free((void *)((Profile *)state)->regions.items);
}

static const Setting settings[] = {{"sort", SETTING_CHOICE, offsetof(Profile, key), .choices = sort_names}, {0}};

MODULE(profile_module, "profile", .state_size = sizeof(Profile), .settings = settings,
       .needs = {&flat_module, &balance_module}, .publish = publish, .free = free_profile);
