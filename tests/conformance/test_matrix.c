/* cti-conformance on every backend and at every number of ranks. */
#include "tests/support/support.h"

#include <stdlib.h>

static const char *program(void)
{
    return build_path("tests/conformance/cti-conformance");
}

static run_options bounded(void)
{
    static const char *const env[] = {"CTI_TIMEOUT=30", NULL};
    return (run_options){.env = env, .seconds = 120};
}

static void assert_passed(run_result result, const char *backend, int ranks)
{
    assert_contains(assert_status(result, 0).out, text_format("backend %s, ranks %d: ", backend, ranks));
    assert_contains(result.out, ranks > 1 ? " passed, 0 failed, 0 skipped\n" : " passed, 0 failed, ");
}

static void assert_passes_on_threads(int ranks, const char *pattern)
{
    assert_passed(run_with(LIST(program(), "--threads", text_format("%d", ranks), pattern), bounded()), "threads",
                  ranks);
}

static void assert_passes_launched(launch_kind kind, const char *backend)
{
    static const int rank_counts[] = {1, 2, 3, 4, 7, 16};
    for (size_t i = 0; i < sizeof rank_counts / sizeof *rank_counts; i++)
        assert_passed(launch_with(kind, rank_counts[i], LIST(program()), bounded()), backend, rank_counts[i]);
}

static void assert_passes_across(launch_kind kind, int members, int threads)
{
    const run_result result =
        launch_with(kind, members, LIST(program(), "--across", text_format("%d", threads)), bounded());
    assert_contains(assert_status(result, 0).out, text_format(", ranks %d: ", members * threads));
}

Test(local, serial)
{
    assert_passed(launch_with(LAUNCH_SERIAL, 1, LIST(program()), bounded()), "serial", 1);
}

/* Apart from the rest, to run under ThreadSanitizer too. */
Test(threads, two_and_three)
{
    assert_passes_on_threads(2, NULL);
    assert_passes_on_threads(3, NULL);
}

Test(local, threads)
{
    assert_passes_on_threads(1, NULL);
    assert_passes_on_threads(4, NULL);
    assert_passes_on_threads(7, NULL);
    assert_passes_on_threads(16, NULL);
}

Test(local, across_one_member)
{
    assert_passes_across(LAUNCH_SERIAL, 1, 3);
}

Test(local, lists_and_selects)
{
    const char *all = assert_status(run(LIST(program(), "--list")), 0).out;
    cr_assert(text_count(all, "\n") > 50 && text_count(all, "huge.") == 0);
    cr_assert_str_eq(assert_status(run(LIST(program(), "--list", "*.dup", "huge.b*")), 0).out,
                     "group.dup\nhuge.bcast\n");
    assert_contains(assert_status(run(LIST(program(), "group.dup")), 0).out, ": 1 passed, 0 failed, 0 skipped\n");
}

Test(local, refuses_wrong_usage)
{
    assert_contains(assert_status(run(LIST(program(), "group.dup", "nothing")), 2).err, "no case matches 'nothing'");
    assert_contains(assert_status(run(LIST(program(), "--threads", "0")), 2).err, "'0' is not a number from 1");
    const run_options unknown = {.env = LIST("CTI_BACKEND=nothing")};
    assert_contains(assert_status(run_with(LIST(program()), unknown), 1).err, "nothing");
}

Test(large, threads_256)
{
    assert_passes_on_threads(256, NULL);
}

Test(large, above_2_gib)
{
    /* With small pages, most of the time would go to faulting the buffers in. */
    cr_assert(setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 1) == 0);
    assert_passes_on_threads(2, "huge.*");
    for (launch_kind kind = LAUNCH_PMIX; kind < LAUNCH_KINDS; kind++)
        if (launch_available(kind)) assert_status(launch_with(kind, 2, LIST(program(), "huge.bcast"), bounded()), 0);
}

Test(launched, pmix)
{
    assert_passes_launched(LAUNCH_PMIX, "pmix");
}

Test(launched, pmix_over_libfabric)
{
    assert_passes_launched(LAUNCH_PMIX_OFI, "pmix");
}

Test(launched, open_mpi)
{
    assert_passes_launched(LAUNCH_OPENMPI, "mpi");
}

Test(launched, mpich)
{
    assert_passes_launched(LAUNCH_MPICH, "mpi");
}

Test(launched, across_pmix)
{
    assert_passes_across(LAUNCH_PMIX, 3, 2);
}

Test(launched, across_mpi)
{
    assert_passes_across(LAUNCH_MPICH, 2, 2);
}
