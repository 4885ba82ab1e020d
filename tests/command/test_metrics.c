/* Several metrics and ratios in one profile. */
#include "tests/command/command.h"

/* Each metric of a list must give what it gives alone, in every table and on any number of ranks. */
static void assert_as_alone(const char *input, const char *const metrics[], const char *option)
{
    const char *list = metrics[0];
    for (size_t i = 1; metrics[i]; i++) list = text_format("%s,%s", list, metrics[i]);
    const char *const tables[][2] = {{"--top=0", "kind"}, {"--per-location", "location"}, {"--per-rank", "rank"}};
    for (size_t table = 0; table < 3; table++) {
        const char *const *keys = LIST("region", tables[table][1]);
        const char *together = CSV("profile", tables[table][0], option, "-j3", "--metric", list, input);
        for (const char *const *metric = metrics; *metric; metric++) {
            const char *alone = CSV("profile", tables[table][0], option, "-j1", "--metric", *metric, input);
            for (const char *const *column = LIST("inclusive", "exclusive"); *column; column++)
                assert_same_text(sums_by(LIST(together), keys, text_format("%s:%s", *column, *metric)),
                                 sums_by(LIST(alone), keys, *column));
        }
    }
}

static const char *counted_trace(void)
{
    return scripted(
        LIST("=100@0 +0@0 =300@10 +1@10 =900@30 -1@30 =1100@100 -0@100", "=0@0 +1@0 =200@80 -1@80 +2@80 -2@90"));
}

Test(metrics, a_ratio_is_of_sums)
{
    const sheet table =
        sheet_parse(CSV("profile", "--metric=cycles/time", "--metric=TIME/cycles,time", counted_trace()));
    assert_same_text(sheet_lines(table, LIST("region", "exclusive", "exclusive:time", "exclusive:cycles/time",
                                             "inclusive:cycles/time")),
                     "f0,400,80,5000000000,10000000000\nf1,800,100,8000000000,8000000000\nf2,0,10,0,0\n");
    assert_same_text(sheet_at(table, 2, "exclusive:time/cycles"), "");
}

Test(metrics, each_column_has_its_own_unit)
{
    const char *folder = counted_trace();
    yajl_val json = json_parse(OUTPUT("profile", "--metric=cycles,time", "--format=json", folder));
    assert_same_text(json_text_at(json, "regions/0/exclusive:cycles"), "800");
    assert_same_text(json_text_at(json, "regions/0/exclusive:time"), "1e-07");
    assert_contains(OUTPUT("profile", "--metric=time,cycles,cycles/time", folder), "100 ns     800       8.00 G");
    assert_same_text(
        sheet_lines(sheet_parse(OUTPUT("profile", "--metric=cycles,time", "--unit=us", "--format=csv", "-n1", folder)),
                    LIST("exclusive", "exclusive:cycles", "exclusive:time")),
        "800,800,0.1\n");
    assert_refused(CTI("profile", "--metric=cycles/time", "--unit=us", folder), 1, "cycles is a count");
}

Test(metrics, windows_and_repairs_apply_to_each)
{
    assert_as_alone(counted_trace(), LIST("cycles", "time"), "--from=20ns");
    assert_as_alone(counted_trace(), LIST("time", "cycles"), "--to=85ns");
    assert_as_alone(scripted(LIST("=5@0 +0@0 =9@10 +1@10 =7@15 +1@15 =30@20 -0@20 =45@30 +2@30 =50@40 +2@40")),
                    LIST("time", "cycles"), "--decoder=libotf2");
}

Test(metrics, both_decoders_give_each_as_alone)
{
    const char *folder = generated((trace_shape){.locations = 3,
                                                 .events = 3000,
                                                 .irregular = true,
                                                 .counters = true,
                                                 .mapped = true,
                                                 .faulty = true,
                                                 .flushes = true});
    assert_as_alone(folder, LIST("time", "misses", "cycles"), "--decoder=native");
    assert_as_alone(folder, LIST("misses", "cycles", "time"), "--decoder=libotf2");
}

Test(metrics, real_inputs_give_each_as_alone)
{
    assert_as_alone(shared_path("data/public/otf2/pipit-pingpong-papi"),
                    LIST("PAPI_L2_TCM", "time", "PAPI_BR_MSP", "PAPI_TOT_CYC"), "--top=0");
    assert_as_alone(shared_path("data/cube/cupybe-papi"), LIST("bytes_put", "PAPI_L1_DCM", "visits"), "--top=0");
}

static void write_metric(const char *folder, const char *directory, const char *name, int value)
{
    file_write_text(
        text_format("%s/MULTI__%s/profile.0.0.0", folder, directory),
        text_format("1 templated_functions_MULTI_%s\n# Name Calls Subrs Excl Incl ProfileCalls # "
                    "<metadata><attribute><name>Metric Name</name><value>%s</value></attribute></metadata>\n\"f\" 1 0 "
                    "%d %d 0\n0 aggregates\n",
                    directory, name, value, value));
}

Test(metrics, names_may_hold_slashes_and_commas)
{
    const char *folder = scratch_folder();
    write_metric(folder, "A", "cpu", 2);
    write_metric(folder, "B", "cpu/event=1,mask=2/", 30);
    write_metric(folder, "C", "ops", 5);
    write_metric(folder, "D", "ops/cpu", 77);
    const sheet table = sheet_parse(CSV("profile", "--metric=ops/cpu,cpu/event=1,mask=2//ops,cpu/ops", folder));
    assert_same_text(
        sheet_lines(table, LIST("exclusive:ops/cpu", "exclusive:cpu/event=1,mask=2//ops", "exclusive:cpu/ops")),
        "77,6,0.4\n");
    cr_assert_eq(text_count(CSV("profile", "--metric=cpu/event=1,mask=2/", folder), "exclusive:"), 0);
}

Test(metrics, a_bad_list_is_refused)
{
    const char *folder = counted_trace();
    assert_refused(CTI("profile", "--metric=time,cycle/time", folder), 1, "no metric is named 'cycle'");
    assert_refused(CTI("profile", "--metric=time,", folder), 2, "name is missing");
    assert_refused(CTI("profile", "--metric=time/cycles/time", folder), 2, "a ratio is of two");
    assert_refused(CTI("tree", "--metric=time,cycles", folder), 1, "only for tables of regions");
}
