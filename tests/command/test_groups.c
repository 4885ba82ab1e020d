/* profile by rank, by node and by stream, and the time for each call. */
#include "tests/command/command.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Rank 0's locations are not next to each other, as with Score-P. */
static const char *threads_and_streams(void)
{
    return written_trace(LIST("0 cpu +main@0 +f@10 -f@30 -main@100", "1 cpu +main@0 +f@0 -f@50 +f@60 -f@70 -main@90",
                              "0 cpu +f@10 -f@60", "0 gpu +f@20 -f@25", "0 gpu +f@20 +g@22 -g@28 -f@30 +f@80 -f@90",
                              "1 gpu"));
}

Test(groups, a_rank_sums_its_threads_and_apart_from_them_its_streams)
{
    const char *folder = threads_and_streams();
    for (const char *const *jobs = LIST("-j1", "-j2", "-j7"); *jobs; jobs++)
        assert_same_text(CSV("profile", "--per-rank", *jobs, folder),
                         "rank,region,calls,inclusive,exclusive,kind,locations,share\n"
                         "0,main,1,100,80,cpu,1,0.5333333333333333\n0,f,2,70,70,cpu,2,0.4666666666666667\n"
                         "0,f,3,25,19,gpu,2,0.76\n0,g,1,6,6,gpu,1,0.24\n"
                         "1,f,2,60,60,cpu,1,0.6666666666666666\n1,main,1,90,30,cpu,1,0.3333333333333333\n");
    const char *const *columns = LIST("rank", "kind", "region", "share");
    assert_same_text(
        sheet_lines(sheet_parse(CSV("profile", "--per-rank", "--sort=calls", "--top=1", "--ranks=0", folder)), columns),
        "0,cpu,f,0.4666666666666667\n0,gpu,f,0.76\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", "--per-rank", "--include=g", folder)), columns),
                     "0,gpu,g,0.24\n");
    assert_contains(OUTPUT("profile", "--per-rank", "--top=1", folder), "3 of 6 rows");
    assert_refused(CTI("profile", "--per-rank", "--per-node", folder), 2, "cannot go with");
    assert_refused(CTI("profile", "--per-rank", "--sort=max", folder), 2, "compares locations");
}

static int by_time_then_name(const void *left, const void *right)
{
    const int a = *(const int *)left, b = *(const int *)right;
    return a * 37 % 50 != b * 37 % 50 ? b * 37 % 50 - a * 37 % 50 : a - b;
}

Test(groups, a_location_s_many_rows_are_in_order)
{
    enum { ROWS = 133 };
    int order[ROWS];
    const char *rows = "";
    for (int i = 0; i < ROWS; i++) {
        order[i] = i;
        rows = text_format("\"f%03d\" 1 0 %d 99 0\n%s", i, i * 37 % 50, rows);
    }
    qsort(order, ROWS, sizeof *order, by_time_then_name);
    const char *folder = tau_profiles(LIST(rows));
    const size_t tops[] = {1, 10, 33, ROWS};
    for (size_t each = 0; each < 4; each++) {
        const sheet table = sheet_parse(CSV("profile", "--per-location", text_format("--top=%zu", tops[each]), folder));
        cr_assert_eq(table.rows, tops[each]);
        for (size_t i = 0; i < table.rows; i++)
            assert_same_text(sheet_at(table, i, "region"), text_format("f%03d", order[i]));
    }
}

Test(groups, ranks_add_up_to_the_profile)
{
    const char *folder = generated((trace_shape){.locations = 9, .events = 2000, .irregular = true, .with_gpus = true});
    for (const char *const *column = LIST("calls", "inclusive", "exclusive"); *column; column++)
        assert_same_text(sums_by(LIST(CSV("profile", "--per-rank", "-j3", folder)), LIST("region", "kind"), *column),
                         sums_by(LIST(CSV("profile", folder)), LIST("region", "kind"), *column));
}

Test(groups, the_first_location_may_have_no_rows)
{
    const char *folder = written_trace(LIST("0 cpu", "1 cpu +f@0 -f@10"));
    assert_contains(CSV("profile", "--per-location", "-j1", folder), ",rank\n1,f,1,10,10,cpu,rank 1,1\n");
    assert_contains(CSV("profile", "--per-rank", "-j1", folder), ",share\n1,f,1,10,10,cpu,1,1\n");
    assert_contains(CSV("hist", "--bins=1", "-j1", folder), "\nf,0,10,10,1,cpu\n");
}

