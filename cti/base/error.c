#include "cti/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char latest[CTI_ERROR_TEXT_SIZE];
static _Thread_local unsigned count;

unsigned cti_error_count(void)
{
    return count;
}

const char *CTI_Error_message(void)
{
    return latest;
}

const char *CTI_Error_name(int code)
{
#define NAME(name) #name,
    static const char *const names[] = {CTI_ERROR_LIST(NAME)};
#undef NAME
    return code >= 0 && (size_t)code < sizeof names / sizeof *names ? names[code] : "an unknown error code";
}

int CTI_Error_set(int code, const char *format, ...)
{
    char text[sizeof latest]; /* a second buffer, since an argument may point into `latest` */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(latest, text, strlen(text) + 1);
    count++;
    return code;
}
