/* TAU's text files as lines and fields. */
#ifndef CTI_READERS_TAU_TEXT_H
#define CTI_READERS_TAU_TEXT_H

#include "cti/base/array.h"
#include "readers/core/files/file.h"

#include <stdio.h>

enum { CTI_TAU_LINE_LIMIT = 64 << 20 };

typedef CTI_ARRAY(char) cti_tau_buffer;

typedef struct {
    cti_file file;    /* with no path of its own if the text is in memory */
    const char *path; /* borrowed */
    int status;       /* of reading the file */
    size_t line_number;
    bool line_ended; /* false if the file stopped in the middle of the latest line */
    cti_tau_buffer buffer;
} cti_tau_text;

/* A failure that names the file and the latest line. */
#define CTI_TAU_MALFORMED(text, ...) \
    ((void)CTI_Error_set(CTI_ERR_FORMAT, __VA_ARGS__), cti_tau_text_prefix_error(text), CTI_ERR_FORMAT)
void cti_tau_text_prefix_error(const cti_tau_text *text);

/* Inflates a gzipped file, and skips a byte-order mark. cti_tau_text_close is safe after a failure too. */
int cti_tau_text_open(const char *path, cti_tau_text *text);
void cti_tau_text_close(cti_tau_text *text);

/* Takes the status of parsing, and gives it back unless the file's compression is damaged, which explains more. */
int cti_tau_text_verify(cti_tau_text *text, int status);

/* The next byte, without consuming it. EOF at the end, or after a failure. */
static inline int cti_tau_text_peek(cti_tau_text *text)
{
    cti_file *file = &text->file;
    if (CTI_UNLIKELY(file->next == file->end) && text->status == CTI_SUCCESS) text->status = cti_file_fill(file, 1);
    return file->next == file->end ? EOF : *file->next;
}

static inline int cti_tau_text_get(cti_tau_text *text)
{
    const int byte = cti_tau_text_peek(text);
    if (byte != EOF) text->file.next++;
    return byte;
}

/* The next line that is not blank, trimmed, or NULL at the end. It may be changed, and lasts until the next call. */
int cti_tau_text_line(cti_tau_text *text, char **line);

/* Appends a byte to the buffer, within CTI_TAU_LINE_LIMIT. */
int cti_tau_text_append(cti_tau_text *text, int byte);

/* Consumes and appends bytes up to the first that is NUL or among `stops`, or fewer. This is only faster than taking
 * them one at a time. Text in memory must have a NUL at its end. */
int cti_tau_text_append_until(cti_tau_text *text, const char *stops);

/* Cuts the first word off *rest. It is empty if there is none. */
char *cti_tau_cut_word(char **rest);

/* Cuts off the text between the first and the last quote, and leaves what follows in *rest. NULL without two quotes. */
char *cti_tau_cut_quoted(char **rest);

/* Parses a line of exactly `count` numbers, whatever the locale. */
int cti_tau_parse_numbers(const cti_tau_text *text, char *line, size_t count, double numbers[]);

/* False unless the whole word is a decimal integer. */
bool cti_tau_parse_integer(const char *word, int64_t *value);

/* Trims a name and collapses its runs of spaces, in place. */
char *cti_tau_normalise_name(char *name);

/* By a shell's extended pattern. */
bool cti_tau_matches(const char *pattern, const char *name);

bool cti_tau_starts_with(const char *text, const char *prefix);
bool cti_tau_ends_with(const char *text, const char *suffix);

#endif
