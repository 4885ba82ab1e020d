/* What was read, and how it went over time. */
#include "tools/report/report.h"

#include "tools/cli/faults.h"
#include "tools/cli/shared.h"

enum { MOST_DAMAGE = 10 };

static void write_choice(Data *data, const char *option, const char *value)
{
    char text[160];
    if (!value) return;
    (void)snprintf(text, sizeof text, "%s %s", option, value);
    data_text(data, NULL, text);
}

static void write_selection(Data *data)
{
    data_array(data, "selection");
    write_choice(data, "locations", shared->locations);
    for (unsigned kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (shared->kinds >> kind & 1) write_choice(data, "kind", kind_names[kind]);
    write_choice(data, "from", shared->from.text);
    write_choice(data, "to", shared->to.text);
    if (filter_is_set(&shared->filter)) data_text(data, NULL, "regions filtered by name");
    data_array_end(data);
}

static void write_kinds(Data *data, const Report *report)
{
    size_t counts[CTI_LOCATION_KIND_COUNT] = {0};
    for (size_t i = 0; i < CTI_Classes_location_count(report->classes); i++)
        counts[input_location(report->input, CTI_Classes_location(report->classes, i)->location)->kind]++;
    data_object(data, "kinds");
    for (size_t kind = 0; kind < CTI_LOCATION_KIND_COUNT; kind++)
        if (counts[kind]) data_count(data, kind_names[kind], counts[kind]);
    data_object_end(data);
}

void write_input(Data *data, const Report *report)
{
    const Input *input = report->input;
    data_object(data, "input");
    data_name(data, "path", input->path);
    data_name(data, "summary", input->about->summary);
    data_name(data, "producer", input->about->producer);
    data_name(data, "metric", input->metric->name);
    data_count(data, "ticks_per_second", input->scale.ticks_per_second);
    data_count(data, "clock", input->clock.ticks_per_second);
    data_text(data, "unit", shared->unit == UNIT_DEFAULT ? "" : unit_names[shared->unit]);
    write_selection(data);
    write_kinds(data, report);
    data_text(data, "repairs", faults_describe_repairs(input->faults).text);
    data_count(data, "damaged_files", input->faults->damage_count);
    data_array(data, "damage");
    for (size_t i = 0; i < cti_size_min(input->faults->damage_count, MOST_DAMAGE); i++)
        data_name(data, NULL, input->faults->damage[i]);
    data_array_end(data);
    data_object_end(data);
}

void write_timeline(Data *data, const Report *report)
{
    const Timeline *timeline = &report->timeline;
    const size_t count = timeline_interval_count(timeline);
    if (count == 0) {
        data_null(data, "timeline");
        return;
    }
    data_object(data, "timeline");
    data_array(data, "edges");
    for (size_t i = 0; i <= count; i++) {
        const cti_int128 since_start = (cti_int128)timeline_edge(timeline, i) - report->input->about->start;
        data_real(data, NULL, (double)since_start, DIGITS_FOR_AXIS);
    }
    data_array_end(data);
    data_array(data, "classes");
    for (CTI_Class time_class = 0; time_class < CTI_CLASS_COUNT; time_class++) {
        data_array(data, NULL);
        for (size_t i = 0; i < count; i++)
            data_real(data, NULL, timeline_occupancy(timeline, i, time_class), DIGITS_FOR_TEXT);
        data_array_end(data);
    }
    data_array_end(data);
    data_object_end(data);
}
