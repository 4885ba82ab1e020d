/* The native decoder against libotf2's, and both against the baseline, on generated archives. */
#include "tests/otf2/reading.h"

#include <stdlib.h>
#include <string.h>

TestSuite(decoders, .init = start_cti, .fini = end_cti);

/* Each choice of what to read takes another inner loop. */
static void assert_decoders_agree(CTI_Reader native, CTI_Reader library)
{
    const unsigned choices[] = {CTI_READ_PROFILE,
                                CTI_READ_COUNTS,
                                CTI_READ_PROFILE | CTI_READ_COUNTS,
                                READ_MESSAGES,
                                READ_ALL & ~CTI_READ_COUNTS,
                                READ_ALL};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        assert_same_text(digest(native, choices[i]), digest(library, choices[i]));
}

static const char *check(trace_shape shape)
{
    shape.locations = 2;
    shape.small_chunks = true;
    if (!shape.events) shape.events = 4000;
    const char *folder = generated(shape);
    CTI_Reader readers[] = {open_reader(folder, CTI_DECODER_NATIVE), open_reader(folder, CTI_DECODER_LIBOTF2)};
    const char *profile = profile_text(readers[0], 0);
    if (!shape.flushes) assert_same_text(profile, baseline_text(text_format("%s/traces.otf2", folder)));
    assert_decoders_agree(readers[0], readers[1]);
    cr_assert_eq(faults_of(readers[0])->damage_count, 0);
    cr_assert_eq(faults_of(readers[0])->repaired_locations, shape.faulty ? 2 : 0);

    for (int i = 0; i < 2; i++) {
        ok(CTI_Reader_select_window(readers[i], shape.events * 100, shape.events * 400));
        if (shape.counters) ok(CTI_Reader_select_metric(readers[i], "misses"));
    }
    assert_decoders_agree(readers[0], readers[1]);
    if (shape.counters) {
        for (int i = 0; i < 2; i++) ok(CTI_Reader_select_metric(readers[i], "time,misses,cycles"));
        assert_same_text(digest(readers[0], READ_ALL), digest(readers[1], READ_ALL));
    }
    for (int i = 0; i < 2; i++) ok(CTI_Reader_close(&readers[i]));
    return folder;
}

Test(decoders, many_chunks)
{
    check((trace_shape){.events = 70000});
    check((trace_shape){.events = 70000, .irregular = true, .mapped = true, .clocked = true});
}

Test(decoders, attribute_lists)
{
    check((trace_shape){.events = 20000, .attributes = true});
    check((trace_shape){.irregular = true, .attributes = true, .counters = true, .clocked = true, .faulty = true});
}

/* The events behind it keep it from the end of the buffer, which the inner loops leave out. */
Test(decoders, a_second_attribute_list_is_no_event)
{
    CTI_Reader reader = open_reader(scripted(LIST("+1@0 &&+2@1 -2@2 +2@3 -2@4 +2@5 -2@6 -1@7")), CTI_DECODER_NATIVE);
    const CTI_Location_summary *summary = NULL;
    ok(CTI_Reader_read(reader, 0, CTI_READ_COUNTS, NULL, NULL, &summary));
    cr_assert(summary->count_count == 2 && summary->counts[0].count == 4 && summary->counts[1].count == 4);
    ok(CTI_Reader_close(&reader));
}

/* The counter goes back at an enter and at a leave of a region that the inner loops know by then. */
Test(decoders, a_counter_that_goes_back_is_held)
{
    const char *folder = scripted(LIST("=100@0 +1@0 =110@1 +2@1 =120@2 -2@2 =50@3 +2@3 =150@4 -2@4 =160@5 +2@5 =60@6 "
                                       "-2@6 =200@7 +2@7 =207@8 -2@8 +3@9 -3@10 +3@11 -3@12 =300@13 -1@13"));
    const char *const metrics[] = {"cycles", "time,cycles"};
    for (size_t i = 0; i < 2; i++) {
        CTI_Reader reader = open_reader(folder, CTI_DECODER_NATIVE);
        ok(CTI_Reader_select_metric(reader, metrics[i]));
        const CTI_Location_summary *summary = NULL;
        ok(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, &summary));
        cr_assert_eq(summary->rows[1].calls, 4);
        cr_assert_eq(i == 0 ? summary->rows[1].inclusive : summary->values[3].inclusive, 10 + 30 + 0 + 7);
        cr_assert_eq(faults_of(reader)->backward_times, 2);
        ok(CTI_Reader_close(&reader));
    }
}

