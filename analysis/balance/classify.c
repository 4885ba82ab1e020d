#include "analysis/balance/classify.h"

#include "analysis/flat/flat.h"

#include <stdlib.h>

static void set_amount(Classified *own, size_t slot, long double amount)
{
    own->rounded[slot] = (double)amount;
    if (amount >= 0x1p53L && amount < 0x1p64L) own->rest[slot] = (int16_t)(amount - own->rounded[slot]);
}

static long double amount_of(const Classified *own, size_t slot)
{
    return (long double)own->rounded[slot] + own->rest[slot];
}

static int add_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    const ClassTimes times = balance_classes(run, location, summary);
    Classified own = {location, (uint8_t)run_location(run, location)->kind, .largest = CTI_CLASS_OTHER};
    set_amount(&own, CLASSIFIED_OUTSIDE, times.outside);
    long double most = 0;
    for (CTI_Class each = 0; CTI_Class_name(each); each = CTI_Class_next(each)) {
        set_amount(&own, (size_t)each, times.time[each]);
        if (times.time[each] <= most) continue;
        most = times.time[each];
        own.largest = (uint8_t)each;
    }
    Classes *classes = state;
    CTI_TRY(CTI_ARRAY_RESERVE(&classes->locations, run->share_count));
    return CTI_ARRAY_PUSH(&classes->locations, own);
}

static int merge(Run *run, void *state)
{
    return RUN_GATHER(run, &((Classes *)state)->locations);
}

/* A live job knows only the basic classes. */
static int adopt_round(Classes *classes, CTI_Classes round)
{
    for (size_t i = 0; i < CTI_Classes_location_count(round); i++) {
        const CTI_Classified_location *location = CTI_Classes_location(round, i);
        Classified own = {location->location, CTI_LOCATION_CPU, .largest = (uint8_t)location->label};
        for (size_t each = 0; each < CTI_CLASS_COUNT; each++)
            own.rounded[each] = CTI_Amount_to_double(location->time[each]);
        CTI_TRY(CTI_ARRAY_PUSH(&classes->locations, own));
    }
    return CTI_SUCCESS;
}

void class_sum_add(ClassSum *sum, const Classified *location)
{
    sum->locations++;
    for (size_t each = 0; each < CLASS_SLOTS; each++) {
        if (each == CLASSIFIED_OUTSIDE) continue;
        const CTI_Amount time = amount_from_reader(amount_of(location, each));
        sum->time[each] = CTI_Amount_add(sum->time[each], time);
        sum->total = CTI_Amount_add(sum->total, time);
    }
}

double class_sum_share(const ClassSum *sum, CTI_Class time_class)
{
    const double own = CTI_Amount_to_double(sum->time[time_class]);
    return own > 0 ? own / CTI_Amount_to_double(sum->total) : 0;
}

static void make_row(CTI_Table table, const void *state, size_t row)
{
    const Classes *classes = state;
    const Classified *own = &classes->locations.items[row];
    long double time[CLASS_SLOTS];
    long double total = 0;
    for (size_t slot = 0; slot < CLASS_SLOTS; slot++) {
        time[slot] = amount_of(own, slot);
        if (slot != CLASSIFIED_OUTSIDE) total += time[slot];
    }
    TABLE_ROW(table, cell_location(classes->run, own->location), cell_class((CTI_Class)own->largest),
              cell_value(time[CTI_CLASS_COMPUTATION]), cell_value(time[CTI_CLASS_POINT_TO_POINT]),
              cell_value(time[CTI_CLASS_COLLECTIVE]), cell_value(time[CTI_CLASS_IO]), cell_value(time[CTI_CLASS_OTHER]),
              cell_value(time[CTI_CLASS_IDLE]), cell_value(time[CTI_CLASS_DEVICE_WAIT]),
              cell_value(time[CLASSIFIED_OUTSIDE]), cell_kind((CTI_Location_kind)own->kind),
              cell_label(classes->run, own->location),
              cell_real(total > 0 ? (double)(time[CTI_CLASS_COMPUTATION] / total) : 0),
              cell_rank(classes->run, own->location));
}

