/* The tables of every analysis: "runs", "notes" and "findings". */
#include "analysis/pass/analysis.h"

#include <stdlib.h>
#include <string.h>

/* Repairs that touch more than this share of the time make the numbers estimates. */
static const double estimate_share = 0.01;

enum { MOST_REGIONS_NAMED = 3 };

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
    for (size_t i = 0; !run->ignores_repairs && i < CTI_LENGTH(repairs); i++) total += count_of(run->faults, i);
    return total;
}

/* With no pass, there is nothing to weigh the repairs against. */
static bool is_estimated(const Run *run)
{
    return run_repair_count(run) && run->measured &&
           run->faults->repaired_time > estimate_share * (long double)run->measured;
}

Cell cell_estimate(const Run *run, const char *region)
{
    if (run->faults && run->faults->sampled_locations) return cell_text("samples");
    return cell_text(cti_names_find(&run->estimated, region) == CTI_ABSENT ? NULL : "repairs");
}

/* Notes on these topics say what the numbers are, and so belong beside them. */
static bool is_warning(const char *topic)
{
    static const char *const remarks[] = {"estimate", "sampled", "flat", "folded", "phase"};
    for (size_t i = 0; i < CTI_LENGTH(remarks); i++)
        if (strcmp(topic, remarks[i]) == 0) return false;
    return true;
}

void run_note(const Run *run, const char *topic, const char *text)
{
    TABLE_ROW(CTI_Analysis_table(run->analysis, "notes"), cell_integer(run->index), cell_text(topic),
              cell_text(run_keep(run, text)), cell_bool(is_warning(topic)));
}

/* Such as "1.20 ms in solve, main". */
static const char *describe_touched(const Run *run)
{
    const CTI_Faults *faults = run->faults;
    const char *text = run_keep(run, amount_text(run, faults->repaired_time).text);
    for (size_t i = 0; i < cti_size_min(faults->repaired_region_count, MOST_REGIONS_NAMED); i++)
        text =
            run_format(run, "%s%s %s", text, i ? "," : " in", run_short_name(run, faults->repaired_regions[i].region));
    if (faults->repaired_region_count <= MOST_REGIONS_NAMED) return text;
    return run_format(run, "%s and %s", text,
                      counted(faults->repaired_region_count - MOST_REGIONS_NAMED, "more region").text);
}

/* With no pass, the length that the trace declares is good enough to choose a word. */
static bool are_repairs_slight(const Run *run)
{
    if (run->faults->invalid_values) return false;
    if (run->measured) return !is_estimated(run);
    const long double declared = (long double)(run->input->end - run->input->start) * run->selected_count;
    return run->measures_clock && run->faults->repaired_time < estimate_share * declared;
}

static int note_repairs(const Run *run)
{
    const CTI_Faults *faults = run->faults;
    const bool is_slight = are_repairs_slight(run);
    const char *text = run_format(run, "%s: %s %s on %s", run->input->path, is_slight ? "made" : "repaired",
                                  counted(run_repair_count(run), is_slight ? "small repair" : "fault").text,
                                  counted(faults->repaired_locations, "location").text);
    if (faults->repaired_time > 0) text = run_format(run, "%s, touching %s", text, describe_touched(run));
    const char *separator = ":";
    for (size_t i = 0; i < CTI_LENGTH(repairs); i++) {
        if (!count_of(faults, i)) continue;
        text = run_format(run, "%s%s %s %s", text, separator, counted(count_of(faults, i), repairs[i].noun).text,
                          repairs[i].treatment);
        separator = ",";
    }
    if (run->analysis->strict) return CTI_FAIL(CTI_ERR_FORMAT, "--strict forbids repairs: %s", text);
    run_note(run, "repairs", text);
    return CTI_SUCCESS;
}

static int note_estimates(Run *run)
{
    const CTI_Faults *faults = run->faults;
    for (size_t i = 0; i < faults->repaired_region_count; i++)
        CTI_TRY(cti_names_intern(&run->estimated, faults->repaired_regions[i].region, &(size_t){0}));
    const Cell share = cell_real((double)(faults->repaired_time / (long double)run->measured));
    run_note(run, "estimate",
             run_format(run, "These numbers are estimates: repairs touch %s of all that was measured, namely %s",
                        number_readable(share, AS_SHARE, run->scale).text, describe_touched(run)));
    return CTI_SUCCESS;
}

