#include "readers/tau/metric.h"

#include <string.h>

/* TAU stores no units. Its clocks are TIME, GET_TIME_OF_DAY, LINUX_TIMERS, CPU_TIME and the like. */
static bool is_time(const char *metric)
{
    return strstr(metric, "TIME") || strstr(metric, "Time") || strcmp(metric, "time") == 0;
}

static size_t default_metric(const cti_names *metrics)
{
    const size_t wall_clock = cti_names_find(metrics, "TIME");
    if (wall_clock != CTI_ABSENT) return wall_clock;
    for (size_t i = 0; i < metrics->texts.count; i++)
        if (is_time(metrics->texts.items[i])) return i;
    return 0;
}

int cti_tau_metric_publish(const char *name, cti_catalog *catalog)
{
    CTI_Metric metric = {.unit = "", .ticks_per_second = is_time(name) ? CTI_TAU_TICKS_PER_SECOND : 0};
    CTI_TRY(cti_catalog_keep_text(catalog, &metric.name, name));
    return CTI_ARRAY_PUSH(&catalog->metrics, metric);
}

int cti_tau_metrics_publish(const cti_names *metrics, cti_catalog *catalog)
{
    const size_t first = default_metric(metrics);
    CTI_TRY(cti_tau_metric_publish(metrics->texts.items[first], catalog));
    for (size_t i = 0; i < metrics->texts.count; i++)
        if (i != first) CTI_TRY(cti_tau_metric_publish(metrics->texts.items[i], catalog));
    return CTI_SUCCESS;
}
