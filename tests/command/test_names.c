/* Naming ranks, regions and metrics, and what people see of regions. */
#include "tests/command/command.h"

#include <string.h>

#define REGIONS(...) sheet_lines(sheet_parse(CSV("profile", __VA_ARGS__)), LIST("region"))
#define LOCATIONS(...) sheet_lines(sheet_parse(CSV("profile", "--per-location", __VA_ARGS__)), LIST("location"))

Test(ranks, select_all_their_locations)
{
    const char *trace = written_trace(
        LIST("0 cpu +f@0 -f@1", "1 cpu +f@0 -f@1", "2 cpu +f@0 -f@1", "1 cpu +f@0 -f@1", "2 gpu +f@0 -f@1"));
    assert_same_text(LOCATIONS("--ranks=1", trace), "1\n3\n");
    assert_same_text(LOCATIONS("--ranks=0,2-", trace), "0\n2\n4\n");
    assert_same_text(LOCATIONS("--ranks=0", "--ranks=1", trace), "0\n1\n3\n");
    assert_same_text(LOCATIONS("--ranks=1-2", "--kind=cpu", "--locations=2-", trace), "2\n3\n");
    assert_refused(CTI("profile", "--ranks=3", trace), 1, "from 0 to 2");
    assert_refused(CTI("profile", "--ranks=0", "--kind=gpu", trace), 1, "to choose from are: cpu");
    assert_refused(CTI("profile", "--ranks=0", "--locations=3", trace), 1, "none of those locations");
    assert_refused(CTI("profile", "--ranks=2-1", trace), 2, "rising range");
}

Test(ranks, need_not_be_the_ids_of_locations)
{
    const char *trace = shared_path("data/eztrace/balanced");
    cr_assert_eq(sheet_parse(CSV("cluster", "--ranks=2", trace)).rows, 1);
    assert_refused(CTI("profile", "--locations=2", trace), 1, "use --ranks");
}

Test(ranks, around_a_gap_are_named)
{
    const char *row = "\"main\" 1 0 1 1 0\n";
    const char *folder = tau_profiles(LIST(row, row, row, row));
    assert_status(shell("rm $1/profile.[12].0.0", folder), 0);
    assert_refused(CTI("profile", "--ranks=2", folder), 1, "The nearest are 0 and 3");
}

static const char *cxx_trace(void)
{
    return written_trace(LIST("0 cpu +main@0 +_ZN4Grid5solveEi@1 -_ZN4Grid5solveEi@2 +_ZN4Grid5solveEd@3 "
                              "-_ZN4Grid5solveEd@4 +_Z7resolvev@5 -_Z7resolvev@6 +_Zero@7 -_Zero@8 +f@8 -f@9 +_Z1fv@9 "
                              "-_Z1fv@10 -main@10"));
}

Test(names, people_see_them_demangled_and_programs_as_they_are)
{
    const char *trace = cxx_trace();
    for (const char *const *verb = LIST("profile", "tree", "hist"); *verb; verb++) {
        const char *text = OUTPUT(*verb, "--top=0", trace);
        assert_contains(text, "Grid::solve(int)");
        assert_contains(text, "_Zero");
        cr_assert_null(strstr(text, "_ZN4Grid"), "%s", text);
    }
    assert_contains(OUTPUT("report", "-o/dev/stdout", trace), "Grid::solve(int)");
    assert_contains(REGIONS(trace), "_ZN4Grid5solveEi\n");
    assert_contains(OUTPUT("profile", shared_path("data/public/otf2/casita-mpi-tags")), "region: sleep(double) takes");
}

Test(names, options_take_what_people_see)
{
    const char *trace = cxx_trace();
    for (const char *const *name = LIST("_ZN4Grid5solveEi", "Grid::solve(int)"); *name; name++)
        assert_same_text(REGIONS("--within", *name, trace), "_ZN4Grid5solveEi\n");
    for (const char *const *name = LIST("solve", "Grid::solve"); *name; name++)
        assert_same_text(REGIONS("--within", *name, trace), "_ZN4Grid5solveEd\n_ZN4Grid5solveEi\n");
    assert_same_text(REGIONS("--within=f", trace), "f\n");
    assert_same_text(REGIONS("--include=^Grid::", "--exclude=double", trace), "_ZN4Grid5solveEi\n");
}

