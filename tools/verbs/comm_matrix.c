#include "tools/verbs/comm_matrix.h"

#include "tools/print/table.h"
#include "tools/print/text.h"

#include <math.h>
#include <string.h>

enum { MOST_BLOCKS = 16, SHADES = 4, BLOCK_WIDTH = 2, MARGIN = 12 };

typedef struct {
    uint64_t first_rank, ranks_per_block;
    size_t blocks;
    double bytes[MOST_BLOCKS][MOST_BLOCKS];
    double most;
} Matrix;

size_t comm_matrix_side(FILE *out)
{
    return out ? cti_size_min(MOST_BLOCKS, (text_screen_width(out) - MARGIN) / BLOCK_WIDTH) : MOST_BLOCKS;
}

/* Level 0 is for nothing. */
static const char *shade(size_t level)
{
    static const char *const unicode[SHADES + 1] = {" ·", "░░", "▒▒", "▓▓", "██"};
    static const char *const ascii[SHADES + 1] = {" .", "--", "++", "**", "##"};
    return (text_has_unicode() ? unicode : ascii)[level];
}

static Number first_rank_of(const Matrix *matrix, size_t block)
{
    return number_exact(cell_integer(matrix->first_rank + block * matrix->ranks_per_block), AS_ID, (Scale){0});
}

static void print_receivers(FILE *out, const Matrix *matrix)
{
    const size_t label_width = strlen(first_rank_of(matrix, matrix->blocks - 1).text);
    size_t stride = 1;
    while (stride * BLOCK_WIDTH <= label_width) stride *= 2;
    fprintf(out, "%*sReceiver\n%*s ", MARGIN, "", MARGIN - 1, "Sender");
    for (size_t block = 0; block < matrix->blocks; block += stride)
        fprintf(out, "%-*s", block + stride < matrix->blocks ? (int)(stride * BLOCK_WIDTH) : 0,
                first_rank_of(matrix, block).text);
    fputc('\n', out);
}

static void print_senders(FILE *out, const Matrix *matrix)
{
    for (size_t sender = 0; sender < matrix->blocks; sender++) {
        fprintf(out, "%*s ", MARGIN - 1, first_rank_of(matrix, sender).text);
        for (size_t receiver = 0; receiver < matrix->blocks; receiver++)
            fputs(shade((size_t)ceil(matrix->bytes[sender][receiver] / matrix->most * SHADES)), out);
        fputc('\n', out);
    }
}

static Number bound_of(const Matrix *matrix, size_t level)
{
    return number_readable(cell_real(ceil(matrix->most * (double)level / SHADES)), AS_BYTES, (Scale){0});
}

void comm_matrix_print(Document *document, CTI_Analysis analysis)
{
    CTI_Table axis = CTI_Analysis_table(analysis, "matrix.axis");
    CTI_Table cells = CTI_Analysis_table(analysis, "matrix");
    Matrix matrix = {table_size(axis, 0, "first_rank"), table_size(axis, 0, "group"),
                     .blocks = table_size(axis, 0, "blocks")};
    for (size_t i = 0; i < CTI_Table_row_count(cells); i++) {
        const double bytes = table_number(cells, i, "bytes");
        matrix.bytes[table_size(cells, i, "row")][table_size(cells, i, "column")] = bytes;
        matrix.most = fmax(matrix.most, bytes);
    }
    if (matrix.most == 0) return;

    document_gap(document);
    document_say(document, "Bytes sent, %s to a row and column:", counted(matrix.ranks_per_block, "rank").text);
    print_receivers(document->out, &matrix);
    print_senders(document->out, &matrix);
    document_say(document, "Up to: %s %s  %s %s  %s %s  %s %s", shade(1), bound_of(&matrix, 1).text, shade(2),
                 bound_of(&matrix, 2).text, shade(3), bound_of(&matrix, 3).text, shade(4), bound_of(&matrix, 4).text);
}
