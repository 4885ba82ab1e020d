/* CTI's own decoder of event files. native.c takes any record, one at a time; sprint.c takes the common ones fast. */
#ifndef CTI_READERS_OTF2_NATIVE_H
#define CTI_READERS_OTF2_NATIVE_H

#include "readers/otf2/events.h"
#include "readers/otf2/location_files.h"

/* Beside the CTI_READ_* flags: metric events are wanted, and a record that is no event and always matters. */
enum { CTI_OTF2_READ_COUNTER = 1 << 6, CTI_OTF2_READ_ALWAYS = 1 << 7 };

/* For each first byte, the flags under which its record has to be decoded. */
extern const uint8_t cti_otf2_needed_for[256];

/* An enter that has been decoded before, by its very bytes. */
typedef struct {
    uint64_t bytes;
    cti_tally *tally;
} cti_otf2_known_enter;

typedef struct {
    cti_otf2_location_files files;
    cti_otf2_events events;
    unsigned wanted; /* flags */
    uint64_t time;   /* the latest timestamp, as the file has it */

    /* A direct-mapped cache. It saves decoding the id, mapping it, and finding the region and its tally. */
    cti_otf2_known_enter *known;
    size_t known_mask;
    size_t evictions;
} cti_otf2_native;

/* Decodes the bytes at hand for as long as records are plain and need no repair, and stops before any other. */
void cti_otf2_sprint(cti_otf2_native *self, cti_sink *sink);

/* Tells the sprint that the enter record at `record` made the sink's top frame. */
int cti_otf2_learn_enter(cti_otf2_native *self, cti_sink *sink, const unsigned char *record);

#endif
