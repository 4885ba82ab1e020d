/* Events by name. */
#include "cti/base/status.h"
#include "cti/event.h"

#include <string.h>

#define NAME(name) "PERUSE_COMM_" #name,
static const char *const names[] = {CTI_EVENT_LIST(NAME)};
#undef NAME

int CTI_Event_query(const char *name, int *event)
{
    if (!name || !event) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an argument is null", __func__);
    for (int candidate = 0; candidate < CTI_EVENT_COUNT; candidate++) {
        if (strcmp(names[candidate], name) != 0) continue;
        *event = candidate;
        return CTI_SUCCESS;
    }
    return CTI_FAIL(CTI_ERR_NOT_FOUND, "%s: no event is named '%s'", __func__, name);
}

int CTI_Event_name(int event, const char **name)
{
    if (event < 0 || event >= CTI_EVENT_COUNT)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: there is no event %d", __func__, event);
    if (!name) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the output's address is null", __func__);
    *name = names[event];
    return CTI_SUCCESS;
}
