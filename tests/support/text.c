#include "tests/support/text.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    struct block *older;
    max_align_t data[];
} block;

/* Keeps every block reachable, so that the leak checker reports only the code under test. */
static _Atomic(block *) newest;

void *lasting_memory(size_t size)
{
    block *made = calloc(1, sizeof *made + size);
    if (!made) abort();
    made->older = atomic_exchange(&newest, made);
    return made->data;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = lasting_memory(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

size_t text_count(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *found = strstr(text, part); found; found = strstr(found + strlen(part), part)) count++;
    return count;
}

static size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list && list[length]) length++;
    return length;
}

const char *const *list_join(const char *const *first, const char *const *second)
{
    const size_t first_length = list_length(first);
    const size_t length = first_length + list_length(second);
    const char **joined = lasting_memory((length + 1) * sizeof *joined);
    for (size_t i = 0; i < length; i++) joined[i] = i < first_length ? first[i] : second[i - first_length];
    return joined;
}

void assert_contains(const char *text, const char *part)
{
    cr_assert(strstr(text, part), "expected \"%s\" in:\n%.4000s", part, text);
}
