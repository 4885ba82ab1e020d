/* Reading the command's CSV and JSON back, with none of its code. */
#include "cti/base/checked.h"
#include "cti/base/names.h"
#include "tests/command/command.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Unquotes the field at *text in place. Returns the character that ends it, and moves past that. */
static char take_field(char **text)
{
    char *from = *text;
    char *to = from;
    const bool quoted = *from == '"';
    for (from += quoted; quoted ? *from != '"' || *++from == '"' : !strchr(",\n", *from); *to++ = *from++)
        cr_assert(*from && (quoted || !strchr("\"\r", *from)), "bad quoting in %s", *text);
    const char end = *from;
    cr_assert(end == ',' || end == '\n', "a field ends badly: %s", *text);
    *to = '\0';
    *text = from + 1;
    return end;
}

sheet sheet_parse(const char *csv)
{
    const char **fields = lasting_memory((text_count(csv, ",") + text_count(csv, "\n") + 1) * sizeof *fields);
    size_t count = 0;
    size_t lines = 0;
    size_t columns = 0;
    for (char *text = text_format("%s", csv); *text;) {
        fields[count++] = text;
        if (take_field(&text) != '\n') continue;
        if (lines++ == 0) columns = count;
        cr_assert_eq(count, lines * columns, "line %zu has another number of fields than the header", lines);
    }
    cr_assert_gt(lines, 0, "there is no header");
    return (sheet){fields, lines - 1, columns};
}

const char *sheet_at(sheet table, size_t row, const char *column)
{
    size_t at = 0;
    while (at < table.columns && strcmp(table.fields[at], column) != 0) at++;
    cr_assert(row < table.rows && at < table.columns, "there is no %s in row %zu", column, row);
    return table.fields[(row + 1) * table.columns + at];
}

/* Line ends in names become |, so that a row stays one line. */
static char *join_fields(sheet table, size_t row, const char *const columns[])
{
    char *line = text_format("%s", sheet_at(table, row, columns[0]));
    for (size_t i = 1; columns[i]; i++) line = text_format("%s,%s", line, sheet_at(table, row, columns[i]));
    for (char *at = line; (at = strchr(at, '\n'));) *at = '|';
    return line;
}

static const char *sorted_and_closed(FILE *stream, char **text)
{
    cr_assert_eq(fclose(stream), 0);
    const char *sorted = sorted_lines(*text);
    free(*text);
    return sorted;
}

const char *sheet_lines(sheet table, const char *const columns[])
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (size_t row = 0; row < table.rows; row++) fprintf(stream, "%s\n", join_fields(table, row, columns));
    return sorted_and_closed(stream, &text);
}

static cti_uint128 in_billionths(const char *number)
{
    if (strpbrk(number, ".eE")) return (cti_uint128)roundl(strtold(number, NULL) * 1e9L);
    cti_uint128 value = 0;
    for (; *number; number++) value = 10 * value + (unsigned)(*number - '0');
    return value * 1000000000;
}

static void print_sum(FILE *stream, const char *key, cti_uint128 billionths)
{
    const cti_uint128 millionths = (billionths + 500) / 1000;
    if (millionths)
        fprintf(stream, "%s,%llu:%llu.%06u\n", key, (unsigned long long)(millionths / 1000000 >> 64),
                (unsigned long long)(millionths / 1000000), (unsigned)(millionths % 1000000));
}

const char *sums_by(const char *const csv_texts[], const char *const keys[], const char *column)
{
    const char *all = "";
    for (size_t i = 0; csv_texts[i]; i++)
        all = text_format("%s%s", all, sheet_lines(sheet_parse(csv_texts[i]), list_join(keys, LIST(column))));

    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    cti_names found = {0};
    cti_uint128 *sums = lasting_memory((text_count(all, "\n") + 1) * sizeof *sums);
    char *rest = text_format("%s", all);
    for (char *line = NULL; (line = strtok_r(rest, "\n", &rest));) {
        char *value = strrchr(line, ',');
        *value++ = '\0';
        size_t index = 0;
        ok(cti_names_intern(&found, line, &index));
        sums[index] += in_billionths(value);
    }
    for (size_t i = 0; i < found.texts.count; i++) print_sum(stream, found.texts.items[i], sums[i]);
    cti_names_free(&found);
    return sorted_and_closed(stream, &text);
}

yajl_val json_parse(const char *text)
{
    char error[256];
    yajl_val *lasting = lasting_memory(sizeof(yajl_val));
    *lasting = yajl_tree_parse(text, error, sizeof error);
    cr_assert_not_null(*lasting, "%s", error);
    return *lasting;
}

yajl_val json_at(yajl_val value, const char *path)
{
    char *rest = text_format("%s", path);
    for (const char *step = NULL; value && (step = strtok_r(rest, "/", &rest));) {
        const size_t index = strtoul(step, NULL, 10);
        if (YAJL_IS_ARRAY(value))
            value = index < value->u.array.len ? value->u.array.values[index] : NULL;
        else
            value = yajl_tree_get(value, (const char *[]){step, NULL}, yajl_t_any);
    }
    cr_assert_not_null(value, "there is no %s", path);
    return value;
}

const char *json_text_at(yajl_val value, const char *path)
{
    value = json_at(value, path);
    if (YAJL_IS_STRING(value)) return value->u.string;
    if (YAJL_IS_NUMBER(value)) return value->u.number.r;
    if (YAJL_IS_NULL(value)) return "null";
    cr_assert(YAJL_IS_TRUE(value) || YAJL_IS_FALSE(value), "%s is not a plain value", path);
    return YAJL_IS_TRUE(value) ? "true" : "false";
}
