/* --no-startup and --within. */
#include "tests/command/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW_COLUMNS LIST("location", "region", "calls", "inclusive", "exclusive")
#define ROWS(...) sheet_lines(sheet_parse(CSV("profile", "--per-location", __VA_ARGS__)), ROW_COLUMNS)
#define TOTALS(...) \
    sheet_lines(sheet_parse(CSV("profile", __VA_ARGS__)), LIST("region", "calls", "inclusive", "exclusive"))
#define JSON(...) json_parse(OUTPUT(__VA_ARGS__, "--format=json", "--unit=ticks"))

Test(no_startup, each_rank_keeps_its_own_time_on_all_its_locations)
{
    const char *first =
        "0 cpu +main@0 +read@1 -read@5 +MPI_Init_thread@5 +PMPI_Init_thread@6 -PMPI_Init_thread@18 "
        "-MPI_Init_thread@20 +f@30 -f@40 +MPI_Finalize@50 -MPI_Finalize@60 +write@60 -write@70 -main@70";
    const char *trace =
        written_trace(LIST(first, "1 cpu +mpi_init_@0 -mpi_init_@30 +f@35 -f@45 +mpi_finalize_@80 -mpi_finalize_@90",
                           "0 cpu +pool@10 +f@25 -f@28 -pool@65", "1 gpu +k@10 -k@20 +k@25 -k@40 +k@80 -k@85"));
    assert_same_text(ROWS("--no-startup", trace), "0,f,1,10,10\n0,main,0,30,20\n1,f,1,10,10\n"
                                                  "2,f,1,3,3\n2,pool,0,30,27\n3,k,0,10,10\n");
    assert_same_text(ROWS("--no-startup", "--kind=gpu", trace), "3,k,0,10,10\n");
    assert_same_text(ROWS("--no-startup", "--from=35us", "--ranks=0", trace),
                     "0,f,0,5,5\n0,main,0,15,10\n2,pool,0,15,15\n");
    assert_same_text(ROWS("--no-startup", "--from=55us", "--ranks=0", trace), "");
    assert_same_text(ROWS("--no-startup", "--to=10us", trace), "");
    assert_same_text(ROWS("--no-startup", "--within=main", trace), "0,f,1,10,10\n0,main,0,30,20\n");

    yajl_val json = JSON("profile", "--no-startup", trace);
    assert_same_text(json_text_at(json, "duration"), "60");
    assert_same_text(json_text_at(json, "no_startup"), "true");
    assert_same_text(json_text_at(json, "totals/0/total"), "110");
}

Test(no_startup, calls_that_share_a_tick_with_an_edge_are_kept)
{
    const char *trace = written_trace(LIST("0 cpu +a@5 -a@5 +MPI_Init@5 -MPI_Init@5 +b@5 -b@5 +b@6 -b@9 +c@9 -c@9 "
                                           "+MPI_Finalize@9 -MPI_Finalize@9 +d@9 -d@9"));
    assert_same_text(ROWS("--no-startup", trace), "0,b,2,3,3\n0,c,1,0,0\n");
    assert_same_text(sheet_lines(sheet_parse(CSV("tree", "--no-startup", trace)), LIST("region")), "b\nc\n");
}

Test(no_startup, the_edges_may_be_at_tick_0)
{
    const char *trace = written_trace(
        LIST("0 cpu +MPI_Init@0 -MPI_Init@0 +f@0 -f@5 +f@5 -f@7 +MPI_Finalize@7 -MPI_Finalize@9", "0 cpu +g@0 -g@9",
             "1 cpu +MPI_Init@0 -MPI_Init@0 +f@0 -f@0 +MPI_Finalize@0 -MPI_Finalize@9", "1 cpu +g@0 -g@9"));
    for (const char *const *decoder = LIST("native", "libotf2"); *decoder; decoder++)
        assert_same_text(ROWS("--no-startup", "--decoder", *decoder, trace), "0,f,2,7,7\n1,g,1,7,7\n2,f,1,0,0\n");
}

