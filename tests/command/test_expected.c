/* The public traces and the hard cases, against their right answers. */
#include "tests/command/command.h"

#include <libgen.h>
#include <string.h>

/* The folders that hold a file of this name, in the groups that match a pattern. */
static const char *const *folders_with(const char *groups, const char *file)
{
    const char *const *paths = paths_matching(text_format("%s/*/%s/*/%s", shared_path("data"), groups, file));
    cr_assert_not_null(paths[0]);
    const char *const *folders = NULL;
    for (size_t i = 0; paths[i]; i++) folders = list_join(folders, LIST(dirname(text_format("%s", paths[i]))));
    return folders;
}

static const char *expected(const char *folder, const char *name)
{
    return file_read(text_format("%s/%s", folder, name), NULL);
}

static void assert_profile(const char *folder, const char *decoder)
{
    const sheet wanted = sheet_parse(expected(folder, "expected-profile.csv"));
    for (size_t i = 0; i < (wanted.rows + 1) * wanted.columns; i++)
        if (*wanted.fields[i] && strchr("=+-@\t\r", *wanted.fields[i]))
            wanted.fields[i] = text_format("'%s", wanted.fields[i]);
    const char *const *columns = LIST("location", "region", "calls", "inclusive", "exclusive");
    assert_same_text(sheet_lines(sheet_parse(CSV("profile", "--per-location", "--decoder", decoder, folder)), columns),
                     sheet_lines(wanted, columns));
}

Test(expected, otf2_profiles_with_both_decoders)
{
    for (const char *const *folder = folders_with("otf2", "expected-profile.csv"); *folder; folder++) {
        assert_profile(*folder, "auto");
        assert_profile(*folder, "libotf2");
    }
}

Test(expected, tau_profiles)
{
    for (const char *const *folder = folders_with("tau*", "expected-profile.csv"); *folder; folder++)
        assert_profile(*folder, "auto");
}

Test(expected, communication_with_both_decoders)
{
    const char *const *columns = LIST("sender", "receiver", "messages", "bytes");
    for (const char *const *folder = folders_with("*", "expected-comm.csv"); *folder; folder++) {
        const char *wanted = sheet_lines(sheet_parse(expected(*folder, "expected-comm.csv")), columns);
        assert_same_text(sheet_lines(sheet_parse(CSV("comm", *folder)), columns), wanted);
        assert_same_text(sheet_lines(sheet_parse(CSV("comm", "--decoder=libotf2", *folder)), columns), wanted);
    }
}

Test(expected, summaries_and_trees_add_up_to_the_locations)
{
    for (const char *const *folder = folders_with("*", "expected-profile.csv"); *folder; folder++) {
        const char *wanted = sums_by(LIST(CSV("profile", "--per-location", *folder)), LIST("region"), "exclusive");
        assert_same_text(sums_by(LIST(CSV("profile", *folder)), LIST("region"), "exclusive"), wanted);
        assert_same_text(sums_by(LIST(CSV("tree", *folder)), LIST("region"), "exclusive"), wanted);
    }
}

/* Halfway through the calls, which need not be halfway through the span that the trace declares. */
static const char *middle_of(const char *folder)
{
    yajl_val info = json_parse(OUTPUT("info", "--format=json", "--unit=ticks", folder));
    return text_format("%.0f", YAJL_GET_DOUBLE(json_at(info, "duration")) / 2);
}

Test(expected, adjoining_windows_add_up_to_the_whole)
{
    const char *const *traces =
        list_join(folders_with("otf2", "expected-profile.csv"), folders_with("tau-trace", "expected-profile.csv"));
    for (const char *const *folder = traces; *folder; folder++) {
        const char *middle = middle_of(*folder);
        const char *whole = CSV("profile", "--per-location", *folder);
        const char *const *halves = LIST(CSV("profile", "--per-location", "--to", middle, *folder),
                                         CSV("profile", "--per-location", "--from", middle, *folder));
        for (const char *const *column = LIST("calls", "inclusive", "exclusive"); *column; column++)
            assert_same_text(sums_by(halves, LIST("location", "region"), *column),
                             sums_by(LIST(whole), LIST("location", "region"), *column));
    }
}

Test(expected, damaged_archives_give_the_rest_and_name_the_file)
{
    static const char *const cases[][2] = {{"cut-short", "1.evt"}, {"lost-events", "1.evt"}, {"lost-mapping", "1.def"}};
    for (size_t i = 0; i < 3; i++) {
        const char *folder = shared_path(text_format("data/cases/damaged/%s", cases[i][0]));
        for (const char *const *decoder = LIST("auto", "libotf2"); *decoder; decoder++) {
            const run_result result =
                assert_status(CTI("profile", "--per-location", "--format=csv", "--decoder", *decoder, folder), 3);
            cr_assert_eq(text_count(result.err, cases[i][1]), 1, "%s", result.err);
            assert_same_text(sheet_at(sheet_parse(result.out), 0, "location"), "0");
        }
    }
}

Test(expected, counters_replace_time)
{
    const char *folder = shared_path("data/public/otf2/pipit-pingpong-papi");
    const char *cycles = CSV("profile", "--metric=PAPI_TOT_CYC", folder);
    cr_assert_str_neq(cycles, CSV("profile", folder));
    assert_same_text(sums_by(LIST(CSV("tree", "--metric=PAPI_TOT_CYC", folder)), LIST("region"), "exclusive"),
                     sums_by(LIST(cycles), LIST("region"), "exclusive"));
    assert_refused(CTI("profile", "--metric=joules", folder), 1, "PAPI_TOT_CYC");
}

Test(expected, tau_messages_feed_the_matrix)
{
    for (const char *const *set = LIST("tau/hecatoncheir-spawn", "tau-trace/hecatoncheir"); *set; set++)
        cr_assert_gt(sheet_parse(CSV("comm", shared_path(text_format("data/public/%s", *set)))).rows, 0, "%s", *set);
}
