/* Ends each test program's output with the line that scripts/tally.awk adds up. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <stdio.h>

/* Criterion's own count includes the tests that --filter left out, which it marks as disabled. */
static size_t count_skips(const struct criterion_global_stats *stats)
{
    size_t count = 0;
    for (const struct criterion_suite_stats *suite = stats->suites; suite; suite = suite->next)
        for (const struct criterion_test_stats *test = suite->tests; test; test = test->next)
            count += test->test_status == CR_STATUS_SKIPPED && !test->test->data->disabled;
    return count;
}

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    fprintf(stderr, "cases: %zu passed, %zu failed, %zu skipped\n", stats->tests_passed, stats->tests_failed,
            count_skips(stats));
}
