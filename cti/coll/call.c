#include "cti/coll/call.h"

#include "cti/base/checked.h"

#include <stdlib.h>

char *cti_call_scratch(CTI_Group group, size_t size)
{
    cti_endpoint *endpoint = group->endpoint;
    if (size > endpoint->scratch_size || !endpoint->scratch) {
        free(endpoint->scratch);
        endpoint->scratch = malloc(cti_size_max(size, 1));
        endpoint->scratch_size = size;
    }
    return endpoint->scratch;
}

int cti_call_allocate(size_t size, void **memory)
{
    *memory = malloc(cti_size_max(size, 1));
    return *memory ? CTI_SUCCESS : CTI_FAIL(CTI_ERR_MEMORY, "out of memory for %zu bytes", size);
}

int cti_call_end_alloc(CTI_Group group, int status, void *memory, size_t size, void **out, size_t *total)
{
    status = cti_call_end(group, status);
    if (status != CTI_SUCCESS) {
        free(memory);
        return status;
    }
    *out = memory;
    *total = size;
    return CTI_SUCCESS;
}

int cti_span_make_for_all(CTI_Group group, const void *buf, size_t count, CTI_Type type, cti_span *span)
{
    size_t total = 0;
    if (!CTI_CHECKED_MUL(count, group->size, &total))
        return CTI_FAIL(CTI_ERR_LIMIT, "%zu items for each of %d ranks overflow a size", count, group->size);
    return cti_span_make(buf, total, type, span);
}
