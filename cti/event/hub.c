#include "cti/event/hub.h"

#include "cti/base/status.h"
#include "cti/runtime.h"

#include <stdlib.h>

struct CTI_Event_s {
    cti_link link;
    cti_hub *hub; /* NULL once the group is freed */
    CTI_Group group;
    int event;
    CTI_Event_callback *callback;
    void *param;
    bool active;
    bool running;
    bool released; /* by its own callback, so the hub frees it afterwards */
};

static CTI_Event handle_of(cti_link *link)
{
    return CTI_OWNER(link, struct CTI_Event_s, link);
}

static int check(const char *call, CTI_Event handle)
{
    if (!handle) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the handle is null", call);
    if (!handle->hub) return CTI_FAIL(CTI_ERR_STATE, "%s: the handle's group has been freed", call);
    return CTI_SUCCESS;
}

static void set_active(CTI_Event handle, bool active)
{
    cti_hub *hub = handle->hub;
    handle->active = active;
    hub->active &= ~(1U << handle->event);
    for (cti_link *link = hub->handles[handle->event].first; link; link = link->next)
        if (handle_of(link)->active) hub->active |= 1U << handle->event;
}

static void destroy(CTI_Event handle)
{
    if (handle->hub) cti_list_remove(&handle->hub->handles[handle->event], &handle->link);
    free(handle);
}

int cti_hub_register(cti_hub *hub, CTI_Group group, int event, CTI_Event_callback *callback, void *param,
                     CTI_Event *handle)
{
    if (event < 0 || event >= CTI_EVENT_COUNT) return CTI_FAIL(CTI_ERR_ARGUMENT, "there is no event %d", event);
    if (!callback || !handle) return CTI_FAIL(CTI_ERR_ARGUMENT, "the callback or the handle's address is null");
    CTI_Event made = malloc(sizeof *made);
    if (!made) return CTI_OUT_OF_MEMORY();
    *made = (struct CTI_Event_s){.hub = hub, .group = group, .event = event, .callback = callback, .param = param};
    cti_list_append(&hub->handles[event], &made->link);
    *handle = made;
    return CTI_SUCCESS;
}

void cti_hub_fire(cti_hub *hub, CTI_Event_info *info)
{
    info->time = CTI_Time();
    for (CTI_Event handle = handle_of(hub->handles[info->event].first); handle;) {
        if (handle->active) {
            handle->running = true;
            handle->callback(info, handle->param);
            handle->running = false;
        }
        CTI_Event next = handle_of(handle->link.next);
        if (handle->released) destroy(handle);
        handle = next;
    }
}

void cti_hub_close(cti_hub *hub)
{
    for (int event = 0; event < CTI_EVENT_COUNT; event++)
        for (cti_link *link = hub->handles[event].first; link; link = link->next) handle_of(link)->hub = NULL;
    *hub = (cti_hub){0};
}

int CTI_Event_activate(CTI_Event handle)
{
    CTI_TRY(check(__func__, handle));
    set_active(handle, true);
    return CTI_SUCCESS;
}

int CTI_Event_deactivate(CTI_Event handle)
{
    CTI_TRY(check(__func__, handle));
    set_active(handle, false);
    return CTI_SUCCESS;
}

int CTI_Event_release(CTI_Event *handle)
{
    if (!handle || !*handle) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the handle is null", __func__);
    if ((*handle)->hub) set_active(*handle, false);
    if ((*handle)->running)
        (*handle)->released = true;
    else
        destroy(*handle);
    *handle = CTI_EVENT_NULL;
    return CTI_SUCCESS;
}

int CTI_Event_get(CTI_Event handle, CTI_Group *group, int *event)
{
    CTI_TRY(check(__func__, handle));
    if (!group || !event) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an output's address is null", __func__);
    *group = handle->group;
    *event = handle->event;
    return CTI_SUCCESS;
}

int CTI_Event_get_callback(CTI_Event handle, CTI_Event_callback **callback, void **param)
{
    CTI_TRY(check(__func__, handle));
    if (!callback || !param) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: an output's address is null", __func__);
    *callback = handle->callback;
    *param = handle->param;
    return CTI_SUCCESS;
}

int CTI_Event_set_callback(CTI_Event handle, CTI_Event_callback *callback, void *param)
{
    CTI_TRY(check(__func__, handle));
    if (!callback) return CTI_FAIL(CTI_ERR_ARGUMENT, "%s: the callback is null", __func__);
    if (handle->active) return CTI_FAIL(CTI_ERR_STATE, "%s: the handle is active; deactivate it first", __func__);
    handle->callback = callback;
    handle->param = param;
    return CTI_SUCCESS;
}
