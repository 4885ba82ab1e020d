/* "runs" and "notes": what was read, what was repaired in it, and what was damaged. */
#include "analysis/pass/analysis.h"

#include <string.h>

static const struct {
    size_t offset;
    const char *noun, *treatment;
} repairs[] = {
    {offsetof(CTI_Faults, skipped_leaves), "call", "closed by an outer leave"},
    {offsetof(CTI_Faults, stray_leaves), "leave", "ignored for want of an enter"},
    {offsetof(CTI_Faults, open_at_end), "call", "left open and closed at the end"},
    {offsetof(CTI_Faults, backward_times), "step", "backwards held at the latest value"},
    {offsetof(CTI_Faults, invalid_values), "impossible value", "read as 0"},
};

static uint64_t count_of(const CTI_Faults *faults, size_t repair)
{
    uint64_t count = 0;
    memcpy(&count, (const char *)faults + repairs[repair].offset, sizeof count);
    return count;
}

uint64_t run_repair_count(const Run *run)
{
    uint64_t total = 0;
    for (size_t i = 0; i < CTI_LENGTH(repairs); i++) total += count_of(run->faults, i);
    return total;
}

void run_note(const Run *run, const char *topic, const char *text)
{
    CTI_Table table = CTI_Analysis_table(run->analysis, "notes");
    if (!table) table = RUN_TABLE(run, "notes", INDEX("run"), TEXT("topic"), TEXT("text"));
    if (text) TABLE_ROW(table, cell_integer(run->index), cell_text(topic), cell_text(run_keep(run, text)));
}

/* Such as "3 faults on 2 locations: 1 leave ... ignored, 2 calls ... closed". */
static const char *describe_repairs(const Run *run)
{
    const CTI_Faults *faults = run->faults;
    const char *text = run_format(run, "%s on %s", counted(run_repair_count(run), "fault").text,
                                  counted(faults->repaired_locations, "location").text);
    const char *separator = ":";
    for (size_t i = 0; i < CTI_LENGTH(repairs); i++) {
        if (!count_of(faults, i)) continue;
        text = run_format(run, "%s%s %s %s", text, separator, counted(count_of(faults, i), repairs[i].noun).text,
                          repairs[i].treatment);
        separator = ",";
    }
    return text;
}

void notes_publish(Run runs[], size_t count)
{
    CTI_Table table = RUN_TABLE(runs, "runs", TEXT("input"), TEXT("input_format"), TEXT("metric"),
                                COUNT("selected_locations"), COUNT("repairs"), FLAG("partial"));
    for (const Run *run = runs; run < runs + count; run++) {
        const CTI_Faults *faults = run->faults;
        TABLE_ROW(table, cell_text(run->input->path), cell_text(run->input->format), cell_text(run->metric->name),
                  cell_integer(run->selected_count), cell_integer(run_repair_count(run)),
                  cell_bool(faults->damage_count));
        for (size_t i = 0; i < faults->damage_count; i++) run_note(run, "damage", faults->damage[i]);
        run_note(run, "repairs", run_repair_count(run) ? describe_repairs(run) : NULL);
    }
}
