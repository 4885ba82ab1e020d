/* Names from an input may be any bytes, where JSON and Arrow need UTF-8. This does not depend on the locale. */
#ifndef ANALYSIS_BASE_UTF8_H
#define ANALYSIS_BASE_UTF8_H

#include "cti/base/bytes.h"

/* The number of bytes before the text's end or the first that is not UTF-8. */
size_t utf8_valid_size(const char *text);

/* Writes the text with no final 0, and each byte that is not UTF-8 as \xFF. */
void utf8_write_escaped(cti_writer *out, const char *text);

#endif
