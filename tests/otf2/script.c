/* Event files written byte by byte, since libotf2 refuses to write some of what a reader must bear. */
#include "readers/otf2/files/kinds.h"
#include "tests/otf2/reading.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_plain(FILE *out, uint64_t value, int size)
{
    for (int i = 0; i < size; i++) (void)fputc((int)(value >> 8 * i & 0xFF), out);
}

static void put_bytes(FILE *out, const unsigned char *bytes, size_t size)
{
    cr_assert_eq(fwrite(bytes, 1, size, out), size);
}

#define PUT(out, ...) put_bytes(out, (unsigned char[]){__VA_ARGS__}, sizeof(unsigned char[]){__VA_ARGS__})

static unsigned char kind_named(const char *word)
{
#define NAME(name) [CTI_OTF2_##name] = #name "(",
    static const char *const names[] = {CTI_OTF2_EVENT_LIST(NAME)};
#undef NAME
    unsigned char kind = CTI_OTF2_BufferFlush;
    while (kind < CTI_OTF2_UNKNOWN_EVENT && strncmp(word, names[kind], strlen(names[kind])) != 0) kind++;
    cr_assert_neq(kind, CTI_OTF2_UNKNOWN_EVENT, "%.30s", word);
    return kind;
}

static void put_named_event(FILE *out, char *word)
{
    unsigned char fields[100];
    size_t size = 0;
    for (char *field = strchr(word, '('); *field != ')' && *++field != ')';) {
        const char form = isalpha((unsigned char)*field) ? *field++ : 'c';
        const uint64_t value = strtoull(field, &field, 10);
        const unsigned char width = form == 'b' ? 1 : form == 'f' || value > UINT32_MAX ? 8 : 4;
        const bool all_ones = form == 'c' && value == UINT64_MAX;
        if (form == 'c') fields[size++] = all_ones ? 0xFF : width;
        for (int i = 0; i < width && !all_ones; i++) fields[size++] = (unsigned char)(value >> 8 * i);
    }
    const unsigned char kind = kind_named(word);
    PUT(out, kind);
    if (!cti_otf2_has_no_length(kind)) PUT(out, (unsigned char)size);
    put_bytes(out, fields, size);
}

/* Returns the rest of the script. */
static char *put_event(FILE *out, char *word)
{
    const size_t attribute_lists = strspn(word, "&");
    word += attribute_lists;
    char *const start = word;
    const char sign = *word++;
    if (isalpha((unsigned char)sign)) word = strchr(word, '@');
    const uint64_t number = strtoull(word, &word, 10);
    const unsigned char comm = *word == '/' ? (unsigned char)strtoul(word + 1, &word, 10) : 0;
    cr_assert_eq(*word, '@');
    PUT(out, 5);
    put_plain(out, strtoull(word + 1, &word, 10), 8);
    for (size_t i = 0; i < attribute_lists; i++) PUT(out, CTI_OTF2_ATTRIBUTES, 1, 0);
    switch (sign) {
    case '+':
    case '-':
        PUT(out, sign == '+' ? 12 : 13, 4);
        put_plain(out, number, 4);
        break;
    case '>': PUT(out, 14, 8, 1, (unsigned char)number, 1, comm, 1, 7, 1, 64); break;
    case '=':
        PUT(out, 31, 12, 0, 1, 4, 8);
        put_plain(out, number, 8);
        break;
    case '?': PUT(out, 200, 3, 1, 2, 3); break;
    default: put_named_event(out, start);
    }
    return word + (*word == ' ');
}

void write_script(const char *path, const char *script)
{
    FILE *out = fopen(path, "wb");
    cr_assert_not_null(out);
    PUT(out, 3, 0x42);
    put_plain(out, 1, 8);
    put_plain(out, text_count(script, "@"), 8);
    for (char *rest = text_format("%s", script); *rest;) rest = put_event(out, rest);
    PUT(out, 2, 1);
    cr_assert_eq(fclose(out), 0);
}

const char *scripted(const char *const scripts[])
{
    size_t count = 0;
    while (scripts[count]) count++;
    const char *folder = generated((trace_shape){.locations = count, .events = 1, .counters = true});
    for (size_t i = 0; i < count; i++) write_script(text_format("%s/traces/%zu.evt", folder, i), scripts[i]);
    return folder;
}
