#include "analysis/compare/factors.h"

#include "analysis/waits/tables/efficiency.h"

#include <stdlib.h>

int factors_publish(const Sizes *sizes, const Run runs[], size_t count)
{
    double *useful = calloc((1 + FACTOR_COUNT) * count, sizeof *useful);
    if (!useful) return CTI_OUT_OF_MEMORY();
    double *factors = useful + count; /* by factor, and then by run */
    for (size_t run = 0; run < count; run++) {
        const RunEfficiency own = efficiency_of_run(&runs[run]);
        useful[run] = own.mean_useful_seconds;
        for (Factor factor = 0; factor < FACTOR_COUNT; factor++) factors[factor * count + run] = own.factors[factor];
    }
    CTI_Table table =
        RUN_TABLE(runs, "scaling.factors", COUNT("size"), SHARE("global"), SHARE("computation"), SHARE("parallel"),
                  SHARE("load_balance"), SHARE("communication"), SHARE("serialisation"), SHARE("transfer"));
    for (size_t size = 0; size < sizes->all.count; size++) {
        double means[FACTOR_COUNT];
        for (Factor factor = 0; factor < FACTOR_COUNT; factor++)
            means[factor] = sizes_repeats(sizes, size, &factors[factor * count]).mean;
        const double computation =
            sizes_ideal(sizes, size, sizes_repeats(sizes, 0, useful).mean) / sizes_repeats(sizes, size, useful).mean;
        TABLE_ROW(table, cell_integer(sizes->all.items[size].size), cell_real(computation * means[FACTOR_PARALLEL]),
                  cell_real(computation), cell_real(means[FACTOR_PARALLEL]), cell_real(means[FACTOR_LOAD_BALANCE]),
                  cell_real(means[FACTOR_COMMUNICATION]), cell_real(means[FACTOR_SERIALISATION]),
                  cell_real(means[FACTOR_TRANSFER]));
    }
    free(useful);
    return CTI_SUCCESS;
}
