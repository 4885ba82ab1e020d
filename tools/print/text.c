#include "tools/print/text.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <wchar.h>

enum { DEFAULT_WIDTH = 120, LEAST_WIDTH = 20, LAST_CODE_POINT = 0x10FFFF };

static bool unicode;

/* How one character is shown. */
typedef struct {
    size_t size, width;
    char escape[sizeof "\\U0010FFFF"]; /* empty if it is shown as itself */
} Glyph;

void text_setup(void)
{
    unicode = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    (void)setlocale(LC_CTYPE, "C.UTF-8");
}

bool text_has_unicode(void)
{
    return unicode;
}

size_t text_screen_width(FILE *out)
{
    const char *columns = getenv("COLUMNS");
    long width = columns ? strtol(columns, NULL, 10) : 0;
    struct winsize window;
    if (width <= 0 && ioctl(fileno(out), TIOCGWINSZ, &window) == 0) width = window.ws_col;
    if (width <= 0) return DEFAULT_WIDTH;
    return width < LEAST_WIDTH ? LEAST_WIDTH : (size_t)width;
}

static size_t decode(const char *text, wchar_t *character)
{
    *character = (unsigned char)*text;
    if (*character < 0x80) return 1;
    const size_t size = mbrtowc(character, text, strnlen(text, 4), &(mbstate_t){0});
    return size <= 4 && *character <= LAST_CODE_POINT ? size : 0;
}

size_t text_character_size(const char *text)
{
    wchar_t character = 0;
    return decode(text, &character);
}

/* These would reorder the rest of a line. */
static bool sets_direction(wchar_t character)
{
    return (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

static Glyph glyph_at(const char *text)
{
    wchar_t character = 0;
    Glyph glyph = {.size = decode(text, &character)};
    const int width = glyph.size && !sets_direction(character) ? wcwidth(character) : -1;
    if (width >= 0) {
        glyph.width = (size_t)width;
        return glyph;
    }
    const char *named = strchr("\tt\nn\rr", *text);
    if (named)
        (void)snprintf(glyph.escape, sizeof glyph.escape, "\\%c", named[1]);
    else if (glyph.size <= 1)
        (void)snprintf(glyph.escape, sizeof glyph.escape, "\\x%02X", (unsigned char)*text);
    else
        (void)snprintf(glyph.escape, sizeof glyph.escape, character > 0xFFFF ? "\\U%08X" : "\\u%04X",
                       (unsigned)character);
    glyph.size += glyph.size == 0;
    glyph.width = strlen(glyph.escape);
    return glyph;
}

/* Moves *text past what fits in `most` columns, and prints that unless out is NULL. Returns its columns. */
static size_t advance(FILE *out, const char **text, const char *end, size_t most)
{
    size_t used = 0;
    while (*text < end) {
        const Glyph glyph = glyph_at(*text);
        if (glyph.width > most - used) break;
        if (out && *glyph.escape)
            fputs(glyph.escape, out);
        else if (out)
            fwrite(*text, 1, glyph.size, out);
        used += glyph.width;
        *text += glyph.size;
    }
    return used;
}

size_t text_width(const char *text)
{
    return advance(NULL, &text, text + strlen(text), SIZE_MAX);
}

size_t text_print(FILE *out, const char *text, size_t most)
{
    const char *end = text + strlen(text);
    const char *ellipsis = unicode ? "…" : "...";
    const size_t ellipsis_width = text_width(ellipsis);
    size_t left = text_width(text);
    if (left <= most || most <= ellipsis_width) return advance(out, &text, end, most);

    /* A name's end often tells it from others, but not a piece of a note in brackets, such as a source position. */
    const size_t tail = end[-1] == ']' ? 0 : (most - ellipsis_width) / 4;
    const size_t head = advance(out, &text, end, most - ellipsis_width - tail);
    fputs(ellipsis, out);
    for (left -= head; left > tail;) {
        const Glyph skipped = glyph_at(text);
        left -= skipped.width;
        text += skipped.size;
    }
    return head + ellipsis_width + advance(out, &text, end, tail);
}

void text_wrap(FILE *out, const char *text, size_t indent, size_t width)
{
    const size_t room = width > indent + LEAST_WIDTH / 2 ? width - indent : LEAST_WIDTH / 2;
    for (const char *end = text + strlen(text);;) {
        const char *line_end = text;
        (void)advance(NULL, &line_end, end, room);
        const char *space = line_end < end ? memrchr(text, ' ', (size_t)(line_end - text) + 1) : NULL;
        (void)advance(out, &text, space && space > text ? space : line_end, room);
        text += strspn(text, " ");
        fputc('\n', out);
        if (text == end) return;
        fprintf(out, "%*s", (int)indent, "");
    }
}

size_t text_bar(FILE *out, double share, size_t width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (!(share > 0)) return 0;
    const size_t steps = unicode ? 8 : 1;
    const size_t length = (size_t)fmax(1, round(fmin(share, 1) * (double)(width * steps)));
    for (size_t i = 0; i < length / steps; i++) fputs(unicode ? "█" : "#", out);
    fputs(eighths[length % steps], out);
    return (length + steps - 1) / steps;
}
