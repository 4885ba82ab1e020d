#include "cti/coll/algorithms.h"
#include "cti/coll/call.h"
#include "cti/collective.h"

#include <stdio.h>

typedef struct {
    int result;
    char text[CTI_ERROR_TEXT_SIZE];
} outcome;

static int share_first_failure(CTI_Group group, outcome *own)
{
    int64_t first_failed = own->result == CTI_SUCCESS ? group->size : group->rank;
    CTI_TRY(cti_allreduce_min(group, &first_failed));
    if (first_failed == group->size) return CTI_SUCCESS;
    const cti_span span = cti_span_bytes(own, sizeof *own);
    return cti_bcast(group, &span, (int)first_failed);
}

static int agree(CTI_Group group, outcome *own)
{
    CTI_TRY(cti_call_enter(group, &group));
    cti_call_begin(group, CTI_CALL_Agree, CTI_NO_ROOT, CTI_SIZE_VARIES);
    return cti_call_end(group, share_first_failure(group, own));
}

int CTI_Agree(CTI_Group group, int result)
{
    outcome own = {.result = result};
    if (result != CTI_SUCCESS) (void)snprintf(own.text, sizeof own.text, "%s", CTI_Error_message());
    const int status = cti_return(__func__, group, agree(group, &own));

    /* If the group has failed, this rank's own error came first, and says more. */
    return own.result != CTI_SUCCESS ? CTI_FAIL(own.result, "%s", own.text) : status;
}
