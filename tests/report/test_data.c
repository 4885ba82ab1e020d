/* The file that `cti report` writes, without a browser. */
#include "tests/report/inputs.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define DATA_OPENING "<script id=\"data\" type=\"application/json\">"

static const char *data_of(const char *page)
{
    const char *data = strstr(file_read(page, NULL), DATA_OPENING);
    cr_assert(data);
    data += strlen(DATA_OPENING);
    return text_format("%.*s", (int)strcspn(data, "<"), data);
}

static yajl_val report_of(const char *input, const char *const options[])
{
    return json_parse(data_of(make_report(input, options, 0)));
}

static double timeline_number(yajl_val report, const char *column, size_t row)
{
    return YAJL_GET_DOUBLE(json_at(report, text_format("tables/timeline/columns/%s/numbers/%zu", column, row)));
}

static const char *timeline_name(yajl_val report, const char *column, size_t row)
{
    const char *index = json_text_at(report, text_format("tables/timeline/columns/%s/names/%zu", column, row));
    return json_text_at(report, text_format("names/%s", index));
}

/* The area under the timeline of one class on one kind of location, in ticks. */
static long long area_of(yajl_val report, const char *kind, const char *time_class)
{
    double area = 0;
    for (size_t row = 0; row < json_count(report, "tables/timeline/rows"); row++)
        if (strcmp(timeline_name(report, "kind", row), kind) == 0 &&
            strcmp(timeline_name(report, "class", row), time_class) == 0)
            area += timeline_number(report, "occupancy", row) *
                    (timeline_number(report, "end", row) - timeline_number(report, "start", row));
    return llround(area);
}

static void assert_timeline(yajl_val report, double start, double end, long long computation, long long collective)
{
    const size_t rows = json_count(report, "tables/timeline/rows");
    cr_assert(rows >= 256 && rows <= 1024, "%zu rows", rows);
    cr_assert(timeline_number(report, "start", 0) == start && timeline_number(report, "end", rows - 1) == end);
    cr_assert_eq(area_of(report, "cpu", "computation"), computation);
    cr_assert_eq(area_of(report, "cpu", "collective"), collective);
}

Test(report, has_a_timeline_that_adds_up_to_the_profile)
{
    const char *trace = write_skewed_trace();
    assert_timeline(report_of(trace, NULL), 0, 100000, 360000, 440000);
    assert_timeline(report_of(trace, LIST("--from", "10us", "--to", "50us")), 10000, 50000, 110000, 210000);
    assert_timeline(report_of(trace, LIST("--exclude", "solve", "--locations", "5")), 0, 100000, 80000, 20000);
}

Test(report, has_a_timeline_with_the_classes_of_classify)
{
    const char *const *traces =
        LIST(generated((trace_shape){.locations = 4, .events = 400, .irregular = true, .with_gpus = true}),
             scripted_run(
                 2, LIST("0 . send 0; 100-200 work; 700-800 MPI_Recv; 999 . recv 0", "100-200 work; 700-800 work")));
    for (; *traces; traces++) {
        yajl_val report = report_of(*traces, NULL);
        yajl_val classes = json_at(JSON("classify", *traces), "classes_by_kind");
        cr_assert_gt(classes->u.array.len, 0);
        for (size_t i = 0; i < classes->u.array.len; i++) {
            yajl_val row = classes->u.array.values[i];
            cr_assert_eq(area_of(report, json_text_at(row, "kind"), json_text_at(row, "class")),
                         (long long)json_count(row, "exclusive"));
        }
    }
}

/* Rank 1's clock is 5,000 ticks behind, so it seems to leave the barrier before rank 0 enters it. */
Test(report, aligns_the_timeline_unless_told_not_to)
{
    const char *trace =
        RUN("5000-6000 work; 6000-6000 MPI_Barrier barrier", "0-1000 work; 1000-1000 MPI_Barrier barrier");
    yajl_val aligned = report_of(trace, NULL);
    cr_assert_eq(timeline_number(aligned, "start", 0), 5000);
    cr_assert_eq(timeline_number(aligned, "occupancy", 0), 2);
    assert_contains(json_text_at(aligned, "notes/0/texts/0"), "aligned");
    yajl_val recorded = report_of(trace, LIST("--no-align"));
    cr_assert_eq(timeline_number(recorded, "start", 0), 0);
    cr_assert_eq(timeline_number(recorded, "occupancy", 0), 1);
}

