/* The rules that every verb follows: labels, kinds, the duration, filters and notes. */
#include "tests/command/command.h"

#include <string.h>

#define JSON(...) json_parse(OUTPUT(__VA_ARGS__, "--format=json", "--unit=ticks"))

/* The region "copy" runs on CPUs and on a GPU. */
static const char *mixed_trace(void)
{
    return written_trace(LIST("0 cpu +main@1000 +copy@1010 -copy@1030 -main@1100", "0 cpu +loop@1040 -loop@1090",
                              "0 metric", "0 gpu +copy@1020 -copy@1050", "0 gpu +kernel@1050 -kernel@1060",
                              "1 cpu +main@1000 -main@1050"));
}

Test(labels, people_see_ranks_threads_and_gpus_and_programs_keep_the_ids)
{
    const char *folder = mixed_trace();
    assert_same_text(
        sheet_lines(sheet_parse(CSV("info", "--show=locations", folder)), LIST("location", "location_label")),
        "0,rank 0 thread 0\n1,rank 0 thread 1\n2,rank 0 metric 0\n3,rank 0 GPU 0\n4,rank 0 GPU 1\n5,rank 1\n");
    assert_contains(
        sheet_lines(sheet_parse(CSV("profile", folder)), LIST("region", "max_location", "max_location_label")),
        "kernel,4,rank 0 GPU 1\n");
    for (const char *const *verb = LIST("profile", "tree", "classify"); *verb; verb++)
        assert_contains(OUTPUT(*verb, folder), "rank 0 GPU 1");
    assert_contains(OUTPUT("profile", "--per-location", folder), "rank 0 GPU 1");
    assert_contains(OUTPUT("classify", folder), "rank 0 thread 0-1, rank 1");

    const char *real = OUTPUT("profile", shared_path("data/public/otf2/casita-cuda-simple"));
    assert_contains(real, "rank 0 thread 1");
    cr_assert_null(strstr(real, "4294967296"));
}

Test(kinds, cpu_and_gpu_time_are_never_added_up)
{
    const char *folder = mixed_trace();
    const char *const *columns = LIST("kind", "region", "exclusive", "share");
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", folder)), columns),
                     "cpu,copy,20,0.1\ncpu,loop,50,0.25\ncpu,main,130,0.65\ngpu,copy,30,0.75\ngpu,kernel,10,0.25\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("tree", folder)), columns),
                     "cpu,copy,20,0.1\ncpu,loop,50,0.25\ncpu,main,130,0.75\ngpu,copy,30,0.75\ngpu,kernel,10,0.25\n");
    yajl_val json = JSON("profile", folder);
    assert_same_text(json_text_at(json, "totals/0/total"), "200");
    assert_same_text(json_text_at(json, "totals/1/total"), "40");
    json = JSON("classify", folder);
    assert_same_text(json_text_at(json, "classes/0/exclusive"), "200");
    cr_assert_eq(json_at(json, "classes")->u.array.len, 7);
    assert_same_text(json_text_at(json, "classes_by_kind/7/kind"), "gpu");
    assert_same_text(json_text_at(json, "classes_by_kind/7/share"), "1");
    assert_same_text(
        sheet_lines(sheet_parse(CSV("hist", "--bins=1", "--include=copy", folder)), LIST("kind", "low", "count")),
        "cpu,20,1\ngpu,30,1\n");
    assert_same_text(json_text_at(JSON("diff", folder, folder), "totals/1/a"), "20");

    const sheet real =
        sheet_parse(CSV("profile", "--include=^_Z13jacobi_kernel", shared_path("data/public/otf2/casita-cuda-simple")));
    assert_same_text(sheet_lines(real, LIST("kind", "locations")), "cpu,2\ngpu,2\n");
}

Test(kinds, a_slower_gpu_fails_a_threshold_that_cpu_time_would_hide)
{
    const char *host = "0 cpu +main@0 -main@10000";
    const char *before = written_trace(LIST(host, "0 gpu +j@0 -j@10 +k@10 -k@100"));
    const char *after = written_trace(LIST(host, "0 gpu +j@0 -j@10 +k@10 -k@150"));
    assert_contains(assert_status(CTI("diff", "--threshold=5", "--min-share=100", before, after), 1).err,
                    "the total of the regions on gpu");
}

