/* Every environment variable that CTI reads as its own, declared once. */
#ifndef CTI_BASE_SETTINGS_H
#define CTI_BASE_SETTINGS_H

#include <stdlib.h>

#define CTI_SETTING_LIST(X)                                                               \
    X(BACKEND, "the backend to use, with no fallback")                                    \
    X(BACKEND_PATH, "folders to search for backend modules first, separated by colons")   \
    X(TRANSPORT, "auto, or ofi to send all of the pmix backend's traffic over libfabric") \
    X(TIMEOUT, "seconds after which any wait fails; unset or 0 waits for ever")           \
    X(QUEUE_LIMIT, "the most bytes of messages that may wait for a receive on one rank")  \
    X(LOG, "debug explains backend and provider choices on standard error")               \
    X(MONITOR, "the connection file of a running `cti monitor`")                          \
    X(SIMD, "the widest datatype kernels to use: portable, avx2 or avx512")

#define CTI_SETTING_ENUMERATOR(name, help) CTI_SETTING_##name,
typedef enum { CTI_SETTING_LIST(CTI_SETTING_ENUMERATOR) } cti_setting;
#undef CTI_SETTING_ENUMERATOR

/* NULL if the variable is unset or empty. */
static inline const char *cti_setting_get(cti_setting setting)
{
#define CTI_SETTING_NAME(name, help) "CTI_" #name,
    static const char *const names[] = {CTI_SETTING_LIST(CTI_SETTING_NAME)};
#undef CTI_SETTING_NAME
    const char *value = getenv(names[setting]);
    return value && *value ? value : NULL;
}

#endif
