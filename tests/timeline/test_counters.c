/* Sampled counters: in the readers, in `cti counters`, and in exported JSON. */
#include "tests/tau/samples.h"
#include "tests/timeline/sampled.h"
#include "tests/waits/traces.h"

#include <stdlib.h>
#include <string.h>

static const char *summary_of(const char *csv)
{
    return sheet_lines(sheet_parse(csv), LIST("counter", "location", "samples", "min", "mean", "max", "last", "unit"));
}

Test(counters, are_summarised_in_their_units_by_both_decoders)
{
    const char *trace = sampled_trace();
    const char *csv = CSV("counters", "-j1", trace);
    assert_contains(csv, "counter,location,samples,min,mean,max,");
    assert_same_text(summary_of(csv), "heap,0,2,3072,4096,5120,5120,bytes\n"
                                      "power,1,3,10.5,20,29.5,29.5,W\n"
                                      "temperature,1,2,-5,1,7,7,\n");
    assert_same_text(CSV("counters", "-j3", "--decoder=libotf2", trace), csv);
}

Test(counters, follow_the_selection_and_the_filters)
{
    const char *trace = sampled_trace();
    assert_same_text(summary_of(CSV("counters", "--from=20us", "--to=40us", trace)), "power,1,1,20,20,20,20,W\n");
    assert_same_text(summary_of(CSV("counters", "--kind=metric", "--exclude=^p", trace)),
                     "temperature,1,2,-5,1,7,7,\n");
    assert_contains(OUTPUT("counters", small_trace()), "No sampled counter has");
    assert_contains(OUTPUT("counters", "--include=pwoer", trace), "No sampled counter that passes --include");
}

Test(counters, give_their_range_in_each_interval)
{
    const char *trace = sampled_trace();
    assert_same_text(
        CSV("counters", "--bins=4", "--include=power", "-j2", trace),
        "counter,interval,start,end,samples,min,max\npower,0,0,25,2,10.5,20\npower,3,75,100,1,29.5,29.5\n");
    assert_contains(OUTPUT("counters", trace), " ___================#\n");
    assert_refused(CTI("counters", "--bins=4", trace), 2, "--format");
}

Test(counters, on_many_locations_are_the_same_on_any_number_of_ranks)
{
    const char *trace = generated((trace_shape){.locations = 5, .events = 300, .counters = true, .mapped = true});
    const char *alone = OUTPUT("counters", "--format=json", "--bins=7", "-j1", trace);
    assert_same_text(json_text_at(json_parse(alone), "totals/0/counter"), "watts");
    assert_same_text(json_text_at(json_parse(alone), "totals/0/locations"), "5");
    assert_same_text(json_text_at(json_parse(alone), "totals/0/mean"), "99.5");
    assert_same_text(OUTPUT("counters", "--format=json", "--bins=7", "-j4", trace), alone);
}

Test(counters, reach_only_callers_that_ask, .init = start_cti, .fini = end_cti)
{
    CTI_Reader reader = open_reader(sampled_trace(), CTI_DECODER_AUTO);
    for (unsigned asks = 0; asks < 2; asks++) {
        CTI_Location_reader source = NULL;
        const CTI_Batch *batch = NULL;
        ok(CTI_Location_reader_open(reader, 1, asks ? CTI_READ_COUNTERS : CTI_READ_COUNTERS - 1, &source));
        ok(CTI_Location_reader_next(source, &batch));
        cr_assert_eq(batch->count, asks ? 5 : 0);
        ok(CTI_Location_reader_close(&source));
    }
    ok(CTI_Reader_close(&reader));
}

Test(counters, of_a_tau_trace_leave_out_the_zeros_around_each_value)
{
    const tau_record records[] = {{ID_INIT, 3, 10},  {ID_MAIN, 1, 10}, {ID_HEAP, 0, 11}, {ID_HEAP, 8, 11},
                                  {ID_HEAP, 0, 11},  {ID_HEAP, 0, 12}, {ID_HEAP, 0, 12}, {ID_HEAP, 0, 12},
                                  {ID_HEAP, 4, 13},  {40, 0, 14},      {40, 1, 14},      {ID_CYCLES, 9, 15},
                                  {ID_MAIN, -1, 20}, {ID_CLOSE, 0, 20}};
    unsigned char bytes[sizeof records / sizeof *records * LARGEST_RECORD];
    file_write(scratch_path("tautrace.0.0.0.trc"), bytes,
               encode_records(records, sizeof records / sizeof *records, layouts[0], bytes));
    file_write_text(scratch_path("events.0.edf"), sample_edf);
    assert_same_text(summary_of(CSV("counters", scratch_path(""))), "Heap,0.0.0,3,0,4,8,4,\n");
}

Test(counters, of_a_tau_profile_are_its_user_events)
{
    const char *folder = tau_profiles(LIST("\"main\" 1 0 1 1 0\n0 aggregates\n1 userevents\n"
                                           "# eventname numevents max min mean sumsqr\n\"Heap\" 4 9 1 5 132\n"));
    assert_same_text(summary_of(CSV("counters", folder)), "Heap,0.0.0,4,1,5,9,,\n");
    assert_refused(CTI("counters", "--bins=3", "--format=csv", folder), 1, "needs a trace");
}

Test(counters, get_the_digits_that_tell_their_ends_apart)
{
    const char *folder = tau_profiles(LIST("\"main\" 1 0 1 1 0\n0 aggregates\n1 userevents\n"
                                           "# eventname numevents max min mean sumsqr\n"
                                           "\"Energy\" 3 155200900 155200100 155200400 0\n"));
    assert_contains(OUTPUT("counters", folder), "155.2001 M  155.2004 M  155.2009 M");
}

Test(counters, of_a_real_trace_are_all_there)
{
    const sheet table = sheet_parse(CSV("counters", shared_path("data/public/otf2/fastotf2-mi300")));
    uint64_t samples = 0;
    for (size_t row = 0; row < table.rows; row++) samples += strtoull(sheet_at(table, row, "samples"), NULL, 10);
    cr_assert_eq(samples, 72584);
}

Test(counters, are_exported_as_json)
{
    yajl_val events = json_at(json_parse(OUTPUT("export", "--exclude=heap", sampled_trace())), "traceEvents");
    const char *list = "";
    for (yajl_val *event = events->u.array.values; event < events->u.array.values + events->u.array.len; event++)
        if (strcmp(json_text_at(*event, "ph"), "C") == 0)
            list = text_format("%s%s %s=%s\n", list, json_text_at(*event, "ts"), json_text_at(*event, "name"),
                               json_text_at(*event, "args/value"));
    assert_same_text(list, "10.000 power=10.5\n20.000 power=20\n40.000 temperature (instance 3)=-5\n"
                           "50.000 temperature (instance 4)=7\n90.000 power=29.5\n");
}
