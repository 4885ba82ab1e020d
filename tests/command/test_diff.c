#include "tests/command/command.h"

static const char base_rows[] = "\"solve\" 1 0 1000 1000 0\n\"io\" 2 0 500 600 0\n\"tiny\" 1 0 1 1 0\n";

static const char *changes(const char *csv)
{
    return sheet_lines(sheet_parse(csv), LIST("region", "a", "b", "status"));
}

Test(diff, lists_the_largest_change_first)
{
    const char *after = "\"solve\" 3 0 1250 1250 0\n\"io\" 2 0 100 100 0\n\"halo\" 1 0 20 20 0\n";
    assert_same_text(CSV("diff", tau_profiles(LIST(base_rows)), tau_profiles(LIST(after))),
                     "region,a,b,change,relative_change,status,calls_a,calls_b,over_threshold,kind,file,line\n"
                     "io,500,100,-400,-0.8,faster,2,2,false,cpu,,\n"
                     "solve,1000,1250,250,0.25,slower,1,3,false,cpu,,\n"
                     "halo,0,20,20,,new,0,1,false,cpu,,\n"
                     "tiny,1,0,-1,-1,gone,1,0,false,cpu,,\n");
}

Test(diff, compares_runs_of_different_sizes)
{
    const char *one = tau_profiles(LIST(base_rows));
    const char *two = tau_profiles(LIST("\"io\" 1 0 400 500 0\n", "\"io\" 1 0 600 900 0\n"));
    assert_same_text(changes(CSV("diff", "--include=io", one, two)), "io,500,500,same\n");
    assert_same_text(changes(CSV("diff", "--include=io", "--by=max", one, two)), "io,500,600,slower\n");
    assert_same_text(changes(CSV("diff", "--include=io", "--by=sum", "--inclusive", one, two)), "io,600,1400,slower\n");
}

Test(diff, pairs_names_across_formats_and_clocks)
{
    const char *trace = scripted(LIST("+0@0 +1@1000 -1@3000 +2@3000 -2@4000 -0@9000"));
    const char *profile = tau_profiles(LIST("\"pair<int, int> *f0(int, char **) [{a.c} {3,1}-{9,1}]\" 1 0 6 9 0\n"
                                            "\"f1()\" 1 0 3 3 0\n\"f2(int)\" 1 0 1 1 0\n\"f2(long)\" 1 0 1 1 0\n"));
    assert_same_text(changes(OUTPUT("diff", "--format=csv", "--unit=us", trace, profile)),
                     "f1(),2,3,slower\nf2(int),0,1,new\nf2(long),0,1,new\nf2,1,0,gone\n"
                     "pair<int, int> *f0(int, char **) [{a.c} {3,1}-{9,1}],6,6,same\n");
    assert_refused(CTI("diff", "--unit=ticks", trace, profile), 1, "ambiguous");
}

Test(diff, code_may_move_between_runs)
{
    const char *csv = CSV("diff", tau_profiles(LIST("\"f() [{a.c} {3}]\" 1 0 5 5 0\n")),
                          tau_profiles(LIST("\"f() [{a.c} {8}]\" 1 0 5 5 0\n")));
    assert_same_text(changes(csv), "f() [{a.c} {8}],5,5,same\n");
    assert_same_text(sheet_lines(sheet_parse(csv), LIST("file", "line")), "a.c,8\n");
}

Test(diff, a_threshold_fails_and_still_writes_the_result)
{
    const char *before = tau_profiles(LIST(base_rows));
    const char *after = tau_profiles(LIST("\"solve\" 1 0 1080 1080 0\n\"io\" 2 0 300 300 0\n\"tiny\" 1 0 3 3 0\n"));
    const char *file = scratch_path("diff.json");
    assert_refused(CTI("diff", "--threshold=5", "--format=json", "-o", file, before, after), 1, "solve");
    assert_same_text(json_text_at(json_parse(file_read(file, NULL)), "regions/1/over_threshold"), "true");
    assert_status(CTI("diff", "--threshold=10%", before, after), 0);
    assert_contains(assert_status(CTI("diff", "--threshold=10", "--min-share=0", before, after), 1).err, "tiny");
    assert_contains(assert_status(CTI("diff", "--threshold=5", "--min-share=99", after, before), 1).err, "the total");
    assert_status(CTI("diff", "--threshold=0", before, before), 0);
}

Test(diff, one_run_as_trace_and_as_profile_has_no_change)
{
    const char *csv = OUTPUT("diff", "--format=csv", "--threshold=0", shared_path("data/public/otf2/casita-opencl"),
                             shared_path("data/cube/casita-opencl"));
    cr_assert_gt(sheet_parse(csv).rows, 5);
    cr_assert_eq(text_count(csv, ",same,"), sheet_parse(csv).rows, "%s", csv);
}

/* The fix evens out "work". The waiting that is left moves from the barrier to a receive. */
static const char *uneven_run(void)
{
    return written_trace(LIST("0 cpu +work@0 -work@20 +MPI_Barrier@20 -MPI_Barrier@90 +MPI_Recv@90 -MPI_Recv@100",
                              "1 cpu +work@0 -work@80 +MPI_Barrier@80 -MPI_Barrier@90 +MPI_Recv@90 -MPI_Recv@100"));
}

static const char *fixed_run(void)
{
    return written_trace(
        LIST("0 cpu +work@0 -work@55 +MPI_Recv@55 -MPI_Recv@75", "1 cpu +work@0 -work@55 +MPI_Recv@55 -MPI_Recv@75"));
}

