#include "tools/cli/notice.h"

#include "cti/base/status.h"
#include "cti/runtime.h"
#include "tools/print/text.h"

#include <stdarg.h>
#include <unistd.h>

enum { FIRST_DRAWN_AFTER_NS = 400000000, REDRAWN_AFTER_NS = 100000000 };

static struct {
    uint64_t start, next_draw;
    bool drawn;
} progress;

static struct {
    WarningReceiver *receive;
    void *arg;
} diverted;

void notice_divert(WarningReceiver *receive, void *arg)
{
    diverted.receive = receive;
    diverted.arg = arg;
}

static void print_line(const char *prefix, const char *text)
{
    progress_end();
    fputs(prefix, stderr);
    text_print(stderr, text, SIZE_MAX);
    fputc('\n', stderr);
}

void notice_warning(const char *format, ...)
{
    char text[CTI_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (diverted.receive)
        diverted.receive(text, diverted.arg);
    else
        print_line("cti: warning: ", text);
}

void notice_error(const char *text)
{
    print_line("cti: ", text);
}

void progress_show(const char *task, double done)
{
    if (diverted.receive || progress.next_draw == UINT64_MAX) return;
    const uint64_t now = CTI_Time();
    if (!progress.start) {
        progress.start = now;
        progress.next_draw = isatty(STDERR_FILENO) ? now + FIRST_DRAWN_AFTER_NS : UINT64_MAX;
    }
    if (now < progress.next_draw || done <= 0 || done > 1) return;
    const double seconds_left = (double)(now - progress.start) / 1e9 * (1 - done) / done;
    fprintf(stderr, "\r%s: %.0f%%, %.0f s left\033[K", task, 100 * done, seconds_left);
    fflush(stderr);
    progress.next_draw = now + REDRAWN_AFTER_NS;
    progress.drawn = true;
}

void progress_erase(void)
{
    if (!progress.drawn) return;
    fputs("\r\033[K", stderr);
    fflush(stderr);
    progress.drawn = false;
}

void progress_end(void)
{
    progress_erase();
    progress.start = progress.next_draw = 0;
}
