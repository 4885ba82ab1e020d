#include "analysis/waits/tables/notes.h"

#include <string.h>

/* Whether there are such calls, and none holds a record. */
static bool lacks_records(const Counts *counts, CallKind kind)
{
    return counts->has_calls[kind] && !counts->has_records[kind];
}

static const char *message_gap(const Counts *counts, Pattern pattern)
{
    const bool posts = counts->receives_posted || lacks_records(counts, CALL_IRECV);
    if (posts && !counts->receives_completed && (counts->has_calls[CALL_WAIT] || counts->has_calls[CALL_TEST]))
        return "it does not record the completion of non-blocking receives";
    if (lacks_records(counts, CALL_RECV) || lacks_records(counts, CALL_SEND))
        return "its sending or receiving calls hold no message records";
    if (lacks_records(counts, CALL_SENDRECV)) return "its MPI_Sendrecv calls hold no message records";
    if (pattern == LATE_SENDER) return NULL;
    if (counts->receives_never_posted) return "it does not record when non-blocking receives were posted";
    if (counts->sends_started && !counts->sends_completed && counts->has_calls[CALL_WAIT])
        return "it does not record the completion of non-blocking sends";
    return NULL;
}

/* Whether they take 1% of the time. */
static bool probes_matter(const WaitSource *source)
{
    cti_uint128 time = 0;
    TALLY_EACH(row, &source->results.tallies[TALLY_MPI]) time += row->key.second == CALL_PROBE ? row->time : 0;
    return time && 100 * time >= source_total_time(source);
}

const char *pattern_gap(const WaitSource *source, Pattern pattern)
{
    const Counts *counts = &source->results.counts;
    if (pattern == WAIT_AT_OMP_BARRIER)
        return counts->has_calls[CALL_OMP_BARRIER] && !counts->teams ? "it does not record thread teams" : NULL;
    if (pattern == LATE_SENDER && probes_matter(source)) return "MPI_Probe does not record which message it waits for";
    if (source->trace.processes.list.count < 2) return NULL;
    if (pattern == LATE_SENDER || pattern == LATE_RECEIVER) return message_gap(counts, pattern);
    const bool lacks = lacks_records(counts, (CallKind)(CALL_COLLECTIVE + (int)pattern));
    return lacks ? "its collective calls hold no records" : NULL;
}

cti_uint128 pattern_time(const WaitSource *source, Pattern pattern)
{
    cti_uint128 time = 0;
    TALLY_EACH(row, &source->results.tallies[TALLY_WAITS])
    time += pattern_in(row->key.first) == pattern ? row->time : 0;
    return time;
}

static void note(const Run *run, const char *topic, const char *text)
{
    run_note(run, topic, run->count > 1 ? run_format(run, "%s: %s", run->input->path, text) : text);
}

/* One note for each reason. */
static void note_gaps(const WaitSource *source)
{
    const Run *run = source->trace.run;
    const char *gaps[PATTERN_COUNT];
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) gaps[pattern] = pattern_gap(source, pattern);
    for (Pattern first = 0; first < PATTERN_COUNT; first++) {
        if (!gaps[first]) continue;
        const char *names = pattern_name(first);
        for (Pattern other = first + 1; other < PATTERN_COUNT; other++) {
            if (!gaps[other] || strcmp(gaps[other], gaps[first]) != 0) continue;
            names = run_format(run, "%s, %s", names, pattern_name(other));
            gaps[other] = NULL;
        }
        note(run, "coverage",
             run_format(run, "this trace cannot show all waits of %s, because %s; what is missing is unknown, not zero",
                        names, gaps[first]));
    }
}

static void note_count(const Run *run, uint64_t count, const char *noun, const char *rest)
{
    if (count) note(run, "matching", run_format(run, "%s %s", counted(count, noun).text, rest));
}

static void note_matching(const WaitSource *source)
{
    const Run *run = source->trace.run;
    const Counts *counts = &source->results.counts;
    if (counts->unmatched_sends || counts->unmatched_receives)
        note(run, "matching",
             run_format(run, "%s and %s could not be matched%s", counted(counts->unmatched_sends, "send").text,
                        counted(counts->unmatched_receives, "receive").text,
                        source->wanted.waits ? ", so any waiting for them is left out" : ""));
    note_count(run, counts->abandoned, "operation",
               "stayed pending for so long that matching gave up, to bound its memory");
    if (!source->wanted.waits) return;
    note_count(run, counts->incomplete_collectives, "collective",
               "could not be matched on every member, so the waits in them may be too short");
    note_count(run, counts->mismatched_collectives, "collective",
               "could not be matched, as members differ in operation or root, and any waiting in them is left out");
    note_count(run, counts->skipped_collectives, "collective call",
               "on inter-communicators or undefined ones could not be matched, and any waiting in them is left out");
}

static void note_clocks(const WaitSource *source)
{
    const Run *run = source->trace.run;
    const Clocks *clocks = &source->trace.clocks;
    size_t furthest = 0;
    size_t shifted = 0;
    for (size_t i = 0; i < clocks->offsets.count; i++) {
        shifted += clocks->offsets.items[i] > 0;
        if (clocks->offsets.items[i] > clocks->offsets.items[furthest]) furthest = i;
    }
    if (shifted)
        note(run, "clocks",
             run_format(run, "the ranks' clocks disagree, so they were aligned: %s shifted by up to %s (rank %d)",
                        counted(shifted, "rank").text,
                        number_readable(cell_ticks(clocks->offsets.items[furthest]), AS_AMOUNT, run->clock).text,
                        source->trace.processes.list.items[furthest].rank));
    if (source->results.counts.violations)
        note(run, "clocks",
             run_format(run, "%s%s: a message or collective ends before its partner begins%s",
                        counted(source->results.counts.violations, "clock violation").text, shifted ? " left" : "",
                        source->wanted.waits ? "; no wait is taken to outlast its call" : ""));
}

static void note_selection(const WaitSource *source)
{
    const Run *run = source->trace.run;
    const size_t others = source->trace.processes.threads.count - run->selected[CTI_LOCATION_CPU];
    if (others)
        note(run, "selection",
             run_format(run, "the selection leaves out %s; the whole trace was read to match messages and collectives",
                        counted(others, "CPU location").text));
}

void add_wait_notes(const Run *run)
{
    WaitSource *source = source_of(run);
    if (source->has_noted || !run->input->has_records) return;
    source->has_noted = true;
    note_clocks(source);
    if (source->wanted.matching) note_matching(source);
    if (!source->wanted.waits) return;
    note_selection(source);
    note_gaps(source);
}
