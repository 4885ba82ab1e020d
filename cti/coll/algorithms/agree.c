#include "cti/coll/algorithms.h"

#include <stdio.h>

typedef struct {
    int result;
    char text[CTI_ERROR_TEXT_SIZE];
} outcome;

static int agree(CTI_Group group, outcome *own)
{
    cti_task task;
    CTI_TRY(cti_call_enter(group, &group));
    CTI_TRY(cti_task_begin(&task, group, cti_signature_of(CTI_CALL_Agree, CTI_NO_ROOT, CTI_SIZE_VARIES), CTI_BLOCKING));
    int64_t first_failed = own->result == CTI_SUCCESS ? group->size : group->rank;
    const int status = cti_allreduce_min(&task, &first_failed);
    const cti_span span = cti_span_bytes(own, sizeof *own);
    if (status == CTI_SUCCESS && first_failed < group->size) cti_bcast(&task, &span, (int)first_failed);
    return cti_task_end(&task, status);
}

int CTI_Agree(CTI_Group group, int result)
{
    outcome own = {.result = result};
    if (result != CTI_SUCCESS) (void)snprintf(own.text, sizeof own.text, "%s", CTI_Error_message());
    const int status = cti_return(__func__, group, agree(group, &own));

    /* If the group has failed, this rank's own error came first, and says more. */
    return own.result != CTI_SUCCESS ? CTI_FAIL(own.result, "%s", own.text) : status;
}
