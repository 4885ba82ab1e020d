#include "readers/core/calls/other_metrics.h"

#include <stdlib.h>

int cti_other_metrics_init(cti_other_metrics *others, const CTI_Input *input)
{
    for (size_t i = 1; i < input->selected_metric_count; i++) {
        CTI_TRY(CTI_ARRAY_PUSH(others, (cti_other_metric){.is_time = input->selected_metrics[i] == 0}));
        CTI_TRY(cti_stack_init(&others->items[i - 1].stack));
    }
    return CTI_SUCCESS;
}

void cti_other_metrics_free(cti_other_metrics *others)
{
    for (size_t i = 0; i < others->count; i++) cti_stack_free(&others->items[i].stack);
    free(others->items);
}

bool cti_other_metrics_move_to(cti_other_metrics *others, uint64_t time)
{
    bool rising = true;
    for (size_t i = 0; i < others->count; i++) {
        cti_other_metric *other = &others->items[i];
        const uint64_t value = other->is_time ? time : other->counter;
        if (value >= other->value)
            other->value = value;
        else
            rising = false;
    }
    return rising;
}

void cti_other_metrics_move_time(cti_other_metrics *others, uint64_t time)
{
    for (size_t i = 0; i < others->count; i++)
        if (others->items[i].is_time) others->items[i].value = time;
}

int cti_other_metrics_open_call(cti_other_metrics *others, uint32_t region, bool counted)
{
    for (size_t i = 0; i < others->count; i++)
        CTI_TRY(cti_stack_push(&others->items[i].stack, region, others->items[i].value, counted));
    return CTI_SUCCESS;
}

/* A stack is empty outside the selected region, and after a failure to open a call. */
void cti_other_metrics_close_call(cti_other_metrics *others)
{
    for (size_t i = 0; i < others->count; i++) {
        cti_other_metric *other = &others->items[i];
        if (!cti_stack_empty(&other->stack)) (void)cti_call_close(other->stack.top--, other->value);
    }
}

void cti_other_metrics_restart(cti_other_metrics *others)
{
    for (size_t i = 0; i < others->count; i++) cti_stack_restart(&others->items[i].stack, others->items[i].value);
}
