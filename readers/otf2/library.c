#include "readers/otf2/library.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local struct {
    OTF2_ErrorCode code;
    char text[256];
} first_error;

__attribute__((format(printf, 6, 0))) static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line,
                                                                     const char *function, OTF2_ErrorCode code,
                                                                     const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function;
    /* libotf2 reports an error again in each function that it returns through. The first report names the cause. */
    if (code <= OTF2_SUCCESS || first_error.code != OTF2_SUCCESS) return code;
    first_error.code = code;
    if (format) (void)vsnprintf(first_error.text, sizeof first_error.text, format, arguments);
    return code;
}

static void register_handler(void)
{
    (void)OTF2_Error_RegisterCallback(on_error, NULL);
}

void cti_otf2_library_clear_error(void)
{
    first_error.code = OTF2_SUCCESS;
    *first_error.text = '\0';
}

int cti_otf2_library_failure(const char *path)
{
    const bool exhausted = first_error.code == OTF2_ERROR_EMFILE || first_error.code == OTF2_ERROR_ENFILE;
    const int status = exhausted ? CTI_ERR_LIMIT : CTI_ERR_FORMAT;
    (void)CTI_Error_set(status, "%s: libotf2 cannot read it: %s (%s)", path,
                        first_error.code ? OTF2_Error_GetDescription(first_error.code) : "no cause given",
                        first_error.text);
    cti_otf2_library_clear_error();
    return status;
}

void cti_otf2_library_capture_errors(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, register_handler);
    cti_otf2_library_clear_error();
}

const char *cti_otf2_library_error(void)
{
    return first_error.text;
}

int cti_otf2_library_open(const char *anchor, OTF2_Reader **reader)
{
    cti_otf2_library_capture_errors();
    OTF2_Reader *opened = OTF2_Reader_Open(anchor);
    if (opened && OTF2_Reader_SetSerialCollectiveCallbacks(opened) == OTF2_SUCCESS) {
        *reader = opened;
        return CTI_SUCCESS;
    }
    if (opened) (void)OTF2_Reader_Close(opened);
    return cti_otf2_library_failure(anchor);
}
