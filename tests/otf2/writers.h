/* The parts of generate_trace. */
#ifndef TESTS_OTF2_WRITERS_H
#define TESTS_OTF2_WRITERS_H

#include "tests/otf2/generate.h"

#include <otf2/otf2.h>

enum { ATTRIBUTE_ADDRESS, ATTRIBUTE_SIZE, ATTRIBUTE_FLAGS, ATTRIBUTE_RESULT, ATTRIBUTE_COUNT };

/* Aborts unless it is OTF2_SUCCESS. */
void must(OTF2_ErrorCode code);

/* Starts folder/traces.otf2. */
OTF2_Archive *start_archive(const char *folder, size_t event_chunk_size, size_t definition_chunk_size);

/* The id by which a location's events name a global id, of which there are `count`. */
uint32_t local_id(const trace_shape *shape, size_t location, uint32_t id, uint32_t count);

/* Returns the last time. */
uint64_t write_events(OTF2_EvtWriter *writer, const trace_shape *shape, size_t location);

/* One event of each kind that write_events does not write itself, with `value` in its wider fields. */
void write_other_kinds(OTF2_EvtWriter *writer, uint64_t time, uint64_t value);

/* Rewrites an event or local definition file in big-endian order. */
void make_big_endian(const char *path, size_t chunk_size, bool holds_events);

#endif
