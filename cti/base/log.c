#include "cti/base/log.h"

#include "cti/base/settings.h"
#include "cti/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void cti_log(const char *format, ...)
{
    const char *level = cti_setting_get(CTI_SETTING_LOG);
    if (!level || strcmp(level, "debug") != 0) return;
    char line[CTI_ERROR_TEXT_SIZE]; /* written whole, so that ranks' lines do not mix */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "cti[%d]: %s\n", getpid(), line);
}
