#include "tools/print/json.h"

#include "analysis/base/utf8.h"

#include <stdlib.h>
#include <string.h>

static void write_piece(void *out, const char *text, size_t size)
{
    (void)fwrite_unlocked(text, 1, size, out);
}

int json_open(FILE *out, bool indented, yajl_gen *json)
{
    yajl_gen made = yajl_gen_alloc(NULL);
    if (!made) return CTI_OUT_OF_MEMORY();
    yajl_gen_config(made, yajl_gen_print_callback, write_piece, out);
    yajl_gen_config(made, yajl_gen_beautify, indented);
    yajl_gen_config(made, yajl_gen_indent_string, "  ");
    *json = made;
    return CTI_SUCCESS;
}

static int write_escaped(yajl_gen json, const char *text)
{
    cti_writer escaped = {0};
    utf8_write_escaped(&escaped, text);
    yajl_gen_string(json, (const unsigned char *)escaped.bytes.items, escaped.bytes.count);
    free(escaped.bytes.items);
    return escaped.status;
}

int json_text(yajl_gen json, const char *text)
{
    const size_t valid = utf8_valid_size(text);
    if (text[valid]) return write_escaped(json, text);
    yajl_gen_string(json, (const unsigned char *)text, valid);
    return CTI_SUCCESS;
}

int json_cell(yajl_gen json, const char *key, Cell cell, Meaning meaning, Scale scale)
{
    if (key) CTI_TRY(json_text(json, key));
    if (cell.kind == CELL_TEXT) return json_text(json, cell.text);
    if (cell.kind == CELL_NONE) {
        yajl_gen_null(json);
    } else {
        const Number number = number_exact(cell, meaning, scale);
        yajl_gen_number(json, number.text, strlen(number.text));
    }
    return CTI_SUCCESS;
}

int json_quote(const char *text, char **quoted)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    if (!json) return CTI_OUT_OF_MEMORY();
    const unsigned char *written = NULL;
    size_t size = 0;
    char *copy = NULL;
    if (json_text(json, text) == CTI_SUCCESS && yajl_gen_get_buf(json, &written, &size) == yajl_gen_status_ok)
        copy = strndup((const char *)written, size);
    yajl_gen_free(json);
    if (!copy) return CTI_OUT_OF_MEMORY();
    *quoted = copy;
    return CTI_SUCCESS;
}
