#include "tools/print/csv.h"

#include <string.h>

static void write_text(FILE *out, const char *text)
{
    const bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    if (quoted) fputc_unlocked('"', out);
    if (*text && strchr("=+-@\t\r", *text)) fputc_unlocked('\'', out);
    for (; *text; text++) {
        if (*text == '"') fputc_unlocked('"', out);
        fputc_unlocked(*text, out);
    }
    if (quoted) fputc_unlocked('"', out);
}

void csv_row(FILE *out, const Column *columns, const Cell cells[], Scale scale)
{
    const char *separator = "";
    for (size_t i = 0, count = columns_count(columns); i < count; i++) {
        if (!columns[i].key) continue;
        fputs_unlocked(separator, out);
        separator = ",";
        if (!cells)
            write_text(out, columns[i].key);
        else if (cells[i].kind == CELL_TEXT)
            write_text(out, cells[i].text);
        else
            fputs_unlocked(number_exact(cells[i], columns[i].meaning, column_scale(&columns[i], scale)).text, out);
    }
    fputc_unlocked('\n', out);
}
