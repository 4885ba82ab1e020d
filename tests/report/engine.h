/* What differs between the browsers. Only browser.c and the engines include this. */
#ifndef TESTS_REPORT_ENGINE_H
#define TESTS_REPORT_ENGINE_H

#include "tests/report/browser.h"

struct browser_engine {
    const char *program;
    void (*start)(browser *page, const char *folder);
    void (*stop)(browser *page);
    void (*navigate)(browser *page);                             /* to page->url */
    const char *(*evaluate)(browser *page, const char *promise); /* of a string */
    void (*set_width)(browser *page, int width);
    void (*set_dark)(browser *page, bool dark);
    void (*point)(browser *page, pointer_action action, const char *position); /* as "x":1,"y":2 */
    void (*press)(browser *page, browser_key key);
    void (*type)(browser *page, char character);
};

/* Text as a JSON string. */
const char *json_quoted(const char *text);

/* The string at a path of keys in a JSON object, or "". */
const char *json_field(const char *object, const char *const path[]);

/* Makes a named pipe, and opens both of its ends. */
int open_named_pipe(const char *path);

/* Reads a browser's answer, up to a delimiter that is dropped. */
const char *read_until(int descriptor, char delimiter);

#endif