Test(no_startup, a_missing_call_leaves_that_end_as_it_is)
{
    const char *trace = written_trace(LIST("0 cpu +MPI_Init@0 -MPI_Init@10 +f@10 -f@30", "1 cpu +f@0 -f@20"));
    assert_same_text(ROWS("--no-startup", trace), "0,f,1,20,20\n1,f,1,20,20\n");
    assert_contains(CTI("profile", "--no-startup", "-j2", trace).err, "1 of 2 ranks have no call of MPI_Init");
    assert_same_text(ROWS("--no-startup", small_trace()), ROWS(small_trace()));
    assert_contains(CTI("profile", "--no-startup", small_trace()).err, "no call of MPI_Init");
}

Test(no_startup, is_suggested_only_for_what_it_leaves_out)
{
    const char *trace = written_trace(LIST("0 cpu +mpi_init_thread_@0 -mpi_init_thread_@90 +f@90 -f@99"));
    assert_contains(OUTPUT("profile", trace), "--no-startup leaves it out");
    trace = written_trace(LIST("0 cpu +after_mpi_init@0 -after_mpi_init@90 +f@90 -f@99"));
    cr_assert_null(strstr(OUTPUT("profile", trace), "--no-startup"));
}

Test(no_startup, another_thread_may_make_the_calls)
{
    const char *trace = written_trace(
        LIST("0 cpu +main@0 -main@90", "0 cpu +MPI_Init@10 -MPI_Init@20 +MPI_Finalize@50 -MPI_Finalize@60"));
    assert_same_text(ROWS("--no-startup", trace), "0,main,0,30,30\n");
}

Test(no_startup, both_decoders_find_the_same_edges)
{
    for (const char *const *name = LIST("casita-cuda-simple", "sstmacro-mpi-coverage", "tracer-stencil4d-64"); *name;
         name++) {
        const char *trace = shared_path(text_format("data/public/otf2/%s", *name));
        const char *rows = ROWS("--no-startup", "--decoder=native", trace);
        assert_same_text(rows, ROWS("--no-startup", "--decoder=libotf2", "-j3", trace));
        cr_assert(*rows && !strstr(rows, "MPI_Init,") && !strstr(rows, "MPI_Finalize,"), "%s", rows);
    }
}

Test(phases, counters_are_cut_at_the_events)
{
    const char *trace = shared_path("data/public/otf2/pipit-pingpong-papi");
    const char *const *columns = LIST("location", "region", "exclusive");
    const char *whole = sheet_lines(
        sheet_parse(CSV("profile", "--per-location", "--metric=PAPI_TOT_CYC", "--include=Send", trace)), columns);
    for (const char *const *phase = LIST("--no-startup", "--within=MPI_Send"); *phase; phase++) {
        const char *csv =
            CSV("profile", "--per-location", "--metric=PAPI_TOT_CYC", "--include=Send|Init|Fin", *phase, trace);
        assert_same_text(sheet_lines(sheet_parse(csv), columns), whole);
    }
}

