/* Headless Chromium, driven through its DevTools protocol over two pipes. */
#ifndef TESTS_REPORT_BROWSER_H
#define TESTS_REPORT_BROWSER_H

#include "tests/support/support.h"

typedef struct {
    run_process process;
    int commands, replies;
    int last_id;
    const char *session;
    const char *url;
    bool loaded;
    const char *complaints; /* console messages, exceptions, dialogs, and requests for anything but the page */
} browser;

/* Skips the test if chromium is not on PATH. */
browser browser_open(void);
void browser_close(browser *page);

void browser_load(browser *page, const char *path);

/* The value of a JavaScript expression, as text. */
const char *browser_evaluate(browser *page, const char *expression);

/* The texts of the elements that match a selector, with a '|' after each. */
const char *browser_texts(browser *page, const char *selector);

/* These use the mouse and keyboard, on the middle of the first element that matches. */
void browser_hover(browser *page, const char *selector);
void browser_click(browser *page, const char *selector);
void browser_type(browser *page, const char *selector, const char *text);

#endif