Test(decoders, flushes)
{
    check((trace_shape){.irregular = true, .flushes = true, .clocked = true, .every_kind = true});
    check((trace_shape){.irregular = true, .flushes = true, .contexts = true, .counters = true});
}

Test(decoders, every_kind)
{
    trace_shape shape = {.events = 30000, .irregular = true, .every_kind = true, .counters = true};
    CTI_Reader reader = open_reader(check(shape), CTI_DECODER_NATIVE);
    const CTI_Location_summary *summary = NULL;
    ok(CTI_Reader_read(reader, 0, CTI_READ_COUNTS, NULL, NULL, &summary));
    cr_assert_eq(summary->count_count, 79 - 2, "all kinds but the calling contexts' enter and leave");
    ok(CTI_Reader_close(&reader));
}

Test(decoders, random_mixtures)
{
    rng random = {1};
    for (uint64_t seed = 0; seed < 12; seed++) {
        const uint64_t bits = rng_next(&random);
        check((trace_shape){.seed = seed,
                            .irregular = true,
                            .mapped = bits & 1,
                            .clocked = bits & 2,
                            .contexts = bits & 4,
                            .counters = bits & 8,
                            .faulty = bits & 16,
                            .big_endian = bits & 32,
                            .every_kind = !(bits & 32)});
    }
}

static const char *digest_of(trace_shape shape)
{
    CTI_Reader reader = open_reader(generated(shape), CTI_DECODER_NATIVE);
    if (shape.counters) ok(CTI_Reader_select_metric(reader, "cycles"));
    const char *text = digest(reader, READ_ALL & ~CTI_READ_COUNTS);
    ok(CTI_Reader_close(&reader));
    return text;
}

Test(decoders, the_encoding_does_not_change_the_result)
{
    for (int counters = 0; counters < 2; counters++) {
        trace_shape shape = {.locations = 2, .events = 25000, .irregular = true, .clocked = true, .counters = counters};
        const char *plain = digest_of(shape);
        shape.mapped = shape.small_chunks = true;
        assert_same_text(digest_of(shape), plain);
        shape.big_endian = true;
        assert_same_text(digest_of(shape), plain);
        shape.contexts = true;
        assert_same_text(digest_of(shape), plain);
    }
}

typedef struct {
    long double calls, child_calls, inclusive, exclusive;
} sums;

static void add_window(CTI_Reader reader, uint64_t from, uint64_t to, int sign, sums by_region[])
{
    const CTI_Location_summary *summary = NULL;
    ok(CTI_Reader_select_window(reader, from, to));
    ok(CTI_Reader_read(reader, 0, CTI_READ_PROFILE, NULL, NULL, &summary));
    for (size_t i = 0; i < summary->row_count; i++) {
        const CTI_Profile_row *row = &summary->rows[i];
        by_region[row->region].calls += sign * row->calls;
        by_region[row->region].child_calls += sign * row->child_calls;
        by_region[row->region].inclusive += sign * row->inclusive;
        by_region[row->region].exclusive += sign * row->exclusive;
    }
}

Test(decoders, adjoining_windows_add_up_to_the_whole)
{
    enum { MOST_REGIONS = REGION_COUNT + 10 };
    const trace_shape shape = {
        1, 3000, .irregular = true, .clocked = true, .counters = true, .faulty = true, .flushes = true};
    CTI_Reader reader = open_reader(generated(shape), CTI_DECODER_NATIVE);
    rng random = {2};
    for (int round = 0; round < 60; round++) {
        sums left[MOST_REGIONS] = {0};
        const uint64_t first = 1 + rng_below(&random, 1500000);
        const uint64_t second = first + 1 + rng_below(&random, 1000000);
        ok(CTI_Reader_select_metric(reader, round % 2 ? "cycles" : "time"));
        add_window(reader, 0, UINT64_MAX, 1, left);
        add_window(reader, 0, first, -1, left);
        add_window(reader, first, second, -1, left);
        add_window(reader, second, UINT64_MAX, -1, left);
        for (const sums *sum = left; sum != left + MOST_REGIONS; sum++)
            if (sum->calls != 0 || sum->child_calls != 0 || sum->inclusive != 0 || sum->exclusive != 0)
                cr_assert_fail("round %d, region %td", round, sum - left);
    }
    ok(CTI_Reader_close(&reader));
}
