/* Counts the puts and gets of CTI's own keys, by standing in for those two functions of PMIx. */
#include "scenario.h"

#include <dlfcn.h>
#include <string.h>

static int puts_made, gets_made;

static void *real(const char *function)
{
    return dlsym(dlopen("libpmix.so.2", RTLD_LAZY | RTLD_NOLOAD), function);
}

static bool is_cti_key(const char *key)
{
    return key && strstr(key, "cti.") == key;
}

int PMIx_Put(unsigned char scope, const char *key, void *value)
{
    if (is_cti_key(key)) puts_made++;
    return ((__typeof__(PMIx_Put) *)real("PMIx_Put"))(scope, key, value);
}

/* A get that fails moves no data. */
int PMIx_Get(const void *process, const char *key, const void *options, size_t count, void *value)
{
    const int status = ((__typeof__(PMIx_Get) *)real("PMIx_Get"))(process, key, options, count, value);
    if (status == 0 && is_cti_key(key)) gets_made++;
    return status;
}

int count_pmix_calls(void)
{
    const int first_puts = puts_made, first_gets = gets_made;
    for (int round = 0; round < 2; round++) {
        must(CTI_Finalize());
        must(CTI_Init(NULL, NULL));
    }
    report("%d puts and %d gets, and then %d and %d", first_puts, first_gets, puts_made - first_puts,
           gets_made - first_gets);
    return CTI_SUCCESS;
}
