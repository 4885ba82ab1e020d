#include "tools/print/csv.h"

/* Collects a row, since stdio takes longer over each short field than making the field does. */
typedef struct {
    FILE *out;
    size_t used;
    char text[512];
} Line;

static void flush(Line *line)
{
    (void)fwrite_unlocked(line->text, 1, line->used, line->out);
    line->used = 0;
}

static void put(Line *line, char character)
{
    if (line->used == sizeof line->text) flush(line);
    line->text[line->used++] = character;
}

static void put_number(Line *line, const Number *number)
{
    if (sizeof line->text - line->used < sizeof number->text) flush(line);
    char *end = line->text + line->used;
    for (const char *next = number->text; *next; next++) *end++ = *next;
    line->used = (size_t)(end - line->text);
}

static bool needs_quotes(char character)
{
    return character == ',' || character == '"' || character == '\r' || character == '\n';
}

static bool starts_formula(char first)
{
    return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r';
}

/* False, with nothing put, for text that needs escaping or more room than is left. */
static bool put_plain_text(Line *line, const char *text)
{
    if (starts_formula(*text)) return false;
    size_t used = line->used;
    for (; *text; text++) {
        if (needs_quotes(*text) || used == sizeof line->text) return false;
        line->text[used++] = *text;
    }
    line->used = used;
    return true;
}

static void put_text(Line *line, const char *text)
{
    if (put_plain_text(line, text)) return;
    bool quoted = false;
    for (const char *next = text; *next; next++) quoted |= needs_quotes(*next);
    if (quoted) put(line, '"');
    if (starts_formula(*text)) put(line, '\'');
    for (; *text; text++) {
        if (*text == '"') put(line, '"');
        put(line, *text);
    }
    if (quoted) put(line, '"');
}

void csv_row(FILE *out, const Column *columns, const Cell cells[], Scale scale)
{
    Line line;
    line.out = out;
    line.used = 0;
    bool is_first = true;
    for (size_t i = 0; columns[i].key || columns[i].title; i++) {
        if (!columns[i].key) continue;
        if (!is_first) put(&line, ',');
        is_first = false;
        if (!cells || cells[i].kind == CELL_TEXT) {
            put_text(&line, cells ? cells[i].text : columns[i].key);
        } else {
            const Number number = number_exact(cells[i], columns[i].meaning, column_scale(&columns[i], scale));
            put_number(&line, &number);
        }
    }
    put(&line, '\n');
    flush(&line);
}
