#include "tools/print/csv.h"

/* Fields are short, so loops are quicker than calls of strpbrk and fputs. */
static bool needs_quotes(const char *text)
{
    for (; *text; text++)
        if (*text == ',' || *text == '"' || *text == '\r' || *text == '\n') return true;
    return false;
}

static bool starts_formula(char first)
{
    return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r';
}

static void write_plain(FILE *out, const char *text)
{
    for (; *text; text++) fputc_unlocked(*text, out);
}

static void write_text(FILE *out, const char *text)
{
    const bool quoted = needs_quotes(text);
    if (quoted) fputc_unlocked('"', out);
    if (starts_formula(*text)) fputc_unlocked('\'', out);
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
        write_plain(out, separator);
        separator = ",";
        if (!cells)
            write_text(out, columns[i].key);
        else if (cells[i].kind == CELL_TEXT)
            write_text(out, cells[i].text);
        else
            write_plain(out, number_exact(cells[i], columns[i].meaning, column_scale(&columns[i], scale)).text);
    }
    fputc_unlocked('\n', out);
}
