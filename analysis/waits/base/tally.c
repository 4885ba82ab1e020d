#include "analysis/waits/base/tally.h"

#include "cti/collective.h"

#include <stdlib.h>

int tally_add_row(Tally *tally, const TallyRow *row)
{
    CTI_TRY(CTI_ARRAY_PUSH(&tally->rows, *row));
    return keymap_put(&tally->positions, row->key, tally->rows.count);
}

TallyRow tally_get(const Tally *tally, Key key)
{
    const uint64_t position = keymap_get(&tally->positions, key);
    return position ? tally->rows.items[position - 1] : (TallyRow){.key = key};
}

int tally_merge(Tally *tally, CTI_Group group)
{
    void *all = NULL;
    size_t size = 0;
    CTI_TRY(CTI_Gatherv_alloc(group, tally->rows.items, tally->rows.count * sizeof(TallyRow), 0, &all, &size));
    Tally sum = {0};
    const TallyRow *rows = all;
    int result = CTI_SUCCESS;
    for (size_t i = 0; i < size / sizeof *rows && result == CTI_SUCCESS; i++)
        result = tally_add(&sum, rows[i].key, rows[i].time, rows[i].extra);
    free(all);
    tally_free(tally);
    *tally = sum;
    return result;
}

void tally_free(Tally *tally)
{
    free(tally->rows.items);
    free(tally->positions.slots);
    *tally = (Tally){0};
}
