#include "tools/query/transcript.h"

#include "analysis/arrow/vector.h"
#include "tools/cli/notice.h"

#include <stdlib.h>

/* What a cell holds, which is the byte before its value. A column has the last of these that any of its cells has. */
typedef enum { HOLDS_NOTHING, HOLDS_BOOL, HOLDS_INT64, HOLDS_INT128, HOLDS_REAL, HOLDS_TEXT } Holding;

typedef struct TranscriptTable {
    size_t name, column_count, row_count;
    size_t first_byte; /* of its cells */
    struct {
        size_t name;
        Holding holding;
    } columns[MOST_COLUMNS];
} TranscriptTable;

/* Recording */

static void remember(Transcript *transcript, int status)
{
    if (transcript->status == CTI_SUCCESS) transcript->status = status;
}

static size_t keep_text(Transcript *transcript, const char *text)
{
    size_t index = 0;
    remember(transcript, cti_names_intern(&transcript->texts, text, &index));
    return index;
}

/* This gives a column its type even if it has no values. */
static Holding least_holding(Meaning meaning, Scale scale)
{
    switch (meaning) {
    case AS_FLAG: return HOLDS_BOOL;
    case AS_ID:
    case AS_COUNT:
    case AS_BYTES: return HOLDS_INT64;
    case AS_AMOUNT:
    case AS_CHANGE: return cell_in_unit(cell_integer(0), meaning, scale).kind == CELL_REAL ? HOLDS_REAL : HOLDS_INT64;
    case AS_NUMBER:
    case AS_RATIO:
    case AS_SHARE:
    case AS_GROWTH: return HOLDS_REAL;
    default: return HOLDS_NOTHING;
    }
}

static void keep_table(const char *key, const Column columns[], Scale scale, void *arg)
{
    Transcript *transcript = arg;
    TranscriptTable table = {.name = keep_text(transcript, key), .first_byte = transcript->cells.bytes.count};
    for (size_t i = 0, count = columns_count(columns); i < count; i++) {
        if (!columns[i].key) continue;
        table.columns[table.column_count].name = keep_text(transcript, columns[i].key);
        table.columns[table.column_count++].holding =
            least_holding(columns[i].meaning, column_scale(&columns[i], scale));
    }
    remember(transcript, CTI_ARRAY_PUSH(&transcript->tables, table));
}

static Holding holding_of(Cell cell)
{
    switch (cell.kind) {
    case CELL_TEXT: return HOLDS_TEXT;
    case CELL_BOOL: return HOLDS_BOOL;
    case CELL_INTEGER: return cell.integer == (int64_t)cell.integer ? HOLDS_INT64 : HOLDS_INT128;
    case CELL_REAL: return HOLDS_REAL;
    default: return HOLDS_NOTHING;
    }
}

static void write_cell(Transcript *transcript, Cell cell)
{
    cti_writer *out = &transcript->cells;
    const Holding holding = holding_of(cell);
    cti_write(out, &(uint8_t){(uint8_t)holding}, 1);
    if (holding == HOLDS_BOOL || holding == HOLDS_INT64) cti_write_u64(out, (uint64_t)cell.integer);
    if (holding == HOLDS_INT128) cti_write(out, &cell.integer, sizeof cell.integer);
    if (holding == HOLDS_REAL) cti_write(out, &cell.real, sizeof cell.real);
    if (holding == HOLDS_TEXT) cti_write_u64(out, keep_text(transcript, cell.text));
}

static void keep_row(const Column columns[], const Cell cells[], Scale scale, void *arg)
{
    Transcript *transcript = arg;
    if (transcript->status != CTI_SUCCESS) return;
    TranscriptTable *table = &transcript->tables.items[transcript->tables.count - 1];
    for (size_t i = 0, kept = 0; kept < table->column_count; i++) {
        if (!columns[i].key) continue;
        const Cell cell = cell_in_unit(cells[i], columns[i].meaning, column_scale(&columns[i], scale));
        write_cell(transcript, cell);
        if (holding_of(cell) > table->columns[kept].holding) table->columns[kept].holding = holding_of(cell);
        kept++;
    }
    table->row_count++;
    remember(transcript, transcript->cells.status);
}

static void keep_warning(const char *text, void *arg)
{
    Transcript *transcript = arg;
    remember(transcript, CTI_ARRAY_PUSH(&transcript->warnings, keep_text(transcript, text)));
}

void transcript_record(Transcript *transcript)
{
    document_divert(transcript ? (TableReceiver){keep_table, keep_row, transcript} : (TableReceiver){0});
    notice_divert(transcript ? keep_warning : NULL, transcript);
}

void transcript_free(Transcript *transcript)
{
    cti_names_free(&transcript->texts);
    free(transcript->tables.items);
    free(transcript->cells.bytes.items);
    free(transcript->warnings.items);
}

/* Sending it to other processes */

