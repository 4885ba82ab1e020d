/* What reads have found wrong with an input, by location and combined over ranks. */
#ifndef CTI_READERS_FAULTS_H
#define CTI_READERS_FAULTS_H

#include "readers/core/calls/sink.h"
#include "readers/core/faults/missing_sends.h"

typedef CTI_ARRAY(CTI_Repaired_region) cti_repaired_regions;

/* Strings are kept in the catalog. */
typedef struct {
    const char *damage;
    cti_repair_counts repairs;
    cti_repaired_regions regions;
    cti_pauses pauses;
    bool switching_off_matters;
    cti_silent_calls silent;
    bool sampled;
} cti_location_faults;

/* A zeroed one has none. */
typedef struct {
    CTI_ARRAY(cti_location_faults) locations; /* only those with faults, in no order */
    cti_map by_location;
    unsigned recorded_sends; /* see cti_find_silent_calls */

    /* What CTI_Reader_faults hands out. */
    CTI_Faults sum;
    CTI_ARRAY(const char *) damage, warnings;
    cti_repaired_regions regions;
} cti_faults;

/* Notes a format's result for a location. Damage becomes *damage and success; other failures pass through. */
int cti_reader_note_damage(CTI_Reader reader, size_t location, int status, const char **damage);

/* A location may be read several times, and each kind of fault is kept from the read that found most of it. */
int cti_reader_note_faults(CTI_Reader reader, size_t location, const cti_location_faults *found);

/* The same, from a sink that has finished. `kept` is its stack, or the part of its calls that was selected. */
int cti_reader_note_sink(CTI_Reader reader, const cti_sink *sink, const cti_stack *kept);

/* Makes faults.sum from the locations' faults and the catalog's warnings. */
int cti_reader_sum_faults(CTI_Reader reader);

void cti_faults_free(cti_faults *faults);

static inline uint64_t cti_repair_total(const cti_repair_counts *repairs)
{
    return repairs->skipped_leaves + repairs->stray_leaves + repairs->open_at_end + repairs->backward_times +
           repairs->invalid_values;
}

#endif
