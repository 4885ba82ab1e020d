/* The report as a person uses it. A browser takes seconds to start, so all scenes share one. */
#include "tests/report/browser.h"
#include "tests/report/inputs.h"
#include "tests/timeline/sampled.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMES "#profile tbody code"
#define TOOLTIP "#tooltip:not([hidden]) > div"

static void assert_texts(browser *page, const char *selector, const char *expected)
{
    const char *found = browser_texts(page, selector);
    cr_assert(strcmp(found, expected) == 0, "%s shows '%s', not '%s'", selector, found, expected);
}

static void assert_shows(browser *page, const char *selector, const char *part)
{
    assert_contains(browser_texts(page, selector), part);
}

static void hover(browser *page, const char *selector, double x, double y)
{
    browser_point(page, POINTER_HOVER, selector, x, y);
}

static void show(browser *page, const char *report)
{
    browser_load(page, report);
    assert_same_text(page->complaints, "");
    assert_same_text(browser_evaluate(page, "pageFaults()"), "");
}

/* These scenes share the skewed trace's report. */

static void read_findings_and_waits(browser *page)
{
    assert_shows(page, "#overview b", "100 µs|800 µs|");
    assert_shows(page, ".finding:first-child", "rank 5");
    assert_shows(page, ".finding:first-child", "solve");
    assert_shows(page, "#waits tr", "MPI_Barrierwait at barrier280 µs35.0%rank 5|");
    assert_shows(page, "#waits tr", "solveon rank 5280 µs100.0%|");
    assert_shows(page, "#waits tr", "solve60.0 µs60.0%35.0 µs|");
    assert_shows(page, "#waits .figures > div", "45.0%parallel efficiency|56.2%load balance|80.0%communication|");
}

static void follow_the_timeline(browser *page)
{
    hover(page, "#timeline [aria-label^=Locations]", 0.5, 0.5);
    assert_shows(page, TOOLTIP, "|computation: 1.00|collective/sync: 7.00|");
    hover(page, "#timeline [aria-label^=Waiting]", 0.5, 0.5);
    assert_shows(page, TOOLTIP, "|wait at barrier: 87.5% of the time|");
    hover(page, "#timeline [aria-label^=Critical]", 0.5, 0.5);
    assert_shows(page, TOOLTIP, "|100.0% of it is on rank 5|");
}

static void sort_and_search(browser *page)
{
    assert_texts(page, NAMES, "MPI_Barrier|solve|main|");
    browser_click(page, "#profile th:nth-child(1) button");
    assert_texts(page, NAMES, "main|MPI_Barrier|solve|");
    browser_click(page, "#profile th:nth-child(4) button");
    assert_texts(page, "#profile td:nth-child(4)", "800 µs|440 µs|200 µs|");
    browser_click(page, "#profile th:nth-child(4) button");
    assert_texts(page, NAMES, "solve|MPI_Barrier|main|");
    browser_type(page, "#profile input", "M");
    assert_texts(page, NAMES, "MPI_Barrier|main|");
    browser_type(page, "#profile input", "x");
    assert_texts(page, NAMES, "");
}

static void use_the_keyboard(browser *page)
{
    browser_evaluate(page, "first('#heatmap .choice:not([hidden]) button:last-child').focus()");
    browser_press(page, KEY_TAB);
    assert_texts(page, TOOLTIP, "MPI_Barrier|60.0 µs on rank 0|The mean is 55.0 µs|");
    const browser_key keys[] = {KEY_DOWN, KEY_END, KEY_LEFT, KEY_LEFT};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) browser_press(page, keys[i]);
    assert_texts(page, TOOLTIP, "solve|60.0 µs on rank 5|The mean is 25.0 µs|");
    browser_press(page, KEY_ESCAPE);
    assert_texts(page, TOOLTIP, "");

    const browser_key in_flame[] = {KEY_TAB, KEY_DOWN, KEY_DOWN, KEY_RIGHT};
    for (size_t i = 0; i < sizeof in_flame / sizeof *in_flame; i++) browser_press(page, in_flame[i]);
    assert_shows(page, TOOLTIP, "solve|200 µs inclusive, 25.0% of all time|");
    browser_press(page, KEY_ENTER);
    assert_texts(page, ".frame", "solve|all locations|main|");
    browser_press(page, KEY_UP);
    browser_press(page, KEY_ENTER);
    assert_texts(page, ".frame", "main|MPI_Barrier|solve|all locations|");
    assert_texts(page, ".plot:not(:has(.chart[tabindex]))", "");
}