Test(kinds, metric_locations_stay_out_of_clusters)
{
    const char *folder = mixed_trace();
    assert_same_text(sheet_lines(sheet_parse(CSV("cluster", folder)), LIST("location")), "0\n1\n3\n4\n5\n");
    assert_contains(OUTPUT("cluster", "--kind=metric", folder), "nothing to cluster");
    cr_assert_eq(sheet_parse(CSV("cluster", shared_path("data/public/otf2/fastotf2-mi300"))).rows, 3);
}

Test(kinds, classify_lists_every_location_and_its_regions_by_name)
{
    yajl_val json = JSON("classify", mixed_trace());
    cr_assert_eq(json_at(json, "locations")->u.array.len, 6);
    assert_same_text(json_text_at(json, "locations/2/class"), "other");
    assert_same_text(json_text_at(json, "regions/2/region"), "kernel");
}

static void assert_one_duration(const char *folder, const char *window)
{
    const char *wanted = json_text_at(JSON("info", window, folder), "duration");
    for (const char *const *verb = LIST("profile", "tree", "comm", "hist", "cluster", "classify"); *verb; verb++)
        assert_same_text(json_text_at(JSON(*verb, window, folder), "duration"), wanted);
    assert_same_text(json_text_at(JSON("profile", "--per-location", window, folder), "duration"), wanted);
}

Test(duration, is_that_of_the_events_in_every_verb)
{
    const char *folder = mixed_trace();
    assert_same_text(json_text_at(JSON("profile", folder), "duration"), "100");
    assert_contains(OUTPUT("profile", folder), "), 100 us\n");
    assert_one_duration(folder, "-j3");
    assert_one_duration(folder, "--from=15");
    assert_one_duration(shared_path("data/eztrace/balanced"), "-j3");
    assert_one_duration(shared_path("data/public/tau-trace/hecatoncheir"), "-j1");
}

/* written_trace declares a start of 0 and a length of 1. */
Test(duration, windows_count_from_the_first_event)
{
    const char *folder = mixed_trace();
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", "--locations=0", "--from=20", "--to=40", folder)),
                                 LIST("region", "exclusive")),
                     "copy,10\nmain,10\n");
    assert_refused(CTI("profile", "--from=101us", folder), 1, "which lasts 100 us");
}

static const char *text_of(yajl_val findings)
{
    const char *all = "";
    for (size_t i = 0; i < findings->u.array.len; i++)
        all = text_format("%s%s\n", all, json_text_at(findings->u.array.values[i], "text"));
    return all;
}

static void assert_filter_only_hides(const char *folder, const char *filter)
{
    for (const char *const *verb = LIST("profile", "tree", "hist", "classify", "cluster"); *verb; verb++) {
        const char *whole = CSV(*verb, strcmp(*verb, "hist") == 0 ? "--keep=0" : "-j1", folder);
        char *rest = text_format("%s", CSV(*verb, filter, folder));
        for (char *line; *(line = strsep(&rest, "\n"));) assert_contains(whole, text_format("%s\n", line));
    }
    assert_same_text(text_of(json_at(JSON("profile", filter, folder), "findings")),
                     text_of(json_at(JSON("profile", folder), "findings")));
    assert_same_text(json_text_at(JSON("profile", filter, folder), "totals/0/total"),
                     json_text_at(JSON("profile", folder), "totals/0/total"));
    assert_same_text(json_text_at(JSON("diff", filter, folder, folder), "totals/0/a"),
                     json_text_at(JSON("diff", folder, folder), "totals/0/a"));
    cr_assert_lt(sheet_parse(CSV("profile", filter, folder)).rows, sheet_parse(CSV("profile", folder)).rows);
}

