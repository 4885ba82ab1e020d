/* Prints any table of cti-analysis. Programs get its columns as they are, and people a choice of them.
 * Where a column X has a companion X_label, people get that in its place, unless it is shown AS_ID. */
#ifndef TOOLS_PRINT_TABLE_H
#define TOOLS_PRINT_TABLE_H

#include "cti/table.h"
#include "tools/print/document.h"

/* The columns that people get. On a narrow screen the highest `spare` goes first, and 0 always stays. */
// clang-format off
#define SHOW_AS(column, title, meaning, spare) {column, title, meaning, spare, NULL}
// clang-format on
#define SHOW(column, title, spare) SHOW_AS(column, title, AS_TYPED, spare)
#define PEOPLE(...) ((Column[]){__VA_ARGS__, {0}})
#define BAR(column, spare) SHOW_AS(column, "", AS_BAR, spare)

typedef struct {
    const char *key;      /* of the rows in JSON; NULL keeps the table from programs */
    const Column *people; /* their keys name columns of the table; NULL keeps it from people */
    /* May change the cells that people get, or leave their row out by returning false. */
    bool (*adjust)(CTI_Table table, size_t row, Cell cells[], void *arg);
    void *arg;
    const char *first_key; /* replaces the first column's name for programs */
    const char *second;    /* a column that they get in second place */
    bool own_scales;       /* amounts are in their columns' metrics, which need not be the document's */
} Layout;

/* For a table that is printed in parts. It must stay in place until the document's next table or sentence. */
typedef struct {
    Document *document;
    Layout layout;
    Column columns[MOST_COLUMNS + 1];
    size_t sources[MOST_COLUMNS];
} Printer;

void printer_begin(Printer *printer, Document *document, CTI_Table table, Layout layout);

/* A bar of anything but shares is scaled to the largest of these rows. */
void printer_rows(Printer *printer, CTI_Table table, size_t first, size_t count);

/* Prints the first `most` rows. */
void print_table(Document *document, CTI_Table table, Layout layout, size_t most);

/* How programs get a column. */
Column table_column(CTI_Table table, size_t column);

/* One cell, by the name of its column. */
Cell table_cell(CTI_Table table, size_t row, const char *column);
double table_number(CTI_Table table, size_t row, const char *column);
size_t table_size(CTI_Table table, size_t row, const char *column);

#endif