void transcript_pack(const Transcript *transcript, cti_writer *out)
{
    cti_write_u64(out, transcript->texts.texts.count);
    cti_write_u64(out, transcript->tables.count);
    cti_write_u64(out, transcript->cells.bytes.count);
    cti_write_u64(out, transcript->warnings.count);
    for (size_t i = 0; i < transcript->texts.texts.count; i++) cti_write_string(out, transcript->texts.texts.items[i]);
    cti_write(out, transcript->tables.items, transcript->tables.count * sizeof(TranscriptTable));
    cti_write(out, transcript->cells.bytes.items, transcript->cells.bytes.count);
    for (size_t i = 0; i < transcript->warnings.count; i++) cti_write_u64(out, transcript->warnings.items[i]);
}

int transcript_unpack(cti_cursor *in, Transcript *transcript)
{
    const size_t texts = cti_read_u64(in);
    const size_t tables = cti_read_u64(in);
    const size_t bytes = cti_read_u64(in);
    const size_t warnings = cti_read_u64(in);
    for (size_t i = 0; i < texts; i++) (void)keep_text(transcript, cti_read_string(in));
    CTI_TRY(CTI_ARRAY_RESERVE(&transcript->tables, tables + 1));
    CTI_TRY(CTI_ARRAY_RESERVE(&transcript->cells.bytes, bytes + 1));
    transcript->tables.count = tables;
    transcript->cells.bytes.count = bytes;
    cti_read(in, transcript->tables.items, tables * sizeof(TranscriptTable));
    cti_read(in, transcript->cells.bytes.items, bytes);
    for (size_t i = 0; i < warnings; i++) CTI_TRY(CTI_ARRAY_PUSH(&transcript->warnings, cti_read_u64(in)));
    return transcript->status;
}

/* Making Arrow tables */

static Cell read_cell(const Transcript *transcript, cti_cursor *in)
{
    uint8_t holding = HOLDS_NOTHING;
    Cell cell = {0};
    cti_read(in, &holding, 1);
    switch (holding) {
    case HOLDS_BOOL: return cell_bool(cti_read_u64(in));
    case HOLDS_INT64: return cell_integer((int64_t)cti_read_u64(in));
    case HOLDS_INT128: cti_read(in, &cell.integer, sizeof cell.integer); return cell_integer(cell.integer);
    case HOLDS_REAL: cti_read(in, &cell.real, sizeof cell.real); return cell_real(cell.real);
    case HOLDS_TEXT: return cell_text(transcript->texts.texts.items[cti_read_u64(in)]);
    default: return cell;
    }
}

static int append_name(Vector *vector, Cell cell)
{
    const bool is_valid = cell.kind != CELL_NONE;
    int32_t code = 0;
    if (cell.kind == CELL_TEXT)
        CTI_TRY(dictionary_code(vector->dictionary, cell.text, &code));
    else if (is_valid)
        CTI_TRY(dictionary_code(vector->dictionary, number_exact(cell, AS_NUMBER, (Scale){0}).text, &code));
    return vector_append(vector, &code, &is_valid, 1);
}

static int append_cell(Vector *vector, Cell cell)
{
    const bool is_valid = cell.kind != CELL_NONE;
    const double real = cell.kind == CELL_REAL ? cell.real : (double)cell.integer;
    switch (vector->type) {
    case VECTOR_BOOL: return vector_append(vector, &(bool){cell.integer != 0}, &is_valid, 1);
    case VECTOR_INT64: return vector_append(vector, &(int64_t){(int64_t)cell.integer}, &is_valid, 1);
    case VECTOR_INT128: return vector_append(vector, &cell.integer, &is_valid, 1);
    case VECTOR_DOUBLE: return vector_append(vector, &real, &is_valid, 1);
    default: return append_name(vector, cell);
    }
}

static int fill_vectors(const Transcript *transcript, const TranscriptTable *table, Vector vectors[])
{
    if (!table->row_count) return CTI_SUCCESS;
    cti_cursor in = {transcript->cells.bytes.items + table->first_byte,
                     .left = transcript->cells.bytes.count - table->first_byte};
    for (size_t row = 0; row < table->row_count; row++)
        for (size_t i = 0; i < table->column_count; i++) CTI_TRY(append_cell(&vectors[i], read_cell(transcript, &in)));
    return CTI_SUCCESS;
}

int transcript_export(const Transcript *transcript, size_t index, struct ArrowSchema *schema, struct ArrowArray *table)
{
    static const VectorType types[] = {
        [HOLDS_NOTHING] = VECTOR_NAME,  [HOLDS_BOOL] = VECTOR_BOOL,   [HOLDS_INT64] = VECTOR_INT64,
        [HOLDS_INT128] = VECTOR_INT128, [HOLDS_REAL] = VECTOR_DOUBLE, [HOLDS_TEXT] = VECTOR_NAME};
    const TranscriptTable *kept = &transcript->tables.items[index];
    char *const *texts = transcript->texts.texts.items;
    Dictionary dictionaries[MOST_COLUMNS] = {0};
    Vector vectors[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < kept->column_count; i++)
        vectors[i] =
            (Vector){texts[kept->columns[i].name], types[kept->columns[i].holding], .dictionary = &dictionaries[i]};

    int result = fill_vectors(transcript, kept, vectors);
    if (result == CTI_SUCCESS) result = vectors_export(vectors, kept->column_count, texts[kept->name], schema, table);
    for (size_t i = 0; i < kept->column_count; i++) {
        vector_free(&vectors[i]);
        dictionary_free(&dictionaries[i]);
    }
    return result;
}
