/* The file that `cti report` writes, without a browser. */
#include "tests/report/inputs.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_tree.h>

#define DATA_OPENING "<script id=\"data\" type=\"application/json\">"

static const char *data_of(const char *page)
{
    const char *data = strstr(file_read(page, NULL), DATA_OPENING);
    cr_assert(data);
    data += strlen(DATA_OPENING);
    return text_format("%.*s", (int)strcspn(data, "<"), data);
}

static double number_at(yajl_val array, size_t index)
{
    return YAJL_GET_DOUBLE(array->u.array.values[index]);
}

/* Checks each class's area under the time line against its ticks, and that intervals are neither few nor many. */
static void assert_timeline(const char *page, double start, double end, double computation, double collective)
{
    yajl_val root = yajl_tree_parse(data_of(page), NULL, 0);
    yajl_val edges = yajl_tree_get(root, (const char *[]){"timeline", "edges", NULL}, yajl_t_array);
    yajl_val classes = yajl_tree_get(root, (const char *[]){"timeline", "classes", NULL}, yajl_t_array);
    cr_assert(edges && classes);
    const size_t count = edges->u.array.len - 1;
    cr_assert(count >= 255 && count <= 512 && number_at(edges, 0) == start && number_at(edges, count) == end);
    const double expected[] = {computation, 0, collective, 0, 0};
    for (size_t time_class = 0; time_class < 5; time_class++) {
        double area = 0;
        for (size_t i = 0; i < count; i++)
            area += number_at(classes->u.array.values[time_class], i) * (number_at(edges, i + 1) - number_at(edges, i));
        cr_assert(fabs(area - expected[time_class]) < 0.5, "class %zu has %f", time_class, area);
    }
    yajl_tree_free(root);
}

Test(report, has_a_time_line_that_adds_up_to_the_profile)
{
    const char *trace = write_skewed_trace();
    assert_timeline(make_report(trace, NULL, 0), 0, 100000, 360000, 440000);
    assert_timeline(make_report(trace, LIST("--from", "10ms", "--to", "50ms"), 0), 10000, 50000, 110000, 210000);
    assert_timeline(make_report(trace, LIST("--exclude", "solve", "--locations", "5"), 0), 0, 100000, 20000, 20000);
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

Test(report, tells_of_impossible_values_in_a_profile)
{
    file_write_text(scratch_path("run/profile.0.0.0"), "1 templated_functions\n#\n\"f\" 1 0 -1 4 0\n0 aggregates\n");
    assert_contains(data_of(make_report(scratch_path("run"), NULL, 0)), "1 impossible value read as 0");
    make_report(scratch_path("run"), LIST("--strict"), 1);
}

Test(report, leaves_an_earlier_page_alone_when_it_fails)
{
    const char *page = scratch_path("report.html");
    file_write_text(page, "earlier");
    assert_status(run(LIST(build_path("tools/cti"), "report", scratch_folder(), "-o", page)), 1);
    cr_assert(strcmp(file_read(page, NULL), "earlier") == 0);
}
