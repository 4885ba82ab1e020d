/* The selected metrics after the first, on one location of a trace. Each has a stack that follows the sink's own. */
#ifndef CTI_READERS_OTHER_METRICS_H
#define CTI_READERS_OTHER_METRICS_H

#include "readers/core/calls/stack.h"

typedef struct {
    bool is_time;
    uint64_t counter; /* the format sets it before each enter or leave */
    uint64_t value;   /* at the latest enter or leave */
    cti_stack stack;
} cti_other_metric;

/* A zeroed one has none. */
typedef CTI_ARRAY(cti_other_metric) cti_other_metrics;

/* cti_other_metrics_free ends them, whatever the result. */
int cti_other_metrics_init(cti_other_metrics *others, const CTI_Input *input);
void cti_other_metrics_free(cti_other_metrics *others);

/* Brings the values to an event. False if a counter has gone back, and is held. */
bool cti_other_metrics_move_to(cti_other_metrics *others, uint64_t time);

/* Brings only time to the edge of a window, where no counter is recorded. */
void cti_other_metrics_move_time(cti_other_metrics *others, uint64_t time);

int cti_other_metrics_open_call(cti_other_metrics *others, uint32_t region, bool counted);
void cti_other_metrics_close_call(cti_other_metrics *others);
void cti_other_metrics_restart(cti_other_metrics *others);

#endif
