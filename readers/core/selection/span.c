/* Finding the times of a trace's first and last event. */
#include "readers/core/location_reader.h"

#include "cti/collective.h"
#include "cti/reduce.h"

/* The first time is stored inverted, so that one maximum finds both and 0 stands for no event. */
enum { INVERTED_FIRST, LAST, HAS_EVENTS, SPAN_SIZE };

static int add_location(CTI_Reader reader, size_t location, unsigned what, uint64_t span[SPAN_SIZE])
{
    cti_location_reader source;
    int status = cti_location_reader_open(&source, reader, location, what, false);
    while (status == CTI_SUCCESS && source.events) status = cti_location_reader_next(&source);
    if (source.sink.has_times) {
        source.offset = reader->offsets ? reader->offsets[location] : 0;
        const cti_window own = cti_location_reader_span(&source);
        if (~own.first > span[INVERTED_FIRST]) span[INVERTED_FIRST] = ~own.first;
        if (own.last > span[LAST]) span[LAST] = own.last;
        span[HAS_EVENTS] = 1;
    }
    cti_location_reader_close(&source);
    return status;
}

int CTI_Reader_span(CTI_Reader reader, uint64_t *first, uint64_t *last)
{
    CTI_READER_REQUIRE(reader && first);
    if (!last && reader->knows_first_time) {
        *first = reader->first_time;
        return CTI_SUCCESS;
    }
    int rank = 0;
    int ranks = 0;
    CTI_TRY(CTI_Group_rank(reader->group, &rank));
    CTI_TRY(CTI_Group_size(reader->group, &ranks));
    const unsigned what = CTI_READ_AHEAD | (last ? 0 : CTI_READ_FIRST_TIME);
    const size_t count = reader->catalog.input.has_records ? reader->catalog.locations.count : 0;
    uint64_t span[SPAN_SIZE] = {0};
    int status = CTI_SUCCESS;
    for (size_t i = (size_t)rank; i < count && status == CTI_SUCCESS; i += (size_t)ranks)
        status = add_location(reader, i, what, span);
    CTI_TRY(CTI_Agree(reader->group, status));
    CTI_TRY(CTI_Allreduce(reader->group, span, span, SPAN_SIZE, CTI_UINT64, CTI_MAX));
    *first = span[HAS_EVENTS] ? ~span[INVERTED_FIRST] : 0;
    if (last) *last = span[LAST];
    reader->first_time = *first;
    reader->knows_first_time = true;
    return CTI_SUCCESS;
}
