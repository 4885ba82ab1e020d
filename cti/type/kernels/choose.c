#include "cti/base/settings.h"
#include "cti/base/status.h"
#include "cti/type/kernels/kernels.h"

#include <string.h>

typedef enum { PORTABLE, AVX2, AVX512, LEVELS } level;

#ifdef __x86_64__
/* These are the features that meson.build gives each file. The compiler's test includes the system's support. */
static const cti_kernels *widest(level cap)
{
    __builtin_cpu_init();
    if (cap < AVX2 || !__builtin_cpu_supports("avx2")) return &cti_portable_kernels;
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi");
    return cap >= AVX512 && has_avx512 ? &cti_avx512_kernels : &cti_avx2_kernels;
}
#else
static const cti_kernels *widest(level cap)
{
    (void)cap;
    return &cti_portable_kernels;
}
#endif

int cti_kernels_choose(const cti_kernels **chosen)
{
    static const char *const names[LEVELS] = {"portable", "avx2", "avx512"};
    const char *setting = cti_setting_get(CTI_SETTING_SIMD);
    level cap = setting ? PORTABLE : AVX512;
    while (setting && cap < LEVELS && strcmp(setting, names[cap]) != 0) cap++;
    if (cap == LEVELS) return CTI_FAIL(CTI_ERR_ARGUMENT, "CTI_SIMD is \"%s\", not portable, avx2 or avx512", setting);
    *chosen = widest(cap);
    return CTI_SUCCESS;
}
