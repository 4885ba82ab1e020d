/* A verb's result, written once for all three formats: fields, tables and, for people only, sentences.
 *
 * JSON is one object with every field and table. CSV is the first table alone. Rows are streamed. A failure is
 * remembered, so a run of calls needs one check, at document_close. For rank 0 alone. */
#ifndef TOOLS_PRINT_DOCUMENT_H
#define TOOLS_PRINT_DOCUMENT_H

#include "tools/print/grid.h"
#include "tools/print/json.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } Format;

typedef struct {
    FILE *out;
    Format format;
    Scale scale;
    yajl_gen json;
    Grid grid;
    const Column *columns; /* of the open table */
    size_t tables;         /* begun so far */
    bool written;          /* whether people have been shown anything */
    bool gap_owed;         /* whether a blank line goes before the next thing that they are shown */
    int status;
} Document;

/* Gets the tables that programs get. Only columns with a key are meant for it. */
typedef struct {
    void (*table)(const char *key, const Column columns[], Scale scale, void *arg);
    void (*row)(const Column columns[], const Cell cells[], Scale scale, void *arg);
    void *arg;
} TableReceiver;

/* Has every table of a CSV document go to the receiver, and nothing to its file. A zeroed receiver ends that. */
void document_divert(TableReceiver receiver);

/* JSON starts with "format_version" and "verb". */
Document document_open(FILE *out, Format format, const char *verb, Scale scale);

/* A value under column.key in JSON, and after column.title for people. */
void document_field(Document *document, Column column, Cell cell);

/* A paragraph for people, wrapped to the screen. Names in it stay text. */
void document_say(Document *document, const char *format, ...) CTI_PRINTF(2);

/* Puts a blank line before whatever people are shown next. Tables have one on each side already. */
void document_gap(Document *document);

/* Begins a table, which is an array of objects in JSON. With no key, it is for people only. It ends at the next call
 * that is not document_row, and columns must last until then. */
void document_table(Document *document, const char *key, const Column *columns);

/* One cell for each column, whether or not this format shows it. */
void document_row(Document *document, const Cell cells[]);

int document_close(Document *document);

/* Frees a document, or a zeroed one, and leaves its JSON unfinished so that nobody takes it for a result. */
void document_abandon(Document *document);

#endif
