#include "readers/otf2/library.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char complaint[256];

__attribute__((format(printf, 6, 0))) static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line,
                                                                     const char *function, OTF2_ErrorCode code,
                                                                     const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function;
    /* An error comes again from each function that it passes through. The first says most. */
    if (code > OTF2_SUCCESS && !*complaint && format) (void)vsnprintf(complaint, sizeof complaint, format, arguments);
    return code;
}

static void take_over_errors(void)
{
    (void)OTF2_Error_RegisterCallback(on_error, NULL);
}

void cti_otf2_library_forgive(void)
{
    *complaint = '\0';
}

int cti_otf2_library_failure(const char *path)
{
    (void)CTI_Error_set(CTI_ERR_FORMAT, "%s: libotf2 cannot read it%s%s", path, *complaint ? ": " : "", complaint);
    cti_otf2_library_forgive();
    return CTI_ERR_FORMAT;
}

void cti_otf2_library_listen(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, take_over_errors);
    cti_otf2_library_forgive();
}

const char *cti_otf2_library_complaint(void)
{
    return complaint;
}

int cti_otf2_library_open(const char *anchor, OTF2_Reader **reader)
{
    cti_otf2_library_listen();
    OTF2_Reader *opened = OTF2_Reader_Open(anchor);
    if (opened && OTF2_Reader_SetSerialCollectiveCallbacks(opened) == OTF2_SUCCESS) {
        *reader = opened;
        return CTI_SUCCESS;
    }
    if (opened) (void)OTF2_Reader_Close(opened);
    return cti_otf2_library_failure(anchor);
}
