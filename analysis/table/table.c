#include "analysis/table/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void table_add_row(CTI_Table table, const Cell cells[], size_t count)
{
    if (!table || table->status != CTI_SUCCESS) return;
    const size_t width = table->columns.count;
    assert(count + table->extra_column_count == width);
    const size_t row = table->make_row ? 0 : table->row_count;
    table->status = CTI_ARRAY_RESERVE(&table->cells, (row + 1) * width);
    if (table->status != CTI_SUCCESS) return;
    memcpy(&table->cells.items[row * width], cells, count * sizeof *cells);
    table->row_count += !table->make_row;
}

void table_add_extra_column(CTI_Table table, CTI_Column column)
{
    if (!table || table->status != CTI_SUCCESS) return;
    table->status = CTI_ARRAY_PUSH(&table->columns, column);
    table->extra_column_count++;
}

Cell *table_extra_cells(CTI_Table table)
{
    if (!table || table->status != CTI_SUCCESS) return NULL;
    const size_t rows = table->make_row ? 1 : table->row_count;
    return &table->cells.items[rows * table->columns.count - table->extra_column_count];
}

void table_compute(CTI_Table table, size_t row_count, RowMaker *make_row, const void *state)
{
    if (!table) return;
    table->status = CTI_ARRAY_RESERVE(&table->cells, table->columns.count);
    table->row_count = row_count;
    table->make_row = make_row;
    table->state = state;
    table->made_row = SIZE_MAX;
}

void table_keep_top(CTI_Table table, size_t top)
{
    if (!table || !top || table->row_count <= top) return;
    table->omitted_count += table->row_count - top;
    table->row_count = top;
}

void table_free(CTI_Table table)
{
    free(table->columns.items);
    free(table->cells.items);
    free(table);
}

size_t CTI_Table_row_count(CTI_Table table)
{
    return table ? table->row_count : 0;
}

size_t CTI_Table_omitted_count(CTI_Table table)
{
    return table ? table->omitted_count : 0;
}

const CTI_Column *CTI_Table_column(CTI_Table table, size_t column)
{
    return table && column < table->columns.count ? &table->columns.items[column] : NULL;
}

size_t CTI_Table_find(CTI_Table table, const char *name)
{
    for (size_t i = 0; table && name && i < table->columns.count; i++)
        if (strcmp(table->columns.items[i].name, name) == 0) return i;
    return SIZE_MAX;
}

static const Cell *cell_at(CTI_Table table, size_t row, size_t column)
{
    static const Cell none;
    if (!table || row >= table->row_count || column >= table->columns.count) return &none;
    if (!table->make_row) return &table->cells.items[row * table->columns.count + column];
    if (table->made_row != row) table->make_row(table, table->state, row);
    table->made_row = row;
    return &table->cells.items[column];
}

const char *CTI_Table_text(CTI_Table table, size_t row, size_t column)
{
    return cell_at(table, row, column)->text;
}

/* Locations and classes have a number beside their text. */
static bool has_integer(CTI_Table table, size_t column, const Cell *cell)
{
    return cell->kind != CELL_NONE && cell->kind != CELL_REAL && table->columns.items[column].type != CTI_COLUMN_TEXT;
}

double CTI_Table_number(CTI_Table table, size_t row, size_t column)
{
    const Cell *cell = cell_at(table, row, column);
    if (has_integer(table, column, cell)) return (double)cell->integer;
    return cell->kind == CELL_REAL ? cell->real : NAN;
}

bool CTI_Table_whole(CTI_Table table, size_t row, size_t column, CTI_Amount *whole)
{
    const Cell *cell = cell_at(table, row, column);
    if (!whole || !has_integer(table, column, cell) || cell->integer < 0) return false;
    *whole = (CTI_Amount){.whole = (uint64_t)cell->integer, .high = (uint64_t)(cell->integer >> 64)};
    return true;
}
