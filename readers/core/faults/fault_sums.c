/* From the faults of all locations to one CTI_Faults. The result does not depend on which rank read what. */
#include "readers/core/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    long double total;
    uint64_t longest;
    size_t location; /* with the longest */
    bool matters;
} pause_sum;

typedef struct {
    cti_names damage, regions; /* those listed so far. Locations may share a damaged file */
    pause_sum flushing, switched_off;
    cti_silent_calls silent;
} sums;

static void add_pause(pause_sum *sum, uint64_t ticks, size_t location, bool matters)
{
    sum->matters |= matters;
    sum->total += (long double)ticks;
    if (ticks <= sum->longest) return;
    sum->longest = ticks;
    sum->location = location;
}

static int add_location(cti_faults *faults, sums *self, const cti_location_faults *found, size_t location)
{
    CTI_Faults *sum = &faults->sum;
    sum->skipped_leaves += found->repairs.skipped_leaves;
    sum->stray_leaves += found->repairs.stray_leaves;
    sum->open_at_end += found->repairs.open_at_end;
    sum->backward_times += found->repairs.backward_times;
    sum->invalid_values += found->repairs.invalid_values;
    sum->repaired_locations += cti_repair_total(&found->repairs) > 0;
    sum->sampled_locations += found->sampled;
    add_pause(&self->flushing, found->pauses.flushing, location, found->pauses.flushing > 0);
    add_pause(&self->switched_off, found->pauses.switched_off, location, found->switching_off_matters);
    for (size_t i = 0; i < CTI_SENDING_FUNCTIONS; i++) self->silent.calls[i] += found->silent.calls[i];

    size_t index = 0;
    for (size_t i = 0; i < found->regions.count; i++) {
        const CTI_Repaired_region *repaired = &found->regions.items[i];
        CTI_TRY(cti_names_intern(&self->regions, repaired->region, &index));
        if (index == faults->regions.count)
            CTI_TRY(CTI_ARRAY_PUSH(&faults->regions, (CTI_Repaired_region){repaired->region, 0}));
        faults->regions.items[index].time += repaired->time;
        sum->repaired_time += repaired->time;
    }
    if (!found->damage) return CTI_SUCCESS;
    CTI_TRY(cti_names_intern(&self->damage, found->damage, &index));
    return index == faults->damage.count ? CTI_ARRAY_PUSH(&faults->damage, found->damage) : CTI_SUCCESS;
}

static int format_ticks(cti_catalog *catalog, const char **text, long double ticks)
{
    const uint64_t per_second = catalog->metrics.items[0].ticks_per_second;
    if (per_second == 0) return cti_catalog_keep(catalog, text, "%.0Lf ticks", ticks);
    const long double seconds = ticks / (long double)per_second;
    if (seconds >= 100) return cti_catalog_keep(catalog, text, "%.0Lf s", seconds);
    if (seconds >= 0.1L) return cti_catalog_keep(catalog, text, "%.3Lg s", seconds);
    if (seconds >= 1e-4L) return cti_catalog_keep(catalog, text, "%.3Lg ms", seconds * 1e3L);
    return cti_catalog_keep(catalog, text, "%.3Lg us", seconds * 1e6L);
}

static int warn_of_pause(CTI_Reader reader, const pause_sum *pause, const char *event, const char *effect)
{
    if (!pause->matters) return CTI_SUCCESS;
    cti_catalog *catalog = &reader->catalog;
    const CTI_Location *location = &catalog->locations.items[pause->location];
    const char *total = NULL;
    const char *longest = NULL;
    const char *sentence = NULL;
    CTI_TRY(format_ticks(catalog, &total, pause->total));
    CTI_TRY(format_ticks(catalog, &longest, (long double)pause->longest));
    CTI_TRY(cti_catalog_keep(catalog, &sentence, "%s: %s for %s in all, and longest on rank %d (%s). %s",
                             catalog->input.path, event, total, location->rank, longest, effect));
    return CTI_ARRAY_PUSH(&reader->faults.warnings, sentence);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int list_warnings(CTI_Reader reader, const sums *self)
{
    cti_faults *faults = &reader->faults;
    cti_catalog *catalog = &reader->catalog;
    for (size_t i = 0; i < catalog->warnings.count; i++)
        CTI_TRY(CTI_ARRAY_PUSH(&faults->warnings, catalog->warnings.items[i]));
    if (faults->warnings.count > 0) qsort(faults->warnings.items, faults->warnings.count, sizeof(char *), by_text);
    CTI_TRY(warn_of_pause(reader, &self->flushing, "the tracer stopped the program to flush its buffers",
                          "That time is the region " CTI_FLUSH_REGION ", and other ranks may have waited for it. "
                          "A larger buffer avoids it"));
    CTI_TRY(warn_of_pause(reader, &self->switched_off, "measurement was switched off",
                          "Calls and messages from that time are missing, and it is counted in any regions that were "
                          "open"));
    CTI_TRY(cti_describe_missing_sends(catalog, &self->silent, faults->recorded_sends, &faults->sum.missing_sends));
    return faults->sum.missing_sends ? CTI_ARRAY_PUSH(&faults->warnings, faults->sum.missing_sends) : CTI_SUCCESS;
}

static int by_time(const void *left, const void *right)
{
    const CTI_Repaired_region *a = left;
    const CTI_Repaired_region *b = right;
    if (a->time != b->time) return a->time > b->time ? -1 : 1;
    return strcmp(a->region, b->region);
}

static int add_up(CTI_Reader reader, sums *self)
{
    cti_faults *faults = &reader->faults;
    for (size_t location = 0; location < reader->catalog.locations.count; location++) {
        const size_t index = cti_map_get(&faults->by_location, location);
        if (index != CTI_ABSENT) CTI_TRY(add_location(faults, self, &faults->locations.items[index], location));
    }
    if (reader->catalog.damage) CTI_TRY(CTI_ARRAY_PUSH(&faults->damage, reader->catalog.damage));
    if (faults->regions.count > 0)
        qsort(faults->regions.items, faults->regions.count, sizeof(CTI_Repaired_region), by_time);
    return list_warnings(reader, self);
}

int cti_reader_sum_faults(CTI_Reader reader)
{
    cti_faults *faults = &reader->faults;
    faults->sum = (CTI_Faults){0};
    faults->damage.count = faults->warnings.count = faults->regions.count = 0;
    sums self = {0};
    const int status = add_up(reader, &self);
    cti_names_free(&self.damage);
    cti_names_free(&self.regions);
    faults->sum.damage = faults->damage.items;
    faults->sum.damage_count = faults->damage.count;
    faults->sum.warnings = faults->warnings.items;
    faults->sum.warning_count = faults->warnings.count;
    faults->sum.repaired_regions = faults->regions.items;
    faults->sum.repaired_region_count = faults->regions.count;
    return status;
}
