/* Locations as text: by name for programs, and by rank and thread for people. */
#include "analysis/pass/run.h"
#include "cti/timers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int64_t rank, number;
    const char *noun; /* NULL for the only thread of its rank */
} Place;

static Place place_of(const Run *run, uint64_t index)
{
    static const char *const nouns[CTI_LOCATION_KIND_COUNT] = {"thread", "GPU", "metric", "other"};
    if (run->round)
        return (Place){CTI_LOCATION_RANK(index), CTI_LOCATION_THREAD(index),
                       CTI_LOCATION_THREAD(index) ? nouns[0] : NULL};
    const CTI_Location *location = run_location(run, index);
    const bool alone =
        is_main_thread(location) && cti_map_get(&run->threaded_ranks, (uint64_t)location->rank) == CTI_ABSENT;
    return (Place){location->rank, location->number_in_process, alone ? NULL : nouns[location->kind]};
}

Cell cell_location(const Run *run, uint64_t location)
{
    if (!run->round) return cell_named(run_location(run, location)->name, location);
    const Place place = place_of(run, location);
    return cell_named(place.noun ? run_format(run, "%" PRId64 ".%" PRId64, place.rank, place.number)
                                 : run_format(run, "%" PRId64, place.rank),
                      location);
}

Cell cell_rank(const Run *run, uint64_t location)
{
    return cell_integer(place_of(run, location).rank);
}

/* The places differ in rank or in number, or not at all. */
static Number label_span(Place first, Place last)
{
    Number label;
    const size_t size = sizeof label.text;
    size_t used = (size_t)snprintf(label.text, size, "rank %" PRId64, first.rank);
    if (last.rank != first.rank) used += (size_t)snprintf(label.text + used, size - used, "-%" PRId64, last.rank);
    if (first.noun) used += (size_t)snprintf(label.text + used, size - used, " %s %" PRId64, first.noun, first.number);
    if (last.number != first.number) (void)snprintf(label.text + used, size - used, "-%" PRId64, last.number);
    return label;
}

const char *run_label(const Run *run, uint64_t location)
{
    const Place place = place_of(run, location);
    return run_keep(run, label_span(place, place).text);
}

Cell cell_label(const Run *run, uint64_t location)
{
    return cell_text(run_label(run, location));
}

static void write_names(FILE *out, const Run *run, const CTI_Id_range ranges[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s", i ? "," : "", cell_location(run, ranges[i].first).text);
        if (ranges[i].last != ranges[i].first) fprintf(out, "-%s", cell_location(run, ranges[i].last).text);
    }
}

static bool continues(Place first, Place last, Place next)
{
    const bool next_rank = next.rank == last.rank + 1 && next.number == first.number && last.number == first.number;
    const bool next_number = next.number == last.number + 1 && next.rank == first.rank && last.rank == first.rank;
    return next.noun == first.noun && (next_rank || next_number);
}

static void write_labels(FILE *out, const Run *run, const CTI_Id_range ranges[], size_t count)
{
    if (!count) return;
    Place first = place_of(run, ranges[0].first);
    Place last = first;
    for (size_t i = 0; i < count; i++) {
        for (uint64_t location = ranges[i].first + (i == 0); location <= ranges[i].last; location++) {
            const Place next = place_of(run, location);
            if (!continues(first, last, next)) {
                fprintf(out, "%s, ", label_span(first, last).text);
                first = next;
            }
            last = next;
        }
    }
    fputs(label_span(first, last).text, out);
}

/* A live job's ranges come over the network and may be of any length, so only their ends are looked at. */
static void write_live_labels(FILE *out, const Run *run, const CTI_Id_range ranges[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Place first = place_of(run, ranges[i].first);
        const Place last = place_of(run, ranges[i].last);
        fputs(i ? ", " : "", out);
        if (first.noun == last.noun && (first.rank == last.rank || !first.noun))
            fputs(label_span(first, last).text, out);
        else
            fprintf(out, "%s to %s", label_span(first, first).text, label_span(last, last).text);
    }
}

typedef void ListWriter(FILE *out, const Run *run, const CTI_Id_range ranges[], size_t count);

static Cell list_members(const Run *run, const CTI_Id_range ranges[], size_t count, ListWriter *write)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out) write(out, run, ranges, count);
    const char *kept = run_keep(run, out && fclose(out) == 0 ? text : NULL);
    free(text);
    return cell_text(kept);
}

Cell cell_members(const Run *run, const CTI_Id_range ranges[], size_t count)
{
    return list_members(run, ranges, count, write_names);
}

Cell cell_member_labels(const Run *run, const CTI_Id_range ranges[], size_t count)
{
    return list_members(run, ranges, count, run->round ? write_live_labels : write_labels);
}
