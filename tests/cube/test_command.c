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

static size_t find_row(sheet table, const char *location, const char *region)
{
    for (size_t row = 0; row < table.rows; row++)
        if (!strcmp(sheet_at(table, row, "location"), location) && !strcmp(sheet_at(table, row, "region"), region))
            return row;
    cr_assert_fail("no row for %s on %s", region, location);
    return 0;
}

static void assert_close(sheet found, sheet wanted, const char *folder)
{
    cr_assert_eq(found.rows, wanted.rows, "%s: %zu rows for %zu", folder, found.rows, wanted.rows);
    for (size_t row = 0; row < wanted.rows; row++) {
        const char *region = sheet_at(wanted, row, "region");
        const size_t match = find_row(found, sheet_at(wanted, row, "location"), region);
        for (const char *const *column = LIST("calls", "inclusive", "exclusive"); *column; column++) {
            const double error =
                strtod(sheet_at(found, match, *column), NULL) - strtod(sheet_at(wanted, row, *column), NULL);
            if (!(fabs(error) <= 1e-9)) cr_assert_fail("%s: %s of %s is off by %g", folder, *column, region, error);
        }
    }
}

Test(cube_command, public_files_match_their_expected_profiles_at_any_number_of_ranks)
{
    const char *const *answers = paths_matching(shared_path("data/cube/*/expected-profile.csv"));
    cr_assert(*answers);
    for (; *answers; answers++) {
        const char *folder = dirname(text_format("%s", *answers));
        const char *alone = CSV("profile", "--per-location", "-j1", folder);
        assert_close(sheet_parse(alone), sheet_parse(file_read(*answers, NULL)), folder);
        assert_same_text(CSV("profile", "--per-location", "-j3", folder), alone);
        assert_same_text(CSV("profile", "--per-location", "-j7", folder), alone);
    }
}

Test(cube_command, verbs_show_fractions_of_a_second)
{
    const char *path = sample_in(scratch_folder());
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", path)), LIST("region", "exclusive")),
                     "MPI_Allreduce,0.25\nidle,0.5\nmain,1\noutput,1\nsolve<T>,12.75\nwrite,2\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("tree", path)), LIST("region", "inclusive")),
                     "MPI_Allreduce,0.25\nidle,0.5\nmain,17\noutput,3\nsolve<T>,13\nsolve<T>,4.5\nwrite,2\n");
    assert_contains(OUTPUT("profile", path), "250 ms");
    assert_contains(OUTPUT("info", path), "Cube 4.4 profile");
    assert_contains(OUTPUT("hist", path), "solve<T>");
    assert_contains(CSV("classify", path), "0.25");
    assert_contains(OUTPUT("cluster", "-k2", path), "solve<T>");
    assert_status(CTI("report", "-o", scratch_path("page.html"), path), 0);
    assert_contains(file_read(scratch_path("page.html"), NULL), "MPI_Allreduce");
}

Test(cube_command, a_maximum_is_not_added_up)
{
    const char *path = sample_in(scratch_folder());
    assert_contains(sheet_lines(sheet_parse(CSV("profile", "--metric=max_time", path)), LIST("region", "exclusive")),
                    "solve<T>,7\n");
    assert_refused(CTI("tree", "--metric=max_time", path), 1, "max_time");
}

static long double one_second(size_t node, size_t location, size_t field)
{
    (void)node, (void)location, (void)field;
    return 1;
}

static const cube_metric exclusive_time = {"time", "EXCLUSIVE", "DOUBLE", "sec", one_second};

Test(cube_command, a_deep_tree_is_whole)
{
    enum { DEPTH = 50000 };
    cube_node *nodes = lasting_memory(DEPTH * sizeof *nodes);
    for (size_t i = 0; i < DEPTH; i++) nodes[i] = (cube_node){i, i % 2 ? "odd" : "even", NULL};
    const char *path = scratch_path("deep.cubex");
    cube_write(&(cube_file){nodes, DEPTH, &exclusive_time, 1, .location_count = 2}, path);
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", path)), LIST("region", "inclusive", "exclusive")),
                     "even,100000,50000\nodd,99998,50000\n");
    assert_status(CTI("report", "-o", scratch_path("page.html"), path), 0);

    cube_write(&(cube_file){nodes, 1000, &exclusive_time, 1, .location_count = 2}, path);
    const sheet tree = sheet_parse(CSV("tree", path));
    cr_assert_eq(tree.rows, 1000);
    assert_same_text(sheet_at(tree, 999, "inclusive"), "2");
}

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

