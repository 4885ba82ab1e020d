#include "readers/otf2/library.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local struct {
    OTF2_ErrorCode code;
    char text[256];
} complaint;

__attribute__((format(printf, 6, 0))) static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line,
                                                                     const char *function, OTF2_ErrorCode code,
                                                                     const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function;
    /* An error comes again from each function that it passes through. The first says most. */
    if (code <= OTF2_SUCCESS || complaint.code != OTF2_SUCCESS) return code;
    complaint.code = code;
    if (format) (void)vsnprintf(complaint.text, sizeof complaint.text, format, arguments);
    return code;
}

static void take_over_errors(void)
{
    (void)OTF2_Error_RegisterCallback(on_error, NULL);
}

void cti_otf2_library_forgive(void)
{
    complaint.code = OTF2_SUCCESS;
    *complaint.text = '\0';
}

int cti_otf2_library_failure(const char *path)
{
    const bool exhausted = complaint.code == OTF2_ERROR_EMFILE || complaint.code == OTF2_ERROR_ENFILE;
    const int status = exhausted ? CTI_ERR_LIMIT : CTI_ERR_FORMAT;
    (void)CTI_Error_set(status, "%s: libotf2 cannot read it: %s (%s)", path,
                        complaint.code ? OTF2_Error_GetDescription(complaint.code) : "no cause given", complaint.text);
    cti_otf2_library_forgive();
    return status;
}

void cti_otf2_library_listen(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, take_over_errors);
    cti_otf2_library_forgive();
}

const char *cti_otf2_library_complaint(void)
{
    return complaint.text;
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