Test(report, is_the_same_on_any_number_of_threads)
{
    const char *trace = write_skewed_trace();
    const char *alone = file_read(make_report(trace, LIST("-j", "1"), 0), NULL);
    cr_assert(strcmp(alone, file_read(make_report(trace, LIST("-j", "3"), 0), NULL)) == 0);
    cr_assert(strcmp(alone, file_read(make_report(trace, LIST("-j", "11"), 0), NULL)) == 0);
}

Test(report, keeps_names_inside_the_data_element)
{
    const char *page = make_report(write_profile_of(LIST("</script><!--<script>", "caf\xE9")), NULL, 0);
    const char *data = data_of(page);
    assert_contains(data, "\"\\u003c/script>\\u003c!--\\u003cscript>\"");
    assert_contains(data, "\"caf\\\\xE9\"");
    assert_contains(file_read(page, NULL), text_format("%s</script>\n<script>", data));
}

Test(report, takes_a_profile_of_counts)
{
    file_write_text(scratch_path("run/profile.0.0.0"),
                    "1 templated_functions_MULTI_PAPI_TOT_INS\n#\n\"f\" 1 0 4 4 0\n0 aggregates\n");
    assert_same_text(json_text_at(report_of(scratch_path("run"), NULL), "input/metric"), "PAPI_TOT_INS");
}

Test(report, tells_of_impossible_values_in_a_profile)
{
    file_write_text(scratch_path("run/profile.0.0.0"), "1 templated_functions\n#\n\"f\" 1 0 -1 4 0\n0 aggregates\n");
    assert_contains(data_of(make_report(scratch_path("run"), NULL, 0)), "1 impossible value read as 0");
    make_report(scratch_path("run"), LIST("--strict"), 1);
}

/* Both read the whole trace to match its messages. */
Test(report, and_export_tell_of_the_faults_of_the_selection_alone)
{
    const char *trace = RUN("0-10 work; 20 +open; 30-9000 work", "0-9000 work", "0-9000 work");
    cr_assert(unlink(text_format("%s/traces/2.evt", trace)) == 0);
    for (const char *const *verb = LIST("report", "export"); *verb; verb++) {
        assert_status(CTI(*verb, "--strict", "--locations=1", trace), 0);
        assert_status(CTI(*verb, "--strict", "--locations=0", "--to=10ns", trace), 0);
        assert_refused(CTI(*verb, "--strict", "--locations=0", trace), 1, "forbids repairs");
        assert_refused(CTI(*verb, "--locations=2", trace), 1, "nothing could be read");
        assert_contains(assert_status(CTI(*verb, trace), 3).err, "2.evt");
    }
}

Test(report, leaves_an_earlier_page_alone_when_it_fails)
{
    const char *page = scratch_path("report.html");
    file_write_text(page, "earlier");
    assert_status(run(LIST(cti_path(), "report", scratch_folder(), "-o", page)), 1);
    cr_assert(strcmp(file_read(page, NULL), "earlier") == 0);
}

/* Each of two ranks has 2/3 of the work of one alone, and they wait for 1/4 of their time. */
Test(report, of_several_runs_has_the_factors_of_each_size)
{
    const char *rows = "\"work\" 1 0 600 600 0\n\"MPI_Barrier()\" 1 0 200 200 0\n";
    const char *one = tau_profiles(LIST("\"work\" 1 0 900 900 0\n"));
    const char *two = tau_profiles(LIST(rows, rows));
    yajl_val strong = json_at(report_of(two, LIST(one)), "tables/scaling.factors/columns");
    assert_same_text(json_text_at(strong, "computation/numbers/1"), "0.75");
    assert_same_text(json_text_at(strong, "global/numbers/1"), "0.5625");
    yajl_val weak = json_at(report_of(two, LIST(one, "--weak")), "tables/scaling.factors/columns");
    assert_same_text(json_text_at(weak, "computation/numbers/1"), "1.5");
}
