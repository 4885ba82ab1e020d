#include "tests/command/command.h"

#define PROFILE_ROW(name, time) text_format("\"%s\" 1 0 %d %d 0\n", name, time, time)

/* A run of `ranks` that each have these rows. */
static const char *alike(size_t ranks, const char *rows)
{
    const char *all[17] = {0};
    for (size_t i = 0; i < ranks; i++) all[i] = rows;
    return tau_profiles(all);
}

/* "solve" scales, "setup" never does, and "io" does up to 2 ranks. "tiny" does not either, and is too small to tell. */
static const char *strong_run(int ranks)
{
    return alike((size_t)ranks,
                 text_format("%s%s%s%s", PROFILE_ROW("solve", 8000 / ranks), PROFILE_ROW("setup", 200),
                             PROFILE_ROW("io", ranks < 4 ? 1600 / ranks : 1600), PROFILE_ROW("tiny", 4)));
}

static const char *columns_of(const char *csv, const char *const columns[])
{
    return sheet_lines(sheet_parse(csv), columns);
}

Test(scaling, gives_speedup_and_efficiency_against_the_smallest_run)
{
    const char *two = alike(2, PROFILE_ROW("f", 1200));
    const char *eight = alike(8, PROFILE_ROW("f", 600));
    assert_same_text(
        CSV("scaling", eight, two),
        "region,ranks,runs,time,speedup,efficiency,min,max,stddev,spread,lost,stops_at,kind,threads,file,line\n"
        ",2,1,1200,1,1,1200,1200,0,,0,8,,2,,\n"
        ",8,1,600,2,0.5,600,600,0,,300,8,,8,,\n"
        "f,2,1,1200,1,1,1200,1200,0,,0,8,cpu,2,,\n"
        "f,8,1,600,2,0.5,600,600,0,,300,8,cpu,8,,\n");
}

Test(scaling, weak_scaling_expects_the_same_time)
{
    const char *csv = CSV("scaling", "--weak", alike(1, PROFILE_ROW("f", 300)), alike(4, PROFILE_ROW("f", 400)));
    assert_contains(csv, "\nf,4,1,400,3,0.75,400,400,0,,100,4,cpu,4,,\n");
}

Test(scaling, regions_that_stop_first_come_first)
{
    const char *const runs[] = {strong_run(1), strong_run(2), strong_run(4)};
    const sheet table = sheet_parse(CSV("scaling", runs[0], runs[1], runs[2]));
    const char *order = "";
    for (size_t row = 0; row < table.rows; row += 3)
        order = text_format("%s%s:%s ", order, sheet_at(table, row, "region"), sheet_at(table, row, "stops_at"));
    assert_same_text(order, ":4 setup:2 io:4 tiny: solve: ");
    const char *text = OUTPUT("scaling", "--top=1", runs[0], runs[1], runs[2]);
    assert_contains(text, "Strong scaling from 1 rank to 4 ranks: a speed-up of 2.58, at an efficiency of 64.4%");
    assert_contains(text, "setup stops scaling at 2 ranks, and at 4 ranks takes 150 us more than it should (3.9% of");
    assert_contains(text, "1 of 4 regions");
    assert_same_text(CSV("scaling", runs[2], runs[0], runs[1]), CSV("scaling", runs[0], runs[1], runs[2]));
}

Test(scaling, a_dip_is_no_stop)
{
    const char *csv = CSV("scaling", alike(1, PROFILE_ROW("f", 800)), alike(2, PROFILE_ROW("f", 800)),
                          alike(4, PROFILE_ROW("f", 200)));
    assert_contains(columns_of(csv, LIST("region", "efficiency", "stops_at")), "f,0.5,\n");
}

Test(scaling, runs_of_one_size_are_repeats)
{
    const char *slow = alike(2, text_format("%s%s", PROFILE_ROW("f", 500), PROFILE_ROW("g", 100)));
    const char *csv = CSV("scaling", slow, alike(1, PROFILE_ROW("f", 1000)), alike(2, PROFILE_ROW("f", 400)));
    assert_contains(csv, "\n,2,2,500,2,1,400,600,100,0.4,0,,,2,,\n");
    assert_contains(csv, "\ng,1,1,0,,,0,0,0,,0,2,cpu,1,,\ng,2,2,50,,,0,100,50,2,50,2,cpu,2,,\n");
    assert_contains(OUTPUT("scaling", slow, slow), "needs a run of another size than 2 ranks; cti diff");
}

