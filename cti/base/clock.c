#include "cti/base/clock.h"

#include "cti/runtime.h"

uint64_t CTI_Time(void)
{
    return cti_clock_now();
}
