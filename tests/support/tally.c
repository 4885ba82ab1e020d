/* Ends each test program's output with the line that scripts/tally.awk adds up. */
#include "tests/support/skip.h"

#include <criterion/hooks.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool may_skip(const struct criterion_test_stats *test)
{
    return !getenv("DEV_INSTALLED") || (test->message && strstr(test->message, BEYOND_INSTALLATION));
}

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    /* Criterion's own count includes the tests that --filter left out, which it marks as disabled. */
    size_t skipped = 0;
    for (const struct criterion_suite_stats *suite = stats->suites; suite; suite = suite->next) {
        for (const struct criterion_test_stats *test = suite->tests; test; test = test->next) {
            if (test->test_status != CR_STATUS_SKIPPED || test->test->data->disabled) continue;
            if (may_skip(test)) {
                skipped++;
                continue;
            }
            stats->tests_failed++;
            fprintf(stderr, "FAILED: %s/%s skipped, although all that it needs was installed: %s\n", suite->suite->name,
                    test->test->name, test->message ? test->message : "");
        }
    }
    fprintf(stderr, "cases: %zu passed, %zu failed, %zu skipped\n", stats->tests_passed, stats->tests_failed, skipped);
}
