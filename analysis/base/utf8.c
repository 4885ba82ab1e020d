#include "analysis/base/utf8.h"

#include <stdio.h>

/* 0 for an overlong form, a surrogate, or a code point past U+10FFFF. */
static size_t character_size(const unsigned char *bytes)
{
    const unsigned first = bytes[0];
    if (first < 0x80) return 1;
    if (first < 0xC2 || first > 0xF4) return 0;
    if ((first == 0xE0 && bytes[1] < 0xA0) || (first == 0xF0 && bytes[1] < 0x90)) return 0;
    if ((first == 0xED && bytes[1] > 0x9F) || (first == 0xF4 && bytes[1] > 0x8F)) return 0;
    const size_t size = 2U + (first >= 0xE0) + (first >= 0xF0);
    for (size_t i = 1; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80) return 0;
    return size;
}

size_t utf8_valid_size(const char *text)
{
    size_t valid = 0;
    for (size_t size = 0; text[valid] && (size = character_size((const unsigned char *)text + valid));) valid += size;
    return valid;
}

void utf8_write_escaped(cti_writer *out, const char *text)
{
    while (*text) {
        const size_t valid = utf8_valid_size(text);
        cti_write(out, text, valid);
        text += valid;
        char escape[sizeof "\\xFF"];
        if (*text) cti_write(out, escape, (size_t)snprintf(escape, sizeof escape, "\\x%02X", (unsigned char)*text++));
    }
}