static void write_thread(const char *folder, const char *name, const char *host, int time)
{
    const char *metadata =
        host
            ? text_format(" # <metadata><attribute><name>Hostname</name><value>%s</value></attribute></metadata>", host)
            : "";
    file_write_text(text_format("%s/profile.%s", folder, name),
                    text_format("1 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls%s\n\"f\" "
                                "1 0 %d %d 0\n0 aggregates\n",
                                metadata, time, time));
}

Test(groups, a_node_sums_its_ranks)
{
    const char *folder = scratch_folder();
    write_thread(folder, "0.0.0", "west", 1);
    write_thread(folder, "1.0.0", "east", 20);
    write_thread(folder, "1.0.1", NULL, 300);
    write_thread(folder, "2.0.0", "west", 4000);
    for (const char *const *jobs = LIST("-j1", "-j4"); *jobs; jobs++)
        assert_same_text(CSV("profile", "--per-node", *jobs, folder),
                         "node,region,calls,inclusive,exclusive,kind,locations,share\n"
                         "west,f,2,4001,4001,cpu,2,1\neast,f,2,320,320,cpu,2,1\n");
    /* Metadata with no host is that of a rank beside rank 0. */
    file_write_text(
        text_format("%s/profile.2.0.0", folder),
        "1 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls # <metadata><attribute>"
        "<name>pid</name><value>7</value></attribute></metadata>\n\"f\" 1 0 50 50 0\n0 aggregates\n");
    assert_contains(CSV("profile", "--per-node", "--ranks=1-2", "-j2", folder), "\nwest,f,1,50,");
    write_thread(folder, "3.0.0", NULL, 1);
    assert_refused(CTI("profile", "--per-node", "-j2", folder), 1, "does not name the host on which rank 3 ran");
    /* Without rank 0's metadata, rank 1's host must not stand in for it. */
    file_write_text(text_format("%s/profile.0.0.0", folder), "");
    assert_refused(CTI("profile", "--per-node", "--ranks=1-2", folder), 1, "the host on which rank 2 ran");
}

Test(groups, a_stream_is_busy_or_idle_for_the_whole_run)
{
    const char *folder = threads_and_streams();
    assert_same_text(CSV("profile", "--streams", "-j3", folder),
                     "location,busy,idle,share,location_label,rank\n"
                     "3,5,95,0.05,rank 0 GPU 0,0\n4,20,80,0.2,rank 0 GPU 1,0\n5,0,100,0,rank 1 GPU 0,1\n");
    assert_contains(CSV("profile", "--streams", "--from=25us", "--to=85us", folder), "\n4,10,50,");
    assert_contains(OUTPUT("profile", folder), "Even the busiest GPU stream (rank 0 GPU 1) is idle for 80% of the run");
    assert_refused(CTI("profile", "--streams", small_trace()), 1, "no GPU streams");
}

Test(groups, activities_that_overlap_without_nesting_count_once)
{
    const char *folder = written_trace(
        LIST("0 cpu +main@0 -main@100", "0 gpu +a@0 +b@5 -a@10 +c@12 -c@14 -b@20 +a@50 -a@60",
             "0 gpu +a@0 +b@5 -a@10 +c@20 +d@25 -c@30 -d@40 -b@45",
             "0 gpu +a@0 +b@5 -a@10 +c@20 +d@25 -c@30 -b@40 -d@45", "0 gpu +a@0 +lost@5 -a@10 +a@20 -a@30"));
    for (const char *const *decoder = LIST("--decoder=native", "--decoder=libotf2"); *decoder; decoder++)
        assert_same_text(
            sheet_lines(sheet_parse(CSV("profile", "--streams", *decoder, folder)), LIST("location", "busy")),
            "1,30\n2,45\n3,45\n4,20\n");
    assert_contains(CSV("profile", "--streams", "--from=15us", folder), "\n1,15,70,");
    /* Here the stream has no call but the one that the repair closed. */
    folder = written_trace(LIST("0 cpu +main@0 -main@100", "0 gpu +a@0 +b@5 -a@10 -b@40"));
    assert_contains(CSV("profile", "--streams", "--from=20us", folder), "\n1,20,60,0.25,");
    assert_contains(CSV("profile", "--streams", "--from=20us", "--kind=gpu", folder), "\n1,20,0,1,");
}

enum { TICKS = 60, STREAMS = 40 };

/* Five activities of different regions, anywhere in the run. */
static const char *random_stream(rng *random, bool busy[TICKS])
{
    const char *events[TICKS] = {0};
    for (int region = 0; region < 5; region++) {
        const int start = (int)rng_below(random, TICKS - 20), end = start + 1 + (int)rng_below(random, 19);
        events[start] = text_format("%s +f%d@%d", events[start] ? events[start] : "", region, start);
        events[end] = text_format("%s -f%d@%d", events[end] ? events[end] : "", region, end);
        for (int tick = start; tick < end; tick++) busy[tick] = true;
    }
    const char *script = "0 gpu";
    for (int tick = 0; tick < TICKS; tick++) script = text_format("%s%s", script, events[tick] ? events[tick] : "");
    return script;
}

