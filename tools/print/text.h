/* Showing untrusted text. Control characters, and bytes that are not UTF-8, appear as escapes such as \n and \x1B. */
#ifndef TOOLS_PRINT_TEXT_H
#define TOOLS_PRINT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Makes the C library read UTF-8 whatever the user's locale. Numbers stay in the C locale. */
void text_setup(void);

/* Whether the user's locale shows more than ASCII, for bars and ellipses. */
bool text_has_unicode(void);

/* The columns to fit: COLUMNS, or else the terminal's, or else 120. */
size_t text_screen_width(FILE *out);

/* The bytes of the UTF-8 character at text, or 0 if none starts there. */
size_t text_character_size(const char *text);

/* The columns that text_print needs to show all of it. */
size_t text_width(const char *text);

/* Leaves out the middle of what is wider than `most` columns. Returns the columns used. */
size_t text_print(FILE *out, const char *text, size_t most);

/* Prints a paragraph and a line end. The first line has been indented already. */
void text_wrap(FILE *out, const char *text, size_t indent, size_t width);

/* Prints a bar of up to `width` columns, for a share from 0 to 1. Returns the columns used. */
size_t text_bar(FILE *out, double share, size_t width);

#endif
