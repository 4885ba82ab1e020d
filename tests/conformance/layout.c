#include "layout.h"

/* A record is two words, a gap, one word and a gap, so that fragments end inside records. */
enum { WORD = sizeof(uint32_t), RECORD_WORDS = 3, RECORD_SPAN = 5, SPACING = 2 };

size_t layout_size(size_t size)
{
    return size - size % ((size_t)RECORD_WORDS * WORD);
}

/* The model that the types are checked against: where in memory a word of the packed stream belongs. */
static size_t position(const laid_out *data, size_t part, size_t word)
{
    const size_t index = part * data->words + word;
    switch (data->kind) {
    case SPACED: return index * SPACING;
    case REVERSED: return part * data->words + (data->words - 1 - word);
    case RECORDS: return index / RECORD_WORDS * RECORD_SPAN + index % RECORD_WORDS + (index % RECORD_WORDS == 2);
    default: return index;
    }
}

static CTI_Type record_type(void)
{
    CTI_Type fields = CTI_TYPE_NULL;
    CTI_Type record = CTI_TYPE_NULL;
    SUCCEEDS(CTI_Type_struct(2, (size_t[]){2, 1}, (ptrdiff_t[]){0, (ptrdiff_t)3 * WORD},
                             (CTI_Type[]){CTI_UINT32, CTI_UINT32}, &fields));
    SUCCEEDS(CTI_Type_resized(fields, 0, (ptrdiff_t)RECORD_SPAN * WORD, &record));
    SUCCEEDS(CTI_Type_free(&fields));
    return record;
}

laid_out layout_make(size_t pick, size_t size, int parts)
{
    laid_out data = {.kind = (layout)(pick % LAYOUT_COUNT), .words = size / WORD, .count = size / WORD};
    data.span = size * (size_t)parts * (data.kind == SPACED || data.kind == RECORDS ? SPACING : 1);
    data.buffer = data.memory = poisoned(data.span);
    switch (data.kind) {
    case SPACED: SUCCEEDS(CTI_Type_resized(CTI_UINT32, 0, (ptrdiff_t)SPACING * WORD, &data.type)); break;
    case REVERSED:
        SUCCEEDS(CTI_Type_vector(data.words, 1, -1, CTI_UINT32, &data.type));
        data.count = 1;
        if (data.words) data.buffer = data.memory + data.words - 1;
        break;
    case RECORDS:
        data.type = record_type();
        data.count = data.words / RECORD_WORDS;
        break;
    default: data.type = CTI_UINT32;
    }
    return data;
}

void layout_free(laid_out *data)
{
    if (data->kind != DENSE) SUCCEEDS(CTI_Type_free(&data->type));
}

static void fill_words(const laid_out *data, int part, int key, size_t words)
{
    const uint32_t first = (uint32_t)scramble((uint64_t)key);
    for (size_t i = 0; i < words; i++)
        data->memory[position(data, (size_t)part, i)] = first + (uint32_t)i * 0x9E3779B1U;
}

void layout_fill(const laid_out *data, int part, int key)
{
    fill_words(data, part, key, data->words);
}

void layout_check(const laid_out *data, int parts, int first_key, size_t size)
{
    laid_out wanted = *data;
    wanted.memory = poisoned(data->span);
    for (int part = 0; part < parts; part++) fill_words(&wanted, part, first_key + part, size / WORD);
    SAME_BUFFER(data->memory, wanted.memory, data->span);
}
