/* Classes are encoded as a run of locations in any order, each an id and its time in every class. */
#include "cti/profile/model/model.h"
#include "cti/profile/model/results.h"
#include "cti/profile/statistics/selection.h"

struct CTI_Classes_s {
    cti_blob encoded;
    CTI_ARRAY(CTI_Classified_location) locations;
    CTI_Class_total totals[CTI_CLASS_COUNT];
};

typedef struct {
    cti_selection selection;
    cti_writer writer;
} sorting;

/* Most regions are computation, so only the others are named. */
static int choose(CTI_Statistics statistics, size_t counter, cti_selection *selection)
{
    CTI_TRY(cti_statistics_check(statistics, counter));
    selection->counter = counter;
    for (size_t i = 0; i < CTI_Statistics_region_count(statistics); i++) {
        const CTI_Region_statistics *region = CTI_Statistics_region(statistics, i, counter);
        if (region->time_class != CTI_CLASS_COMPUTATION)
            CTI_TRY(cti_selection_add(selection, region, region->exclusive.min));
    }
    return CTI_SUCCESS;
}

static int write_location(const CTI_Profile_location *location, void *arg)
{
    sorting *work = arg;
    CTI_Amount time[CTI_CLASS_COUNT] = {0};
    for (size_t i = 0; i < location->region_count; i++) {
        const CTI_Region_row *row = &location->regions[i];
        if (row->counter != work->selection.counter) continue;
        const size_t at = cti_column_of(&work->selection, row);
        const CTI_Class its = at == CTI_ABSENT ? CTI_CLASS_COMPUTATION : work->selection.columns.items[at].time_class;
        time[its] = CTI_Amount_add(time[its], row->exclusive);
    }
    cti_put(&work->writer, location->id);
    for (size_t i = 0; i < CTI_CLASS_COUNT; i++) cti_put_amount(&work->writer, time[i]);
    return CTI_SUCCESS;
}

static CTI_Classified_location read_location(cti_cursor *cursor)
{
    CTI_Classified_location location = {.location = cti_get(cursor), .label = CTI_CLASS_OTHER};
    CTI_Amount largest = {0};
    for (CTI_Class time_class = 0; time_class < CTI_CLASS_COUNT; time_class++) {
        location.time[time_class] = cti_get_amount(cursor);
        if (CTI_Amount_compare(location.time[time_class], largest) <= 0) continue;
        largest = location.time[time_class];
        location.label = time_class;
    }
    return location;
}

static int by_id(const void *a, const void *b)
{
    return CTI_ORDER(((const CTI_Classified_location *)a)->location, ((const CTI_Classified_location *)b)->location);
}

int cti_classes_decode(cti_blob encoded, void *result)
{
    CTI_Classes classes = cti_result_create(sizeof *classes, encoded);
    if (!classes) return CTI_OUT_OF_MEMORY();
    *(CTI_Classes *)result = classes;
    cti_cursor cursor = cti_cursor_of(encoded);
    while (cursor.left) CTI_TRY(CTI_ARRAY_PUSH(&classes->locations, read_location(&cursor)));
    CTI_TRY(cti_get_end(&cursor));

    CTI_Classified_location *locations = classes->locations.items;
    if (locations) qsort(locations, classes->locations.count, sizeof *locations, by_id);
    for (size_t i = 0; locations && i < classes->locations.count; i++) {
        if (i > 0 && locations[i - 1].location == locations[i].location)
            return CTI_REPEATED_LOCATION(locations[i].location);
        classes->totals[locations[i].label].locations++;
        for (size_t c = 0; c < CTI_CLASS_COUNT; c++)
            classes->totals[c].time = CTI_Amount_add(classes->totals[c].time, locations[i].time[c]);
    }
    return CTI_SUCCESS;
}

static int reduce(const cti_exchange *exchange, int status, CTI_Profile profile, sorting *work, CTI_Classes *made)
{
    cti_blob locations = {0};
    if (status == CTI_SUCCESS) status = cti_profile_scan(profile, write_location, work);
    status = cti_exchange_collect(exchange, status, &work->writer, cti_concatenate, NULL, &locations);
    work->writer = cti_writer_of(locations);
    return cti_exchange_deliver(exchange, status, &work->writer, cti_classes_decode, made);
}

int CTI_Classes_reduce(CTI_Profile profile, CTI_Statistics statistics, size_t counter, CTI_Group group, int root,
                       CTI_Classes *classes)
{
    cti_exchange exchange;
    const int checked = cti_profile_check_rows(profile, classes != NULL);
    int status = cti_exchange_open(__func__, group, root, checked, &exchange);
    if (checked != CTI_SUCCESS) return CTI_Agree(group, status); /* which the others meet in their first step */
    sorting work = {0};
    CTI_Classes made = NULL;
    if (status == CTI_SUCCESS && exchange.leads) status = choose(statistics, counter, &work.selection);
    int mapped = CTI_SUCCESS;
    status = cti_selection_share(&exchange, status, profile, &work.selection, &mapped);
    if (status == CTI_SUCCESS) status = reduce(&exchange, mapped, profile, &work, &made);
    cti_selection_end(&work.selection);
    if (status == CTI_SUCCESS)
        *classes = made;
    else
        (void)CTI_Classes_free(&made);
    return status;
}

int CTI_Classes_free(CTI_Classes *classes)
{
    if (!classes) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_Classes_free: the handle's address is null");
    CTI_Classes ended = *classes;
    if (!ended) return CTI_SUCCESS;
    free(ended->encoded.data);
    free(ended->locations.items);
    free(ended);
    *classes = NULL;
    return CTI_SUCCESS;
}

size_t CTI_Classes_location_count(CTI_Classes classes)
{
    return classes ? classes->locations.count : 0;
}

const CTI_Classified_location *CTI_Classes_location(CTI_Classes classes, size_t index)
{
    return index < CTI_Classes_location_count(classes) ? &classes->locations.items[index] : NULL;
}

const CTI_Class_total *CTI_Classes_total(CTI_Classes classes, CTI_Class time_class)
{
    return classes && time_class >= 0 && time_class < CTI_CLASS_COUNT ? &classes->totals[time_class] : NULL;
}