static int note_faults(Run *run)
{
    const CTI_Faults *faults = run->faults;
    for (size_t i = 0; i < faults->damage_count; i++) run_note(run, "damage", faults->damage[i]);
    for (size_t i = 0; i < faults->warning_count; i++) {
        const bool of_sends = faults->missing_sends && strcmp(faults->warnings[i], faults->missing_sends) == 0;
        run_note(run, of_sends ? "incomplete" : "input", faults->warnings[i]);
    }
    if (run_repair_count(run)) CTI_TRY(note_repairs(run));
    if (faults->sampled_locations && !run->ignores_repairs)
        run_note(run, "sampled",
                 run_format(run, "These numbers are sampled: calls and times on %s are estimated from samples",
                            counted(faults->sampled_locations, "location").text));
    return is_estimated(run) ? note_estimates(run) : CTI_SUCCESS;
}

/* Their records do not show on whose behalf they work. */
static void note_phase(const Run *run)
{
    if (run->input->within && run->input->has_records && (run->threaded_ranks.count || run->selected[CTI_LOCATION_GPU]))
        run_note(run, "phase",
                 run_format(run, "Worker threads and GPU streams count only inside their own calls of %s",
                            run_short_name(run, run->input->within)));
}

int notes_publish(Run runs[], size_t count)
{
    (void)RUN_TABLE(runs, "notes", INDEX("run"), TEXT("topic"), TEXT("text"), DISPLAY("warning", CTI_COLUMN_FLAG));
    CTI_Table table =
        RUN_TABLE(runs, "runs", TEXT("input"), TEXT("input_format"), TEXT("metric"), COUNT("selected_locations"),
                  COUNT("repairs"), FLAG("partial"), TIME("duration"), FLAG("estimated"), FLAG("sampled"));
    for (Run *run = runs; run < runs + count; run++) {
        /* The column has the first run's clock. */
        Cell duration = run_duration(run);
        if (duration.kind != CELL_NONE && run->clock.ticks_per_second != runs->clock.ticks_per_second)
            duration = runs->clock.ticks_per_second
                           ? cell_real((double)duration.integer * (double)runs->clock.ticks_per_second /
                                       (double)run->clock.ticks_per_second)
                           : (Cell){0};
        TABLE_ROW(table, cell_text(run->input->path), cell_text(run->input->format), cell_text(run->metric->name),
                  cell_integer(run->selected_count), cell_integer(run_repair_count(run)),
                  cell_bool(run->faults->damage_count), duration, cell_bool(is_estimated(run)),
                  cell_bool(run->faults->sampled_locations));
        CTI_TRY(note_faults(run));
        note_phase(run);
    }
    return CTI_SUCCESS;
}

void run_add_finding(Run *run, Finding finding)
{
    finding.order = run->findings.count;
    if (CTI_ARRAY_PUSH(&run->findings, finding) != CTI_SUCCESS) run->analysis->status = CTI_ERR_MEMORY;
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left;
    const Finding *b = right;
    const int order = ORDER(b->amount.real, a->amount.real);
    return order ? order : ORDER(a->order, b->order);
}

void findings_publish(Run *run)
{
    CTI_Table table =
        RUN_TABLE(run, "findings", TEXT("topic"), TEXT("text"), AMOUNT("amount"), SHARE("share"), TEXT("share_of"),
                  TEXT("kind"), TEXT("region"), LOCATION("location"), TEXT("location_label"));
    if (run->findings.count) qsort(run->findings.items, run->findings.count, sizeof(Finding), compare_findings);
    for (size_t i = 0; i < run->findings.count; i++) {
        const Finding *own = &run->findings.items[i];
        TABLE_ROW(table, cell_text(own->topic), cell_text(run_format(run, "%s.", own->text)), own->amount, own->share,
                  cell_text(own->share_of), cell_text(own->kind), cell_text(own->region), own->location,
                  own->location.text ? cell_label(run, (uint64_t)own->location.integer) : (Cell){0});
    }
}
