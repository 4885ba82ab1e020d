#include "cti/interrupt.h"

#include "cti/base/status.h"

/* By thread and not by reader, since opening an input with a selection may already read all of it. */
static _Thread_local struct {
    CTI_Interrupt_check *check;
    void *arg;
} interrupt;

void CTI_Interrupt_set(CTI_Interrupt_check *check, void *arg)
{
    interrupt.check = check;
    interrupt.arg = arg;
}

int CTI_Interrupt_poll(void)
{
    return interrupt.check && interrupt.check(interrupt.arg) ? CTI_FAIL(CTI_ERR_STATE, "interrupted") : CTI_SUCCESS;
}