Test(phases, several_metrics_are_each_cut)
{
    const char *const cases[][3] = {{"public/otf2/pipit-pingpong-papi", "--within=MPI_Recv", "PAPI_TOT_CYC"},
                                    {"public/otf2/pipit-pingpong-papi", "--no-startup", "PAPI_TOT_CYC"},
                                    {"cube/hatchet-cpi", "--within=iteration", "visits"},
                                    {"cube/hatchet-cpi", "--no-startup", "visits"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *input = shared_path(text_format("data/%s", cases[i][0]));
        const char *metric = cases[i][2];
        const sheet both = sheet_parse(CSV("profile", cases[i][1], text_format("--metric=time,%s", metric), input));
        const sheet one = sheet_parse(CSV("profile", cases[i][1], "--metric", metric, input));
        assert_same_text(
            sheet_lines(both, LIST("region", text_format("inclusive:%s", metric), text_format("exclusive:%s", metric))),
            sheet_lines(one, LIST("region", "inclusive", "exclusive")));
    }
}

Test(within, recursion_windows_and_gaps)
{
    const char *trace =
        written_trace(LIST("0 cpu +main@0 +g@5 +f@10 +g@12 +f@14 -f@16 -g@18 -f@20 -g@25 +f@50 -f@55 -main@100",
                           "1 cpu +main@0 +f@60 -f@90 -main@100", "1 cpu +g@70 -g@80"));
    assert_same_text(ROWS("--within=f", trace), "0,f,3,15,11\n0,g,1,6,4\n1,f,1,30,30\n");
    assert_same_text(ROWS("--within=f", "--from=15us", "--to=70us", trace), "0,f,1,10,8\n0,g,0,3,2\n1,f,1,10,10\n");

    yajl_val json = JSON("profile", "--within=f", trace);
    assert_same_text(json_text_at(json, "within"), "f");
    assert_same_text(json_text_at(json, "duration"), "30");
    assert_same_text(json_text_at(json, "totals/0/total"), "45");
    assert_same_text(json_text_at(json, "totals/0/outside"), "0");
    assert_same_text(json_text_at(json, "notes/0/topic"), "phase");
}

Test(within, only_messages_inside_count)
{
    assert_same_text(CSV("comm", "--within=f1", small_trace()), CSV("comm", small_trace()));
    cr_assert_eq(sheet_parse(CSV("comm", "--within=f2", small_trace())).rows, 0);
}

static const char *count_of(const char *kind, const char *input, const char *option, const char *decoder)
{
    yajl_val events = json_at(JSON("info", option, "--decoder", decoder, input), "event_kinds");
    for (size_t i = 0; i < events->u.array.len; i++)
        if (strcmp(json_text_at(events->u.array.values[i], "kind"), kind) == 0)
            return json_text_at(events->u.array.values[i], "count");
    return "0";
}

Test(within, only_events_inside_are_counted)
{
    const char *trace = shared_path("data/public/otf2/pipit-pingpong");
    for (const char *const *decoder = LIST("native", "libotf2"); *decoder; decoder++) {
        for (const char *const *kind = LIST("Enter", "Leave", "MpiSend"); *kind; kind++)
            assert_same_text(count_of(*kind, trace, "--within=MPI_Send", *decoder), "16");
        assert_same_text(count_of("MpiRecv", trace, "--within=MPI_Send", *decoder), "0");
    }
    trace = shared_path("data/public/tau-trace/hecatoncheir");
    assert_same_text(count_of("Enter", trace, "--within=MPI_Finalize", "auto"),
                     count_of("Leave", trace, "--within=MPI_Finalize", "auto"));
}

Test(within, repairs_elsewhere_make_no_estimate)
{
    const char *trace = written_trace(LIST("0 cpu +main@0 +f@10 -f@20 +g@900 -g@1000"));
    assert_same_text(json_text_at(JSON("tree", trace), "estimated"), "true");
    assert_same_text(json_text_at(JSON("tree", "--within=f", trace), "estimated"), "false");
}

static void print_quoted(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

/* Whether a caller of this row of a tree, as far up as the row `top`, has the same region. */
static bool is_recursive(sheet tree, size_t row, size_t top)
{
    for (size_t caller = row; caller != top;) {
        caller = strtoul(sheet_at(tree, caller, "parent"), NULL, 10);
        if (strcmp(sheet_at(tree, caller, "region"), sheet_at(tree, row, "region")) == 0) return true;
    }
    return false;
}

/* The rows of a tree that are the region's or lie below one, as CSV. A kind's paths are listed in preorder. In a flat
 * profile, recursive calls add no inclusive time. */
static const char *part_of_tree(sheet tree, const char *region, bool is_flat)
{
    char *csv = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&csv, &size);
    fputs("region,kind,calls,exclusive,inclusive\n", stream);
    long top_depth = -1;
    for (size_t row = 0, top = 0; row < tree.rows; row++) {
        const long depth = strtol(sheet_at(tree, row, "depth"), NULL, 10);
        if (depth <= top_depth) top_depth = -1;
        if (top_depth < 0 && strcmp(sheet_at(tree, row, "region"), region) == 0) {
            top = row;
            top_depth = depth;
        }
        if (top_depth < 0) continue;
        print_quoted(stream, sheet_at(tree, row, "region"));
        fprintf(stream, ",%s,%s,%s,%s\n", sheet_at(tree, row, "kind"), sheet_at(tree, row, "calls"),
                sheet_at(tree, row, "exclusive"),
                is_flat && is_recursive(tree, row, top) ? "0" : sheet_at(tree, row, "inclusive"));
    }
    fclose(stream);
    const char *kept = text_format("%s", csv);
    free(csv);
    return kept;
}

static void assert_part_of_tree(const char *input, sheet tree, const char *region, const char *ranks)
{
    for (const char *const *verb = LIST("profile", "tree"); *verb; verb++) {
        const char *wanted = part_of_tree(tree, region, strcmp(*verb, "profile") == 0);
        const char *csv = CSV(*verb, "--within", region + (*region == '\''), ranks, input); /* CSV's guard */
        for (const char *const *column = LIST("calls", "exclusive", "inclusive"); *column; column++)
            assert_same_text(sums_by(LIST(csv), LIST("kind", "region"), *column),
                             sums_by(LIST(wanted), LIST("kind", "region"), *column));
    }
}

/* Tries regions from all over the tree. */
static void assert_parts_of_tree(const char *input)
{
    enum { MOST_REGIONS = 10 };
    const sheet tree = sheet_parse(CSV("tree", input));
    for (size_t row = 0, tried = 0; row < tree.rows; row += tree.rows / MOST_REGIONS + 1, tried++)
        assert_part_of_tree(input, tree, sheet_at(tree, row, "region"), tried % 3 == 1 ? "-j3" : "-j1");
}

Test(within, equals_that_part_of_the_tree_on_every_trace)
{
    size_t traces = 0;
    for (const char *const *group = LIST("public/otf2", "public/tau-trace", "cases/otf2", "records", "eztrace"); *group;
         group++) {
        const char *const *paths = paths_matching(text_format("%s/%s/*/", shared_path("data"), *group));
        for (; *paths; paths++, traces++) assert_parts_of_tree(*paths);
    }
    cr_assert_geq(traces, 30);
}

Test(within, equals_that_part_of_the_tree_with_faults_flushes_and_samples)
{
    for (uint64_t seed = 1; seed <= 4; seed++)
        assert_parts_of_tree(generated((trace_shape){.locations = 3,
                                                     .events = 600,
                                                     .seed = seed,
                                                     .irregular = true,
                                                     .faulty = seed & 1,
                                                     .flushes = true,
                                                     .contexts = seed > 2}));
}

Test(within, equals_that_part_of_the_tree_on_profiles)
{
    for (const char *const *name =
             LIST("cube/hatchet-cpi", "cube/metacg-mcf-recursive", "cube/casita-opencl", "public/tau/hatchet-cpi",
                  "public/tau/taucmdr-mm-8", "public/tau/hecatoncheir-spawn");
         *name; name++)
        assert_parts_of_tree(shared_path(text_format("data/%s", *name)));
}

Test(phases, a_cube_profile_agrees_with_its_trace)
{
    const char *const *columns = LIST("location", "region", "calls");
    const char *cube =
        CSV("profile", "--per-location", "--within=latesender", shared_path("data/cube/casita-mpi-tags"));
    const char *trace =
        CSV("profile", "--per-location", "--within=latesender", shared_path("data/public/otf2/casita-mpi-tags"));
    assert_same_text(sheet_lines(sheet_parse(cube), columns), sheet_lines(sheet_parse(trace), columns));

    const char *profile = shared_path("data/cube/hatchet-cpi");
    const char *rest = CSV("profile", "--no-startup", profile);
    const char *parts[] = {rest, CSV("profile", "--within=MPI_Init", profile),
                           CSV("profile", "--within=MPI_Finalize", profile), NULL};
    assert_same_text(sums_by(parts, LIST("region"), "exclusive"),
                     sums_by(LIST(CSV("profile", profile)), LIST("region"), "exclusive"));
    assert_same_text(
        sums_by(LIST(CSV("profile", "--no-startup", "--include=^cpi$", profile)), LIST("kind"), "inclusive"),
        sums_by(LIST(rest), LIST("kind"), "exclusive"));
}

/* main calls setup, which calls MPI_Init, and solve, which calls step. Both step and setup call sum, which calls add.
 */
static const char *short_paths(void)
{
    return tau_profiles(
        LIST("\"main\" 1 2 5 100 0\n\"setup\" 1 2 3 45 0\n\"MPI_Init()\" 1 1 30 40 0\n\"open\" 1 0 10 10 0\n"
             "\"solve\" 1 4 10 50 0\n\"step\" 4 4 32 40 0\n\"sum\" 5 5 5 10 0\n\"add\" 5 0 5 5 0\n"
             "\"main => setup\" 1 2 3 45 0\n\"setup => MPI_Init()\" 1 1 30 40 0\n"
             "\"MPI_Init() => open\" 1 0 10 10 0\n\"main => solve\" 1 4 10 50 0\n"
             "\"solve => step\" 4 4 32 40 0\n\"step => sum\" 4 4 4 8 0\n\"setup => sum\" 1 1 1 2 0\n"
             "\"sum => add\" 5 0 5 5 0\n"));
}

Test(phases, tau_paths_are_followed_back_past_their_depth)
{
    assert_same_text(TOTALS("--no-startup", short_paths()),
                     "add,5,5,5\nmain,1,60,5\nsetup,1,5,3\nsolve,1,50,10\nstep,4,40,32\nsum,5,10,5\n");
    assert_same_text(CTI("profile", "--no-startup", short_paths()).err, "");
    assert_same_text(TOTALS("--within=main", short_paths()), TOTALS(short_paths()));
    assert_same_text(TOTALS("--within=sum", short_paths()), "add,5,5,5\nsum,5,10,5\n");
}

Test(phases, tau_calls_in_doubt_are_named_and_left_out)
{
    assert_same_text(TOTALS("--within=solve", short_paths()), "solve,1,50,10\nstep,4,40,32\nsum,4,8,4\n");
    assert_contains(CTI("profile", "--within=solve", short_paths()).err, "such as those of add");
}

/* TAU marks only the flat row, and only on the threads where it stopped measuring. */
Test(phases, a_throttled_timer_stays_under_its_callers)
{
    const char *folder =
        tau_profiles(LIST("\"main\" 1 9 6 10 0\n\"f [THROTTLED]\" 9 0 4 4 0\n\"main => f\" 9 0 4 4 0\n",
                          "\"main\" 1 2 9 10 0\n\"f\" 2 0 1 1 0\n\"main => f\" 2 0 1 1 0\n"));
    assert_same_text(sheet_lines(sheet_parse(CSV("tree", folder)), LIST("depth", "region", "inclusive")),
                     "0,main,20\n1,f [THROTTLED],4\n1,f,1\n");
    assert_same_text(TOTALS("--within=main", folder), TOTALS(folder));
    assert_same_text(TOTALS("--within=f", folder), "f [THROTTLED],9,4,4\nf,2,1,1\n");
}

Test(phases, what_cannot_be_cut_is_refused)
{
    const char *flat = tau_profiles(LIST("\"main\" 1 1 1 100 0\n\"MPI_Init()\" 1 0 99 99 0\n"));
    assert_refused(CTI("profile", "--no-startup", flat), 1, "--no-startup needs call paths");
    assert_refused(CTI("tree", "--within=main", flat), 1, "--within needs call paths");
    cr_assert_null(strstr(OUTPUT("profile", flat), "--no-startup"));
    assert_refused(CTI("profile", "--user-events", "--no-startup", short_paths()), 1, "whole run");
    assert_refused(CTI("profile", "--within=main", "--metric=max_time", shared_path("data/cube/hatchet-cpi")), 1,
                   "is a maximum");
}

Test(phases, the_timeline_adds_up_to_the_classes)
{
    const char *trace =
        written_trace(LIST("0 cpu +MPI_Init@0 -MPI_Init@10 +f@15 +MPI_Send@20 -MPI_Send@25 -f@30 +f@70 -f@80 "
                           "+MPI_Finalize@95 -MPI_Finalize@99"));
    assert_same_text(sums_by(LIST(CSV("timeline", "--bins=7", "--within=f", trace)), LIST("class"), "max"),
                     "computation,0:20.000000\npoint-to-point,0:5.000000\n");
    assert_same_text(sums_by(LIST(CSV("timeline", "--bins=7", "--no-startup", trace)), LIST("class"), "max"),
                     "computation,0:80.000000\npoint-to-point,0:5.000000\n");
}

Test(phases, every_verb_gives_the_same_bytes_on_any_number_of_ranks)
{
    const char *trace = shared_path("data/public/otf2/casita-cuda-simple");
    const char *const *verbs = LIST("profile", "tree", "comm", "hist", "cluster", "classify", "timeline", "waits",
                                    "path", "efficiency", "info", "export", "report");
    for (; *verbs; verbs++)
        assert_same_text(OUTPUT(*verbs, "--no-startup", "--within=main", "-o/dev/stdout", "-j4", trace),
                         OUTPUT(*verbs, "--no-startup", "--within=main", "-o/dev/stdout", "-j1", trace));
}
