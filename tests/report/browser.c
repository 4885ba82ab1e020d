#include "tests/report/engine.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

enum { PATIENCE_MS = 90 * 1000, LONGEST_MESSAGE = 1 << 20 };

const char *json_quoted(const char *text)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    const unsigned char *bytes = NULL;
    size_t size = 0;
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
    yajl_gen_get_buf(json, &bytes, &size);
    const char *result = text_format("%.*s", (int)size, bytes);
    yajl_gen_free(json);
    return result;
}

const char *json_field(const char *object, const char *const path[])
{
    yajl_val root = yajl_tree_parse(object, NULL, 0);
    yajl_val found = yajl_tree_get(root, (const char **)path, yajl_t_string);
    const char *result = text_format("%s", found ? found->u.string : "");
    yajl_tree_free(root);
    return result;
}

int open_named_pipe(const char *path)
{
    cr_assert(mkfifo(path, 0600) == 0);
    return open(path, O_RDWR | O_CLOEXEC);
}

const char *read_until(int descriptor, char delimiter)
{
    static char message[LONGEST_MESSAGE];
    struct pollfd wait = {.fd = descriptor, .events = POLLIN};
    for (size_t size = 0; size < sizeof message; size++) {
        if (poll(&wait, 1, PATIENCE_MS) != 1 || read(descriptor, &message[size], 1) != 1) break;
        if (message[size] == delimiter) return text_format("%.*s", (int)size, message);
    }
    cr_assert_fail("no answer from the browser");
    return "";
}

browser browser_open(const browser_engine *engine)
{
    if (!program_installed(engine->program)) cr_skip_test("%s is not installed", engine->program);
    browser page = {.engine = engine, .url = "", .complaints = ""};
    engine->start(&page, scratch_folder());
    browser_set_width(&page, DESKTOP_WIDTH);
    browser_set_dark(&page, false);
    return page;
}

void browser_close(browser *page)
{
    page->engine->stop(page);
    run_wait(page->process);
    close(page->replies);
}

void browser_load(browser *page, const char *path)
{
    page->url = text_format("file://%s", path);
    page->engine->navigate(page);
}

const char *browser_evaluate(browser *page, const char *expression)
{
    const char *probe = file_read(source_path("tests/report/probe.js"), NULL);
    return page->engine->evaluate(page,
                                  text_format("(async () => {%s\nreturn String(await (%s));})()", probe, expression));
}

const char *browser_texts(browser *page, const char *selector)
{
    return browser_evaluate(page, text_format("textsOf(%s)", json_quoted(selector)));
}

void browser_set_width(browser *page, int width)
{
    page->engine->set_width(page, width);
    browser_evaluate(page, text_format("until(() => innerWidth === %d)", width));
}

void browser_set_dark(browser *page, bool dark)
{
    page->engine->set_dark(page, dark);
    browser_evaluate(
        page, text_format("until(() => matchMedia('(prefers-color-scheme: %s)').matches)", dark ? "dark" : "light"));
}

void browser_point(browser *page, pointer_action action, const char *selector, double x, double y)
{
    page->engine->point(page, action,
                        browser_evaluate(page, text_format("reach(%s, %f, %f)", json_quoted(selector), x, y)));
}

void browser_click(browser *page, const char *selector)
{
    browser_point(page, POINTER_CLICK, selector, 0.5, 0.5);
}

void browser_press(browser *page, browser_key key)
{
    page->engine->press(page, key);
}

void browser_type(browser *page, const char *selector, const char *text)
{
    browser_click(page, selector);
    for (; *text; text++) page->engine->type(page, *text);
}
