#include "analysis/flat/measures.h"

#include "analysis/flat/flat.h"

#include <math.h>

static CTI_Amount combine(CTI_Combination combination, CTI_Amount a, CTI_Amount b)
{
    switch (combination) {
    case CTI_COMBINE_MIN: return CTI_Amount_compare(a, b) < 0 ? a : b;
    case CTI_COMBINE_MAX: return CTI_Amount_compare(a, b) > 0 ? a : b;
    default: return CTI_Amount_add(a, b);
    }
}

static void combine_metric(const Run *run, size_t position, Combined *into, Combined more)
{
    if (into->has_value) {
        const CTI_Combination combination = run_selected_metric(run, position)->combination;
        more.inclusive = combine(combination, into->inclusive, more.inclusive);
        more.exclusive = combine(combination, into->exclusive, more.exclusive);
    }
    *into = more;
}

void measures_combine(const Run *run, Combined into[], const Combined more[])
{
    for (size_t i = 0; i < run->input->selected_metric_count; i++)
        if (more[i].has_value) combine_metric(run, i, &into[i], more[i]);
}

void measures_add(const Run *run, Combined into[], const CTI_Values values[])
{
    for (size_t i = 0; i < run->input->selected_metric_count; i++)
        if (!isnan(values[i].exclusive))
            combine_metric(
                run, i, &into[i],
                (Combined){amount_from_reader(values[i].inclusive), amount_from_reader(values[i].exclusive), true});
}

void measures_add_columns(const Run *run, CTI_Table table)
{
    for (size_t i = 0; run_has_measures(run) && i < run->input->measure_count; i++) {
        const CTI_Measure *measure = &run->input->measures[i];
        CTI_Column column = NUMBER(NULL);
        if (measure->divisor == SIZE_MAX)
            column = (CTI_Column){NULL, CTI_COLUMN_AMOUNT,
                                  .ticks_per_second = run_selected_metric(run, measure->metric)->ticks_per_second};
        column.name = run_format(run, "inclusive:%s", measure->name);
        table_add_extra_column(table, column);
        column.name = run_format(run, "exclusive:%s", measure->name);
        table_add_extra_column(table, column);
    }
}

/* In a ratio a time counts in seconds, so that a count over a time is a rate. */
static long double term_of(const Run *run, const Cell by_metric[], size_t position)
{
    const Cell cell = by_metric[position];
    const long double value = cell.kind == CELL_INTEGER ? (long double)cell.integer : cell.real;
    const uint64_t ticks_per_second = run_selected_metric(run, position)->ticks_per_second;
    return ticks_per_second ? value / ticks_per_second : value;
}

static Cell cell_measure(const Run *run, const CTI_Measure *measure, const Cell by_metric[])
{
    if (measure->divisor == SIZE_MAX) return by_metric[measure->metric];
    return cell_real((double)(term_of(run, by_metric, measure->metric) / term_of(run, by_metric, measure->divisor)));
}

/* A cell for each selected metric. */
typedef struct {
    Cell inclusive[CTI_MAX_SELECTED_METRICS], exclusive[CTI_MAX_SELECTED_METRICS];
} MetricCells;

static void fill(const Run *run, CTI_Table table, const MetricCells *metrics)
{
    Cell *cells = table_extra_cells(table);
    for (size_t i = 0; cells && i < run->input->measure_count; i++) {
        cells[2 * i] = cell_measure(run, &run->input->measures[i], metrics->inclusive);
        cells[2 * i + 1] = cell_measure(run, &run->input->measures[i], metrics->exclusive);
    }
}

void measures_fill(const Run *run, CTI_Table table, const Combined combined[])
{
    if (!run_has_measures(run)) return;
    MetricCells metrics;
    for (size_t i = 0; i < run->input->selected_metric_count; i++) {
        metrics.inclusive[i] = combined[i].has_value ? cell_amount(combined[i].inclusive) : (Cell){0};
        metrics.exclusive[i] = combined[i].has_value ? cell_amount(combined[i].exclusive) : (Cell){0};
    }
    fill(run, table, &metrics);
}

void measures_fill_location(const Run *run, CTI_Table table, const CTI_Values values[])
{
    if (!run_has_measures(run)) return;
    MetricCells metrics;
    for (size_t i = 0; i < run->input->selected_metric_count; i++) {
        metrics.inclusive[i] = cell_value(values[i].inclusive);
        metrics.exclusive[i] = cell_value(values[i].exclusive);
    }
    fill(run, table, &metrics);
}
