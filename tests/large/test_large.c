/* Inputs that need little memory only if nothing is held twice. */
#include "tests/command/command.h"
#include "tests/large/generate.h"

#include <string.h>

static const char *written(large_trace trace)
{
    const char *folder = scratch_folder();
    generate_large_trace(folder, &trace);
    return folder;
}

/* The cap ends a run that has gone wrong, and the tests compare resident memory. */
#define CAPPED(...) assert_status(run(LIST("prlimit", "--as=2000000000", cti_path(), __VA_ARGS__)), 0)

static long peak_of_paths(const char *verb, const char *jobs, size_t name_length)
{
    const char *folder = written((large_trace){.ranks = 4, .regions = 30, .name_length = name_length, .paths = 6000});
    return CAPPED(verb, jobs, "-o", scratch_path("result"), folder).peak_kib;
}

Test(large, long_names_are_held_once)
{
    enum { SLACK_KIB = 16 << 10 }; /* a copy for each path would take 48 MB */
    for (const char *const *verb = LIST("tree", "report"); *verb; verb++)
        for (const char *const *jobs = LIST("-j1", "-j4"); *jobs; jobs++)
            cr_assert_lt(peak_of_paths(*verb, *jobs, 2000), peak_of_paths(*verb, *jobs, 0) + SLACK_KIB, "%s %s", *verb,
                         *jobs);
}

Test(large, a_million_pairs_take_a_few_bytes_each)
{
    const char *folder = written((large_trace){.ranks = 1000, .distinct_ranks = 1, .regions = 1, .peers = 1000});
    const run_result alone = CAPPED("comm", "-j1", folder);
    cr_assert_lt(alone.peak_kib, CAPPED("profile", "-j1", folder).peak_kib + (20 << 10));
    assert_contains(alone.out, "1,000,000 pairs");
    assert_same_text(CAPPED("comm", "-j3", folder).out, alone.out);
}

Test(large, sends_that_nobody_receives_are_not_held)
{
    const char *folder = written((large_trace){.ranks = 1000, .distinct_ranks = 1, .regions = 1, .peers = 1000});
    const run_result alone = CAPPED("waits", "-j1", folder);
    cr_assert_lt(alone.peak_kib, 200 << 10);
    assert_contains(alone.err, "1,000,000 sends and 0 receives could not be matched");
    cr_assert_null(strstr(alone.err, "gave up"));
    assert_same_text(CAPPED("waits", "-j3", folder).err, alone.err);
}

/* Two of the ranks receive, but only after their calls of f1. */
Test(large, receives_outside_a_phase_still_match_among_many_pending_sends)
{
    const char *folder = written(
        (large_trace){.ranks = 4, .regions = 2, .paths = 2, .peers = 300000, .exchanges = true, .silent_ranks = 2});
    for (const char *const *jobs = LIST("-j1", "-j3"); *jobs; jobs++)
        assert_contains(CAPPED("waits", *jobs, "--within=f1", folder).err, "600,000 sends and 0 receives could not");
}

/* One rank of the analysis meets more pairs of clocks than it keeps at first, and each of eight does not. */
Test(large, clocks_are_aligned_among_many_pairs)
{
    const char *folder =
        written((large_trace){.ranks = 500, .regions = 1, .peers = 500, .exchanges = true, .clock_error = 100});
    const run_result alone = CAPPED("waits", "-j1", folder);
    const run_result shared = CAPPED("waits", "-j8", folder);
    assert_contains(alone.err, "aligned");
    assert_same_text(shared.err, alone.err);
    assert_same_text(shared.out, alone.out);
}

Test(large, a_folded_tree_needs_no_memory_for_what_it_folds)
{
    const char *folder = written((large_trace){.ranks = 2, .regions = 100, .paths = 200000});
    const run_result folded = CAPPED("tree", "-j1", "--max-paths=20000", "--depth=2", "--format=csv", folder);
    cr_assert_lt(folded.peak_kib, 64 << 10); /* whole, it takes 160 MB */
    assert_contains(folded.err, "over 20,000 call paths");
    const char *const *columns = LIST("depth", "region", "calls", "inclusive", "exclusive", "max", "max_location");
    assert_same_text(sheet_lines(sheet_parse(folded.out), columns),
                     sheet_lines(sheet_parse(CAPPED("tree", "--depth=2", "--format=csv", folder).out), columns));
}

Test(large, each_of_many_cycles_stays_under_its_caller)
{
    const char *folder = scratch_folder();
    generate_cyclic_profile(folder, 20000);
    const char *stacks = CAPPED("tree", "--folded", "--unit=ticks", folder).out;
    cr_assert_eq(text_count(stacks, "\n"), 1 + 3 * 20000);
    assert_contains(stacks, "\nmain;a7 2\nmain;a7;b7 4\nmain;a7;b7;a7 8\n");
}