Test(filters, hide_rows_and_change_no_number)
{
    assert_filter_only_hides(mixed_trace(), "--exclude=main");
    assert_filter_only_hides(shared_path("data/public/otf2/casita-late-sender"), "--include=^MPI_");
}

Test(notes, small_repairs_name_their_regions_and_time)
{
    const char *folder = written_trace(LIST("0 cpu +main@0 +finalize@9990 -main@9992 -finalize@9993"));
    const run_result result = assert_status(CTI("profile", "--format=json", folder), 0);
    assert_contains(result.err, "2 small repairs on 1 location, touching ");
    assert_contains(result.err, " us in finalize");
    assert_same_text(json_text_at(json_parse(result.out), "estimated"), "false");

    for (const char *const *verb = LIST("profile", "waits", "export"); *verb; verb++) {
        const char *warning = assert_status(CTI(*verb, shared_path("data/eztrace/balanced")), 0).err;
        assert_contains(warning, " us in EZTrace finalize");
        cr_assert_null(strstr(warning, "fault"));
    }
}

Test(notes, large_repairs_make_the_result_an_estimate)
{
    const char *folder = written_trace(LIST("0 gpu +whole@0 -whole@50 +first@100 +second@110 -first@120 -second@200"));
    for (const char *const *verb = LIST("profile", "tree", "classify", "hist"); *verb; verb++) {
        assert_contains(OUTPUT(*verb, folder), "These numbers are estimates");
        assert_same_text(json_text_at(JSON(*verb, folder), "estimated"), "true");
    }
    assert_contains(OUTPUT("profile", "--per-location", folder), "These numbers are estimates");
    assert_contains(OUTPUT("diff", folder, folder), "These numbers are estimates");
    const char *marks = sheet_lines(sheet_parse(CSV("profile", folder)), LIST("region", "estimate"));
    assert_contains(marks, "second,repairs\n");
    assert_contains(marks, "whole,\n");
    assert_same_text(assert_status(CTI("comm", "--strict", folder), 0).err, "");
}

Test(notes, sampled_results_say_so)
{
    const char *folder = shared_path("data/records/samples-lo2s");
    for (const char *const *verb = LIST("profile", "tree"); *verb; verb++) {
        assert_contains(OUTPUT(*verb, folder), "These numbers are sampled");
        assert_same_text(sheet_at(sheet_parse(CSV(*verb, folder)), 0, "estimate"), "samples");
        assert_same_text(json_text_at(JSON(*verb, folder), "sampled"), "true");
    }
    assert_contains(CTI("tree", "--folded", folder).err, "sampled");
}

Test(notes, sending_calls_without_messages_make_the_totals_incomplete)
{
    const char *folder =
        written_trace(LIST("0 cpu +MPI_Sendrecv@0 -MPI_Sendrecv@10", "1 cpu +MPI_Sendrecv@0 -MPI_Sendrecv@10"));
    const run_result result = assert_status(CTI("comm", folder), 0);
    assert_contains(result.out, "incomplete");
    assert_contains(result.err, "MPI_Sendrecv");
    assert_same_text(json_text_at(JSON("comm", folder), "incomplete"), "true");
    assert_same_text(json_text_at(JSON("comm", small_trace()), "incomplete"), "false");
}

Test(comm, copies_between_host_and_device_are_apart)
{
    yajl_val json = JSON("comm", shared_path("data/public/otf2/casita-cloverleaf-openacc"));
    assert_same_text(json_text_at(json, "copies/0/direction"), "host-to-device");
    const double bytes =
        YAJL_GET_DOUBLE(json_at(json, "copies/0/bytes")) + YAJL_GET_DOUBLE(json_at(json, "copies/1/bytes"));
    cr_assert(bytes > 10.25e9 && bytes < 10.35e9, "%g", bytes);
    cr_assert_eq(json_at(json, "rma")->u.array.len, 0);
    assert_contains(OUTPUT("comm", "--show=copies", small_trace()), "There are no copies");
    assert_refused(CTI("comm", "--show=rma", tau_profiles(LIST("\"main\" 1 0 1 1 0\n"))), 1,
                   "--show rma needs a trace");
}
