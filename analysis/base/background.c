#include "analysis/base/background.h"

#include "cti/base/status.h"
#include "cti/interrupt.h"

#include <locale.h>
#include <string.h>

enum { SECOND = 1000000000, BETWEEN_POLLS = SECOND / 50 };

static locale_t plain_locale;

int background_start(pthread_t *thread, void *(*body)(void *), void *arg)
{
    const int error = pthread_create(thread, NULL, body, arg);
    return error ? CTI_FAIL(CTI_ERR_SYSTEM, "cannot start a thread: %s", strerror(error)) : CTI_SUCCESS;
}

static void make_plain_locale(void)
{
    plain_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static bool is_set(void *flag)
{
    return *(atomic_bool *)flag;
}

void background_enter(atomic_bool *stop)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, make_plain_locale);
    (void)uselocale(plain_locale);
    CTI_Interrupt_set(is_set, stop);
}

struct timespec background_deadline(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    const long nanoseconds = now.tv_nsec + BETWEEN_POLLS;
    return (struct timespec){now.tv_sec + nanoseconds / SECOND, nanoseconds % SECOND};
}
