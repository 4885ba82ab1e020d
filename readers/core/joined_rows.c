#include "readers/core/joined_rows.h"

#include "cti/base/checked.h"

#include <math.h>
#include <stdlib.h>

static int reserve(cti_joined_rows *joined, const cti_catalog *catalog, const cti_row_list others[], size_t most_rows)
{
    const size_t metrics = catalog->input.selected_metric_count;
    for (size_t i = 1; i < metrics; i++) most_rows += others[i - 1].count;
    most_rows = cti_size_min(most_rows, catalog->regions.count);
    CTI_TRY(CTI_ARRAY_RESERVE(&joined->rows, most_rows));
    CTI_TRY(CTI_ARRAY_RESERVE(&joined->longest, most_rows));
    CTI_TRY(CTI_ARRAY_RESERVE(&joined->values, most_rows * metrics));
    return CTI_ARRAY_RESERVE(&joined->row_of_region, catalog->regions.count);
}

static void add_row(cti_joined_rows *joined, const cti_catalog *catalog, CTI_Profile_row row, long double longest)
{
    const CTI_Input *input = &catalog->input;
    const size_t index = joined->rows.count++;
    joined->rows.items[index] = row;
    joined->longest.items[index] = longest;
    joined->row_of_region.items[row.region] = index + 1;
    CTI_Values *values = &joined->values.items[index * input->selected_metric_count];
    values[0] = (CTI_Values){row.inclusive, row.exclusive};
    for (size_t i = 1; i < input->selected_metric_count; i++) {
        const bool is_sum = catalog->metrics.items[input->selected_metrics[i]].combination == CTI_COMBINE_SUM;
        values[i] = is_sum ? (CTI_Values){0, 0} : (CTI_Values){NAN, NAN};
    }
}

int cti_join_rows(cti_joined_rows *joined, const cti_catalog *catalog, const cti_row_list others[],
                  CTI_Location_summary *summary)
{
    const size_t metrics = catalog->input.selected_metric_count;
    CTI_TRY(reserve(joined, catalog, others, summary->row_count));
    size_t *row_of_region = joined->row_of_region.items;
    joined->rows.count = 0;
    for (size_t i = 0; i < summary->row_count; i++)
        add_row(joined, catalog, summary->rows[i], summary->longest ? summary->longest[i] : 0);
    for (size_t metric = 1; metric < metrics; metric++) {
        for (size_t i = 0; i < others[metric - 1].count; i++) {
            const CTI_Profile_row *row = &others[metric - 1].rows[i];
            if (!row_of_region[row->region])
                add_row(joined, catalog, (CTI_Profile_row){row->region, row->calls, row->child_calls, 0, 0}, 0);
            joined->values.items[(row_of_region[row->region] - 1) * metrics + metric] =
                (CTI_Values){row->inclusive, row->exclusive};
        }
    }
    for (size_t i = 0; i < joined->rows.count; i++) row_of_region[joined->rows.items[i].region] = 0;

    summary->rows = joined->rows.items;
    summary->row_count = joined->rows.count;
    summary->values = joined->values.items;
    if (summary->longest) summary->longest = joined->longest.items;
    return CTI_SUCCESS;
}

void cti_joined_rows_free(cti_joined_rows *joined)
{
    free(joined->rows.items);
    free(joined->values.items);
    free(joined->longest.items);
    free(joined->row_of_region.items);
}
