#include "tests/command/command.h"

#include <unistd.h>

static const char *regions_of(const char *csv)
{
    const sheet table = sheet_parse(csv);
    const char *list = "";
    for (size_t row = 0; row < table.rows; row++) list = text_format("%s%s ", list, sheet_at(table, row, "region"));
    return list;
}

Test(profile, summary_has_the_statistics_across_locations)
{
    assert_same_text(
        CSV("profile", small_trace()),
        "region,locations,calls,inclusive,exclusive,min,mean,max,stddev,min_location,max_location,"
        "imbalance,kind,class,all_locations,mean_all,stddev_all,share,min_location_label,max_location_label,"
        "estimate,uneven,mean_call,longest_call,longest_location,longest_location_label,file,line\n"
        "f0,2,2,200,110,30,55,80,25,1,0,1.4545454545454546,cpu,computation,2,55,25,0.55,rank 1,rank 0,,true,"
        "100,100,0,rank 0,,\n"
        "f1,2,2,80,60,20,30,40,10,0,1,1.3333333333333333,cpu,computation,2,30,10,0.3,rank 0,rank 1,,true,"
        "40,60,1,rank 1,,\n"
        "f2,1,2,30,30,30,30,30,0,1,1,1,cpu,collective,2,15,15,0.15,rank 1,rank 1,,false,15,20,1,rank 1,,\n");
}

Test(profile, json_also_counts_absent_locations)
{
    yajl_val json = json_parse(OUTPUT("profile", "--format=json", "--unit=ns", small_trace()));
    assert_same_text(json_text_at(json, "format_version"), "1");
    assert_same_text(json_text_at(json, "unit"), "ns");
    assert_same_text(json_text_at(json, "regions/2/all_locations"), "2");
    assert_same_text(json_text_at(json, "regions/2/mean_all"), "15");
    assert_same_text(json_text_at(json, "regions/2/stddev_all"), "15");
}

Test(profile, per_location_rows_equal_the_baseline)
{
    const char *folder = generated((trace_shape){.locations = 7, .events = 3000, .irregular = true, .mapped = true});
    const char *const *columns = LIST("location", "region", "calls", "inclusive", "exclusive");
    const char *wanted = text_format("location,region,calls,inclusive,exclusive\n%s",
                                     baseline_text(text_format("%s/traces.otf2", folder)));
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", "--per-location", "-j3", folder)), columns),
                     sheet_lines(sheet_parse(wanted), columns));
}

Test(profile, sums_pass_64_bits)
{
    const char *script = "+0@0 -0@18446744073709551000";
    const sheet table = sheet_parse(CSV("profile", scripted(LIST(script, script, script))));
    assert_same_text(sheet_at(table, 0, "exclusive"), "55340232221128653000");
    assert_same_text(sheet_at(table, 0, "mean"), "18446744073709551000");
}

Test(profile, units_convert_and_default_to_seconds)
{
    const char *folder = tau_profiles(LIST("\"main\" 1 0 1500.5 1500.5 0\n"));
    static const char *const cases[][2] = {
        {"--unit=ticks", "1500.5"}, {"--unit=ns", "1500500"}, {"--unit=ms", "1.5005"}, {"-j1", "0.0015005"}};
    for (size_t i = 0; i < 4; i++)
        assert_same_text(sheet_at(sheet_parse(OUTPUT("profile", "--format=csv", cases[i][0], folder)), 0, "max"),
                         cases[i][1]);
}

