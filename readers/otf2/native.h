/* CTI's own decoder of event files. native.c takes any record, one at a time; sprint.c takes the common ones fast. */
#ifndef CTI_READERS_OTF2_NATIVE_H
#define CTI_READERS_OTF2_NATIVE_H

#include "readers/otf2/events.h"
#include "readers/otf2/location_files.h"

/* Beside the CTI_READ_* flags: metric events are wanted, and a record matters to every read. */
enum { CTI_OTF2_READ_COUNTER = 1 << 6, CTI_OTF2_READ_ALWAYS = 1 << 7 };

/* For each first byte, the flags under which its record has to be decoded. */
extern const uint8_t cti_otf2_needed_for[256];

/* A direct-mapped cache from the bytes of an enter to its region's tally. It saves decoding the id, mapping it, and two
 * hash look-ups. A zeroed one is empty. */
typedef struct {
    uint64_t *keys;
    cti_tally **tallies;
    size_t mask;
    size_t evictions;
} cti_otf2_enter_cache;

void cti_otf2_enter_cache_free(cti_otf2_enter_cache *cache);

typedef struct {
    cti_otf2_location_files files;
    cti_otf2_events events;
    unsigned wanted; /* flags */
    uint64_t time;   /* the latest timestamp, as the file has it */
    cti_otf2_enter_cache cache;
} cti_otf2_native;

/* Decodes the bytes at hand for as long as records are plain and need no repair, and stops before any other. The sink
 * must have room for a batch of records and one more. */
void cti_otf2_sprint(cti_otf2_native *self, cti_sink *sink);

/* Tells the sprint that the record at `enter` made the sink's top frame. */
int cti_otf2_learn_enter(cti_otf2_native *self, cti_sink *sink, const unsigned char *enter);

#endif
