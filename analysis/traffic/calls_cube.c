/* Score-P's profiles have the bytes of each call path as metrics, but do not count messages. */
#include "analysis/flat/flat.h"
#include "analysis/traffic/calls.h"

#include <stdlib.h>
#include <string.h>

typedef enum { BYTES_SENT, BYTES_RECEIVED, BYTES_PUT, BYTES_GET, BYTE_METRIC_COUNT } ByteMetric;

static const char *const metric_names[BYTE_METRIC_COUNT] = {"bytes_sent", "bytes_received", "bytes_put", "bytes_get"};

typedef struct {
    PathTree *tree;
    Run *run;
    ByteMetric metric;
    CTI_ARRAY(size_t) nodes; /* by row of the location's tree; TRIE_ROOT for one that leads to no traffic */
} Reading;

/* Score-P counts copies between hosts and devices as puts and gets too. */
static bool moves_device_memory(const Run *run, size_t location, size_t region)
{
    static const char *const paradigms[] = {"cuda", "hip", "opencl", "openacc"};
    const CTI_Region *about = NULL;
    if (run_location(run, location)->kind == CTI_LOCATION_GPU) return true;
    if (CTI_Reader_region(run->reader, region, &about) != CTI_SUCCESS) return false;
    for (size_t i = 0; i < CTI_LENGTH(paradigms); i++)
        if (strcmp(about->paradigm, paradigms[i]) == 0) return true;
    return false;
}

static TrafficType type_of(const Reading *reading, size_t location, size_t region)
{
    if (reading->metric >= BYTES_PUT)
        return moves_device_memory(reading->run, location, region) ? TRAFFIC_COPY : TRAFFIC_ONE_SIDED;
    return run_class(reading->run, location, region) == CTI_CLASS_COLLECTIVE ? TRAFFIC_COLLECTIVE
                                                                             : TRAFFIC_POINT_TO_POINT;
}

static int add_row(Reading *reading, size_t location, const CTI_Tree_row *row, size_t *node)
{
    *node = row->parent == SIZE_MAX ? FIRST_KIND_ROOT + run_location(reading->run, location)->kind
                                    : reading->nodes.items[row->parent];
    CTI_TRY(pathtree_descend(reading->tree, node, (uint32_t)row->region));
    const TrafficType type = type_of(reading, location, row->region);
    TrafficSum *sum = &((PathTraffic *)pathtree_value(reading->tree, *node))->by_type[type];
    if (reading->metric != BYTES_RECEIVED)
        sum->bytes += amount_from_reader(row->exclusive).whole;
    else if (type == TRAFFIC_COLLECTIVE) /* messages count where they are sent */
        sum->received += amount_from_reader(row->exclusive).whole;
    return CTI_SUCCESS;
}

static int read_location(Reading *reading, size_t location)
{
    const CTI_Location_summary *summary = NULL;
    CTI_TRY(CTI_Reader_read(reading->run->reader, location, CTI_READ_PROFILE, NULL, NULL, &summary));
    CTI_TRY(run_learn_regions(reading->run));
    CTI_TRY(CTI_ARRAY_RESERVE(&reading->nodes, summary->tree_count));
    const CTI_Tree_row *rows = summary->tree;
    size_t *nodes = reading->nodes.items;

    /* At first, any other value than TRIE_ROOT only marks a row. */
    for (size_t i = 0; i < summary->tree_count; i++) nodes[i] = rows[i].exclusive > 0;
    for (size_t i = summary->tree_count; i-- > 0;)
        if (nodes[i] != TRIE_ROOT && rows[i].parent != SIZE_MAX) nodes[rows[i].parent] = nodes[i];
    for (size_t i = 0; i < summary->tree_count; i++)
        if (nodes[i] != TRIE_ROOT) CTI_TRY(add_row(reading, location, &rows[i], &nodes[i]));
    return CTI_SUCCESS;
}

static int read_metrics(Reading *reading)
{
    const Run *run = reading->run;
    for (size_t index = 0; index < run->input->metric_count; index++) {
        const CTI_Metric *metric = NULL;
        CTI_TRY(CTI_Reader_metric(run->reader, index, &metric));
        for (reading->metric = 0; reading->metric < BYTE_METRIC_COUNT; reading->metric++) {
            if (strcmp(metric->name, metric_names[reading->metric]) != 0) continue;
            CTI_TRY(CTI_Reader_select_metric(run->reader, metric->name));
            for (size_t i = 0; i < run->share_count; i++) CTI_TRY(read_location(reading, run->share[i]));
        }
    }
    return CTI_SUCCESS;
}

/* Writes the text that selects the present metrics and ratios again. */
static int write_selection(const CTI_Input *input, cti_writer *out)
{
    for (size_t i = 0; i < input->measure_count; i++) {
        cti_write(out, input->measures[i].name, strlen(input->measures[i].name));
        cti_write(out, i + 1 < input->measure_count ? "," : "", 1);
    }
    return out->status;
}

int calls_add_cube_profile(PathTree *tree, Run *run)
{
    Reading reading = {tree, .run = run};
    cti_writer selection = {0};
    int result = write_selection(run->input, &selection);
    if (result == CTI_SUCCESS) result = read_metrics(&reading);
    const int restored = selection.status == CTI_SUCCESS ? CTI_Reader_select_metric(run->reader, selection.bytes.items)
                                                         : selection.status;
    free(reading.nodes.items);
    free(selection.bytes.items);
    return result == CTI_SUCCESS ? restored : result;
}
