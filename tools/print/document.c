#include "tools/print/document.h"

#include "tools/print/csv.h"
#include "tools/print/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>

enum { FIELD_INDENT = 12 };

static TableReceiver diverted;

void document_divert(TableReceiver receiver)
{
    diverted = receiver;
}

static void remember(Document *document, int status)
{
    if (document->status == CTI_SUCCESS) document->status = status;
}

static void write_member(Document *document, Column column, Cell cell)
{
    if (column.key)
        remember(document,
                 json_cell(document->json, column.key, cell, column.meaning, column_scale(&column, document->scale)));
}

Document document_open(FILE *out, Format format, const char *verb, Scale scale)
{
    Document document = {.out = out, .format = format, .scale = scale};
    if (format == FORMAT_JSON) document.status = json_open(out, true, &document.json);
    if (document.json) {
        yajl_gen_map_open(document.json);
        write_member(&document, (Column){"format_version", .meaning = AS_ID}, cell_integer(JSON_FORMAT_VERSION));
        write_member(&document, (Column){"verb", .meaning = AS_LABEL}, cell_text(verb));
    }
    return document;
}

static void end_table(Document *document)
{
    if (!document->columns) return;
    if (document->json) yajl_gen_array_close(document->json);
    if (document->format == FORMAT_TABLE) remember(document, grid_end(&document->grid));
    document->columns = NULL;
    document->gap_owed = true;
}

static void begin_line(Document *document)
{
    if (document->written && document->gap_owed) fputc('\n', document->out);
    document->written = true;
    document->gap_owed = false;
}

void document_field(Document *document, Column column, Cell cell)
{
    end_table(document);
    if (document->json) write_member(document, column, cell);
    if (document->format != FORMAT_TABLE || !column.title || cell.kind == CELL_NONE) return;
    begin_line(document);
    fprintf(document->out, "%-*s ", FIELD_INDENT - 1, column.title);
    const Number number =
        cell.kind == CELL_TEXT ? (Number){""} : number_readable(cell, column.meaning, document->scale);
    text_wrap(document->out, cell.kind == CELL_TEXT ? cell.text : number.text, FIELD_INDENT,
              text_screen_width(document->out));
}

void document_say(Document *document, const char *format, ...)
{
    end_table(document);
    if (document->format != FORMAT_TABLE) return;
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        remember(document, CTI_OUT_OF_MEMORY());
        return;
    }
    begin_line(document);
    text_wrap(document->out, text, 0, text_screen_width(document->out));
    free(text);
}

void document_gap(Document *document)
{
    end_table(document);
    document->gap_owed = true;
}

void document_table(Document *document, const char *key, const Column *columns)
{
    assert(columns_count(columns) <= MOST_COLUMNS);
    document_gap(document);
    if (document->format == FORMAT_TABLE) {
        document->grid = (Grid){.out = document->out, .columns = columns, .scale = document->scale};
    } else if (key && document->json) {
        remember(document, json_text(document->json, key));
        yajl_gen_array_open(document->json);
    } else if (key && diverted.table) {
        diverted.table(key, columns, document->scale, diverted.arg);
    } else if (key && document->format == FORMAT_CSV && document->tables++ == 0) {
        csv_row(document->out, columns, NULL, document->scale);
    } else {
        return;
    }
    document->columns = columns;
}

void document_row(Document *document, const Cell cells[])
{
    if (!document->columns) return;
    if (document->format == FORMAT_TABLE) {
        begin_line(document);
        grid_row(&document->grid, cells);
    } else if (document->format == FORMAT_CSV && diverted.row) {
        diverted.row(document->columns, cells, document->scale, diverted.arg);
    } else if (document->format == FORMAT_CSV) {
        csv_row(document->out, document->columns, cells, document->scale);
    } else {
        yajl_gen_map_open(document->json);
        for (size_t i = 0, count = columns_count(document->columns); i < count; i++)
            write_member(document, document->columns[i], cells[i]);
        yajl_gen_map_close(document->json);
    }
}

int document_close(Document *document)
{
    end_table(document);
    if (document->json) yajl_gen_map_close(document->json);
    document_abandon(document);
    return document->status;
}

void document_abandon(Document *document)
{
    free(document->grid.held.bytes.items);
    if (document->json) yajl_gen_free(document->json);
    *document = (Document){.status = document->status};
}
