#include "analysis/balance/classify.h"

#include "analysis/flat/flat.h"

#include <stdlib.h>

static int adopt(Classes *classes, CTI_Classes sorted)
{
    for (size_t i = 0; i < CTI_Classes_location_count(sorted); i++)
        CTI_TRY(CTI_ARRAY_PUSH(&classes->locations, *CTI_Classes_location(sorted, i)));
    return CTI_SUCCESS;
}

static int merge(Run *run, void *state)
{
    const Flat *flat = run_state(run, &flat_module);
    CTI_Classes sorted = NULL;
    CTI_TRY(CTI_Classes_reduce(flat->profile, flat->statistics, 0, run->group, 0, &sorted));
    const int result = adopt(state, sorted);
    (void)CTI_Classes_free(&sorted);
    return result;
}

static double share_of(const CTI_Amount time[CTI_CLASS_COUNT], CTI_Class time_class)
{
    CTI_Amount total = {0};
    for (CTI_Class each = 0; each < CTI_CLASS_COUNT; each++) total = CTI_Amount_add(total, time[each]);
    const double own = CTI_Amount_to_double(time[time_class]);
    return own > 0 ? own / CTI_Amount_to_double(total) : 0;
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Classes *classes = state;
    const CTI_Classified_location *location = &classes->locations.items[row];
    const CTI_Amount *time = location->time;
    TABLE_ROW(table, cell_location(classes->run, location->location), cell_class(location->label),
              cell_amount(time[CTI_CLASS_COMPUTATION]), cell_amount(time[CTI_CLASS_POINT_TO_POINT]),
              cell_amount(time[CTI_CLASS_COLLECTIVE]), cell_amount(time[CTI_CLASS_IO]),
              cell_amount(time[CTI_CLASS_OTHER]), cell_real(share_of(time, CTI_CLASS_COMPUTATION)));
}

static int publish_totals(const Run *run, const Classes *classes)
{
    const CTI_Classified_location *const locations = classes->locations.items;
    CTI_Amount time[CTI_CLASS_COUNT] = {0};
    for (size_t i = 0; i < classes->locations.count; i++)
        for (int each = 0; each < CTI_CLASS_COUNT; each++)
            time[each] = CTI_Amount_add(time[each], locations[i].time[each]);
    CTI_Id_range *ranges = calloc(classes->locations.count + 1, sizeof *ranges);
    if (!ranges) return CTI_OUT_OF_MEMORY();
    CTI_Table table = RUN_TABLE(run, "classify.classes", CLASS("class"), AMOUNT("exclusive"), SHARE("share"),
                                COUNT("locations"), TEXT("members"));
    for (CTI_Class each = 0; each < CTI_CLASS_COUNT; each++) {
        size_t labelled = 0;
        size_t count = 0;
        for (size_t i = 0; i < classes->locations.count; i++) {
            if (locations[i].label != each) continue;
            if (!labelled++ || ranges[count - 1].last + 1 != locations[i].location)
                ranges[count++].first = locations[i].location;
            ranges[count - 1].last = locations[i].location;
        }
        TABLE_ROW(table, cell_class(each), cell_amount(time[each]), cell_real(share_of(time, each)),
                  cell_integer(labelled), cell_members(run, ranges, count));
    }
    free(ranges);
    return CTI_SUCCESS;
}

static int publish(Run *run, void *state)
{
    Classes *classes = state;
    classes->run = run;
    if (run->round) CTI_TRY(adopt(classes, run->round->classes));
    table_compute(RUN_TABLE(run, "classify", LOCATION("location"), CLASS("class"), AMOUNT("computation"),
                            AMOUNT("point_to_point"), AMOUNT("collective"), AMOUNT("io"), AMOUNT("other"),
                            SHARE("computation_share")),
                  classes->locations.count, make_row, classes);
    CTI_Statistics statistics = ((Flat *)run_state(run, &flat_module))->statistics;
    CTI_Table regions = RUN_TABLE(run, "classify.regions", TEXT("region"), CLASS("class"));
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, 0);
        TABLE_ROW(regions, cell_text(region->name), cell_class(region->time_class));
    }
    return publish_totals(run, classes);
}

static void free_classes(void *state)
{
    free(((Classes *)state)->locations.items);
}

MODULE(classify_module, "classify", .state_size = sizeof(Classes), .needs = {&flat_module}, .begin = flat_keep_rows,
       .merge = merge, .publish = publish, .free = free_classes);
