#include "tests/report/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

enum { PATIENCE_MS = 60 * 1000, LONGEST_MESSAGE = 1 << 20 };

static const char *quoted(const char *text)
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

/* The string at a path of keys, or "". */
static const char *field(const char *message, const char *const path[])
{
    yajl_val root = yajl_tree_parse(message, NULL, 0);
    yajl_val found = yajl_tree_get(root, (const char **)path, yajl_t_string);
    const char *result = text_format("%s", found ? found->u.string : "");
    yajl_tree_free(root);
    return result;
}

static void note_event(browser *page, const char *message)
{
    const char *method = field(message, LIST("method"));
    const char *url = field(message, LIST("params", "request", "url"));
    page->loaded |= strcmp(method, "Page.loadEventFired") == 0;
    bool complains = *url && strcmp(url, page->url) != 0 && strncmp(url, "data:", strlen("data:")) != 0;
    const char *const *unwanted =
        LIST("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded", "Page.javascriptDialogOpening");
    for (; *unwanted; unwanted++) complains |= strcmp(method, *unwanted) == 0;
    if (complains) page->complaints = text_format("%s%s\n", page->complaints, message);
}

/* Messages end with a zero byte. */
static const char *receive(browser *page)
{
    static char message[LONGEST_MESSAGE];
    size_t size = 0;
    do {
        struct pollfd wait = {.fd = page->replies, .events = POLLIN};
        cr_assert(size < sizeof message && poll(&wait, 1, PATIENCE_MS) == 1 &&
                      read(page->replies, &message[size], 1) == 1,
                  "no answer from Chromium");
    } while (message[size++]);
    note_event(page, message);
    return message;
}

static const char *call(browser *page, const char *method, const char *parameters)
{
    const char *opening = text_format("{\"id\":%d,", ++page->last_id);
    const char *session = page->session ? text_format("\"sessionId\":\"%s\",", page->session) : "";
    const char *command = text_format("%s%s\"method\":\"%s\",\"params\":{%s}}", opening, session, method, parameters);
    cr_assert(write(page->commands, command, strlen(command) + 1) > 0);
    for (;;) {
        const char *message = receive(page);
        if (strncmp(message, opening, strlen(opening)) != 0) continue;
        cr_assert(!*field(message, LIST("error", "message")), "%s: %s", command, message);
        return message;
    }
}

static int make_pipe(const char *path)
{
    cr_assert(mkfifo(path, 0600) == 0);
    return open(path, O_RDWR | O_CLOEXEC);
}

browser browser_open(void)
{
    if (!program_installed("chromium")) cr_skip_test("chromium is not installed");
    const char *folder = scratch_folder();
    browser page = {.commands = make_pipe(text_format("%s/commands", folder)),
                    .replies = make_pipe(text_format("%s/replies", folder)),
                    .url = "",
                    .complaints = ""};
    const char *const *command =
        LIST("sh", "-c", "exec chromium \"$@\" 3<commands 4>replies", "chromium", "--headless", "--disable-gpu",
             "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
             "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe",
             "--window-size=1280,900", text_format("--user-data-dir=%s/profile", folder));
    page.process =
        run_start(list_join(command, geteuid() == 0 ? LIST("--no-sandbox") : NULL), (run_options){.folder = folder});

    const char *target =
        field(call(&page, "Target.createTarget", "\"url\":\"about:blank\""), LIST("result", "targetId"));
    page.session =
        field(call(&page, "Target.attachToTarget", text_format("\"targetId\":\"%s\",\"flatten\":true", target)),
              LIST("result", "sessionId"));
    for (const char *const *domain = LIST("Page", "Runtime", "Log", "Network"); *domain; domain++)
        call(&page, text_format("%s.enable", *domain), "");
    browser_evaluate(&page, "0"); /* so that the blank page's events come before any of a report's */
    return page;
}

void browser_close(browser *page)
{
    close(page->commands); /* which tells Chromium to end */
    run_wait(page->process);
    close(page->replies);
}

void browser_load(browser *page, const char *path)
{
    page->url = text_format("file://%s", path);
    page->loaded = false;
    call(page, "Page.navigate", text_format("\"url\":%s", quoted(page->url)));
    while (!page->loaded) receive(page);
}

const char *browser_evaluate(browser *page, const char *expression)
{
    const char *as_text = text_format("String(%s)", expression);
    const char *reply = call(page, "Runtime.evaluate", text_format("\"expression\":%s", quoted(as_text)));
    cr_assert(!*field(reply, LIST("result", "exceptionDetails", "text")), "%s: %s", expression, reply);
    return field(reply, LIST("result", "result", "value"));
}

const char *browser_texts(browser *page, const char *selector)
{
    return browser_evaluate(page, text_format("[...document.querySelectorAll(%s)]"
                                              ".map((each) => each.textContent.replace(/\\s+/g, ' ') + '|').join('')",
                                              quoted(selector)));
}

static void use_mouse(browser *page, const char *selector, const char *const events[])
{
    const char *point =
        browser_evaluate(page, text_format("((target) => { target.scrollIntoView({block: 'center'});"
                                           "const box = target.getBoundingClientRect();"
                                           "return `\"x\":${box.x + box.width / 2},\"y\":${box.y + box.height / 2}`;"
                                           "})(document.querySelector(%s))",
                                           quoted(selector)));
    for (; *events; events++) call(page, "Input.dispatchMouseEvent", text_format("%s,%s", point, *events));
}

void browser_hover(browser *page, const char *selector)
{
    use_mouse(page, selector, LIST("\"type\":\"mouseMoved\""));
}

void browser_click(browser *page, const char *selector)
{
    use_mouse(page, selector,
              LIST("\"type\":\"mousePressed\",\"button\":\"left\",\"clickCount\":1",
                   "\"type\":\"mouseReleased\",\"button\":\"left\",\"clickCount\":1"));
}

void browser_type(browser *page, const char *selector, const char *text)
{
    browser_click(page, selector);
    call(page, "Input.insertText", text_format("\"text\":%s", quoted(text)));
}