static void tap_charts(browser *page)
{
    browser_point(page, POINTER_TAP, "#heatmap .chart", 0.7, 0.5);
    assert_shows(page, TOOLTIP, "solve|60.0 µs on rank 5|");
    browser_point(page, POINTER_TAP, "#histograms .chart", 0.99, 0.5);
    assert_shows(page, TOOLTIP, "57.5 µs to 60.0 µs|7 locations|");
    browser_point(page, POINTER_TAP, ".frame:nth-child(2)", 0.5, 0.5);
    assert_shows(page, TOOLTIP, "MPI_Barrier|440 µs inclusive");
    browser_point(page, POINTER_TAP, ".frame:nth-child(2)", 0.5, 0.5);
    assert_texts(page, ".frame", "MPI_Barrier|all locations|main|");
    browser_point(page, POINTER_TAP, "#flame h2", 0.5, 0.5);
    assert_texts(page, TOOLTIP, "");
}

static void change_the_theme(browser *page)
{
    const char *colours = "colourOf('#heatmap canvas') + first('#heatmap .ramp').style.background";
    const char *light = browser_evaluate(page, colours);
    browser_set_dark(page, true);
    const char *dark = browser_evaluate(page, colours);
    cr_assert(strcmp(light, dark) != 0);
    browser_load(page, page->url + strlen("file://"));
    assert_same_text(browser_evaluate(page, colours), dark);
    browser_set_dark(page, false);
    assert_same_text(browser_evaluate(page, colours), light);
}

/* Each of these has reports of its own. */

static void find_nothing_in_a_balanced_run(browser *page)
{
    show(page, make_report(RUN("0-900 work; 900-901 MPI_Barrier barrier", "0-900 work; 900-901 MPI_Barrier barrier"),
                           NULL, 0));
    assert_texts(page, "#findings :is(.finding, .warning, .lack)", "Nothing stands out.|");
}

static void weigh_pairs_by_messages(browser *page)
{
    const char *sends = "\"main\" 1 0 9 9 0\n0 aggregates\n1 userevents\n#\n\"Message size sent to node";
    const char *profile =
        tau_profiles(LIST(text_format("%s 1\" 1 4096 4096 4096 0\n", sends), text_format("%s 0\" 2 8 8 8 0\n", sends)));
    show(page, make_report(profile, NULL, 0));
    assert_texts(page, ".heaviest :is(h3, td:first-child)", "Heaviest pairs, by bytes|0 → 1|1 → 0|");
    browser_click(page, "#communication .choice button:last-child");
    assert_texts(page, ".heaviest :is(h3, td:first-child)", "Heaviest pairs, by messages|1 → 0|0 → 1|");
    hover(page, "#communication canvas", 0.75, 0.25);
    assert_texts(page, TOOLTIP, "From rank 0 to rank 1|4.00 KiB in 1 message|");

    show(page, make_report(RUN("0 +main; 10-30 MPI_Send send 1; 40 -main", "0-40 MPI_Recv recv 0"), NULL, 0));
    assert_shows(page, "#communication tr", "MPI_Sendfrom mainpoint-to-point1");
}

static unsigned long long exclusive_total(const char *trace, const char *kind)
{
    const sheet profile = sheet_parse(CSV("profile", "--per-location", "--kind", kind, trace));
    unsigned long long total = 0;
    for (size_t row = 0; row < profile.rows; row++) total += strtoull(sheet_at(profile, row, "exclusive"), NULL, 10);
    return total;
}

static void keep_cpus_and_gpus_apart(browser *page)
{
    const char *trace = generated((trace_shape){.locations = 4, .events = 40, .with_gpus = true});
    show(page, make_report(trace, LIST("--unit=ticks"), 0));
    assert_shows(page, "#profile th", "Region|Kind|Exclusive|");
    assert_shows(page, "#profile td:nth-child(2)", "GPU|");
    assert_shows(page, "#profile h3", "CPU time by class|GPU time by class|");
    assert_shows(page, "#timeline h3", "CPU locations in each class|GPU locations in each class|");
    const char *figures = browser_evaluate(page, "textsOf('#overview .figures > div').replaceAll(',', '')");
    assert_contains(figures,
                    text_format("|%llu ticksCPU time summed over 2 CPU locations|", exclusive_total(trace, "cpu")));
    assert_contains(figures,
                    text_format("|%llu ticksGPU time summed over 2 GPU locations|", exclusive_total(trace, "gpu")));
    browser_click(page, "#flame .choice button:last-child");
    assert_texts(page, ".frame:first-child", "all GPU locations|");
}

