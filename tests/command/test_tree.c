#include "tests/command/command.h"

#define FOLDED(...) sorted_lines(OUTPUT("tree", "--folded", "--unit=ticks", __VA_ARGS__))

Test(tree, merges_paths_across_locations)
{
    assert_same_text(CSV("tree", small_trace()),
                     "id,parent,depth,region,locations,calls,inclusive,exclusive,mean,max,max_location,imbalance,"
                     "kind,class,share,max_location_label,estimate\n"
                     "0,,0,f0,2,2,200,110,100,100,0,1,cpu,computation,1,rank 0,\n"
                     "1,0,1,f1,2,2,80,60,40,60,1,1.5,cpu,computation,0.4,rank 1,\n"
                     "2,1,2,f2,1,1,20,20,20,20,1,1,cpu,collective,0.1,rank 1,\n"
                     "3,0,1,f2,1,1,10,10,10,10,1,1,cpu,collective,0.05,rank 1,\n");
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
