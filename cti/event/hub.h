/* The event handles of one group. */
#ifndef CTI_EVENT_HUB_H
#define CTI_EVENT_HUB_H

#include "cti/base/list.h"
#include "cti/event.h"

/* A zeroed one has no handles. */
typedef struct {
    uint32_t active; /* a bit for each event with an active handle */
    cti_list handles[CTI_EVENT_COUNT];
} cti_hub;

int cti_hub_register(cti_hub *hub, CTI_Group group, int event, CTI_Event_callback *callback, void *param,
                     CTI_Event *handle);

/* Stamps info with the time, and calls the active handles of its event. */
void cti_hub_fire(cti_hub *hub, CTI_Event_info *info);

/* Leaves the handles with their owner, to be released. */
void cti_hub_close(cti_hub *hub);

#endif
