/* Names stay text, and tables fit. */
#include "tests/command/command.h"

#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

/* In the order of their cost. Each with its form in CSV, JSON and a table, where that differs. */
static const struct {
    const char *name, *csv, *json, *table;
} names[] = {
    {"say \"a, b\""},
    {"=SUM(1)", .csv = "'=SUM(1)"},
    {"-x", .csv = "'-x"},
    {"\033[31mred", .table = "\\x1B[31mred"},
    {"größe_解析"},
    {"caf\xE9 \xED\xA0\x80", .json = "caf\\xE9 \\xED\\xA0\\x80", .table = "caf\\xE9 \\xED\\xA0\\x80"},
    {"csi\xC2\x9B", .table = "csi\\u009B"},
    {"100%s back\\slash"},
};
enum { NAME_COUNT = sizeof names / sizeof *names };

static const char *awkward_profile(void)
{
    const char *rows = "";
    for (size_t i = 0; i < NAME_COUNT; i++) rows = text_format("%s\"%s\" 1 0 %zu 99 0\n", rows, names[i].name, 50 - i);
    const char *wide = "解析";
    for (int i = 0; i < 10; i++) wide = text_format("%s%s", wide, wide);
    return tau_profiles(LIST(text_format("%s\"%s\" 123456789 0 1 1 0\n", rows, wide)));
}

Test(text, names_stay_text_in_every_format)
{
    const char *folder = awkward_profile();
    const sheet csv = sheet_parse(CSV("profile", folder));
    yajl_val json = json_parse(OUTPUT("profile", "--format=json", folder));
    const char *table = OUTPUT("profile", folder);
    for (size_t i = 0; i < NAME_COUNT; i++) {
        const char *name = names[i].name;
        assert_same_text(sheet_at(csv, i, "region"), names[i].csv ? names[i].csv : name);
        assert_same_text(json_text_at(json, text_format("regions/%zu/region", i)),
                         names[i].json ? names[i].json : name);
        assert_contains(table, text_format("\n%s  ", names[i].table ? names[i].table : name));
    }
}

Test(text, line_ends_and_markup_survive)
{
    const char *folder = shared_path("data/cases/otf2/awkward-names");
    assert_contains(OUTPUT("profile", folder), "two\\nlines");
    assert_contains(CSV("tree", folder), "\"two\nlines\"");
    const char *exported = OUTPUT("export", folder);
    json_parse(exported);
    assert_contains(exported, "\"two\\nlines\"");
}

Test(text, csv_quotes_a_long_name_whose_comma_comes_last)
{
    for (int digits = 500; digits < 520; digits += 3) {
        const char *name = text_format("%0*d", digits, 7);
        const char *rows = text_format("\"%s\" 1 0 2 2 0\n\"%s,\" 1 0 1 1 0\n", name, name);
        assert_contains(CSV("profile", "--per-rank", tau_profiles(LIST(rows))),
                        text_format("\n0,%s,1,2,2,cpu,1,0.6666666666666666\n0,\"%s,\",1,1,1,", name, name));
    }
}

Test(text, messages_escape_what_they_quote)
{
    assert_refused(CTI("profile", "no\033such\nfile"), 1, "no\\x1Bsuch\\nfile");
}

/* Fails on anything that a terminal would not print. */
static int widest_line(const char *text)
{
    cr_assert_not_null(setlocale(LC_CTYPE, "C.UTF-8"));
    wchar_t *wide = lasting_memory((strlen(text) + 1) * sizeof *wide);
    cr_assert_neq(mbstowcs(wide, text, strlen(text)), (size_t)-1);
    int widest = 0;
    for (const wchar_t *line = NULL; (line = wcstok(wide, L"\r\n", &wide));) {
        const int width = wcswidth(line, wcslen(line));
        cr_assert_geq(width, 0, "%s", text);
        widest = width > widest ? width : widest;
    }
    return widest;
}

Test(text, tables_fit_by_display_width)
{
    const char *profile = awkward_profile();
    const char *trace = generated((trace_shape){.locations = 40, .events = 200, .irregular = true, .with_gpus = true});
    const char *const *runs[] = {LIST("profile", profile),
                                 LIST("profile", "--per-location", profile),
                                 LIST("tree", "--threshold=0", profile),
                                 LIST("diff", profile, profile),
                                 LIST("diff", trace, small_trace()),
                                 LIST("scaling", profile, profile),
                                 LIST("scaling", trace, small_trace()),
                                 LIST("profile", trace),
                                 LIST("comm", trace),
                                 LIST("info", trace)};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        for (int width = 50; width <= 160; width += 55) {
            const char *const *env =
                LIST(text_format("COLUMNS=%d", width), width == 105 ? "LC_ALL=C" : "LC_ALL=C.UTF-8");
            const run_result result = assert_status(cti_with(runs[i], env), 0);
            cr_assert_leq(widest_line(result.out), width, "%s:\n%s", result.command, result.out);
        }
    }
}

Test(text, a_table_takes_its_width_from_the_terminal)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    cr_assert_eq(ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 73}), 0);
    assert_status(CTI("profile", "-o", ptsname(terminal), awkward_profile()), 0);
    static char screen[4096];
    size_t size = 0;
    for (ssize_t got = 0; (got = read(terminal, screen + size, sizeof screen - 1 - size)) > 0;) size += (size_t)got;
    cr_assert_eq(widest_line(screen), 73, "%s", screen);
}
