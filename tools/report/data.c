#include "tools/report/data.h"

#include "analysis/base/units.h"
#include "tools/print/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define ELLIPSIS "\xE2\x80\xA6"

enum { DATA_VERSION = 2 };
enum { NAMES_BYTES = 1000 * 1000, LONGEST_NAME = 64 * 1024, LONGEST_TEXT = 2048, ESCAPE_BYTES = sizeof "\\u003c" - 1 };

/* Only a '<' can end a script element or open a comment in it, and JSON has one only inside a string. */
static void write_escaped(void *out, const char *text, size_t size)
{
    for (const char *end = text + size; text < end; text++) {
        if (*text == '<')
            (void)fputs("\\u003c", out);
        else
            (void)putc_unlocked(*text, out);
    }
}

void data_check(Data *data, int status)
{
    if (data->status == CTI_SUCCESS) data->status = status;
}

static void write_key(Data *data, const char *key)
{
    if (key) data_check(data, json_text(data->json, key));
}

int data_open(FILE *out, Data *data)
{
    *data = (Data){.json = yajl_gen_alloc(NULL)};
    if (!data->json) return CTI_OUT_OF_MEMORY();
    yajl_gen_config(data->json, yajl_gen_print_callback, write_escaped, out);
    data_object(data, NULL);
    data_number(data, "format_version", cell_integer(DATA_VERSION));
    return CTI_SUCCESS;
}

void data_object(Data *data, const char *key)
{
    write_key(data, key);
    yajl_gen_map_open(data->json);
}

void data_object_end(Data *data)
{
    yajl_gen_map_close(data->json);
}

void data_array(Data *data, const char *key)
{
    write_key(data, key);
    yajl_gen_array_open(data->json);
}

void data_array_end(Data *data)
{
    yajl_gen_array_close(data->json);
}

void data_number(Data *data, const char *key, Cell number)
{
    const cti_int128 exact_in_double = (cti_int128)1 << DBL_MANT_DIG;
    const Number digits = number_exact(number, AS_NUMBER, (Scale){0});
    write_key(data, key);
    if (number.kind == CELL_NONE)
        yajl_gen_null(data->json);
    else if (number.kind == CELL_INTEGER && (number.integer >= exact_in_double || number.integer <= -exact_in_double))
        data_check(data, json_text(data->json, digits.text));
    else
        yajl_gen_number(data->json, digits.text, strlen(digits.text));
}

void data_name(Data *data, const char *key, const char *name)
{
    size_t index = 0;
    data_check(data, cti_names_intern(&data->names, name, &index));
    data_number(data, key, cell_integer(index));
}

/* How much of a name surely fits in `room` bytes of JSON. *bytes gets the most that this part can take there. */
static size_t fitting_length(const char *name, size_t room, size_t *bytes)
{
    size_t length = 0;
    for (*bytes = 0; name[length];) {
        const size_t size = text_character_size(name + length);
        const bool plain = size > 0 && (unsigned char)name[length] >= ' ' && !strchr("<\"\\", name[length]);
        const size_t cost = plain ? size : ESCAPE_BYTES;
        if (*bytes + cost > room) break;
        *bytes += cost;
        length += plain ? size : 1;
    }
    return length;
}

static size_t room_for_each(const cti_names *names)
{
    for (size_t room = LONGEST_NAME;; room /= 2) {
        size_t total = 0;
        for (size_t i = 0, bytes; i < names->texts.count && total <= NAMES_BYTES; i++) {
            (void)fitting_length(names->texts.items[i], room, &bytes);
            total += bytes;
        }
        if (total <= NAMES_BYTES) return room;
    }
}

static void write_shortened(Data *data, const char *name, size_t room)
{
    size_t bytes = 0;
    const size_t length = fitting_length(name, room, &bytes);
    char *shown = NULL;
    if (asprintf(&shown, "%.*s%s", (int)length, name, name[length] ? ELLIPSIS : "") < 0) {
        data_check(data, CTI_OUT_OF_MEMORY());
        return;
    }
    data_check(data, json_text(data->json, shown));
    free(shown);
}

void data_text(Data *data, const char *key, const char *text)
{
    write_key(data, key);
    write_shortened(data, text, LONGEST_TEXT);
}

int data_close(Data *data)
{
    const size_t room = room_for_each(&data->names);
    data_array(data, "names");
    for (size_t i = 0; i < data->names.texts.count; i++) write_shortened(data, data->names.texts.items[i], room);
    data_array_end(data);
    data_object_end(data);
    yajl_gen_free(data->json);
    cti_names_free(&data->names);
    return data->status;
}
