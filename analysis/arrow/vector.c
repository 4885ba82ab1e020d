#include "analysis/arrow/vector.h"

#include "cti/base/checked.h"

#include <stdlib.h>
#include <string.h>

/* The C library maps a block of LARGE_BLOCK bytes by itself, and can then grow it with no copy. */
enum { SMALL_BLOCK = 1 << 20, LARGE_BLOCK = 32 << 20 };

static const struct {
    size_t size;
    const char *format;
} types[] = {
    [VECTOR_BOOL] = {1, "b"},   [VECTOR_INT32] = {4, "i"},        [VECTOR_UINT32] = {4, "I"}, [VECTOR_INT64] = {8, "l"},
    [VECTOR_UINT64] = {8, "L"}, [VECTOR_INT128] = {16, "d:38,0"}, [VECTOR_DOUBLE] = {8, "g"}, [VECTOR_NAME] = {4, "i"},
};

size_t vector_value_size(VectorType type)
{
    return types[type].size;
}

static void *resize(void *block, size_t size)
{
    return realloc(block, size <= SMALL_BLOCK ? size : cti_size_max(size, LARGE_BLOCK));
}

static void *shrink(void *block, size_t size)
{
    void *smaller = realloc(block, cti_size_max(size, 1));
    return smaller ? smaller : block;
}

/* Unlike a CTI_ARRAY, this leaves the new room untouched, so that it costs no memory until it is used. */
static int grow(Vector *vector, size_t wanted, bool is_nullable)
{
    const size_t capacity = cti_size_max(wanted, 2 * vector->capacity);
    char *values = resize(vector->values, capacity * types[vector->type].size);
    if (!values) return CTI_OUT_OF_MEMORY();
    vector->values = values;
    bool *is_valid = is_nullable ? resize(vector->is_valid, capacity) : NULL;
    if (is_nullable && !is_valid) return CTI_OUT_OF_MEMORY();
    vector->is_valid = is_valid;
    vector->capacity = capacity;
    return CTI_SUCCESS;
}

int vector_append(Vector *vector, const void *values, const bool is_valid[], size_t count)
{
    if (!count) return CTI_SUCCESS;
    if (vector->count + count > vector->capacity) CTI_TRY(grow(vector, vector->count + count, is_valid));
    const size_t size = types[vector->type].size;
    memcpy(vector->values + vector->count * size, values, count * size);
    if (is_valid) memcpy(vector->is_valid + vector->count, is_valid, count);
    vector->count += count;
    return CTI_SUCCESS;
}

void vector_free(Vector *vector)
{
    free(vector->values);
    free(vector->is_valid);
    *vector = (Vector){.name = vector->name, vector->type, vector->dictionary};
}

/* Arrays. Each child owns its memory, since Arrow lets a reader keep some columns and release the rest. */

typedef struct {
    void *validity, *values;
    const void *addresses[2];
    struct ArrowArray dictionary;
} ColumnMemory;

static void release_column(struct ArrowArray *array)
{
    ColumnMemory *memory = array->private_data;
    if (memory->dictionary.release) memory->dictionary.release(&memory->dictionary);
    free(memory->validity);
    free(memory->values);
    free(memory);
    array->release = NULL;
}

/* Turns bytes of 0 and 1 into Arrow's bits, in place, and frees the rest. */
static void *pack_bits(void *flags, size_t count)
{
    uint8_t *bytes = flags;
    for (size_t first = 0; first < count; first += 8) {
        unsigned bits = 0;
        if (count - first >= 8) {
#pragma GCC unroll 8
            for (unsigned i = 0; i < 8; i++) bits |= (unsigned)bytes[first + i] << i;
        } else {
            for (unsigned i = 0; i < count - first; i++) bits |= (unsigned)bytes[first + i] << i;
        }
        bytes[first / 8] = (uint8_t)bits;
    }
    return shrink(flags, (count + 7) / 8);
}

static size_t count_ones(const uint8_t *bits, size_t count)
{
    size_t ones = 0;
    for (size_t i = 0; i < count; i += 64) {
        uint64_t word = 0;
        memcpy(&word, bits + i / 8, cti_size_min(8, (count - i + 7) / 8));
        ones += (size_t)__builtin_popcountll(word);
    }
    return ones;
}