Test(names, a_function_is_named_without_its_result_and_parameters)
{
    const struct {
        const char *name, *text;
        CTI_Name_match match;
    } cases[] = {
        {"int main(int, char **) C [{a.c} {1,1}-{9,1}]", "int main(int, char **) C", CTI_MATCH_LABEL},
        {"int main(int, char **) C [{a.c} {1,1}-{9,1}]", "main", CTI_MATCH_FUNCTION},
        {"int main(int, char **) C [{a.c} {1,1}-{9,1}]", "int", CTI_MATCH_NONE},
        {"double **allocate(int)", "allocate", CTI_MATCH_FUNCTION},
        {"void sum<float>(float*)", "sum", CTI_MATCH_FUNCTION},
        {"Grid<int>::solve()", "Grid", CTI_MATCH_NONE},
        {"apply(void step(int))", "step", CTI_MATCH_NONE},
        {"MPI_Init_thread()", "MPI_Init", CTI_MATCH_NONE},
        {"f() [THROTTLED]", "f()", CTI_MATCH_NAME},
        {"f()", "", CTI_MATCH_NONE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_assert_eq(CTI_Region_match(cases[i].name, cases[i].text), cases[i].match, "case %zu", i);
}

/* Each argument names the one before it twice, so the whole label would have over 2^30 characters. */
Test(names, a_huge_label_is_cut)
{
    const char *symbol = "_Z1f1A1BIS_S_E";
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUV"; *digit; digit++)
        symbol = text_format("%sS0_IS%c_S%c_E", symbol, *digit, *digit);
    char buffer[CTI_LABEL_SIZE];
    const char *label = CTI_Region_label(symbol, buffer);
    cr_assert_eq(strlen(label), CTI_LABEL_SIZE - 1, "%s", label);
    assert_contains(label, "f(A, B<A, A>, B<B<A, A>, B<A, A> >");
    assert_same_text(label + strlen(label) - 3, "...");
    assert_same_text(CTI_Region_label("main > _Z1fv > a_Z1fv", buffer), "main > f() > a_Z1fv");
}

Test(names, what_the_input_lacks_is_answered_with_the_nearest)
{
    assert_refused(
        CTI("profile", "--within=grid::sovle", cxx_trace()), 1,
        "no region is named 'grid::sovle'. The nearest of its 7 are 'Grid::solve(int)', 'Grid::solve(double)'");
    assert_refused(CTI("profile", "--metric=vistis", shared_path("data/cube/hatchet-cpi")), 1, "are 'visits'");

    /* Each TAU file names its own regions. */
    const char *folder = tau_profiles(LIST("\"main\" 1 0 1 1 0\n", "\"main\" 1 0 1 1 0\n", "\"solve()\" 1 0 1 1 0\n"));
    for (const char *const *ranks = LIST("-j1", "-j2", "-j4"); *ranks; ranks++) {
        assert_same_text(REGIONS("--within=solve", *ranks, folder), "solve()\n");
        assert_refused(CTI("profile", "--within=solv", *ranks, folder), 1, "It has 'solve()', 'main'");
    }
}

static const char *source_of(const char *input, const char *pattern)
{
    return sheet_lines(sheet_parse(CSV("profile", "--include", pattern, "-j2", input)), LIST("file", "line"));
}

Test(names, regions_have_their_file_and_line)
{
    const char *trace = shared_path("data/public/otf2/pipit-pingpong");
    assert_contains(source_of(trace, "main"), "/ping-pong.c,5\n");
    assert_contains(sheet_lines(sheet_parse(CSV("path", trace)), LIST("file", "line")), "/ping-pong.c,5\n");
    assert_same_text(source_of(trace, "MPI_Send"), ",\n");
    assert_contains(source_of(shared_path("data/cube/pycubexr-btmz-checksum"), "parallel @z_solve"),
                    "z_solve.f90,44\n");
    const char *folder =
        tau_profiles(LIST("\"main\" 1 0 1 1 0\n", "\"void f() C [{src/a b.c} {12,1}-{40,1}]\" 1 0 1 1 0\n"));
    assert_same_text(source_of(folder, "f"), "src/a b.c,12\n");
}