Test(profile, sorts_cuts_and_filters)
{
    const char *folder = tau_profiles(LIST("\"c\" 1 0 50 50 0\n\"a\" 9 0 10 70 0\n\"b\" 5 0 1 1 0\n",
                                           "\"c\" 1 0 50 50 0\n\"a\" 9 0 60 70 0\n\"b\" 50 0 20 20 0\n"));
    static const char *const cases[][2] = {
        {"--sort=exclusive", "c a b "},
        {"--sort=inclusive", "a c b "},
        {"--sort=calls", "b a c "},
        {"--sort=region", "a b c "},
        {"--sort=max", "a c b "},
        {"--sort=imbalance", "b a c "},
        {"--sort=mean", "c a b "},
        {"--top=2", "c a "},
        {"--include=^[ab]$", "a b "},
        {"--exclude=a|c", "b "},
        {"--include=z", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_same_text(regions_of(CSV("profile", cases[i][0], folder)), cases[i][1]);
    assert_same_text(regions_of(CSV("profile", "--include=a", "--include=b", "--exclude=b", folder)), "a ");
    assert_same_text(regions_of(CSV("profile", "--per-location", "--top=1", folder)), "c a ");
    assert_same_text(regions_of(CSV("profile", "--per-location", "--sort=calls", "--exclude=c", folder)), "a b b a ");
}

Test(profile, only_a_table_is_cut_to_a_screen)
{
    const char *folder = generated((trace_shape){.locations = 2, .events = 2000});
    const char *table = OUTPUT("profile", folder);
    cr_assert_leq(text_count(table, "\n"), 23);
    assert_contains(table, text_format("of %zu regions; --top 0", sheet_parse(CSV("profile", folder)).rows));
}

Test(profile, selects_locations_and_kinds)
{
    const char *folder = generated((trace_shape){.locations = 6, .events = 40, .with_gpus = true});
    const char *const *columns = LIST("location", "kind");
    const char *csv = CSV("profile", "--per-location", "--top=1", "--locations=0,3-5", "--kind=gpu", folder);
    assert_same_text(sheet_lines(sheet_parse(csv), columns), "3,gpu\n5,gpu\n");
    assert_contains(OUTPUT("profile", "--locations=0-2", folder), "3 of 6 locations (2 cpu, 1 gpu)");
    assert_refused(CTI("profile", "--locations=9", folder), 1, "from 0 to 5");
    assert_refused(CTI("profile", "--kind=metric", folder), 1, "gpu");
}

Test(profile, a_window_clips_calls)
{
    const char *folder = small_trace();
    const char *wanted = "location,region,calls,inclusive,exclusive,kind,location_label,rank\n"
                         "1,f1,0,40,30,cpu,rank 1,1\n1,f2,1,15,15,cpu,rank 1,1\n1,f0,0,55,10,cpu,rank 1,1\n";
    assert_same_text(CSV("profile", "--per-location", "--locations=1", "--from=30", "--to=85", folder), wanted);
    assert_same_text(CSV("profile", "--per-location", "--locations=1", "--from=0.03us", "--to=8.5e-8s", folder),
                     wanted);
    assert_refused(CTI("profile", "--from=1", folder), 1, "which lasts");
    assert_refused(CTI("profile", "--to=1", tau_profiles(LIST("\"main\" 1 0 1 1 0\n"))), 1, "only totals");
}

Test(profile, a_counter_has_no_unit)
{
    const char *folder = scripted(LIST("=100@0 +0@0 =5100@10 -0@10"));
    yajl_val json = json_parse(OUTPUT("profile", "--metric=cycles", "--format=json", folder));
    assert_same_text(json_text_at(json, "unit"), "count");
    assert_same_text(json_text_at(json, "regions/0/exclusive"), "5000");
    assert_refused(CTI("profile", "--metric=cycles", "--unit=ms", folder), 1, "is a count");
}

Test(profile, user_events_pool_their_values)
{
    const char *header = "\"main\" 1 0 1 1 0\n0 aggregates\n1 userevents\n# eventname numevents max min mean sumsqr\n";
    const char *folder = tau_profiles(
        LIST(text_format("%s\"heap\" 2 3 1 2 10\n", header), text_format("%s\"heap\" 2 7 5 6 74\n", header)));
    assert_same_text(CSV("profile", "--user-events", folder),
                     "user_event,locations,count,min,mean,max,stddev,min_location,max_location,min_location_label,max_"
                     "location_label\n"
                     "heap,2,4,1,4,7,2.23606797749979,0.0.0,1.0.0,rank 0,rank 1\n");
    assert_refused(CTI("profile", "--user-events", small_trace()), 1, "is a trace");
}

static const char *const reading_verbs[][2] = {{"profile", "-j3"}, {"profile", "--per-location"},
                                               {"tree", "-j3"},    {"export", "-j3"},
                                               {"info", "-j3"},    {"comm", "-j3"}};
enum { READING_VERBS = sizeof reading_verbs / sizeof *reading_verbs, VERBS_THAT_READ_CALLS = READING_VERBS - 1 };

Test(faults, repairs_are_one_warning_or_under_strict_a_failure)
{
    const char *folder = scripted(LIST("+0@0 +1@1 -0@5", "-3@1 +0@2 +1@4"));
    for (size_t i = 0; i < VERBS_THAT_READ_CALLS; i++) {
        const run_result result = assert_status(CTI(reading_verbs[i][0], reading_verbs[i][1], folder), 0);
        cr_assert_eq(text_count(result.err, "\n"), 1, "%s: %s", result.command, result.err);
        assert_contains(result.err, "repaired 4 faults on 2 locations");
        assert_status(CTI(reading_verbs[i][0], reading_verbs[i][1], "--strict", folder), 1);
    }
    assert_refused(CTI("profile", "--strict", folder), 1, "--strict");
    assert_same_text(assert_status(CTI("profile", "--strict", small_trace()), 0).err, "");
}

Test(faults, invalid_values_in_a_profile_are_repairs)
{
    const char *folder = tau_profiles(LIST("\"main\" 1 0 NAN -3 0\n"));
    assert_contains(assert_status(CTI("profile", folder), 0).err, "2 impossible values read as 0");
    assert_refused(CTI("profile", "--strict", folder), 1, "impossible values");
}

Test(faults, damage_gives_a_partial_result_until_nothing_is_left)
{
    const char *folder = small_trace();
    cr_assert_eq(unlink(text_format("%s/traces/1.evt", folder)), 0);
    for (size_t i = 0; i < READING_VERBS; i++) {
        const run_result result =
            assert_status(CTI(reading_verbs[i][0], reading_verbs[i][1], "--format=json", folder), 3);
        cr_assert_eq(text_count(result.err, "1.evt"), 1, "%s: %s", result.command, result.err);
        json_parse(result.out);
    }
    yajl_val json = json_parse(CTI("profile", "--format=json", folder).out);
    assert_same_text(json_text_at(json, "partial"), "true");
    assert_contains(json_text_at(json, "damage/0/message"), "1.evt");
    assert_same_text(json_text_at(json, "regions/0/exclusive"), "8e-08");

    cr_assert_eq(unlink(text_format("%s/traces/0.evt", folder)), 0);
    for (size_t i = 0; i < READING_VERBS; i++)
        assert_refused(CTI(reading_verbs[i][0], reading_verbs[i][1], folder), 1, "0.evt");
}

Test(faults, a_path_with_no_input_is_one_message)
{
    assert_refused(CTI("profile", "-j4", scratch_path("absent")), 1, "No such file");
    assert_refused(CTI("profile", "-j4", scratch_folder()), 1, "profile.");
}

Test(info, counts_what_is_there)
{
    const char *folder = small_trace();
    const char *facts = CSV("info", folder);
    for (const char *const *line = LIST("\nduration,100\n", "\nranks,2\n", "\nregions,3\n", "\nevents,13\n",
                                        "\nlocations.cpu,2\n", "\nevents.Enter,6\n", "\nevents.MpiSend,1\n");
         *line; line++)
        assert_contains(facts, *line);
    assert_same_text(json_text_at(json_parse(OUTPUT("info", "--format=json", folder)), "event_kinds/1/count"), "6");
    assert_contains(OUTPUT("info", folder), "100 ns");
    assert_same_text(CSV("info", "--show=locations", "--locations=1", folder),
                     "location,rank,kind,process,label,location_label\n1,1,cpu,,,rank 1\n");
}