static void see_where_the_tree_is_cut(browser *page)
{
    show(page, make_report(write_chain_of_calls(50), NULL, 0));
    assert_shows(page, ".frame", "|level31|deeper calls|");
    browser_click(page, ".cut");
    assert_shows(page, ".frame", "|level50|all locations|26 more callers|level27|");

    show(page,
         make_report(RUN("0 +main; 0-999000 wide; 999000-999002 thin; 999002-999003 thinner; 999003 -main"), NULL, 0));
    hover(page, ".cut", 0.5, 0.5);
    assert_texts(page, TOOLTIP, "2 thin bars|Zoom in to see them|");
    browser_click(page, ".cut");
    assert_shows(page, ".frame", "|thin|thinner|");
}

/* Rounded to four digits first, 12,349 would become 12.4 ms. */
static void compare_the_heat_map_with_the_table(browser *page)
{
    show(page, make_report(write_profile_by_rank(3, 100, 2, 12349), NULL, 0));
    assert_texts(page, "#profile td:nth-child(10)", "12.3 ms|");
    hover(page, "#heatmap canvas", 0.9, 0.5);
    assert_shows(page, TOOLTIP, "|12.3 ms on rank 2|");
}

/* First with more locations than pixels, and then with more than the library's columns. */
static void find_an_idle_rank_in_a_shared_cell(browser *page)
{
    for (int ranks = 2000; ranks <= 5000; ranks += 3000) {
        show(page, make_report(write_profile_by_rank(ranks, 900, ranks - 2, 7), NULL, 0));
        hover(page, "#heatmap canvas", 0.9999, 0.5);
        assert_shows(page, TOOLTIP, text_format("|7.00 µs on rank %d|", ranks - 2));
        assert_shows(page, TOOLTIP, "|The most extreme from rank ");
    }
}

static void read_names_on_a_phone(browser *page)
{
    const char *name = "Solver::exchange_halo_cells";
    show(page, make_report(RUN(text_format("0-900 %s; 900-990 MPI_Barrier barrier", name),
                               text_format("0-100 %s; 100-990 MPI_Barrier barrier", name),
                               text_format("0-100 %s; 100-990 MPI_Barrier barrier", name)),
                           NULL, 0));
    browser_set_width(page, PHONE_WIDTH);
    for (const char *const *part = LIST("#waits", "#profile", "#heatmap", "#histograms", "#clusters"); *part; part++) {
        assert_shows(page, text_format("%s code", *part), name);
        assert_same_text(browser_evaluate(page, text_format("cutTexts('%s code')", *part)), "");
    }
    assert_same_text(browser_evaluate(page, "pageFaults()"), "");
    browser_set_width(page, DESKTOP_WIDTH);
}

/* The total is odd and above 2^53, so no double holds it. */
static void see_exact_ticks(browser *page)
{
    show(page, make_report(RUN("0-9007199254740993 long", "0-123456788 long"), LIST("--unit=ticks"), 0));
    assert_shows(page, "#profile td", "|9,007,199,378,197,781 ticks|");
    assert_shows(page, "#profile td", "|123,456,788 ticks|");
    hover(page, "#heatmap canvas", 0.25, 0.5);
    assert_shows(page, TOOLTIP, "|9,007,199,254,740,993 ticks on rank 0|");
}

static void see_the_folder_as_title(browser *page)
{
    const char *folder = scratch_path("two\nlines");
    cr_assert(rename(write_profile_of(LIST("main")), folder) == 0);
    const char *report = scratch_path("report.html");
    assert_status(run_with(LIST(cti_path(), "report", ".", "-o", report), (run_options){.folder = folder}), 0);
    show(page, report);
    assert_texts(page, "#overview > :is(h1, p)", "two lines|TAU profile (profile.*) · TAU|");
    assert_same_text(browser_evaluate(page, "document.title"), "two lines · CTI report");
    show(page, make_report(text_format("%s/profile.0.0.0", folder), NULL, 0));
    assert_texts(page, "h1", "two lines|");
    assert_shows(page, "#overview > p", "/two lines/profile.0.0.0 · TAU");
}

static void see_a_flat_profile_of_markup(browser *page)
{
    const char *const *names = LIST("</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!-- &amp;");
    show(page, make_report(write_profile_of(names), NULL, 0));
    assert_texts(page, NAMES, text_format("%s|%s|%s|", names[0], names[1], names[2]));
    assert_texts(page, "img, main script, .frame", "");
    assert_shows(page, "#flame", "no call paths");
    assert_shows(page, "#waits", "A profile holds no events");
    assert_shows(page, "#timeline", "A profile holds totals but no times");
    assert_shows(page, "#communication", "TAU_COMM_MATRIX");
}