Test(groups, a_stream_is_busy_for_the_union_of_its_activities_in_any_window)
{
    rng random = {1};
    bool busy[STREAMS][TICKS] = {0};
    const char *scripts[STREAMS + 2] = {"0 cpu +main@0 -main@60"};
    for (size_t i = 0; i < STREAMS; i++) scripts[i + 1] = random_stream(&random, busy[i]);
    const char *folder = written_trace(scripts);
    const int windows[][2] = {{0, 60}, {0, 25}, {25, 60}, {15, 35}, {30, 33}};
    for (size_t each = 0; each < 10; each++) {
        const int from = windows[each / 2][0], to = windows[each / 2][1];
        const sheet table = sheet_parse(CSV("profile", "--streams", each % 2 ? "--decoder=native" : "--decoder=libotf2",
                                            text_format("--from=%dus", from), text_format("--to=%dus", to), folder));
        for (size_t i = 0; i < STREAMS; i++) {
            int ticks = 0;
            for (int tick = from; tick < to; tick++) ticks += busy[i][tick];
            cr_assert_str_eq(sheet_at(table, i, "busy"), text_format("%d", ticks), "%s, from %d to %d: %s, not %d",
                             scripts[i + 1], from, to, sheet_at(table, i, "busy"), ticks);
        }
    }
}

Test(groups, no_stream_is_called_idle_within_a_region)
{
    const char *folder = written_trace(LIST("0 cpu +f@0 -f@100", "0 gpu +f@0 -f@10 +g@10 -g@100"));
    assert_refused(CTI("profile", "--streams", "--within=f", folder), 1, "cannot go with --within");
    cr_assert_eq(text_count(OUTPUT("profile", "--within=f", folder), "idle for"), 0);
}

Test(groups, a_damaged_stream_has_no_idle_time)
{
    const char *folder = generated((trace_shape){.locations = 6, .events = 2000, .with_gpus = true});
    cr_assert_eq(truncate(text_format("%s/traces/1.evt", folder), 5000), 0);
    cr_assert_eq(remove(text_format("%s/traces/3.evt", folder)), 0);
    const sheet table = sheet_parse(assert_status(CTI("profile", "--streams", "--format=csv", "-j2", folder), 3).out);
    assert_same_text(sheet_lines(table, LIST("location")), "1\n5\n");
    cr_assert(*sheet_at(table, 0, "busy") && !*sheet_at(table, 0, "idle") && !*sheet_at(table, 0, "share"));
    cr_assert(*sheet_at(table, 1, "idle"));
}

Test(groups, a_region_has_its_mean_and_its_longest_call)
{
    const char *const *columns = LIST("region", "kind", "mean_call", "longest_call", "longest_location");
    const char *folder = threads_and_streams();
    for (const char *const *jobs = LIST("-j1", "-j5"); *jobs; jobs++)
        assert_same_text(sheet_lines(sheet_parse(CSV("profile", "--include=f|main", *jobs, folder)), columns),
                         "f,cpu,32.5,50,1\nf,gpu,8.333333333333334,10,4\nmain,cpu,95,100,0\n");
    assert_same_text(
        sheet_lines(sheet_parse(CSV("profile", "--kind=cpu", "--from=40us", "--to=55us", "--include=f", folder)),
                    columns),
        "f,cpu,,15,2\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", tau_profiles(LIST("\"f\" 4 0 2 10 0\n")))), columns),
                     "f,cpu,2.5,,\n");
}

static bool is_distorted(const char *rows)
{
    return text_count(OUTPUT("profile", "--format=json", tau_profiles(LIST(rows))), "\"overhead\"") > 0;
}

Test(groups, short_and_frequent_calls_are_found)
{
    const char *rows = "\"main\" 1 0 900000 1000000 0\n\"get\" 400000 0 80000 80000 0\n\"set\" 20000 0 20000 20000 0\n";
    assert_contains(OUTPUT("profile", tau_profiles(LIST(rows))),
                    "get has 400,000 calls of 200 ns each. Filter it and 1 region like it");
    cr_assert(is_distorted(rows));
    cr_assert_not(is_distorted("\"few\" 9000 0 900 900 0\n"));
    cr_assert_not(is_distorted("\"long\" 400000 0 1 4000000 0\n"));
    cr_assert_not(is_distorted("\"main\" 1 0 1e8 1e8 0\n\"rare\" 400000 0 80000 80000 0\n"));
}
