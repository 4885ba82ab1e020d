/* The report as a person uses it. Chromium takes seconds to start, so the scenes share one. */
#include "tests/report/browser.h"
#include "tests/report/inputs.h"

#include <string.h>
#include <unistd.h>

#define NAMES "#profile tbody code"

static void assert_texts(browser *page, const char *selector, const char *expected)
{
    const char *found = browser_texts(page, selector);
    cr_assert(strcmp(found, expected) == 0, "%s shows '%s', not '%s'", selector, found, expected);
}

static void assert_shows(browser *page, const char *selector, const char *part)
{
    assert_contains(browser_texts(page, selector), part);
}

/* Every section must have drawn something, with no number gone astray. */
static void show(browser *page, const char *report)
{
    browser_load(page, report);
    assert_texts(page, "section > h2:only-child", "");
    assert_contains(browser_evaluate(page, "/NaN|Infinity|undefined/.test(document.querySelector('main').innerHTML)"),
                    "false");
    cr_assert(!*page->complaints, "%s", page->complaints);
}

static void read_findings(browser *page)
{
    assert_shows(page, "#findings", "MPI_Barrier() takes 55.0% of all time");
    assert_shows(page, "#findings", "Up to 35.0 ms (35.0% of the run) is lost to uneven computation");
    assert_shows(page, "#findings",
                 "location 5.0.0 (rank 5, thread 0) computes for 80.0 ms, against a mean of 45.0 ms");
    assert_shows(page, "#findings", "8 messages carried 7.81 KiB between 8 pairs of ranks");
    assert_shows(page, "#findings", "Location 5.0.0 stands out");
}

static void sort_and_search(browser *page)
{
    assert_texts(page, NAMES, "MPI_Barrier()|solve|main|");
    browser_click(page, "#profile th:nth-child(1) button");
    assert_texts(page, NAMES, "main|MPI_Barrier()|solve|");
    browser_click(page, "#profile th:nth-child(4) button");
    assert_texts(page, "#profile td:nth-child(4)", "800 ms|440 ms|200 ms|");
    browser_click(page, "#profile th:nth-child(4) button");
    assert_texts(page, NAMES, "solve|MPI_Barrier()|main|");
    browser_type(page, "#profile input", "M");
    assert_texts(page, NAMES, "MPI_Barrier()|main|");
    browser_type(page, "#profile input", "pi_b");
    assert_texts(page, NAMES, "MPI_Barrier()|");
    browser_type(page, "#profile input", "x");
    assert_texts(page, NAMES, "");
}

static void explore_charts(browser *page)
{
    browser_hover(page, "#heatmap canvas");
    assert_shows(page, "#tooltip", "20.0 ms, 0.80× the mean");
    browser_hover(page, "#timeline .plot > div");
    assert_shows(page, "#tooltip", "7.00 in collective");
    browser_hover(page, "#communication canvas");
    assert_shows(page, "#tooltip", "From rank ");
    assert_texts(page, ".flame div", "all locations|main|MPI_Barrier()|solve|");
    browser_click(page, ".flame div:nth-child(4)");
    assert_texts(page, ".flame div", "solve|main|all locations|");
    assert_shows(page, "#communication text", "Sender (rank)|");
    assert_shows(page, "#histograms text", "Exclusive time (ms)|");
}

static void see_markup_as_text(browser *page)
{
    const char *const *names = LIST("</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!-- &amp;");
    show(page, make_report(write_profile_of(names), NULL, 0));
    assert_texts(page, NAMES, text_format("%s|%s|%s|", names[0], names[1], names[2]));
    assert_texts(page, "img, main script", "");
    assert_shows(page, "#timeline", "A profile holds totals but no times");
    assert_shows(page, "#communication", "TAU_COMM_MATRIX");
    assert_shows(page, "#flame", "no call paths");
}

static void see_faults(browser *page)
{
    const char *trace = write_skewed_trace();
    cr_assert(truncate(text_format("%s/tautrace.2.0.0.trc", trace), 100) == 0);
    show(page, make_report(trace, NULL, 3));
    assert_shows(page, ".warning", "tautrace.2.0.0.trc: cut short in record 5");
    assert_shows(page, ".warning", "1 call left open");
    show(page, make_report(trace, LIST("--include", "nothing", "--locations", "0-1"), 0));
    assert_shows(page, "#profile", "No region ran");
}

static void zoom_into_thousands(browser *page)
{
    const char *report = make_report(write_huge_profile(4096), NULL, 0);
    size_t size = 0;
    file_read(report, &size);
    cr_assert(size < 5 * 1000 * 1000, "%zu bytes", size);
    show(page, report);
    assert_shows(page, "#overview", "4,096locations");
    browser_click(page, "#heatmap canvas");
    assert_shows(page, "#heatmap button:not([hidden])", "Show all locations");
    browser_hover(page, "#heatmap canvas");
    assert_shows(page, "#tooltip", "Location 204");
}

Test(page, works_in_chromium)
{
    browser page = browser_open();
    show(&page, make_report(write_skewed_trace(), NULL, 0));
    read_findings(&page);
    sort_and_search(&page);
    explore_charts(&page);
    see_markup_as_text(&page);
    see_faults(&page);
    zoom_into_thousands(&page);

    /* The policy must stop a request, and the test must notice one. */
    cr_assert(!*page.complaints, "%s", page.complaints);
    browser_evaluate(&page, "document.body.appendChild(new Image()).src = 'absent.png'");
    browser_hover(&page, "h1");
    browser_close(&page);
    assert_contains(page.complaints, "Content Security Policy");
}

#ifdef HAVE_OTF2
Test(page, shows_awkward_archives)
{
    const char *const *inputs = LIST("cases/otf2/huge-ticks", "cases/otf2/recursion", "public/otf2/casita-cuda-simple",
                                     "public/tau/taucmdr-mm-8", "cases/otf2/awkward-names");
    const char *data = shared_path("data");
    browser page = browser_open();
    for (; *inputs; inputs++) show(&page, make_report(text_format("%s/%s", data, *inputs), NULL, 0));
    const char *const *names = LIST("pair<int, int>::swap(&x)|", "</script><b>bold</b>|", "\\x1B[31mred|",
                                    "two\\nlines|", "say \"hi\"|", "back\\slash|", "größe_解析|");
    for (; *names; names++) assert_shows(&page, NAMES, *names);
    assert_texts(&page, "code *, main script", "");
    browser_close(&page);
    cr_assert(!*page.complaints, "%s", page.complaints);
}
#endif

Test(page, is_the_same_under_launchers)
{
    const char *trace = write_skewed_trace();
    const char *alone = file_read(make_report(trace, LIST("-j", "1"), 0), NULL);
    const char *const *command = LIST(build_path("tools/cti"), "report", trace);
    cr_assert(strcmp(alone, assert_status(launch(LAUNCH_PMIX, 3, command), 0).out) == 0);
    cr_assert(strcmp(alone, assert_status(launch(LAUNCH_OPENMPI, 3, command), 0).out) == 0);
}