Test(scaling, threads_can_be_the_size)
{
    const char *one = alike(1, PROFILE_ROW("f", 800));
    const char *two = tau_threads(2, LIST(PROFILE_ROW("f", 500), PROFILE_ROW("f", 500)));
    assert_contains(assert_status(CTI("scaling", one, two), 0).err, "--size threads tells them apart");
    assert_contains(CSV("scaling", "--size=threads", one, two), "\nf,1,1,500,1.6,0.8,500,500,0,,100,,cpu,2,,\n");
}

Test(scaling, a_trace_has_its_duration_and_its_time_outside_regions)
{
    const char *one = written_trace(LIST("0 cpu +a@0 -a@10 +a@90 -a@100", "0 gpu +a@0 -a@60"));
    const char *two = written_trace(
        LIST("0 cpu +a@0 -a@10 +a@40 -a@50", "0 gpu +a@0 -a@30", "1 cpu +a@5 -a@15 +a@65 -a@95", "1 gpu +a@0 -a@30"));
    const char *const *columns = LIST("region", "kind", "ranks", "time");
    assert_same_text(columns_of(CSV("scaling", one, two), columns),
                     "(outside regions),cpu,1,80\n(outside regions),cpu,2,40\n,,1,100\n,,2,95\n"
                     "a,cpu,1,20\na,cpu,2,30\na,gpu,1,60\na,gpu,2,30\n");
    assert_same_text(columns_of(CSV("scaling", "--by=max", "--kind=cpu", "--exclude=^a$", one, two), columns),
                     "(outside regions),cpu,1,80\n(outside regions),cpu,2,50\n,,1,100\n,,2,95\n");
}

Test(scaling, pairs_regions_across_formats_and_clocks)
{
    const char *trace = scripted(LIST("+0@0 -0@8000"));
    const char *two = alike(2, PROFILE_ROW("f0() [{a.c} {3}]", 4));
    const char *four = alike(4, PROFILE_ROW("f0() [{a.c} {9}]", 4));
    const char *csv = OUTPUT("scaling", "--format=csv", "--unit=us", trace, two, four);
    assert_same_text(columns_of(csv, LIST("region", "time", "speedup")),
                     ",4,2\n,4,2\n,8,1\nf0() [{a.c} {9}],4,2\nf0() [{a.c} {9}],4,2\nf0() [{a.c} {9}],8,1\n");
    assert_refused(CTI("scaling", "--unit=ticks", two, four, trace), 1, "ambiguous");
}

Test(scaling, json_has_each_run)
{
    yajl_val json = json_parse(OUTPUT("scaling", "--format=json", "--unit=ticks", strong_run(4), strong_run(1)));
    assert_same_text(json_text_at(json, "scaling"), "strong");
    assert_same_text(json_text_at(json, "inputs/0/time"), "3804");
    assert_same_text(json_text_at(json, "regions/0/time"), "9804");
    assert_same_text(json_text_at(json, "findings/1/region"), "io");
}

Test(scaling, runs_that_share_no_region_are_refused)
{
    const char *other = alike(2, PROFILE_ROW("other", 5));
    assert_refused(CTI("scaling", strong_run(1), strong_run(2), other), 1, text_format("%s share no region", other));
}

Test(scaling, time_that_only_moves_between_regions_is_no_finding)
{
    const char *text = OUTPUT("scaling", "--weak", written_trace(LIST("0 cpu +f@0 -f@10 +g@10 -g@100")),
                              written_trace(LIST("0 cpu +f@0 -f@50 +g@50 -g@100", "1 cpu +f@0 -f@50 +g@50 -g@100")));
    assert_contains(text, "efficiency of 100.0%");
    cr_assert_eq(text_count(text, "stops scaling"), 0, "%s", text);
}

Test(scaling, suggests_leaving_out_the_startup)
{
    const char *one = written_trace(LIST("0 cpu +MPI_Init@0 -MPI_Init@50 +f@50 -f@150"));
    const char *two = written_trace(
        LIST("0 cpu +MPI_Init@0 -MPI_Init@50 +f@50 -f@100", "1 cpu +MPI_Init@0 -MPI_Init@50 +f@50 -f@100"));
    assert_contains(json_text_at(json_parse(OUTPUT("scaling", "--format=json", one, two)), "findings/1/text"),
                    "; --no-startup leaves it out");
}
