/* The public traces and the hard cases, against their right answers. */
#include "tests/command/command.h"

#include <libgen.h>
#include <string.h>

/* The folders that hold a file of this name, in the groups that match a pattern; "*" takes in the small inputs of
 * special records too. Cube's answers are not exact, and are in its own tests. */
static const char *const *folders_with(const char *groups, const char *file)
{
    const char *const *paths = paths_matching(text_format("%s/*/%s/*/%s", shared_path("data"), groups, file));
    if (strcmp(groups, "*") == 0)
        paths = list_join(paths, paths_matching(text_format("%s/records/*/%s", shared_path("data"), file)));
    cr_assert_not_null(paths[0]);
    const char *const *folders = NULL;
    for (size_t i = 0; paths[i]; i++) folders = list_join(folders, LIST(dirname(text_format("%s", paths[i]))));
    return folders;
}

static const char *expected(const char *folder, const char *name)
{
    return file_read(text_format("%s/%s", folder, name), NULL);
}

/* The native decoder and libotf2 at 1, 3 and 7 ranks must all give the same bytes. */
static const char *agreed_csv(const char *const verb[], const char *folder)
{
    const bool is_otf2 = paths_matching(text_format("%s/*.otf2", folder))[0];
    const char *first = NULL;
    for (const char *const *decoder = is_otf2 ? LIST("auto", "libotf2") : LIST("auto"); *decoder; decoder++) {
        for (const char *const *ranks = LIST("-j1", "-j3", "-j7"); *ranks; ranks++) {
            const char *const *options = LIST("--format=csv", "--unit=ticks", "--decoder", *decoder, *ranks, folder);
            const char *csv = assert_status(cti_with(list_join(verb, options), NULL), 0).out;
            if (first) assert_same_text(csv, first);
            first = csv;
        }
    }
    return first;
}

static void assert_tables(const char *file, const char *const verb[], const char *const columns[])
{
    for (const char *const *folder = folders_with("*", file); *folder; folder++) {
        const sheet wanted = sheet_parse(expected(*folder, file));
        for (size_t i = 0; i < (wanted.rows + 1) * wanted.columns; i++)
            if (*wanted.fields[i] && strchr("=+-@\t\r", *wanted.fields[i]))
                wanted.fields[i] = text_format("'%s", wanted.fields[i]);
        assert_same_text(sheet_lines(sheet_parse(agreed_csv(verb, *folder)), columns), sheet_lines(wanted, columns));
    }
}

Test(expected, profiles)
{
    assert_tables("expected-profile.csv", LIST("profile", "--per-location"),
                  LIST("location", "region", "calls", "inclusive", "exclusive"));
}

Test(expected, messages)
{
    assert_tables("expected-comm.csv", LIST("comm"), LIST("sender", "receiver", "messages", "bytes"));
}

Test(expected, one_sided_transfers)
{
    assert_tables("expected-rma.csv", LIST("comm", "--show=rma"), LIST("sender", "receiver", "messages", "bytes"));
}

Test(expected, summaries_and_trees_add_up_to_the_locations)
{
    for (const char *const *folder = folders_with("*", "expected-profile.csv"); *folder; folder++) {
        const char *wanted = sums_by(LIST(CSV("profile", "--per-location", *folder)), LIST("region"), "exclusive");
        assert_same_text(sums_by(LIST(CSV("profile", *folder)), LIST("region"), "exclusive"), wanted);
        assert_same_text(sums_by(LIST(CSV("tree", *folder)), LIST("region"), "exclusive"), wanted);
    }
}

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
