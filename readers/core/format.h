/* What each input format implements. Selection, sharing, repairs, windows and merging are common to all. */
#ifndef CTI_READERS_FORMAT_H
#define CTI_READERS_FORMAT_H

#include "readers/core/calls/sink.h"
#include "readers/core/catalog.h"
#include "readers/core/joined_rows.h"

/* What a read asks of a format. */
typedef struct {
    size_t location;
    size_t metric;
    unsigned what;  /* CTI_READ_*. A format may deliver more */
    bool many_open; /* many locations are open at once: pass this to cti_file_open */

    /* The selected metrics after the first, if they are to be read too. A trace passes their values to
     * cti_sink_set_counter. A profile fills a zeroed summary for each, from memory that it keeps. */
    const size_t *other_metrics;
    size_t other_count;
    CTI_Location_summary *others;
} cti_request;

/* From read_profile, open_events and advance, CTI_ERR_FORMAT and CTI_ERR_SYSTEM mean damage: what was delivered is
 * kept, and the error text, which starts with the file's path, goes to the user. Other errors fail the read. */
typedef struct {
    const char *name;
    const char *looks_for; /* for the message when no format finds anything, such as "an OTF2 anchor (*.otf2)" */
    bool defines_regions_by_location; /* so that open does not find them all */

    /* Is not collective, and fills a zeroed catalog, which outlives state. path exists. CTI_ERR_NOT_FOUND
     * says that it holds nothing of this format, and the next is tried. */
    int (*open)(const char *path, CTI_Decoder decoder, cti_catalog *catalog, void **state);
    void (*close)(void *state);

    /* Optional, in place of open. Makes a state that uses the definitions of one that was opened and is never read, and
     * that other threads use too. The catalog is from cti_catalog_borrow. */
    int (*borrow)(const void *original, cti_catalog *catalog, void **state);

    /* About the bytes of a location's data, or 0 if that is not known. */
    uint64_t (*size)(void *state, size_t location);

    /* A profile has this. It fills a zeroed summary, but for `damage` and `unreadable`, from memory that it keeps until
     * the next call. */
    int (*read_profile)(void *state, const cti_request *request, CTI_Location_summary *summary);

    /* A trace has these. advance feeds events to the sink until cti_sink_full or sooner, and sets sink->ended after the
     * last. close_events may follow any call of advance. */
    int (*open_events)(void *state, const cti_request *request, void **events);
    int (*advance)(void *events, cti_sink *sink);
    void (*close_events)(void *events);
} cti_format;

/* They are tried in this order. */
extern const cti_format cti_otf2_format, cti_tau_trace_format, cti_tau_profile_format, cti_cube_format;

#endif
