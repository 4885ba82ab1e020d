/* Chromium, driven through its DevTools protocol over two pipes. Messages end with a zero byte. */
#include "tests/report/engine.h"

#include <string.h>
#include <unistd.h>

static const char *receive(browser *page)
{
    const char *message = read_until(page->replies, '\0');
    const char *method = json_field(message, LIST("method"));
    const char *url = json_field(message, LIST("params", "request", "url"));
    page->loaded |= strcmp(method, "Page.loadEventFired") == 0;
    bool complains = *url && strcmp(url, page->url) != 0 && strncmp(url, "data:", strlen("data:")) != 0;
    const char *const *unwanted =
        LIST("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded", "Page.javascriptDialogOpening");
    for (; *unwanted; unwanted++) complains |= strcmp(method, *unwanted) == 0;
    if (complains) page->complaints = text_format("%s%s\n", page->complaints, message);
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
        cr_assert(!*json_field(message, LIST("error", "message")), "%s: %s", command, message);
        return message;
    }
}

static void start(browser *page, const char *folder)
{
    page->commands = open_named_pipe(text_format("%s/commands", folder));
    page->replies = open_named_pipe(text_format("%s/replies", folder));
    const char *const *command =
        LIST("sh", "-c", "exec chromium \"$@\" 3<commands 4>replies", "chromium", "--headless", "--disable-gpu",
             "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
             "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe",
             "--no-startup-window", text_format("--user-data-dir=%s/profile", folder));
    page->process =
        run_start(list_join(command, geteuid() == 0 ? LIST("--no-sandbox") : NULL), (run_options){.folder = folder});

    const char *target =
        json_field(call(page, "Target.createTarget", "\"url\":\"about:blank\""), LIST("result", "targetId"));
    page->session =
        json_field(call(page, "Target.attachToTarget", text_format("\"targetId\":\"%s\",\"flatten\":true", target)),
                   LIST("result", "sessionId"));
    for (const char *const *domain = LIST("Page", "Runtime", "Log", "Network"); *domain; domain++)
        call(page, text_format("%s.enable", *domain), "");
}

/* Chromium ends when its commands do. */
static void stop(browser *page)
{
    close(page->commands);
}

static void navigate(browser *page)
{
    page->loaded = false;
    call(page, "Page.navigate", text_format("\"url\":%s", json_quoted(page->url)));
    while (!page->loaded) receive(page);
}

static const char *evaluate(browser *page, const char *promise)
{
    const char *reply =
        call(page, "Runtime.evaluate", text_format("\"awaitPromise\":true,\"expression\":%s", json_quoted(promise)));
    cr_assert(!*json_field(reply, LIST("result", "exceptionDetails", "text")), "%s", reply);
    return json_field(reply, LIST("result", "result", "value"));
}

static void set_width(browser *page, int width)
{
    call(page, "Emulation.setDeviceMetricsOverride",
         text_format("\"width\":%d,\"height\":%d,\"deviceScaleFactor\":1,\"mobile\":false", width, PAGE_HEIGHT));
}

static void set_dark(browser *page, bool dark)
{
    call(page, "Emulation.setEmulatedMedia",
         text_format("\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"%s\"}]", dark ? "dark" : "light"));
}

static void point(browser *page, pointer_action action, const char *position)
{
    if (action == POINTER_TAP) {
        call(page, "Input.dispatchTouchEvent", text_format("\"type\":\"touchStart\",\"touchPoints\":[{%s}]", position));
        call(page, "Input.dispatchTouchEvent", "\"type\":\"touchEnd\",\"touchPoints\":[]");
        return;
    }
    call(page, "Input.dispatchMouseEvent", text_format("%s,\"type\":\"mouseMoved\"", position));
    for (const char *const *type = LIST("mousePressed", "mouseReleased"); action == POINTER_CLICK && *type; type++)
        call(page, "Input.dispatchMouseEvent",
             text_format("%s,\"type\":\"%s\",\"button\":\"left\",\"clickCount\":1", position, *type));
}

static void press(browser *page, browser_key key)
{
    static const struct {
        const char *name;
        int code;
    } keys[] = {[KEY_TAB] = {"Tab", 9},     [KEY_ENTER] = {"Enter", 13},      [KEY_ESCAPE] = {"Escape", 27},
                [KEY_END] = {"End", 35},    [KEY_HOME] = {"Home", 36},        [KEY_LEFT] = {"ArrowLeft", 37},
                [KEY_UP] = {"ArrowUp", 38}, [KEY_RIGHT] = {"ArrowRight", 39}, [KEY_DOWN] = {"ArrowDown", 40}};
    for (const char *const *type = LIST("keyDown", "keyUp"); *type; type++)
        call(page, "Input.dispatchKeyEvent",
             text_format("\"type\":\"%s\",\"key\":\"%s\",\"windowsVirtualKeyCode\":%d", *type, keys[key].name,
                         keys[key].code));
}

static void type(browser *page, char character)
{
    call(page, "Input.insertText", text_format("\"text\":\"%c\"", character));
}

const browser_engine chromium = {
    .program = "chromium",
    .start = start,
    .stop = stop,
    .navigate = navigate,
    .evaluate = evaluate,
    .set_width = set_width,
    .set_dark = set_dark,
    .point = point,
    .press = press,
    .type = type,
};
