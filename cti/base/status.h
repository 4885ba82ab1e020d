/* Failing, and passing a failure up. */
#ifndef CTI_BASE_STATUS_H
#define CTI_BASE_STATUS_H

#include "cti/error.h"

enum { CTI_ERROR_TEXT_SIZE = 2048 };

/* CTI_Error_set, written so that compilers and analysers see which code comes back. */
#define CTI_FAIL(code, ...) ((void)CTI_Error_set(code, __VA_ARGS__), (code))
#define CTI_OUT_OF_MEMORY() CTI_FAIL(CTI_ERR_MEMORY, "out of memory")

#define CTI_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CTI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define CTI_TRY(call)                                           \
    do {                                                        \
        const int tried_ = (call);                              \
        if (CTI_UNLIKELY(tried_ != CTI_SUCCESS)) return tried_; \
    } while (0)

#endif
