/* Choosing a time window and clock offsets. */
#include "readers/core/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int cti_reader_require_trace(const struct CTI_Reader_s *reader, const char *subject)
{
    const CTI_Input *input = &reader->catalog.input;
    if (input->has_records) return CTI_SUCCESS;
    return CTI_FAIL(CTI_ERR_UNSUPPORTED, "%s: %s a trace, and this has only whole-run totals (%s)", input->path,
                    subject, input->summary);
}

int CTI_Reader_select_window(CTI_Reader reader, uint64_t from, uint64_t to)
{
    CTI_READER_REQUIRE(reader);
    if (from > 0 || to < UINT64_MAX) CTI_TRY(cti_reader_require_trace(reader, "a time window needs"));
    if (from >= to)
        return CTI_FAIL(CTI_ERR_ARGUMENT, "the time window from tick %" PRIu64 " to %" PRIu64 " is empty", from, to);
    reader->catalog.input.from = from;
    reader->catalog.input.to = to;
    return CTI_SUCCESS;
}

int CTI_Reader_select_offsets(CTI_Reader reader, const uint64_t offsets[])
{
    CTI_READER_REQUIRE(reader);
    CTI_Input *input = &reader->catalog.input;
    if (offsets) CTI_TRY(cti_reader_require_trace(reader, "clock offsets need"));
    uint64_t *copy = offsets ? malloc(input->location_count * sizeof *copy) : NULL;
    if (offsets && !copy) return CTI_OUT_OF_MEMORY();
    uint64_t largest = 0;
    for (size_t i = 0; copy && i < input->location_count; i++) {
        copy[i] = offsets[i];
        if (copy[i] > largest) largest = copy[i];
    }
    if (!reader->offsets) reader->declared_end = input->end;
    if (!CTI_CHECKED_ADD(reader->declared_end, largest, &input->end)) input->end = UINT64_MAX;
    free(reader->offsets);
    reader->offsets = copy;
    reader->knows_first_time = false;
    return CTI_SUCCESS;
}

uint64_t cti_reader_add_offset(const struct CTI_Reader_s *reader, size_t location, uint64_t time)
{
    const uint64_t offset = reader->offsets ? reader->offsets[location] : 0;
    return time > UINT64_MAX - offset ? UINT64_MAX : time + offset;
}
