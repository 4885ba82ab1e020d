#include "tools/verbs/timeline_map.h"

#include "tools/print/levels.h"
#include "tools/print/table.h"

#include <string.h>

enum { USUAL_MARGIN = 20, LEAST_COLUMNS = 10, MOST_MAP_COLUMNS = 400, WIDEST_CELL = 4, TICK_SPACING = 10 };

/* The rows of a table that are of one kind of location. */
typedef struct {
    CTI_Table table;
    size_t first, end;
} Part;

typedef struct {
    Document *document;
    const char *region;
    Part rows, columns, cells;
    size_t margin, cell_width;
} Map;

static const struct {
    const char *name, *letter;
} class_letters[] = {{"computation", "c"}, {"point-to-point", "P"}, {"collective", "S"}, {"io", "I"},
                     {"other", "o"},       {"idle", "z"},           {"device-wait", "D"}};

size_t timeline_map_columns(FILE *out)
{
    const size_t width = cti_size_max(text_screen_width(out), USUAL_MARGIN + LEAST_COLUMNS);
    return cti_size_min(width - USUAL_MARGIN, MOST_MAP_COLUMNS);
}

static Part part_of(CTI_Analysis analysis, const char *name, const char *kind)
{
    Part part = {.table = CTI_Analysis_table(analysis, name)};
    const size_t count = CTI_Table_row_count(part.table);
    while (part.first < count && strcmp(table_cell(part.table, part.first, "kind").text, kind) != 0) part.first++;
    part.end = part.first;
    while (part.end < count && strcmp(table_cell(part.table, part.end, "kind").text, kind) == 0) part.end++;
    return part;
}

static size_t size_of(Part part)
{
    return part.end - part.first;
}

static Number readable(const Map *map, Part part, size_t row, const char *column)
{
    return number_readable(table_cell(part.table, row, column), AS_AMOUNT, map->document->scale);
}

/* A line is its label and then its cells, of which blank ones are NULL. */
static void print_line(const Map *map, const char *label, const char *const cells[])
{
    FILE *out = map->document->out;
    size_t blanks = map->margin - text_print(out, label, map->margin - 1);
    for (size_t column = 0; column < size_of(map->columns); column++) {
        if (!cells[column]) {
            blanks += map->cell_width;
            continue;
        }
        fprintf(out, "%*s", (int)blanks, "");
        blanks = 0;
        for (size_t i = 0; i < map->cell_width; i++) fputs(cells[column], out);
    }
    fputc('\n', out);
}

static void print_lengths(const Map *map)
{
    const char *cells[MOST_MAP_COLUMNS] = {0};
    for (size_t i = 0; i < size_of(map->columns); i++)
        cells[i] = level_of(table_number(map->columns.table, map->columns.first + i, "share"));
    print_line(map, "Length", cells);
}

static void print_rows(const Map *map)
{
    CTI_Table table = map->cells.table;
    for (size_t row = 0, next = map->cells.first; row < size_of(map->rows); row++) {
        const char *cells[MOST_MAP_COLUMNS] = {0};
        for (; next < map->cells.end && table_size(table, next, "row") == row; next++)
            cells[table_size(table, next, "column")] = level_of(table_number(table, next, "share"));
        print_line(map, table_cell(map->rows.table, map->rows.first + row, "label").text, cells);
    }
}

/* Returns a bit for each of class_letters that it used. */
static unsigned print_classes(const Map *map)
{
    const char *cells[MOST_MAP_COLUMNS] = {0};
    unsigned used = 0;
    for (size_t column = 0; column < size_of(map->columns); column++) {
        const char *name = table_cell(map->columns.table, map->columns.first + column, "class").text;
        for (size_t i = 0; name && i < CTI_LENGTH(class_letters); i++) {
            if (strcmp(name, class_letters[i].name) != 0) continue;
            cells[column] = class_letters[i].letter;
            used |= 1U << i;
        }
    }
    print_line(map, "Mostly", cells);
    return used;
}

