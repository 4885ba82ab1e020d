#include "analysis/balance/balance.h"

#include "cti/collective.h"

#include <stdlib.h>

static int add_location(Run *run, void *state, size_t location, const CTI_Location_summary *summary)
{
    if (!summary->row_count) return CTI_SUCCESS;
    Load load = {.location = location};
    for (const CTI_Profile_row *row = summary->rows; row < summary->rows + summary->row_count; row++)
        load.time[run->regions.items[row->region].time_class] += (double)row->exclusive;
    for (size_t i = 0; i < CTI_CLASS_COUNT; i++) load.total += load.time[i];
    return CTI_ARRAY_PUSH((Balance *)state, load);
}

static void free_balance(void *state)
{
    free(((Balance *)state)->items);
}

static int merge(Run *run, void *state)
{
    Balance *balance = state;
    void *all = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Gatherv_alloc(run->group, balance->items, balance->count * sizeof(Load), 0, &all, &size));
    free_balance(balance);
    *balance = (Balance){all, all ? size / sizeof(Load) : 0, 0};
    return CTI_SUCCESS;
}

MODULE(balance_module, "balance", .state_size = sizeof(Balance), .reads = CTI_READ_PROFILE,
       .end_location = add_location, .merge = merge, .free = free_balance);

double balance_total(const Balance *balance)
{
    double total = 0;
    for (size_t i = 0; i < balance->count; i++) total += balance->items[i].total;
    return total;
}
