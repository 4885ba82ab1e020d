#include "tests/command/command.h"

#include <stdlib.h>

#define FOLDED(...) sorted_lines(OUTPUT("tree", "--folded", "--unit=ticks", __VA_ARGS__))

Test(tree, merges_paths_across_locations)
{
    assert_same_text(CSV("tree", small_trace()),
                     "id,parent,depth,region,locations,calls,inclusive,exclusive,mean,max,max_location,imbalance,"
                     "kind,class,share,max_location_label,estimate,file,line\n"
                     "0,,0,f0,2,2,200,110,100,100,0,1,cpu,computation,1,rank 0,,,\n"
                     "1,0,1,f1,2,2,80,60,40,60,1,1.5,cpu,computation,0.4,rank 1,,,\n"
                     "2,1,2,f2,1,1,20,20,20,20,1,1,cpu,collective,0.1,rank 1,,,\n"
                     "3,0,1,f2,1,1,10,10,10,10,1,1,cpu,collective,0.05,rank 1,,,\n");
}

Test(tree, pruning_keeps_the_widths_of_folded_stacks)
{
    const char *folder = small_trace();
    assert_same_text(FOLDED(folder), "f0 110\nf0;f1 60\nf0;f1;f2 20\nf0;f2 10\n");
    assert_same_text(FOLDED("--threshold=6%", folder), "f0 120\nf0;f1 60\nf0;f1;f2 20\n");
    assert_same_text(FOLDED("--depth=2", folder), "f0 110\nf0;f1 80\nf0;f2 10\n");
    assert_same_text(FOLDED("--top=3", folder), FOLDED("--threshold=6", folder));
    assert_contains(OUTPUT("tree", "--threshold=20", folder), "2 of 4 call paths");
}

Test(tree, a_filter_keeps_callers_and_their_numbers)
{
    const sheet table = sheet_parse(CSV("tree", "--include=^f1$", small_trace()));
    assert_same_text(sheet_lines(table, LIST("depth", "region", "inclusive", "exclusive")),
                     "0,f0,200,110\n1,f1,80,60\n");
    assert_same_text(FOLDED("--include=^f1$", small_trace()), "f0;f1 60\n");
}

Test(tree, adds_up_to_the_flat_profile_in_every_window)
{
    const char *folder =
        generated((trace_shape){.locations = 5, .events = 2000, .seed = 7, .irregular = true, .faulty = true});
    const char *whole = CSV("tree", folder);
    const char *const *parts = LIST(CSV("tree", "--to=9000", folder), CSV("tree", "--from=9000", folder));
    cr_assert(sheet_parse(parts[0]).rows && sheet_parse(parts[1]).rows);
    for (const char *const *column = LIST("calls", "exclusive"); *column; column++) {
        const char *flat = sums_by(LIST(CSV("profile", folder)), LIST("region"), *column);
        assert_same_text(sums_by(LIST(whole), LIST("region"), *column), flat);
        assert_same_text(sums_by(parts, LIST("region"), *column), flat);
    }
}

static const char flat_rows[] = "\"main\" 1 0 1 100 0\n\"a\" 1 0 2 2 0\n\"b\" 1 0 4 4 0\n";

static const char *tree_of_profile(const char *more_rows)
{
    return FOLDED(tau_profiles(LIST(text_format("%s%s", flat_rows, more_rows))));
}

Test(tree, a_profile_without_paths_is_a_list)
{
    assert_same_text(tree_of_profile(""), "a 2\nb 4\nmain 1\n");
    const char *folder = tau_profiles(LIST(flat_rows));
    assert_same_text(sheet_lines(sheet_parse(CSV("tree", folder)), LIST("region", "inclusive", "exclusive")),
                     "a,2,2\nb,4,4\nmain,100,1\n");
    assert_contains(OUTPUT("tree", folder), "no call paths");
    assert_contains(CTI("tree", "--folded", folder).err, "no call paths");
    assert_same_text(json_text_at(json_parse(OUTPUT("tree", "--format=json", folder)), "has_paths"), "false");
}

Test(tree, short_paths_chain_in_any_order)
{
    assert_same_text(tree_of_profile("\"a => b\" 1 0 4 4 0\n\"main => a\" 1 0 2 6 0\n"),
                     "main 1\nmain;a 2\nmain;a;b 4\n");
}

Test(tree, whole_paths_tell_callers_apart)
{
    assert_same_text(tree_of_profile("\"c\" 2 0 24 24 0\n\"main => a\" 1 0 2 10 0\n\"main => b\" 1 0 4 20 0\n"
                                     "\"main => a => c\" 1 0 8 8 0\n\"main => b => c\" 1 0 16 16 0\n"),
                     "main 1\nmain;a 2\nmain;a;c 8\nmain;b 4\nmain;b;c 16\n");
}

Test(tree, unknown_callers_are_not_guessed)
{
    assert_same_text(tree_of_profile("\"c\" 2 0 24 56 0\n\"d\" 2 0 32 32 0\n\"c => d\" 2 0 32 32 0\n"
                                     "\"main => a\" 1 0 2 9 0\n\"main => b\" 1 0 4 9 0\n"
                                     "\"a => c\" 1 0 8 9 0\n\"b => c\" 1 0 16 9 0\n"),
                     "main 1\nmain;...;c;d 32\nmain;a 2\nmain;a;c 8\nmain;b 4\nmain;b;c 16\n");
}

