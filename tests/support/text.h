/* Strings that a test never has to free. */
#ifndef TESTS_SUPPORT_TEXT_H
#define TESTS_SUPPORT_TEXT_H

#include <stddef.h>

/* A list of strings that ends with NULL, for arguments and environments. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Zeroed memory that lasts until the test ends. */
void *lasting_memory(size_t size) __attribute__((returns_nonnull));

char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* How often part occurs in text, without overlap. */
size_t text_count(const char *text, const char *part);

/* One list after the other. Either may be NULL. */
const char *const *list_join(const char *const *first, const char *const *second);

void assert_contains(const char *text, const char *part);

#endif
