#include "tools/print/grid.h"

#include "tools/print/text.h"

#include <stdlib.h>

enum {
    MOST_HELD_ROWS = 4096,
    GAP = 2,
    BAR_WIDTH = 10,
    WIDEST_BAR = 30,
    /* Spare columns go before a name is cut to this, or to a third of the screen. Indents ask for more. */
    GOOD_NAME_WIDTH = 24,
    LEAST_NAME_WIDTH = 8,
};

static bool is_elastic(Meaning meaning)
{
    return meaning == AS_NAME || meaning == AS_PROSE;
}

static size_t line_width(const Grid *grid)
{
    size_t total = 0;
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        if (grid->widths[i]) total += grid->widths[i] + (total ? GAP : 0);
    return total;
}

/* The line's width if no name were wider than `most`. */
static size_t width_with_names_of(const Grid *grid, size_t most)
{
    size_t total = line_width(grid);
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        if (grid->widths[i] > most && is_elastic(grid->columns[i].meaning)) total -= grid->widths[i] - most;
    return total;
}

static bool drop_spare_column(Grid *grid)
{
    size_t *width = NULL;
    int highest = 1;
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        if (!grid->widths[i] || grid->columns[i].spare < highest) continue;
        highest = grid->columns[i].spare;
        width = &grid->widths[i];
    }
    if (width) *width = 0;
    return width != NULL;
}

static void lay_out(Grid *grid)
{
    const size_t count = columns_count(grid->columns);
    const size_t screen = text_screen_width(grid->out);
    for (size_t i = 0; i < count; i++)
        if (grid->columns[i].title) grid->widths[i] = cti_size_max(grid->widths[i], text_width(grid->columns[i].title));

    const size_t good = cti_size_max(GOOD_NAME_WIDTH, screen / 3) + cti_size_min(grid->deepest_indent / 2, screen / 4);
    while (width_with_names_of(grid, good) > screen && drop_spare_column(grid)) continue;
    size_t name_width = cti_size_min(screen, line_width(grid));
    while (name_width > LEAST_NAME_WIDTH && width_with_names_of(grid, name_width) > screen) name_width--;
    for (size_t i = 0; i < count; i++)
        if (is_elastic(grid->columns[i].meaning)) grid->widths[i] = cti_size_min(grid->widths[i], name_width);
    for (size_t i = 0; i < count; i++)
        if (grid->columns[i].meaning == AS_BAR && grid->widths[i] && line_width(grid) < screen)
            grid->widths[i] = cti_size_min(WIDEST_BAR, grid->widths[i] + screen - line_width(grid));
    grid->laid_out = true;
}

/* Spaces wait in *owed until something follows them, so that no line ends in any. */
static void pay_spaces(FILE *out, size_t *owed)
{
    fprintf(out, "%*s", (int)*owed, "");
    *owed = 0;
}

static void print_text(const Grid *grid, size_t column, const char *text, size_t indent, size_t *owed)
{
    const Meaning meaning = grid->columns[column].meaning;
    const size_t width = grid->widths[column];
    const bool leftward = is_elastic(meaning) || meaning == AS_LABEL || meaning == AS_FLAG || meaning == AS_BAR;
    size_t used = leftward ? cti_size_min(indent, width - width / 3) : width - cti_size_min(width, text_width(text));
    *owed += used;
    if (*text) pay_spaces(grid->out, owed);
    used += text_print(grid->out, text, meaning == AS_NAME ? width - used : SIZE_MAX);
    *owed += width - cti_size_min(width, used) + GAP;
}

static void print_bar(const Grid *grid, size_t column, double share, size_t *owed)
{
    if (share > 0) pay_spaces(grid->out, owed);
    *owed += grid->widths[column] - text_bar(grid->out, share, grid->widths[column]) + GAP;
}

static void print_titles(const Grid *grid)
{
    size_t owed = 0;
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        if (grid->widths[i]) print_text(grid, i, grid->columns[i].title, 0, &owed);
    fputc('\n', grid->out);
}

static void print_held_row(const Grid *grid, cti_cursor *cursor)
{
    size_t owed = 0;
    for (size_t i = 0, count = columns_count(grid->columns); i < count; i++) {
        if (!grid->columns[i].title) continue;
        if (grid->columns[i].meaning == AS_BAR) {
            double share = 0;
            cti_read(cursor, &share, sizeof share);
            if (grid->widths[i]) print_bar(grid, i, share, &owed);
        } else {
            const size_t indent = cti_read_u64(cursor);
            const char *text = cti_read_string(cursor);
            if (grid->columns[i].meaning == AS_PROSE && *text) {
                pay_spaces(grid->out, &owed);
                text_wrap(grid->out, text, line_width(grid) - grid->widths[i], line_width(grid));
                return;
            }
            if (grid->widths[i]) print_text(grid, i, text, indent, &owed);
        }
    }
    fputc('\n', grid->out);
}

static void print_held_rows(Grid *grid)
{
    if (!grid->held_rows || grid->held.status != CTI_SUCCESS) return;
    if (!grid->laid_out) {
        lay_out(grid);
        print_titles(grid);
    }
    cti_cursor cursor = {grid->held.bytes.items, grid->held.bytes.count, false};
    for (; grid->held_rows; grid->held_rows--) print_held_row(grid, &cursor);
    grid->held.bytes.count = 0;
}

/* Returns the columns that the cell needs. */
static size_t hold_cell(Grid *grid, Cell cell, const Column *column)
{
    if (column->meaning == AS_BAR) {
        const double share = cell.kind == CELL_REAL ? cell.real : 0;
        cti_write(&grid->held, &share, sizeof share);
        return BAR_WIDTH;
    }
    const Number number = cell.kind == CELL_TEXT
                              ? (Number){""}
                              : number_readable(cell, column->meaning, column_scale(column, grid->scale));
    const char *text = cell.kind == CELL_TEXT ? cell.text : number.text;
    char label[CTI_LABEL_SIZE];
    if (column->meaning == AS_NAME) text = CTI_Region_label(text, label);
    grid->deepest_indent = cti_size_max(grid->deepest_indent, cell.indent);
    cti_write_u64(&grid->held, cell.indent);
    cti_write_string(&grid->held, text);
    return cell.indent + text_width(text);
}

void grid_row(Grid *grid, const Cell cells[])
{
    for (size_t i = 0, count = columns_count(grid->columns); i < count; i++) {
        if (!grid->columns[i].title) continue;
        const size_t width = hold_cell(grid, cells[i], &grid->columns[i]);
        if (!grid->laid_out) grid->widths[i] = cti_size_max(grid->widths[i], width);
    }
    if (++grid->held_rows == MOST_HELD_ROWS) print_held_rows(grid);
}

int grid_end(Grid *grid)
{
    print_held_rows(grid);
    const int status = grid->held.status;
    free(grid->held.bytes.items);
    *grid = (Grid){0};
    return status;
}