static int export_column(Vector *vector, struct ArrowArray *array)
{
    const size_t count = vector->count;
    if (!count) CTI_TRY(grow(vector, 1, false)); /* some readers take no null buffer, even if it is empty */
    ColumnMemory *memory = calloc(1, sizeof *memory);
    if (!memory) return CTI_OUT_OF_MEMORY();
    memory->values = vector->type == VECTOR_BOOL ? pack_bits(vector->values, count)
                                                 : shrink(vector->values, count * types[vector->type].size);
    memory->validity = vector->is_valid ? pack_bits(vector->is_valid, count) : NULL;
    *vector = (Vector){.name = vector->name, vector->type, vector->dictionary};

    const size_t missing = memory->validity ? count - count_ones(memory->validity, count) : 0;
    memory->addresses[0] = missing ? memory->validity : NULL;
    memory->addresses[1] = memory->values;
    *array = (struct ArrowArray){.length = (int64_t)count,
                                 .null_count = (int64_t)missing,
                                 .n_buffers = 2,
                                 .buffers = memory->addresses,
                                 .release = release_column,
                                 .private_data = memory};
    if (vector->type != VECTOR_NAME) return CTI_SUCCESS;
    array->dictionary = &memory->dictionary;
    return dictionary_export(vector->dictionary, array->dictionary);
}

static void release_table(struct ArrowArray *table)
{
    for (int64_t i = 0; i < table->n_children; i++)
        if (table->children[i]->release) table->children[i]->release(table->children[i]);
    free((void *)table->children);
    free(table->private_data);
    table->release = NULL;
}

static int export_table(Vector vectors[], size_t count, struct ArrowArray *table)
{
    static const void *no_validity[1];
    struct ArrowArray *columns = calloc(count, sizeof *columns);
    *table = (struct ArrowArray){.length = (int64_t)vectors->count,
                                 .n_buffers = 1,
                                 .buffers = no_validity,
                                 .children = (struct ArrowArray **)calloc(count, sizeof(void *)),
                                 .release = release_table,
                                 .private_data = columns};
    if (!columns || !table->children) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) {
        table->children[table->n_children++] = &columns[i];
        CTI_TRY(export_column(&vectors[i], &columns[i]));
    }
    return CTI_SUCCESS;
}

/* Schemas */

typedef struct {
    char *name;
    struct ArrowSchema **children;
    struct ArrowSchema below[]; /* the children, or the dictionary */
} SchemaMemory;

static void release_schema(struct ArrowSchema *schema)
{
    SchemaMemory *memory = schema->private_data;
    for (int64_t i = 0; i < schema->n_children + (schema->dictionary != NULL); i++)
        if (memory->below[i].release) memory->below[i].release(&memory->below[i]);
    free(memory->name);
    free((void *)memory->children);
    free(memory);
    schema->release = NULL;
}

static int make_schema(const char *format, const char *name, size_t children, bool has_dictionary,
                       struct ArrowSchema *schema)
{
    SchemaMemory *memory = calloc(1, sizeof *memory + (children + has_dictionary) * sizeof *memory->below);
    if (!memory) return CTI_OUT_OF_MEMORY();
    memory->name = strdup(name);
    memory->children = (struct ArrowSchema **)calloc(children + 1, sizeof(void *));
    *schema = (struct ArrowSchema){.format = format,
                                   .name = memory->name,
                                   .flags = children ? 0 : ARROW_FLAG_NULLABLE,
                                   .n_children = (int64_t)children,
                                   .children = memory->children,
                                   .dictionary = has_dictionary ? memory->below : NULL,
                                   .release = release_schema,
                                   .private_data = memory};
    if (!memory->name || !memory->children) return CTI_OUT_OF_MEMORY();
    for (size_t i = 0; i < children; i++) memory->children[i] = &memory->below[i];
    return CTI_SUCCESS;
}

static int export_schema(const Vector vectors[], size_t count, const char *name, struct ArrowSchema *schema)
{
    CTI_TRY(make_schema("+s", name, count, false, schema));
    for (size_t i = 0; i < count; i++) {
        struct ArrowSchema *column = schema->children[i];
        CTI_TRY(make_schema(types[vectors[i].type].format, vectors[i].name, 0, vectors[i].type == VECTOR_NAME, column));
        if (column->dictionary) CTI_TRY(make_schema("u", "", 0, false, column->dictionary));
    }
    return CTI_SUCCESS;
}

int vectors_export(Vector vectors[], size_t count, const char *name, struct ArrowSchema *schema,
                   struct ArrowArray *table)
{
    schema->release = NULL;
    table->release = NULL;
    int result = export_schema(vectors, count, name, schema);
    if (result == CTI_SUCCESS) result = export_table(vectors, count, table);
    if (result != CTI_SUCCESS && schema->release) schema->release(schema);
    if (result != CTI_SUCCESS && table->release) table->release(table);
    return result;
}
