/* Ends each test program's output with the line that scripts/tally.awk adds up. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <stdio.h>

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    fprintf(stderr, "cases: %zu passed, %zu failed, %zu skipped\n", stats->tests_passed, stats->tests_failed,
            stats->tests_skipped);
}