Test(tree, recursive_paths_end)
{
    const char *rows = "\"main\" 1 0 1 1 0\n\"a\" 3 0 14 14 0\n\"b\" 1 0 16 16 0\n\"b => a\" 1 0 8 8 0\n"
                       "\"a => a\" 1 0 4 4 0\n\"a => b\" 1 0 16 16 0\n\"main => a\" 1 0 2 2 0\n";
    assert_same_text(FOLDED(tau_profiles(LIST(rows))), "main 1\nmain;a 2\nmain;a;a 4\nmain;a;b 16\nmain;a;b;a 8\n");
}

Test(tree, folded_names_stay_one_frame_and_counts_are_nanoseconds)
{
    assert_same_text(OUTPUT("tree", "--folded", tau_profiles(LIST("\"a;b\033\" 1 0 1.5 1.5 0\n"))), "a:b\\x1B 1500\n");
}

Test(tree, cycles_that_nothing_calls_start_at_the_top)
{
    const char *rows = "\"a\" 1 0 2 2 0\n\"b\" 1 0 4 4 0\n\"a => b\" 1 0 4 4 0\n\"b => a\" 1 0 2 2 0\n";
    assert_same_text(FOLDED(tau_profiles(LIST(rows))), "a;b 4\na;b;a 2\n");
}

Test(tree, unknown_callers_stand_below_the_last_shared_one_at_any_depth)
{
    /* f0 calls f1 and so on. Both f20 and f39 call g, which calls h. */
    const char *rows = "\"f0\" 1 0 0 0 0\n\"g\" 2 0 0 0 0\n\"h\" 1 0 5 5 0\n\"g => h\" 1 0 5 5 0\n"
                       "\"f20 => g\" 1 0 0 0 0\n\"f39 => g\" 1 0 0 0 0\n";
    const char *stack = "f0";
    for (int i = 1; i < 40; i++) {
        rows = text_format("%s\"f%d\" 1 0 0 0 0\n\"f%d => f%d\" 1 0 0 0 0\n", rows, i, i - 1, i);
        if (i <= 20) stack = text_format("%s;f%d", stack, i);
    }
    assert_same_text(FOLDED(tau_profiles(LIST(rows))), text_format("%s;...;g;h 5\n", stack));
}

/* Sorted lines of the paths that cost at least this much. */
static const char *paths_from(const char *csv, double least)
{
    const sheet table = sheet_parse(csv);
    const char *lines = "";
    for (size_t row = 0; row < table.rows; row++) {
        if (strtod(sheet_at(table, row, "inclusive"), NULL) < least || !*sheet_at(table, row, "locations")) continue;
        for (const char *const *column = LIST("kind", "depth", "region", "locations", "calls", "inclusive", "exclusive",
                                              "max", "max_location", "share");
             *column; column++)
            lines = text_format("%s%s%s", lines, sheet_at(table, row, *column), column[1] ? "," : "\n");
    }
    return sorted_lines(lines);
}

Test(tree, past_the_limit_exactly_the_cheap_paths_are_folded)
{
    const char *folder =
        generated((trace_shape){.locations = 5, .events = 1000, .seed = 2, .irregular = true, .with_gpus = true});
    const char *whole = CSV("tree", folder);
    const char *limit = "--max-paths=100";
    const char *folded = CSV("tree", limit, "-j1", folder);
    const char *note = CTI("tree", limit, "--unit=ticks", "--format=csv", folder).err;
    assert_contains(note, "There are over 100 call paths, so those that cost less than 262,144 ticks are folded");
    assert_same_text(paths_from(folded, 0), paths_from(whole, 262144));
    assert_contains(folded, ",(folded paths),,");
    assert_same_text(sums_by(LIST(folded), LIST("kind"), "exclusive"), sums_by(LIST(whole), LIST("kind"), "exclusive"));
    assert_same_text(CSV("tree", limit, "-j3", folder), folded);

    /* Here only the merge finds that there are too many. */
    const size_t count = sheet_parse(whole).rows;
    const char *one_too_few = text_format("--max-paths=%zu", count - 1);
    assert_same_text(CSV("tree", one_too_few, "-j5", folder), CSV("tree", one_too_few, "-j1", folder));
    assert_same_text(CSV("tree", text_format("--max-paths=%zu", count), "-j5", folder), whole);
    assert_refused(CTI("tree", "--max-paths=99999999", folder), 1, "at most 16777216 call paths");
}

Test(tree, profiles_are_folded_by_their_sums_over_locations)
{
    /* b costs less than c on each location, and more in all. */
    const char *shared = "\"main\" 1 0 1000 0 0\n\"b\" 1 0 40 0 0\n\"main => b\" 1 0 40 0 0\n";
    const char *more = "\"c\" 2 0 50 0 0\n\"d\" 4 0 0.5 0 0\n\"e\" 1 0 1 0 0\n"
                       "\"main => c\" 2 0 50 0 0\n\"c => d\" 4 0 0.5 0 0\n\"main => e\" 1 0 1 0 0\n";
    const char *folder = tau_profiles(LIST(shared, shared, text_format("%s%s", shared, more)));
    for (const char *const *jobs = LIST("-j1", "-j3"); *jobs; jobs++)
        assert_same_text(sheet_lines(sheet_parse(CSV("tree", "--max-paths=4", *jobs, folder)),
                                     LIST("region", "calls", "inclusive", "exclusive", "max")),
                         "(folded paths),3,51.5,51.5,\nb,3,120,120,40\nmain,3,3171.5,3000,1091.5\n");
}
