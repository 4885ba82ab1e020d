/* A type as bytes: the constructor calls that make it again, in the format that docs/datatypes.md gives. Reading them
 * goes through the constructors' own checks, and costs time and memory in proportion to their size. */
#include "cti/base/bytes.h"
#include "cti/type/graph.h"
#include "cti/type/object.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, WORD = sizeof(uint64_t) };
static const char magic[WORD] = "CTItype";

static int check_calls(uint64_t calls)
{
    if (calls <= CTI_TYPE_MAX_SERIALIZED) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_LIMIT, "%" PRIu64 " constructor calls pass the limit of %d for a serialised type", calls,
                    CTI_TYPE_MAX_SERIALIZED);
}

static void write_word(cti_writer *writer, uint64_t word)
{
    cti_write_u64(writer, htole64(word));
}

static void write_item(cti_writer *writer, const cti_graph *graph, CTI_Type item)
{
    write_word(writer, cti_type_is_derived(item) ? CTI_FIRST_DERIVED + cti_graph_find(graph, item) : (uintptr_t)item);
}

static void write_recipe(cti_writer *writer, const cti_graph *graph, const cti_recipe *recipe)
{
    const cti_signature *signature = &cti_signatures[recipe->kind];
    write_word(writer, recipe->kind);
    for (size_t argument = 0; argument < signature->count; argument++) {
        for (size_t i = 0; i < cti_recipe_length(recipe, argument); i++) {
            const cti_value value = cti_recipe_value(recipe, argument, i);
            if (signature->parameters[argument].kind == CTI_VALUE_ITEM)
                write_item(writer, graph, value.item);
            else
                write_word(writer, value.size);
        }
    }
}

int CTI_Type_serialize(CTI_Type type, void **bytes, size_t *size)
{
    CTI_TRY(cti_type_check(__func__, type, bytes && size));
    cti_graph graph = {0};
    cti_writer writer = {.status = cti_graph_add(&graph, type)};
    if (writer.status == CTI_SUCCESS) writer.status = check_calls(graph.types.count);
    cti_write(&writer, magic, sizeof magic);
    write_word(&writer, VERSION);
    write_word(&writer, graph.types.count);
    for (size_t i = 0; i < graph.types.count; i++) write_recipe(&writer, &graph, &graph.types.items[i]->recipe);
    write_item(&writer, &graph, type);
    cti_graph_free(&graph);
    if (writer.status != CTI_SUCCESS) {
        free(writer.bytes.items);
        return CTI_FAIL(writer.status, "%s: %s", __func__, CTI_Error_message());
    }
    *bytes = writer.bytes.items;
    *size = writer.bytes.count;
    return CTI_SUCCESS;
}

typedef struct {
    cti_cursor cursor;
    CTI_ARRAY(CTI_Type) made;
} type_reader;

static int cut_short(void)
{
    return CTI_FAIL(CTI_ERR_FORMAT, "the bytes are cut short");
}

static int read_word(type_reader *reader, uint64_t *word)
{
    *word = le64toh(cti_read_u64(&reader->cursor));
    return reader->cursor.overrun ? cut_short() : CTI_SUCCESS;
}

static int read_value(type_reader *reader, cti_value_kind kind, cti_value *value)
{
    uint64_t word = 0;
    CTI_TRY(read_word(reader, &word));
    if (kind != CTI_VALUE_ITEM)
        value->size = word;
    else if (word > 0 && word < CTI_PREDEFINED_END)
        value->item = cti_predefined[word].shape.element;
    else if (word >= CTI_FIRST_DERIVED && word - CTI_FIRST_DERIVED < reader->made.count)
        value->item = reader->made.items[word - CTI_FIRST_DERIVED];
    else
        return CTI_FAIL(CTI_ERR_FORMAT, "%" PRIu64 " names no predefined or earlier type", word);
    return CTI_SUCCESS;
}

static int read_recipe(type_reader *reader, cti_pool *arrays, cti_recipe *recipe)
{
    uint64_t kind = 0;
    CTI_TRY(read_word(reader, &kind));
    if (kind >= CTI_RECIPE_KINDS) return CTI_FAIL(CTI_ERR_FORMAT, "%" PRIu64 " names no constructor", kind);
    recipe->kind = (cti_recipe_kind)kind;
    for (size_t argument = 0; argument < cti_signatures[kind].count; argument++) {
        const cti_parameter parameter = cti_signatures[kind].parameters[argument];
        const size_t length = cti_recipe_length(recipe, argument);
        if (length > reader->cursor.left / WORD) return cut_short();
        cti_value *values = &recipe->arguments[argument].value;
        if (parameter.is_array)
            recipe->arguments[argument].array = values = cti_pool_take(arrays, length, sizeof *values);
        if (!values) return arrays->status;
        for (size_t i = 0; i < length; i++) CTI_TRY(read_value(reader, parameter.kind, &values[i]));
    }
    return CTI_SUCCESS;
}

static int read_call(type_reader *reader)
{
    CTI_TRY(CTI_ARRAY_RESERVE(&reader->made, reader->made.count + 1));
    cti_pool arrays = {0};
    cti_recipe recipe = {0};
    int status = read_recipe(reader, &arrays, &recipe);
    if (status == CTI_SUCCESS) status = cti_type_make(&recipe, &reader->made.items[reader->made.count]);
    if (status == CTI_SUCCESS) reader->made.count++;
    cti_pool_free(&arrays);
    return status == CTI_ERR_ARGUMENT ? CTI_ERR_FORMAT : status;
}

static int read_type(type_reader *reader, CTI_Type *made)
{
    char start[sizeof magic];
    cti_read(&reader->cursor, start, sizeof start);
    if (memcmp(start, magic, sizeof magic) != 0) return CTI_FAIL(CTI_ERR_FORMAT, "the bytes are not a serialised type");
    uint64_t version = 0;
    CTI_TRY(read_word(reader, &version));
    if (version != VERSION)
        return CTI_FAIL(CTI_ERR_FORMAT, "the format has version %" PRIu64 ", and this library reads %d", version,
                        VERSION);
    uint64_t calls = 0;
    CTI_TRY(read_word(reader, &calls));
    CTI_TRY(check_calls(calls));
    for (uint64_t i = 0; i < calls; i++) CTI_TRY(read_call(reader));
    cti_value result = {0};
    CTI_TRY(read_value(reader, CTI_VALUE_ITEM, &result));
    if (reader->cursor.left > 0) return CTI_FAIL(CTI_ERR_FORMAT, "%zu bytes follow the type", reader->cursor.left);
    /* Even a predefined type comes back as one that the caller can free. */
    if (!cti_type_is_derived(result.item)) return CTI_Type_dup(result.item, made);
    cti_type_retain(result.item);
    *made = result.item;
    return CTI_SUCCESS;
}

int CTI_Type_deserialize(const void *bytes, size_t size, CTI_Type *made)
{
    if ((!bytes && size > 0) || !made) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is NULL", __func__);
    type_reader reader = {.cursor = {.next = bytes, .left = size}};
    const int status = read_type(&reader, made);
    for (size_t i = 0; i < reader.made.count; i++) cti_type_release(reader.made.items[i]);
    free(reader.made.items);
    return status == CTI_SUCCESS ? status : CTI_FAIL(status, "%s: %s", __func__, CTI_Error_message());
}
