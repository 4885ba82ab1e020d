/* A tour of the backends that need a launcher, for the builds with sanitizers. Other builds run the full suites. */
#include "site.h"

static void assert_is_clean(job spec, const char *scenario, int finishers)
{
    const char *reports = run_scenario(spec, scenario);
    assert_reports(reports, finishers, "] finalised");
    assert_reports(reports, 0, "Sanitizer");
    assert_reports(reports, 0, "runtime error");
}

Test(sanitized, pmix_on_one_node)
{
    assert_is_clean((job){RINGS, 3}, "rejoin", 3);
    assert_is_clean((job){RINGS, 3, .recover = true}, "die_receiving", 2);
}

Test(sanitized, pmix_on_two_hosts)
{
    assert_conforms((job){HOSTS, 3}, "pmix");
}

Test(sanitized, pmix_loses_a_remote_rank)
{
    assert_is_clean((job){HOSTS, 4, .recover = true}, "die_receiving", 3);
}

Test(sanitized, open_mpi)
{
    /* Open MPI unloads its components, so only a whole stack shows that a leak is theirs. */
    assert_conforms((job){OPENMPI, 2, .env = LIST("ASAN_OPTIONS=fast_unwind_on_malloc=0")}, "mpi");
}

Test(sanitized, mpich)
{
    assert_conforms((job){MPICH, 2}, "mpi");
    assert_is_clean((job){MPICH, 2}, "rejoin", 2);
}
