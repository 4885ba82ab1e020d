/* The columns that a profile gains when several metrics, or ratios of them, are selected: "inclusive:NAME" and
 * "exclusive:NAME" for each. */
#ifndef ANALYSIS_FLAT_MEASURES_H
#define ANALYSIS_FLAT_MEASURES_H

#include "analysis/pass/run.h"

/* One metric's values over some locations: their sum, or the extreme of a minimum or maximum. A zeroed one has none. */
typedef struct {
    CTI_Amount inclusive, exclusive;
    bool has_value;
} Combined;

/* Each takes one item for each selected metric. */
void measures_combine(const Run *run, Combined into[], const Combined more[]);
void measures_add(const Run *run, Combined into[], const CTI_Values values[]);

/* Appends the columns to an empty table. With one metric there are none. */
void measures_add_columns(const Run *run, CTI_Table table);

/* Each fills those columns of the table's latest row. */
void measures_fill(const Run *run, CTI_Table table, const Combined combined[]);
void measures_fill_location(const Run *run, CTI_Table table, const CTI_Values values[]);

/* The values of a summary's row in each selected metric. They last as long as the summary and `single`. */
static inline const CTI_Values *measures_of_row(const Run *run, const CTI_Location_summary *summary, size_t row,
                                                CTI_Values *single)
{
    *single = (CTI_Values){summary->rows[row].inclusive, summary->rows[row].exclusive};
    return summary->values ? &summary->values[row * run->input->selected_metric_count] : single;
}

#endif
