/* The cti command on Cube profiles, and on inputs of any format as people keep them. */
#include "cti/base/checked.h"
#include "tests/command/command.h"
#include "tests/cube/generate.h"

#include <libgen.h>
#include <math.h>
#include <string.h>

static const char *sample_in(const char *folder)
{
    const char *path = text_format("%s/profile.cubex", folder);
    cube_write(&cube_sample, path);
    return path;
}

static long double one_second(size_t node, size_t location, size_t field)
{
    (void)node, (void)location, (void)field;
    return 1;
}

static const cube_metric exclusive_time = {"time", "EXCLUSIVE", "DOUBLE", "sec", one_second};

Test(cube_command, diff_compares_seconds_with_the_ticks_of_a_trace)
{
    const char *path = scratch_path("f1.cubex");
    cube_write(&(cube_file){&(cube_node){0, "f1", NULL}, 1, &exclusive_time, 1, .location_count = 2}, path);
    const char *table = OUTPUT("diff", small_trace(), path);
    assert_contains(table, "30 ns");
    assert_contains(table, "1.00 s");
}

Test(cube_command, damage_gives_3_if_something_could_be_read_and_else_1)
{
    cube_file cube = cube_sample;
    const char *path = scratch_path("profile.cubex");
    for (int anchor_first = 0; anchor_first < 2; anchor_first++) {
        cube.anchor_first = anchor_first;
        cube_write(&cube, path);
        assert_status(shell("truncate -s -3000 profile.cubex", ""), 0);
        const run_result result = assert_status(CTI("profile", "-j3", path), anchor_first ? 3 : 1);
        cr_assert_eq(text_count(result.err, "profile.cubex: member "), 1, "%s", result.err);
    }
}

Test(inputs, a_folder_with_a_trace_and_a_profile_is_the_trace_and_says_so)
{
    const char *folder = small_trace();
    const char *profile = sample_in(folder);
    assert_contains(OUTPUT("profile", folder), "not profile.cubex");
    assert_contains(CSV("profile", folder), "f1,");
    assert_contains(CSV("profile", profile), "MPI_Allreduce,");
}

Test(inputs, one_of_several_cube_profiles_is_chosen_by_its_name)
{
    const char *wanted = CSV("profile", sample_in(scratch_path("")));
    assert_status(shell("cp profile.cubex renamed; touch scout.cubex summary.cubex ._profile.cubex", ""), 0);
    assert_same_text(CSV("profile", scratch_path("")), wanted);
    assert_same_text(CSV("profile", scratch_path("renamed")), wanted);
    assert_refused(shell("rm profile.cubex; $CTI profile .", ""), 1, "name one of: scout.cubex, summary.cubex");
}

Test(inputs, a_cube_profile_may_be_packed_again_by_tar)
{
    const char *wanted = CSV("profile", sample_in(scratch_path("")));
    const char *line = "mkdir -p members; tar -xf profile.cubex -C members; tar --format=$1 -cf again.cubex members";
    for (const char *const *format = LIST("gnu", "pax", "v7"); *format; format++) {
        assert_status(shell(line, *format), 0);
        assert_same_text(CSV("profile", scratch_path("again.cubex")), wanted);
    }
    assert_refused(CTI("profile", scratch_path("members")), 1, "name the .cubex file");
}

static void assert_reads(const char *line, const char *input)
{
    const char *whole = text_format("cti() { $CTI profile --format=csv --unit=ticks \"$@\"; }; %s", line);
    assert_same_text(assert_status(shell(whole, input), 0).out, CSV("profile", input));
}

Test(inputs, links_and_relative_paths_lead_to_the_input)
{
    const char *trace = small_trace();
    assert_reads("ln -s $1/traces.otf2 latest.otf2; cti latest.otf2", trace);
    assert_reads("mkdir only; ln -s $1/traces.otf2 only/latest.otf2; cti only", trace);
    assert_reads("ln -s $1/traces.otf2 anchor; cti anchor", trace);
    assert_reads("ln -s $1/traces events; cti events", trace);
    assert_reads("cd $1/traces; cti .", trace);
    assert_reads("cd $1/traces; cti 0.evt", trace);
    assert_reads("cp -r $1 store; mv store/traces.otf2 blob; ln -s ../blob store/traces.otf2; cti store/traces.otf2",
                 trace);
    assert_reads("ln -s $1/profile.1.0.0 tau; cti tau", tau_profiles(LIST("\"a\" 1 0 1 1 0\n", "\"b\" 1 0 2 2 0\n")));
    assert_reads("ln -s $1 cube; cti cube", sample_in(scratch_folder()));
}

Test(inputs, what_cannot_be_read_is_called_what_it_is)
{
    static const char *const cases[][2] = {
        {"tar -czf run.tar.gz t; $CTI profile run.tar.gz", "a tar archive: unpack it"},
        {"tar -cf backup t; $CTI profile backup", "a tar archive: unpack it"},
        {"tar -czf run.tgz t; rm -r t *.cubex; $CTI profile .", "run.tgz is a tar archive"},
        {"gzip -r t; $CTI profile t", "traces.otf2.gz is compressed"},
        {"gzip t/traces/*.evt; $CTI profile t", "there is only 0.evt.gz"},
        {"gzip profile.cubex; $CTI profile profile.cubex.gz", "it is compressed"},
        {"gzip <profile.cubex >packed.cubex; $CTI profile packed.cubex", "it is compressed"},
        {"rm t/traces.*; $CTI profile t", "traces/0.evt is one of the event files"},
        {"rm t/traces.*; $CTI profile t/traces/1.evt", "A run that is killed"},
        {"mkdir s; touch s/scorep.cfg; $CTI profile s", "killed"},
        {"rm profile.cubex; $CTI profile .", "t/traces.otf2 is one level further down"},
        {"touch old.cube.gz; $CTI profile old.cube.gz", "cube3to4"},
        {"touch run.ppk; $CTI profile run.ppk", "paraprof --dump"},
    };
    const char *trace = small_trace();
    for (size_t i = 0; i < CTI_LENGTH(cases); i++) {
        const char *folder = scratch_folder();
        sample_in(folder);
        assert_refused(shell(text_format("cd %s; cp -r $1 t; %s", folder, cases[i][0]), trace), 1, cases[i][1]);
    }
}
