/* A headless browser with one page, used as a person would use it. */
#ifndef TESTS_REPORT_BROWSER_H
#define TESTS_REPORT_BROWSER_H

#include "tests/support/support.h"

typedef struct browser_engine browser_engine;
extern const browser_engine chromium, firefox;

typedef struct {
    const browser_engine *engine;
    run_process process;
    int commands, replies;
    int last_id;
    const char *session;
    const char *url;
    bool loaded;
    const char *complaints; /* console messages, exceptions, dialogs and requests; only Chromium tells of them */
} browser;

enum { DESKTOP_WIDTH = 1280, PHONE_WIDTH = 390, PAGE_HEIGHT = 900 };

/* Skips the test if the browser is not on PATH. The page starts light, and as wide as a desktop. */
browser browser_open(const browser_engine *engine);
void browser_close(browser *page);

void browser_load(browser *page, const char *path);

/* The value of a JavaScript expression, as text. A promise is awaited, and the functions of probe.js are in scope. */
const char *browser_evaluate(browser *page, const char *expression);

/* The texts of the elements that match a selector, with a '|' after each. */
const char *browser_texts(browser *page, const char *selector);

/* Both return once the page has had time to follow. */
void browser_set_width(browser *page, int width);
void browser_set_dark(browser *page, bool dark);

typedef enum { POINTER_HOVER, POINTER_CLICK, POINTER_TAP } pointer_action;

/* Acts on the first element that matches. x and y run from 0 to 1 over it. */
void browser_point(browser *page, pointer_action action, const char *selector, double x, double y);
void browser_click(browser *page, const char *selector);

typedef enum { KEY_TAB, KEY_ENTER, KEY_ESCAPE, KEY_END, KEY_HOME, KEY_LEFT, KEY_UP, KEY_RIGHT, KEY_DOWN } browser_key;

void browser_press(browser *page, browser_key key);
void browser_type(browser *page, const char *selector, const char *text);

#endif
