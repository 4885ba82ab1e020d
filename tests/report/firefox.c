/* Firefox, driven through Marionette over loopback. A message is its length, a colon and a JSON array. */
#include "tests/report/engine.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Any free port, no traffic of Firefox's own, and as few processes as will do. */
static const char preferences[] = "user_pref('marionette.port', 0);\n"
                                  "user_pref('network.dns.disabled', true);\n"
                                  "user_pref('network.captive-portal-service.enabled', false);\n"
                                  "user_pref('network.connectivity-service.enabled', false);\n"
                                  "user_pref('network.trr.mode', 5);\n"
                                  "user_pref('services.settings.server', 'data:,#remote-settings-dummy/v1');\n"
                                  "user_pref('datareporting.policy.dataSubmissionEnabled', false);\n"
                                  "user_pref('app.normandy.enabled', false);\n"
                                  "user_pref('browser.region.network.url', '');\n"
                                  "user_pref('browser.newtabpage.enabled', false);\n"
                                  "user_pref('browser.startup.page', 0);\n"
                                  "user_pref('dom.ipc.processPrelaunch.enabled', false);\n"
                                  "user_pref('general.smoothScroll', false);\n";

static const char *receive(browser *page)
{
    const size_t size = strtoul(read_until(page->replies, ':'), NULL, 10);
    char *message = lasting_memory(size + 1);
    cr_assert(recv(page->replies, message, size, MSG_WAITALL) == (ssize_t)size);
    return message;
}

/* Gives the result's value, if that is a string. */
static const char *call(browser *page, const char *name, const char *parameters)
{
    const char *command = text_format("[0,%d,\"%s\",{%s}]", ++page->last_id, name, parameters);
    const char *framed = text_format("%zu:%s", strlen(command), command);
    cr_assert(send(page->commands, framed, strlen(framed), MSG_NOSIGNAL) > 0);
    const char *reply = receive(page);
    const char *success = text_format("[1,%d,null,", page->last_id);
    cr_assert(strncmp(reply, success, strlen(success)) == 0, "%s: %s", name, reply);
    const char *result = reply + strlen(success);
    return json_field(text_format("%.*s", (int)strlen(result) - 1, result), LIST("value"));
}

static const char *evaluate(browser *page, const char *promise)
{
    return call(page, "WebDriver:ExecuteScript",
                text_format("\"script\":%s", json_quoted(text_format("return %s", promise))));
}

/* In the browser's own window, which has the settings. */
static const char *evaluate_outside(browser *page, const char *expression)
{
    call(page, "Marionette:SetContext", "\"value\":\"chrome\"");
    const char *value = evaluate(page, expression);
    call(page, "Marionette:SetContext", "\"value\":\"content\"");
    return value;
}

static void start(browser *page, const char *folder)
{
    file_write_text(text_format("%s/profile/user.js", folder), preferences);
    const int port = open_named_pipe(text_format("%s/port", folder));
    page->process = run_start(
        LIST("sh", "-c", "firefox-esr \"$@\" | sed -un 's/.*Listening on port //p' >port", "firefox-esr", "--headless",
             "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", "profile"),
        (run_options){.folder = folder,
                      .env = LIST(text_format("HOME=%s", folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1",
                                  "MOZ_CRASHREPORTER_DISABLE=1")});
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)strtoul(read_until(port, '\n'), NULL, 10)),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    close(port);
    page->commands = page->replies = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(connect(page->commands, (const struct sockaddr *)&address, sizeof address) == 0);
    receive(page); /* its greeting */
    call(page, "WebDriver:NewSession", "");
}

static void stop(browser *page)
{
    call(page, "Marionette:Quit", "");
}

static void navigate(browser *page)
{
    call(page, "WebDriver:Navigate", text_format("\"url\":%s", json_quoted(page->url)));
}

/* A window cannot be as narrow as a phone, but the page's part of it can. */
static void set_width(browser *page, int width)
{
    evaluate_outside(
        page, text_format("gBrowser.selectedBrowser.style.cssText = 'min-width: %dpx; max-width: %dpx'", width, width));
}

static void set_dark(browser *page, bool dark)
{
    evaluate_outside(
        page, text_format("Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', %d)", !dark));
}

/* Firefox ignores a move to where the mouse already is, so it starts from the corner. */
static void point(browser *page, pointer_action action, const char *position)
{
    const char *device = action == POINTER_TAP ? "touch" : "mouse";
    const char *press = ",{\"type\":\"pointerDown\",\"button\":0},{\"type\":\"pointerUp\",\"button\":0}";
    call(page, "WebDriver:PerformActions",
         text_format("\"actions\":[{\"type\":\"pointer\",\"id\":\"%s\",\"parameters\":{\"pointerType\":\"%s\"},"
                     "\"actions\":[{\"type\":\"pointerMove\",\"x\":0,\"y\":0},{\"type\":\"pointerMove\",%s}%s]}]",
                     device, device, position, action == POINTER_HOVER ? "" : press));
}

static void press_code(browser *page, int code)
{
    call(page, "WebDriver:PerformActions",
         text_format("\"actions\":[{\"type\":\"key\",\"id\":\"keyboard\",\"actions\":["
                     "{\"type\":\"keyDown\",\"value\":\"\\u%04x\"},{\"type\":\"keyUp\",\"value\":\"\\u%04x\"}]}]",
                     code, code));
}

static void press(browser *page, browser_key key)
{
    static const int codes[] = {
        [KEY_TAB] = 0xE004,  [KEY_ENTER] = 0xE006, [KEY_ESCAPE] = 0xE00C, [KEY_END] = 0xE010, [KEY_HOME] = 0xE011,
        [KEY_LEFT] = 0xE012, [KEY_UP] = 0xE013,    [KEY_RIGHT] = 0xE014,  [KEY_DOWN] = 0xE015};
    press_code(page, codes[key]);
}

static void type(browser *page, char character)
{
    press_code(page, character);
}

const browser_engine firefox = {
    .program = "firefox-esr",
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