/* ranges has room for every location. */
static void add_classes(const Classes *classes, CTI_Location_kind kind, CTI_Table table, CTI_Id_range ranges[])
{
    const Run *run = classes->run;
    const Classified *const locations = classes->locations.items;
    ClassSum sum = {0};
    for (size_t i = 0; i < classes->locations.count; i++)
        if (locations[i].kind == kind) class_sum_add(&sum, &locations[i]);
    for (CTI_Class each = 0; sum.locations && CTI_Class_name(each); each = CTI_Class_next(each)) {
        if (run->round && CTI_Class_basic(each) != each) continue;
        size_t members = 0;
        size_t count = 0;
        for (size_t i = 0; i < classes->locations.count; i++) {
            if (locations[i].kind != kind || locations[i].largest != each) continue;
            if (!members++ || ranges[count - 1].last + 1 != locations[i].location)
                ranges[count++].first = locations[i].location;
            ranges[count - 1].last = locations[i].location;
        }
        TABLE_ROW(table, cell_class(each), cell_amount(sum.time[each]), cell_real(class_sum_share(&sum, each)),
                  cell_integer(members), cell_members(run, ranges, count), cell_kind(kind),
                  cell_member_labels(run, ranges, count), cell_text(class_title(each)));
    }
}

static int publish_regions(const Run *run)
{
    CTI_Table table = RUN_TABLE(run, "classify.regions", TEXT("region"), CLASS("class"), TEXT("kind"));
    RegionList regions = {0};
    const int result = run->round ? CTI_SUCCESS : flat_sort(run, SORT_REGION, &regions);
    for (size_t i = 0; i < regions.count; i++) {
        const CTI_Region_statistics *region = regions.items[i];
        if (run_shows(run, region->name))
            TABLE_ROW(table, cell_text(region->name), cell_class(run_class_of(run, region)),
                      cell_kind(flat_kind(run, region)));
    }
    free((void *)regions.items);
    return result;
}

static int publish(Run *run, void *state)
{
    Classes *classes = state;
    classes->run = run;
    if (run->round) CTI_TRY(adopt_round(classes, run->round->classes));
    table_compute(RUN_TABLE(run, "classify", LOCATION("location"), CLASS("class"), AMOUNT("computation"),
                            AMOUNT("point_to_point"), AMOUNT("collective"), AMOUNT("io"), AMOUNT("other"),
                            AMOUNT("idle"), AMOUNT("device_wait"), AMOUNT("outside"), TEXT("kind"),
                            TEXT("location_label"), DISPLAY("computation_share", CTI_COLUMN_SHARE), INDEX("rank")),
                  classes->locations.count, make_row, classes);
    CTI_Table totals =
        RUN_TABLE(run, "classify.classes", CLASS("class"), AMOUNT("exclusive"), SHARE("share"), COUNT("locations"),
                  TEXT("members"), TEXT("kind"), TEXT("members_label"), DISPLAY("title", CTI_COLUMN_TEXT));
    CTI_TRY(publish_regions(run));
    CTI_Id_range *ranges = calloc(classes->locations.count + 1, sizeof *ranges);
    if (!ranges) return CTI_OUT_OF_MEMORY();
    for (CTI_Location_kind kind = 0; kind <= CTI_LOCATION_OTHER; kind++)
        if (kind != CTI_LOCATION_METRIC) add_classes(classes, kind, totals, ranges);
    free(ranges);
    return CTI_SUCCESS;
}

static void free_classes(void *state)
{
    free(((Classes *)state)->locations.items);
}

MODULE(classify_module, "classify", .state_size = sizeof(Classes), .needs = {&flat_module},
       .end_location = add_location, .merge = merge, .publish = publish, .free = free_classes);
