#include "cti/profile/statistics/selection.h"

#include "cti/profile/model/model.h"

#include <stdlib.h>

int cti_selection_add(cti_selection *selection, const CTI_Region_statistics *region, CTI_Amount min)
{
    const cti_column column = {region->name, region->time_class, cti_fixed_of(min),
                               cti_fixed_of(region->exclusive.max)};
    return CTI_ARRAY_PUSH(&selection->columns, column);
}

static void write_selection(const cti_selection *selection, cti_writer *writer)
{
    cti_put(writer, selection->counter);
    cti_put_numbers(writer, CTI_COUNTED(selection->settings));
    cti_put(writer, selection->columns.count);
    for (size_t i = 0; i < selection->columns.count; i++) {
        const cti_column *column = &selection->columns.items[i];
        cti_write_string(writer, column->name);
        cti_put_class(writer, column->time_class);
        cti_put_fixed(writer, column->min);
        cti_put_fixed(writer, column->max);
    }
}

static int read_selection(CTI_Profile profile, cti_selection *selection)
{
    cti_cursor cursor = cti_cursor_of(selection->shared);
    selection->counter = cti_get(&cursor);
    cti_get_numbers(&cursor, CTI_COUNTED(selection->settings));
    selection->columns.count = cti_get(&cursor);
    CTI_TRY(CTI_ARRAY_RESERVE(&selection->columns, selection->columns.count));
    CTI_TRY(CTI_ARRAY_RESERVE(&selection->column_of_region, cti_region_count(profile)));
    for (size_t region = 0; region < cti_region_count(profile); region++)
        selection->column_of_region.items[region] = CTI_ABSENT;
    for (size_t i = 0; i < selection->columns.count; i++) {
        cti_column *column = &selection->columns.items[i];
        column->name = cti_read_string(&cursor);
        column->time_class = cti_get_class(&cursor);
        column->min = cti_get_fixed(&cursor);
        column->max = cti_get_fixed(&cursor);
        const size_t region = cti_names_find(&profile->regions.local, column->name);
        if (region != CTI_ABSENT) selection->column_of_region.items[region] = i;
    }
    return CTI_SUCCESS;
}

int cti_selection_share(const cti_exchange *exchange, int status, CTI_Profile profile, cti_selection *selection,
                        int *own)
{
    cti_writer writer = {0};
    if (exchange->leads) write_selection(selection, &writer);
    CTI_TRY(cti_exchange_share(exchange, status, &writer, &selection->shared));
    *own = read_selection(profile, selection);
    return CTI_SUCCESS;
}

void cti_selection_end(cti_selection *selection)
{
    free(selection->columns.items);
    free(selection->column_of_region.items);
    free(selection->shared.data);
}