Test(diff, opens_with_wall_time_classes_and_imbalance)
{
    const char *text = OUTPUT("diff", uneven_run(), fixed_run());
    assert_contains(text, "Whole run                 A        B    Change  Relative\n"
                          "Wall time            100 us  75.0 us  -25.0 us    -25.0%\n"
                          "Total per location   100 us  75.0 us  -25.0 us    -25.0%\n"
                          "  computation       50.0 us  55.0 us  +5.00 us    +10.0%\n"
                          "  point-to-point    10.0 us  20.0 us  +10.0 us   +100.0%\n"
                          "  collective/sync   40.0 us        0  -40.0 us   -100.0%\n\n"
                          "Imbalance among ranks (most work / mean): 1.60 in A, 1.00 in B.\n");
    yajl_val json = json_parse(OUTPUT("diff", "--format=json", "--unit=ticks", "--by=sum", uneven_run(), fixed_run()));
    assert_same_text(json_text_at(json, "wall/0/change"), "-25");
    assert_same_text(json_text_at(json, "classes/2/a"), "80");
    assert_same_text(json_text_at(json, "imbalance/0/excess_a"), "30");
}

Test(diff, the_gate_can_be_the_run_as_a_whole)
{
    const char *before = uneven_run();
    const char *after = fixed_run();
    assert_contains(assert_status(CTI("diff", "--threshold=5", before, after), 1).err,
                    "led by MPI_Recv. The run as a whole is faster");
    cr_assert_eq(text_count(CSV("diff", "--threshold=5", "--gate=total", before, after), "true"), 0);
    assert_contains(assert_status(CTI("diff", "--threshold=5", "--gate=total", after, before), 1).err, "wall time");
    assert_refused(CTI("diff", "--gate=total", before, after), 2, "--threshold");

    const char *on_cpu = written_trace(LIST("0 cpu +f@0 -f@100", "0 gpu +k@0 -k@10"));
    const char *offloaded = written_trace(LIST("0 cpu +f@0 -f@50", "0 gpu +k@0 -k@40"));
    assert_contains(assert_status(CTI("diff", "--threshold=5", "--gate=total", on_cpu, offloaded), 1).err, "gpu");
    assert_status(CTI("diff", "--threshold=5", "--gate=wall", on_cpu, offloaded), 0);
}

Test(diff, totals_are_those_of_profile)
{
    const char *before = written_trace(LIST("0 cpu +f@0 -f@10 +f@20 -f@30", "0 cpu +f@0 -f@10 +f@20 -f@30"));
    const char *after = written_trace(LIST("0 cpu +f@0 -f@10 +f@80 -f@90", "0 cpu +f@0 -f@10 +f@20 -f@30"));
    yajl_val json = json_parse(OUTPUT("diff", "--format=json", "--unit=ticks", "--by=sum", before, after));
    yajl_val profile = json_parse(OUTPUT("profile", "--format=json", "--unit=ticks", after));
    assert_same_text(json_text_at(json, "totals/0/b"), "110");
    assert_same_text(json_text_at(json, "totals/0/b"), json_text_at(profile, "totals/0/total"));
    assert_same_text(json_text_at(json, "totals/0/outside_b"), json_text_at(profile, "totals/0/outside"));
    assert_status(CTI("diff", "--threshold=5", "--gate=total", before, after), 1);
}

Test(diff, the_default_gate_and_the_total_of_inputs_are_of_the_regions_shown)
{
    const char *before = written_trace(LIST("0 cpu +solve@0 -solve@10 +io@20 -io@1020"));
    const char *after = written_trace(LIST("0 cpu +solve@0 -solve@10 +io@500 -io@2500"));
    yajl_val json =
        json_parse(OUTPUT("diff", "--format=json", "--unit=ticks", "--threshold=0", "--exclude=io", before, after));
    assert_same_text(json_text_at(json, "inputs/1/total"), "10");
    assert_same_text(json_text_at(json, "relative_change"), "0");
    assert_same_text(json_text_at(json, "totals/0/b"), "2500");
    assert_contains(OUTPUT("diff", "--exclude=io", before, after), "Regions shown");
    assert_status(CTI("diff", "--threshold=5", "--exclude=io", "--gate=total", before, after), 1);

    /* Its share is of the regions shown, and not of the run. */
    const char *slower = written_trace(LIST("0 cpu +solve@0 -solve@15 +io@20 -io@2020"));
    assert_contains(assert_status(CTI("diff", "--threshold=5", "--exclude=io", before, slower), 1).err, "solve");
}

Test(diff, beside_a_profile_the_time_outside_regions_does_not_count)
{
    const char *trace = written_trace(LIST("0 cpu +f@0 -f@10 +f@80 -f@90"));
    const char *profile = tau_profiles(LIST("\"f\" 2 0 20 20 0\n"));
    for (const char *const *gate = LIST("--gate=regions", "--gate=total", "--gate=wall"); *gate; gate++) {
        assert_status(CTI("diff", "--threshold=0", *gate, profile, trace), 0);
        assert_status(CTI("diff", "--threshold=0", *gate, trace, profile), 0);
    }
    const run_result scaling = assert_status(CTI("scaling", "--format=csv", "--unit=us", profile, trace), 0);
    assert_contains(scaling.err, "78% of its time outside regions");
    assert_same_text(sheet_lines(sheet_parse(scaling.out), LIST("region", "min", "max")), ",20,20\nf,20,20\n");
}

Test(diff, runs_that_share_no_region_are_refused)
{
    assert_refused(CTI("diff", tau_profiles(LIST(base_rows)), small_trace()), 1, "share no region");
}
