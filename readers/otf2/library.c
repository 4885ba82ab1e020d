#include "readers/otf2/library.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local struct {
    OTF2_ErrorCode code;
    char text[256];
} first_error;

/* How many captures are under way on this thread. Looking ahead starts one inside another. */
static _Thread_local unsigned captures;

/* The host's own calls of libotf2 report their errors as they would without CTI. */
__attribute__((format(printf, 4, 0))) static void print_error(const char *file, uint64_t line, OTF2_ErrorCode code,
                                                              const char *format, va_list arguments)
{
    const char *const kind = code == OTF2_WARNING ? "warning" : code == OTF2_DEPRECATED ? "deprecated" : "error";
    (void)fprintf(stderr, "[OTF2] %s:%" PRIu64 ": %s: ", file, line, kind);
    if (code > OTF2_SUCCESS) (void)fprintf(stderr, "%s: ", OTF2_Error_GetDescription(code));
    if (format) (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

__attribute__((format(printf, 6, 0))) static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line,
                                                                     const char *function, OTF2_ErrorCode code,
                                                                     const char *format, va_list arguments)
{
    (void)data, (void)function;
    if (captures == 0) {
        print_error(file, line, code, format, arguments);
        return code;
    }
    /* libotf2 reports an error again in each function that it returns through. The first report names the cause. */
    if (code <= OTF2_SUCCESS || first_error.code != OTF2_SUCCESS) return code;
    first_error.code = code;
    if (format) (void)vsnprintf(first_error.text, sizeof first_error.text, format, arguments);
    return code;
}

/* libotf2 has one handler for the process. Registering one gives back the former's function but not its data, so a
 * host's handler could not be put back whole. CTI's is therefore registered before main, and the host's replaces it. */
__attribute__((constructor)) static void register_handler(void)
{
    const OTF2_ErrorCallback earlier = OTF2_Error_RegisterCallback(on_error, NULL);
    if (earlier) (void)OTF2_Error_RegisterCallback(earlier, NULL);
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
    if (first_error.code == OTF2_SUCCESS)
        (void)CTI_Error_set(
            status, "%s: libotf2 cannot read it. If the program handles libotf2's errors, it has the cause", path);
    else
        (void)CTI_Error_set(status, "%s: libotf2 cannot read it: %s (%s)", path,
                            OTF2_Error_GetDescription(first_error.code), first_error.text);
    cti_otf2_library_clear_error();
    return status;
}

void cti_otf2_library_begin_capture(void)
{
    captures++;
    cti_otf2_library_clear_error();
}

int cti_otf2_library_end_capture(int status)
{
    captures--;
    return status;
}

const char *cti_otf2_library_error(void)
{
    return first_error.text;
}

int cti_otf2_library_open(const char *anchor, OTF2_Reader **reader)
{
    OTF2_Reader *opened = OTF2_Reader_Open(anchor);
    if (opened && OTF2_Reader_SetSerialCollectiveCallbacks(opened) == OTF2_SUCCESS) {
        *reader = opened;
        return CTI_SUCCESS;
    }
    if (opened) (void)OTF2_Reader_Close(opened);
    return cti_otf2_library_failure(anchor);
}
