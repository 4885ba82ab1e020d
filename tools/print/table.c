#include "tools/print/table.h"

#include <math.h>

Column table_column(CTI_Table table, size_t column)
{
    static const Meaning meanings[] = {
        [CTI_COLUMN_TEXT] = AS_NAME,   [CTI_COLUMN_LOCATION] = AS_LABEL, [CTI_COLUMN_CLASS] = AS_LABEL,
        [CTI_COLUMN_FLAG] = AS_FLAG,   [CTI_COLUMN_INDEX] = AS_ID,       [CTI_COLUMN_COUNT] = AS_COUNT,
        [CTI_COLUMN_BYTES] = AS_BYTES, [CTI_COLUMN_AMOUNT] = AS_AMOUNT,  [CTI_COLUMN_TIME] = AS_AMOUNT,
        [CTI_COLUMN_SHARE] = AS_SHARE, [CTI_COLUMN_NUMBER] = AS_NUMBER};
    const CTI_Column *source = CTI_Table_column(table, column);
    return source ? (Column){source->name, .meaning = meanings[source->type]} : (Column){0};
}

/* Field by field, since copying a cell that has just been written stalls the processor. */
static void read_cell(CTI_Table table, size_t row, size_t column, Cell *cell)
{
    CTI_Amount whole;
    *cell = (Cell){0};
    cell->text = CTI_Table_text(table, row, column);
    if (cell->text) {
        cell->kind = CELL_TEXT;
    } else if (CTI_Table_whole(table, row, column, &whole)) {
        cell->kind = CTI_Table_column(table, column)->type == CTI_COLUMN_FLAG ? CELL_BOOL : CELL_INTEGER;
        cell->integer = (cti_int128)((cti_uint128)whole.high << 64 | whole.whole);
    } else {
        cell->real = CTI_Table_number(table, row, column);
        cell->kind = isfinite(cell->real) ? CELL_REAL : CELL_NONE;
    }
}

Cell table_cell(CTI_Table table, size_t row, const char *column)
{
    Cell cell;
    read_cell(table, row, CTI_Table_find(table, column), &cell);
    return cell;
}

double table_number(CTI_Table table, size_t row, const char *column)
{
    return CTI_Table_number(table, row, CTI_Table_find(table, column));
}

size_t table_size(CTI_Table table, size_t row, const char *column)
{
    CTI_Amount whole = {0};
    (void)CTI_Table_whole(table, row, CTI_Table_find(table, column), &whole);
    return whole.whole;
}

static void choose_for_people(Printer *printer, CTI_Table table, const Column people[])
{
    for (size_t i = 0; people[i].key; i++) {
        char label[64];
        (void)snprintf(label, sizeof label, "%s_label", people[i].key);
        const size_t plain = CTI_Table_find(table, people[i].key);
        const size_t labelled = CTI_Table_find(table, label);
        printer->sources[i] = labelled != SIZE_MAX && people[i].meaning != AS_ID ? labelled : plain;
        printer->columns[i] = people[i];
        if (people[i].meaning == AS_TYPED) printer->columns[i].meaning = table_column(table, plain).meaning;
    }
}

static void choose_for_programs(Printer *printer, CTI_Table table)
{
    const size_t second = CTI_Table_find(table, printer->layout.second);
    size_t count = 0;
    for (size_t i = 0; CTI_Table_column(table, i) && count < MOST_COLUMNS; i++) {
        if (!CTI_Table_column(table, i)->for_display && i != second) printer->sources[count++] = i;
        if (i == 0 && second != SIZE_MAX) printer->sources[count++] = second;
    }
    for (size_t i = 0; i < count; i++) printer->columns[i] = table_column(table, printer->sources[i]);
    if (printer->layout.first_key) printer->columns[0].key = printer->layout.first_key;
    printer->layout.adjust = NULL;
}

void printer_begin(Printer *printer, Document *document, CTI_Table table, Layout layout)
{
    *printer = (Printer){.document = document, .layout = layout};
    if (document->format == FORMAT_TABLE && layout.people) choose_for_people(printer, table, layout.people);
    if (document->format != FORMAT_TABLE && layout.key) choose_for_programs(printer, table);
    for (size_t i = 0; layout.own_scales && printer->columns[i].key; i++)
        printer->columns[i].ticks_per_second = &CTI_Table_column(table, printer->sources[i])->ticks_per_second;
    if (printer->columns[0].key) document_table(document, layout.key, printer->columns);
}

void printer_rows(Printer *printer, CTI_Table table, size_t first, size_t count)
{
    const size_t columns = columns_count(printer->columns);
    const size_t end = first + cti_size_min(count, CTI_Table_row_count(table) - first);
    double longest[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < columns; i++)
        if (printer->columns[i].meaning == AS_BAR && table_column(table, printer->sources[i]).meaning != AS_SHARE)
            for (size_t row = first; row < end; row++)
                longest[i] = fmax(longest[i], CTI_Table_number(table, row, printer->sources[i]));
    for (size_t row = first; columns && row < end; row++) {
        Cell cells[MOST_COLUMNS];
        for (size_t i = 0; i < columns; i++) {
            read_cell(table, row, printer->sources[i], &cells[i]);
            if (longest[i] > 0) cells[i] = cell_real(CTI_Table_number(table, row, printer->sources[i]) / longest[i]);
        }
        if (!printer->layout.adjust || printer->layout.adjust(table, row, cells, printer->layout.arg))
            document_row(printer->document, cells);
    }
}

void print_table(Document *document, CTI_Table table, Layout layout, size_t most)
{
    Printer printer;
    printer_begin(&printer, document, table, layout);
    printer_rows(&printer, table, 0, most);
    if (printer.columns[0].key) document_gap(document);
}
