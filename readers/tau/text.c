#include "readers/tau/text.h"

#include "cti/base/checked.h"

#include <errno.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"

enum { USUAL_LINE_SIZE = 256 };

void cti_tau_text_prefix_error(const cti_tau_text *text)
{
    (void)CTI_Error_set(CTI_ERR_FORMAT, "%s: line %zu: %s", text->path, text->line_number ? text->line_number : 1,
                        CTI_Error_message());
}

int cti_tau_text_open(const char *path, cti_tau_text *text)
{
    static const unsigned char mark[] = {0xEF, 0xBB, 0xBF};
    *text = (cti_tau_text){.path = path};
    CTI_TRY(cti_file_open(&text->file, path, false));
    CTI_TRY(cti_file_inflate_if_gzipped(&text->file));
    CTI_TRY(cti_file_fill(&text->file, sizeof mark));
    if (cti_file_buffered(&text->file) >= sizeof mark && memcmp(text->file.next, mark, sizeof mark) == 0)
        text->file.next += sizeof mark;
    return CTI_SUCCESS;
}

void cti_tau_text_close(cti_tau_text *text)
{
    cti_file_close(&text->file);
    free(text->buffer.items);
    *text = (cti_tau_text){0};
}

int cti_tau_text_verify(cti_tau_text *text, int status)
{
    if (status == CTI_SUCCESS || status == CTI_ERR_FORMAT) CTI_TRY(cti_file_verify(&text->file));
    return status;
}

static int append_bytes(cti_tau_text *text, const void *bytes, size_t size)
{
    cti_tau_buffer *buffer = &text->buffer;
    if (buffer->count + size > CTI_TAU_LINE_LIMIT)
        return CTI_TAU_MALFORMED(text, "a line is longer than %d MiB", CTI_TAU_LINE_LIMIT >> 20);
    CTI_TRY(CTI_ARRAY_RESERVE(buffer, cti_size_max(buffer->count + size, USUAL_LINE_SIZE)));
    memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += size;
    return CTI_SUCCESS;
}

int cti_tau_text_append(cti_tau_text *text, int byte)
{
    return append_bytes(text, &(char){(char)byte}, 1);
}

int cti_tau_text_append_until(cti_tau_text *text, const char *stops)
{
    const unsigned char *start = text->file.next;
    if (start == text->file.end) return CTI_SUCCESS;
    const size_t length = strcspn((const char *)start, stops);
    text->file.next += length;
    return append_bytes(text, start, length);
}

/* Reads up to LF, CR LF or CR. */
static int read_line(cti_tau_text *text)
{
    text->buffer.count = 0;
    text->line_number++;
    int byte;
    while ((byte = cti_tau_text_get(text)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == 0) return CTI_TAU_MALFORMED(text, "a NUL byte: the file is damaged, or was saved as UTF-16");
        CTI_TRY(cti_tau_text_append(text, byte));
        CTI_TRY(cti_tau_text_append_until(text, "\r\n"));
    }
    text->line_ended = byte != EOF;
    if (byte == '\r' && cti_tau_text_peek(text) == '\n') text->file.next++;
    CTI_TRY(text->status);
    return cti_tau_text_append(text, 0);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1])) text[--length] = 0;
    return text;
}

int cti_tau_text_line(cti_tau_text *text, char **line)
{
    *line = NULL;
    while (!*line && cti_tau_text_peek(text) != EOF) {
        CTI_TRY(read_line(text));
        char *trimmed = trim(text->buffer.items);
        if (*trimmed) *line = trimmed;
    }
    return text->status;
}

char *cti_tau_cut_word(char **rest)
{
    char *word = *rest + strspn(*rest, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *rest = *end ? end + 1 : end;
    *end = 0;
    return word;
}

char *cti_tau_cut_quoted(char **rest)
{
    char *first = strchr(*rest, '"');
    char *last = strrchr(*rest, '"');
    if (first == last) return NULL;
    *last = 0;
    *rest = last + 1;
    return first + 1;
}

/* TAU prints in the measured program's locale, so a comma may be the decimal point. It never groups digits, but an
 * editor might, so 1,234 has two readings. */
static bool may_be_grouped(const char *word, const char *comma)
{
    return *word != '0' && comma - word <= 3 && strspn(comma + 1, DIGITS) == 3 && comma[4] == 0;
}

static int parse_number(const cti_tau_text *text, char *word, locale_t locale, double *number)
{
    char *comma = strchr(word, ',');
    if (comma && may_be_grouped(word, comma))
        return CTI_TAU_MALFORMED(text, "'%s' is ambiguous: write a decimal point, and no thousands separator", word);
    if (comma) *comma = '.';
    char *end;
    *number = strtod_l(word, &end, locale);
    if (comma) *comma = ',';
    return *end ? CTI_TAU_MALFORMED(text, "'%.40s' is not a number", word) : CTI_SUCCESS;
}

int cti_tau_parse_numbers(const cti_tau_text *text, char *line, size_t count, double numbers[])
{
    const locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale) return CTI_OUT_OF_MEMORY();
    int status = CTI_SUCCESS;
    size_t found = 0;
    for (char *word; status == CTI_SUCCESS && *(word = cti_tau_cut_word(&line)); found++)
        if (found < count) status = parse_number(text, word, locale, &numbers[found]);
    freelocale(locale);
    CTI_TRY(status);
    return found == count ? CTI_SUCCESS : CTI_TAU_MALFORMED(text, "expected %zu numbers, found %zu", count, found);
}

bool cti_tau_parse_integer(const char *word, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(word, &end, 10);
    return end != word && *end == 0 && errno == 0;
}

char *cti_tau_normalise_name(char *name)
{
    char *to = name;
    for (const char *word = name + strspn(name, " "); *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (to > name) *to++ = ' ';
        to = (char *)memmove(to, word, length) + length;
        word += length;
    }
    *to = 0;
    return name;
}

bool cti_tau_matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

bool cti_tau_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool cti_tau_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}
