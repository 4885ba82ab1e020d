/* An OTF2 event or definition file as a run of records, each checked to lie inside its chunk and the file. */
#ifndef CTI_READERS_OTF2_CHUNKS_H
#define CTI_READERS_OTF2_CHUNKS_H

#include "readers/core/files/file.h"
#include "readers/otf2/files/fields.h"
#include "readers/otf2/files/kinds.h"

typedef struct {
    cti_file file;
    bool holds_events;
    bool big_endian;
    bool has_skipped;
    uint64_t chunk_size;
    uint64_t chunk_end;    /* an offset in the file; 0 before the first chunk */
    uint64_t events;       /* passed so far */
    uint64_t events_due;   /* by the end of this chunk, according to its header */
    uint64_t record_start; /* the offset of the latest record */
} cti_otf2_chunks;

typedef struct {
    uint8_t kind;
    cti_otf2_fields fields; /* they last until the next record is taken */
} cti_otf2_record;

/* cti_file_close(&chunks->file) ends it. */
int cti_otf2_chunks_open(cti_otf2_chunks *chunks, const char *path, uint64_t chunk_size, bool holds_events,
                         bool many_open);

/* Gives the next record. The last is CTI_OTF2_END_OF_FILE, and chunk headers are skipped. */
int cti_otf2_chunks_next(cti_otf2_chunks *chunks, cti_otf2_record *record);

/* The first call goes on with the file's last timestamp, or else with its last chunk. `time` is the latest so far. */
int cti_otf2_chunks_skip_to_end(cti_otf2_chunks *chunks, uint64_t time);

/* Fails with a text that points at the latest record. */
int cti_otf2_chunks_malformed(const cti_otf2_chunks *chunks);

/* Checks that a group holds as many members as it declares, which libotf2 does not. */
int cti_otf2_check_definition(const cti_otf2_chunks *chunks, cti_otf2_record record);

#endif
