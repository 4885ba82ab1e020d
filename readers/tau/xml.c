#include "readers/tau/xml.h"

#include "cti/base/checked.h"

#include <stdlib.h>
#include <string.h>

/* Drops NUL bytes, and turns every kind of line end into LF. */
static int next_byte(cti_tau_text *text)
{
    int byte;
    while ((byte = cti_tau_text_get(text)) == 0) continue;
    if (byte == '\r') byte = cti_tau_text_peek(text) == '\n' ? cti_tau_text_get(text) : '\n';
    if (text->line_ended && byte != EOF) text->line_number++;
    text->line_ended = byte == '\n';
    return byte;
}

static bool buffer_ends_with(const cti_tau_buffer *buffer, size_t start, const char *suffix)
{
    const size_t length = strlen(suffix);
    return buffer->count - start >= length && memcmp(buffer->items + buffer->count - length, suffix, length) == 0;
}

/* Replaces an entity that ends the buffer and starts at `start` or later. */
static void decode_entity(cti_tau_buffer *buffer, size_t start)
{
    static const struct {
        const char *spelling;
        char meaning;
    } entities[] = {{"&lt;", '<'},    {"&gt;", '>'},   {"&amp;", '&'}, {"&quot;", '"'},
                    {"&apos;", '\''}, {"&#xa;", '\n'}, {"&#10;", '\n'}};
    for (size_t i = 0; i < CTI_LENGTH(entities); i++) {
        if (!buffer_ends_with(buffer, start, entities[i].spelling)) continue;
        buffer->count -= strlen(entities[i].spelling);
        buffer->items[buffer->count++] = entities[i].meaning;
        return;
    }
}

/* Appends text, and gives the byte that ended it. */
static int read_characters(cti_tau_text *text, cti_tau_until until, int *last)
{
    size_t undecoded = text->buffer.count;
    while ((*last = next_byte(text)) != EOF && *last != '<') {
        if (*last == '\n' && until == CTI_TAU_UNTIL_TAG_OR_LINE_END) break;
        CTI_TRY(cti_tau_text_append(text, *last));
        if (*last == ';') {
            decode_entity(&text->buffer, undecoded);
            undecoded = text->buffer.count;
        }
        if (!text->line_ended) CTI_TRY(cti_tau_text_append_until(text, "<;\r\n"));
    }
    return CTI_SUCCESS;
}

typedef enum { MARKUP_TAG, MARKUP_CDATA, MARKUP_CUT } markup_kind;

/* Appends what follows a '<': the inside of a tag, or of a CDATA section. */
static int read_markup(cti_tau_text *text, markup_kind *kind)
{
    const size_t start = text->buffer.count;
    *kind = MARKUP_TAG;
    for (int byte; (byte = next_byte(text)) != EOF;) {
        CTI_TRY(cti_tau_text_append(text, byte));
        if (*kind == MARKUP_TAG && buffer_ends_with(&text->buffer, start, "![CDATA[")) {
            *kind = MARKUP_CDATA;
            text->buffer.count = start;
        }
        const char *closer = *kind == MARKUP_CDATA ? "]]>" : ">";
        if (buffer_ends_with(&text->buffer, start, closer)) {
            text->buffer.count -= strlen(closer);
            return CTI_SUCCESS;
        }
        if (!text->line_ended) CTI_TRY(cti_tau_text_append_until(text, "[>\r\n"));
    }
    *kind = MARKUP_CUT;
    text->buffer.count = start;
    return CTI_SUCCESS;
}

int cti_tau_xml_next(cti_tau_text *text, cti_tau_until until, cti_tau_token *token)
{
    cti_tau_buffer *buffer = &text->buffer;
    buffer->count = 0;
    size_t text_length = 0;
    int last = EOF;
    markup_kind kind = MARKUP_CDATA;
    while (kind == MARKUP_CDATA) {
        CTI_TRY(read_characters(text, until, &last));
        text_length = buffer->count;
        if (last != '<') break;
        CTI_TRY(read_markup(text, &kind));
    }
    /* The buffer holds the text and then the tag. Insert a terminator after each. */
    CTI_TRY(cti_tau_text_append(text, 0));
    CTI_TRY(cti_tau_text_append(text, 0));
    char *tag = buffer->items + text_length + 1;
    memmove(tag, tag - 1, buffer->count - text_length - 2);
    tag[-1] = 0;
    *token = (cti_tau_token){buffer->items, tag, last == EOF || kind == MARKUP_CUT};
    return text->status;
}

bool cti_tau_xml_is(const cti_tau_token *token, const char *name)
{
    if (*token->tag != *name) return false;
    const size_t length = strlen(name);
    return strncmp(token->tag, name, length) == 0 && strchr(" \t\n", token->tag[length]);
}

int cti_tau_xml_attribute(const cti_tau_text *text, const cti_tau_token *token, const char *name, char **value)
{
    char opening[32];
    const int length = snprintf(opening, sizeof opening, " %s=\"", name);
    const char *found = strstr(token->tag, opening);
    if (!found) return CTI_TAU_MALFORMED(text, "<%.60s> has no %s", token->tag, name);
    *value = strndup(found + length, strcspn(found + length, "\""));
    return *value ? CTI_SUCCESS : CTI_OUT_OF_MEMORY();
}