static void see_warnings(browser *page)
{
    const char *trace =
        RUN("0 +main; 10-20 MPI_Sendrecv; 20-30 MPI_Send send 1; 30-900 work", "0-40 work", "0-40 work");
    cr_assert(unlink(text_format("%s/traces/2.evt", trace)) == 0);
    show(page, make_report(trace, NULL, 3));
    assert_shows(page, "#findings .warning", "2.evt");
    assert_shows(page, "#findings .warning", "left open");
    assert_shows(page, "#waits .warning", "could not be matched");
    assert_shows(page, "#communication .warning", "Incomplete");

    show(page, make_report(RUN("0 +a; 10 +b; 20 -a; 90 -b"), LIST("--include", "nothing"), 0));
    assert_shows(page, "#findings .warning", "Estimates");
    assert_shows(page, "#profile", "No region that ran passes");
    assert_shows(page, "#overview b", "90 ns|90 ns|");
}

static void read_counters(browser *page)
{
    show(page, make_report(sampled_trace(), NULL, 0));
    assert_texts(page, "#timeline h3", "Locations in each class|heap|power|temperature|");
    assert_shows(page, "#timeline", "3 samples on 1 location, with a mean of 20 W");
    hover(page, "#timeline [aria-label^=power]", 0.9, 0.5);
    assert_shows(page, TOOLTIP, "|29.5 W|");
}

static void do_without_matching(browser *page)
{
    show(page, make_report(write_skewed_trace(), LIST("--no-matching"), 0));
    assert_shows(page, "#waits .lack", "--no-matching");
    assert_shows(page, ".finding:first-child", "rank 5");
    assert_texts(page, "#timeline h3", "Locations in each class|");
}

/* Each rank solves its share of 800 us, but rank 0 reads for 100 us first, and the others wait for it. */
static const char *scaling_run(int ranks, int extra)
{
    const char *scripts[4 + 1] = {0};
    const int end = 100000 + 800000 / ranks + extra;
    for (int rank = 0; rank < ranks; rank++)
        scripts[rank] = text_format("%s MPI_Barrier barrier; 100000-%d Solver::update_all_interior_cells",
                                    rank ? "0-100000" : "0-100000 read; 100000-100000", end);
    return scripted_run(1, scripts);
}

static void see_how_runs_scale(browser *page)
{
    show(page, make_report(scaling_run(4, -30000), LIST(scaling_run(1, 0), scaling_run(4, 30000)), 0));
    assert_texts(page, "nav a", "Findings|Scaling|Efficiency|Regions|Runs|");
    assert_texts(page, "#overview :is(h1, b)", "Strong scaling of 3 runs|900 µs|300 µs|3.00|75.0%|");
    assert_shows(page, ".finding", "MPI_Barrier stops scaling at 4 ranks");
    assert_texts(page, "#scaling tr:last-child td", "4|300 µs|3.00|75.0%|2|20.0%|");
    assert_shows(page, "#factors td", "computation scaling|100.0%|100.0%|parallel efficiency|100.0%|74.7%|");
    assert_shows(page, "#factors td", "transfer|100.0%|100.0%|");
    hover(page, "#scaling .chart", 0.9, 0.5);
    assert_texts(page, TOOLTIP, "4 ranks|measured: 300 µs (270 µs to 330 µs)|ideal: 225 µs|");

    browser_click(page, "#stops .choice button:last-child");
    browser_press(page, KEY_TAB);
    browser_press(page, KEY_END);
    assert_shows(page, TOOLTIP, "4 ranks|MPI_Barrier: –|");
    assert_shows(page, TOOLTIP, "|read: 100.0%|");

    browser_set_width(page, PHONE_WIDTH);
    assert_same_text(browser_evaluate(page, "pageFaults() + cutTexts('#stops td code')"), "");
    browser_set_width(page, DESKTOP_WIDTH);

    const char *profile = write_profile_of(LIST("<img src=x onerror=alert(1)>"));
    show(page, make_report(profile, LIST(profile, "--weak"), 0));
    assert_shows(page, "#stops code", "<img src=x onerror=alert(1)>|");
    assert_shows(page, ".finding", "another size");
    assert_texts(page, "#stops th", "Region|On 1|");
    show(page, make_report(scaling_run(1, 0), LIST(scaling_run(2, 0), "--no-matching", "--include=none"), 0));
    assert_shows(page, "#factors .lack", "--no-matching");
    assert_shows(page, "#stops .lack", "No region");
}