Test(cube_command, the_longest_call_is_the_stored_maximum)
{
    const char *path = sample_in(scratch_folder());
    const char *wanted =
        sheet_lines(sheet_parse(CSV("profile", "--metric=max_time", path)), LIST("region", "exclusive"));
    assert_same_text(
        sheet_lines(sheet_parse(CSV("profile", "-j2", "--exclude=write", path)), LIST("region", "longest_call")),
        wanted);
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", "-j2", "--exclude=write", "--metric=time,max_time", path)),
                                 LIST("region", "exclusive:max_time")),
                     wanted);
    assert_refused(CTI("profile", "--metric=max_time,time", path), 1, "list it after");
    assert_refused(CTI("profile", "--metric=time/max_time", path), 1, "a ratio is of sums");
}

#define PROCESS(id)                                                         \
    "<locationgroup Id=\"" #id "\"><rank>" #id "</rank><location Id=\"" #id \
    "\"><rank>0</rank></location></locationgroup>"
#define PART(class, name, inside) \
    "<systemtreenode><name>" name "</name><class>" class "</class>" inside "</systemtreenode>"

Test(cube_command, a_node_is_found_above_its_sockets)
{
    cube_file cube = cube_sample;
    cube.system = PART("node", "node n1", PART("socket", "0", PROCESS(0)) PART("socket", "1", PROCESS(1)))
        PART("card", "c2", PROCESS(2));
    cube_write(&cube, scratch_path("profile.cubex"));
    const sheet table = sheet_parse(CSV("profile", "--per-node", "--top=1", scratch_path("profile.cubex")));
    assert_same_text(sheet_lines(table, LIST("node")), "machine/c2\nn1\n");
}

static long double bytes_in_calls(size_t node, size_t location, size_t field)
{
    (void)field;
    return node >= 2 ? 100 * node + location : 0;
}

static long double bytes_in_put(size_t node, size_t location, size_t field)
{
    (void)location, (void)field;
    return node == 1 ? 8 : 0;
}

static long double one_each(size_t node, size_t location, size_t field)
{
    (void)node, (void)location, (void)field;
    return 1;
}

Test(cube_command, calls_have_the_bytes_of_their_metrics)
{
    const cube_node nodes[] = {{0, "main", NULL}, {1, "MPI_Put", NULL}, {1, "MPI_Send", NULL}, {1, "MPI_Bcast", NULL}};
    const cube_metric metrics[] = {{"visits", "EXCLUSIVE", "UINT64", "occ", one_each},
                                   {"time", "EXCLUSIVE", "DOUBLE", "sec", one_each},
                                   {"bytes_sent", "EXCLUSIVE", "UINT64", "bytes", bytes_in_calls},
                                   {"bytes_received", "EXCLUSIVE", "UINT64", "bytes", bytes_in_calls},
                                   {"bytes_put", "EXCLUSIVE", "UINT64", "bytes", bytes_in_put},
                                   {"bytes_get", "EXCLUSIVE", "UINT64", "bytes", bytes_in_put}};
    const char *path = scratch_path("profile.cubex");
    cube_write(&(cube_file){nodes, CTI_LENGTH(nodes), metrics, CTI_LENGTH(metrics), .location_count = 2}, path);
    for (const char *const *jobs = LIST("-j1", "-j2"); *jobs; jobs++)
        assert_same_text(CSV("comm", "--show=calls", *jobs, path),
                         "call_path,traffic,messages,bytes,time,calls,bytes_received,share,region,kind\n"
                         "main > MPI_Bcast,collective,,601,2,2,601,1,MPI_Bcast,cpu\n"
                         "main > MPI_Send,point-to-point,,401,2,2,,1,MPI_Send,cpu\n"
                         "main > MPI_Put,one-sided,,32,2,2,,1,MPI_Put,cpu\n");

    /* Reading the bytes must leave all of a report's own metrics selected. */
    const char *page = scratch_path("report.html");
    assert_status(run(LIST(cti_path(), "report", "--metric=time,bytes_sent/visits", "-o", page, path)), 0);
    assert_contains(file_read(page, NULL), "{\"name\":\"bytes_sent/visits\"");
}