static void print_axis(const Map *map)
{
    FILE *out = map->document->out;
    const size_t stride = (TICK_SPACING + map->cell_width - 1) / map->cell_width;
    size_t used = text_print(out, map->region ? "Iteration" : "Time", map->margin - 1);
    for (size_t column = 0; column < size_of(map->columns); column += stride) {
        const size_t row = map->columns.first + column;
        const size_t place = map->margin + column * map->cell_width;
        const Number tick = map->region
                                ? number_exact(table_cell(map->columns.table, row, "interval"), AS_ID, (Scale){0})
                                : readable(map, map->columns, row, "start");
        const size_t end = place + 1 + text_width(tick.text);
        if (used >= place || end > text_screen_width(out)) continue;
        fprintf(out, "%*s|%s", (int)(place - used), "", tick.text);
        used = end;
    }
    fputc('\n', out);
}

static void print_title(const Map *map, const char *kind)
{
    const char *noun = strcmp(kind, "cpu") == 0 ? "CPU" : strcmp(kind, "gpu") == 0 ? "GPU" : "Other";
    const size_t intervals = table_size(map->columns.table, map->columns.first, "intervals");
    document_gap(map->document);
    if (map->region)
        document_say(map->document, "%s work by call of %s, %s to a column:", noun, map->region,
                     counted(intervals, "call").text);
    else if (intervals == 1)
        document_say(map->document, "%s work over time, %s to a column:", noun,
                     readable(map, map->columns, map->columns.first, "length").text);
    else
        document_say(map->document, "%s work over time, %s of %s to a column:", noun,
                     counted(intervals, "interval").text,
                     readable(map, map->columns, map->columns.first, "length").text);
}

static void print_legend(const Map *map, unsigned used_classes)
{
    char letters[160] = "";
    for (size_t i = 0; i < CTI_LENGTH(class_letters); i++)
        if (used_classes >> i & 1)
            (void)snprintf(letters + strlen(letters), sizeof letters - strlen(letters), "%s%s %s", *letters ? ", " : "",
                           class_letters[i].letter, class_letters[i].name);
    bool is_shared = table_size(map->columns.table, map->columns.first, "intervals") > 1;
    for (size_t row = map->rows.first; row < map->rows.end; row++)
        is_shared |= table_size(map->rows.table, row, "locations") > 1;
    document_say(map->document, "%s is from no work to %s.%s Mostly: %s%s.", level_legend(),
                 map->region ? "the most in any iteration" : "work throughout",
                 is_shared ? " A cell shows the busiest in it." : "", letters,
                 strstr(letters, "device-wait") ? ", which counts as work" : "");
}

static void print_map(Map *map, const char *kind)
{
    map->margin = sizeof "Iteration";
    for (size_t row = 0; row < CTI_Table_row_count(map->rows.table); row++) /* of all kinds, so that times line up */
        map->margin = cti_size_max(map->margin, text_width(table_cell(map->rows.table, row, "label").text) + 1);
    const size_t room = timeline_map_columns(map->document->out);
    map->cell_width = cti_size_min(room / size_of(map->columns), WIDEST_CELL);
    map->margin = cti_size_min(map->margin, USUAL_MARGIN + room - map->cell_width * size_of(map->columns));

    print_title(map, kind);
    if (map->region) print_lengths(map);
    print_rows(map);
    const unsigned used_classes = print_classes(map);
    print_axis(map);
    print_legend(map, used_classes);
}

void timeline_map_print(Document *document, CTI_Analysis analysis, const char *region)
{
    for (CTI_Location_kind each = 0; each <= CTI_LOCATION_OTHER; each++) {
        const char *kind = CTI_Location_kind_name(each);
        Map map = {document, region, part_of(analysis, "timeline.rows", kind),
                   part_of(analysis, "timeline.columns", kind), .cells = part_of(analysis, "timeline.map", kind)};
        if (size_of(map.columns)) print_map(&map, kind);
    }
}