static void zoom_into_thousands(browser *page)
{
    const char *report = make_report(write_huge_profile(4096), NULL, 0);
    size_t size = 0;
    file_read(report, &size);
    cr_assert(size < 5 * 1000 * 1000, "%zu bytes", size);
    show(page, report);
    assert_shows(page, "#overview", "summed over 4,096 locations");
    browser_click(page, "#heatmap canvas");
    assert_shows(page, "#heatmap button:not([hidden])", "Show all locations");
    hover(page, "#heatmap canvas", 0.5, 0.4);
    assert_shows(page, TOOLTIP, " on rank 204");
}

static void see_the_policy_stop_a_script(browser *page)
{
    assert_same_text(page->complaints, "");
    const char *report = make_report(write_profile_of(LIST("main")), NULL, 0);
    file_write_text(report, text_format("%s<script>document.body.remove()</script>", file_read(report, NULL)));
    browser_load(page, report);
    assert_texts(page, NAMES, "main|");
    if (page->engine == &chromium) assert_contains(page->complaints, "script-src");
}

static void use_the_report(const browser_engine *engine)
{
    static void (*const scenes[])(browser *) = {
        read_findings_and_waits,
        follow_the_timeline,
        sort_and_search,
        use_the_keyboard,
        tap_charts,
        change_the_theme,
        find_nothing_in_a_balanced_run,
        weigh_pairs_by_messages,
        keep_cpus_and_gpus_apart,
        see_where_the_tree_is_cut,
        compare_the_heat_map_with_the_table,
        find_an_idle_rank_in_a_shared_cell,
        read_names_on_a_phone,
        see_exact_ticks,
        see_the_folder_as_title,
        see_a_flat_profile_of_markup,
        see_warnings,
        read_counters,
        do_without_matching,
        see_how_runs_scale,
        zoom_into_thousands,
        see_the_policy_stop_a_script,
    };
    browser page = browser_open(engine);
    show(&page, make_report(write_skewed_trace(), NULL, 0));
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) scenes[i](&page);
    browser_close(&page);
}

Test(page, works_in_chromium)
{
    use_the_report(&chromium);
}

Test(page, works_in_firefox)
{
    use_the_report(&firefox);
}

Test(page, shows_real_and_awkward_inputs)
{
    const char *data = shared_path("data");
    browser page = browser_open(&chromium);
    const char *const *inputs =
        LIST("cases/otf2/huge-ticks", "cases/otf2/recursion", "public/tau/taucmdr-mm-8", "cube/hatchet-cpi");
    for (; *inputs; inputs++) show(&page, make_report(text_format("%s/%s", data, *inputs), NULL, 0));

    show(&page, make_report(text_format("%s/public/otf2/casita-cuda-simple", data), NULL, 0));
    assert_shows(&page, "#profile td:last-child", "rank 1 GPU 0");
    assert_shows(&page, "#communication h3", "Copies between host and device");
    const char *counted = text_format("%s/public/otf2/pipit-pingpong-papi", data);
    show(&page, make_report(counted, LIST("--metric=time,PAPI_TOT_CYC,PAPI_L2_TCM/PAPI_TOT_CYC"), 0));
    assert_shows(&page, "#profile th",
                 "|Share|PAPI_TOT_CYC|PAPI_L2_TCM/PAPI_TOT_CYC|Inclusive|Calls|Per call|Longest|");
    show(&page, make_report(text_format("%s/records/samples-lo2s", data), NULL, 0));
    assert_shows(&page, "#findings .warning b", "Sampled");
    show(&page, make_report(text_format("%s/eztrace/moving-hot-spot", data), NULL, 0));
    assert_shows(&page, ".finding:first-child", "moves");
    assert_shows(&page, "#timeline .warning", "aligned");

    show(&page, make_report(text_format("%s/cases/otf2/awkward-names", data), NULL, 0));
    const char *const *names = LIST("pair<int, int>::swap(&x)|", "</script><b>bold</b>|", "\\x1B[31mred|",
                                    "two\\nlines|", "say \"hi\"|", "back\\slash|", "größe_解析|");
    for (; *names; names++) assert_shows(&page, NAMES, *names);
    assert_texts(&page, "code *, main script", "");
    browser_close(&page);
}

Test(page, is_the_same_under_launchers)
{
    const char *trace = write_skewed_trace();
    const char *alone = file_read(make_report(trace, LIST("-j", "1"), 0), NULL);
    const char *const *command = LIST(cti_path(), "report", trace);
    cr_assert(strcmp(alone, assert_status(launch(LAUNCH_PMIX, 3, command), 0).out) == 0);
    cr_assert(strcmp(alone, assert_status(launch(LAUNCH_OPENMPI, 3, command), 0).out) == 0);
}
