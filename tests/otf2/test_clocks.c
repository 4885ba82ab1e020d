/* The times that a trace really spans, and offsets that align its locations. */
#include "tests/otf2/described.h"

#include <inttypes.h>

TestSuite(clocks, .init = start_cti, .fini = end_cti);

static const char *two_ranks(void)
{
    return described((description){LIST("0:>0@500 +1@600 -1@700", "0:", "1:+1@520 -1@800 >0@900")});
}

static const char *span_text(CTI_Reader reader)
{
    uint64_t first = 1;
    uint64_t last = 1;
    uint64_t first_alone = 1;
    ok(CTI_Reader_select_window(reader, 650, 660));
    ok(CTI_Reader_span(reader, &first, &last));
    ok(CTI_Reader_span(reader, &first_alone, NULL));
    cr_assert_eq(first_alone, first);
    return text_format("%" PRIu64 "-%" PRIu64, first, last);
}

Test(clocks, the_span_comes_from_the_events_and_not_the_definitions)
{
    assert_gives(two_ranks(), span_text, "500-900");
    assert_gives(described((description){LIST("0:")}), span_text, "0-0");
}

static const char *times_text(CTI_Reader reader, unsigned what)
{
    const char *text = "";
    for (size_t i = 0; i < location_count(reader); i++) {
        const CTI_Location_summary *summary = NULL;
        ok(CTI_Reader_read(reader, i, what, NULL, NULL, &summary));
        text = text_format("%s%" PRIu64 "-%" PRIu64 " ", text, summary->first_time, summary->last_time);
    }
    return text;
}

static const char *aligned(CTI_Reader reader)
{
    ok(CTI_Reader_select_offsets(reader, (uint64_t[]){1000, 5000, 0}));
    const char *span = span_text(reader);
    ok(CTI_Reader_select_window(reader, 700, 1650));
    return text_format("%s; %s; %s", span, times_text(reader, CTI_READ_PROFILE), record_text(reader, 0, READ_ALL));
}

Test(clocks, offsets_apply_before_the_window)
{
    assert_gives(two_ranks(), aligned, "520-1700; 1500-1650 0-0 700-900 ; >0@1500 +f1@1600 ~-f1@1650=50");
}

Test(clocks, every_read_finds_the_times_that_counting_does)
{
    CTI_Reader reader = open_reader(generated((trace_shape){2, 20000, .irregular = true, .clocked = true}), 0);
    rng random = {4};
    for (int round = 0; round < 20; round++) {
        assert_same_text(times_text(reader, 0), times_text(reader, CTI_READ_COUNTS));
        assert_same_text(times_text(reader, CTI_READ_PROFILE), times_text(reader, CTI_READ_PROFILE | CTI_READ_COUNTS));
        const uint64_t from = rng_below(&random, 15000000);
        ok(CTI_Reader_select_window(reader, from, from + 1 + rng_below(&random, round % 2 ? 3000 : 9000000)));
    }
    ok(CTI_Reader_close(&reader));
}
